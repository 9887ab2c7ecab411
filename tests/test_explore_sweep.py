"""Sweep files: what they expand to, and how mistakes in them are named. Nothing is measured."""

import io
import sys
from pathlib import Path

import pytest

from ringsmith.explore import runner, sweep

SHIPPED = sorted((Path(__file__).parents[1] / "examples/sweeps").glob("*.toml"))
NTT = 'schemes = ["ntt"]\n'
HUGE = f"{NTT}options.q = {list(range(101))}"


@pytest.fixture(autouse=True)
def nothing_runs(cli, monkeypatch):
    monkeypatch.setattr(runner, "run", lambda *_: sys.exit("it ran"))


def load(text, *arguments, encoding="utf-8"):
    Path("s.toml").write_bytes(text.encode(encoding))
    return sweep.load(Path("s.toml"), *arguments)


def explore(cli, text, flags="-o out"):
    Path("s.toml").write_text(text)
    return cli(f"explore s.toml {flags}")


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_every_shipped_point_can_be_built(path):
    points = sweep.load(path).points
    assert len(points) >= 4
    assert {point.label: point.refusal for point in points if point.refusal} == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_groups_share_points_and_defaults(encoding):
    text = """
        schemes = "MLKEM768"\r
        runs = 5
        [[group]]
        options = [{ profile = ["fast", "Compact"], seed-keys = true }, { operations = "decaps" }]
        [[group]]
        name = "big"
        measure = ["area"]
        runs = 9
    """
    found = load(text, encoding=encoding)
    fast, compact, decaps = found.points
    assert fast.label == "ml-kem-768 profile=fast seed_keys=yes"
    assert (fast.measure, fast.runs) == ({"cycles", "area"}, 9)
    assert (compact.measure, compact.runs, decaps.config.operations) == ({"cycles"}, 5, ("decaps",))
    assert [(g.name, len(g.labels)) for g in found.groups] == [("Group 1", 3), ("big", 1)]
    (only,) = load(text, ["big"], ["clock"]).points
    assert (only.label, only.measure) == ("ml-kem-768", {"clock"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "schemes is missing"),
        ("schemes = [", "not valid TOML"),
        ("schemes = []", "schemes: the list is empty"),
        ('schemes = ["rsa"]', "schemes: unknown scheme 'rsa'; the schemes are ml-kem-512"),
        (f"{NTT}version = 2", "version cannot be 2; it takes 1"),
        (f"{NTT}mesure = 1", "unknown key 'mesure'; the keys are version, title"),
        (f'{NTT}measure = ["power"]', "measure cannot be 'power'; it takes cycles, area, clock"),
        (f"{NTT}runs = 0", "runs cannot be 0; it takes a whole number from 1 to 100,000"),
        (f"{NTT}timeout = true", "timeout cannot be True"),
        (f"{NTT}placer_seeds = 4", "from 1 to 3"),
        (f'{NTT}paper = "x"', "paper cannot be 'x'; it takes adams-bridge"),
        (f'{NTT}compare = "x"', "it takes rank, baseline"),
        (f'{NTT}title = "\\u001b[2J"', "title takes printable text"),
        (f"{NTT}options = 4", "options must be a table"),
        (f"{NTT}options.lanes = 4", "options.lanes: ntt has no such option; it takes q, n"),
        (f"{NTT}options.butterflies = [1, 3]", "cannot be '3'; it takes 1, 2, 4, 8, 16"),
        (f"{NTT}options.q = []", "options.q: the list is empty"),
        (f"{NTT}options = {{ q = 17, Q = 17 }}", "option q is given twice"),
        (f'{NTT}options.operations = "sign"', "ntt has no 'sign'; it has forward"),
        (f"{NTT}[[group]]\nseed = 1", "group 1: unknown key 'seed'"),
        (f'{NTT}[[group]]\nname = "a"\nruns = -1', "group 'a': runs cannot be -1"),
        (f'{NTT}group = [{{ name = "a" }}, {{ name = "a" }}]', "also called 'a'"),
        (f"{HUGE}\noptions.n = {list(range(9000))}", "909,000 points, and the limit is 5,000"),
        (HUGE, "101 points"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named(cli, text, cause):
    assert explore(cli, text).refused(cause)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "-o DIR"),
        ("-o s.toml/out", "not a writable directory"),
        ("-o out --max-lut 5", "a budget needs measure"),
        ("-o out --group x", "no group 'x'"),
        ("-o out --jobs 2 --scheduler a", "not both"),
    ],
)
def test_bad_usage_is_refused_before_any_work(cli, flags, cause):
    assert explore(cli, NTT, flags).refused(cause)


@pytest.mark.parametrize("name", ["report.html", "results.json", "pareto-1.svg"])
def test_files_of_the_user_are_not_replaced(cli, name):
    Path(name).write_text("{}")
    assert explore(cli, NTT, "-o .").refused(name)


def test_a_huge_sweep_asks_first(cli, monkeypatch):
    def answer(text):
        terminal = io.StringIO(text)
        terminal.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", terminal)

    assert explore(cli, HUGE, "--dry-run").out.count("refused: ") == 101
    with pytest.raises(SystemExit, match="it ran"):
        explore(cli, HUGE, "-o out --yes")
    answer("n\n")
    ran = explore(cli, HUGE)
    assert (ran.status, "The sweep has 101 points" in ran.err) == (130, True)
    answer("y\n")
    with pytest.raises(SystemExit, match="it ran"):
        explore(cli, HUGE)
