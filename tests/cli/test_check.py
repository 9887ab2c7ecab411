"""`ringsmith check`: its report, what it remembers, and how an export carries the report."""

import json
from pathlib import Path

import pytest

from ringsmith import cache, catalog
from ringsmith.check import runner
from ringsmith.check.case import Case, CheckFailure, Effort, Measured
from ringsmith.cli import common
from support.cores import design_of, planted

NAMES = ["answers", "lint", "constant-time", "structure", "wipe", "abuse", "faults"]
BLOCK = "ntt --set q=257 --set n=64 --set butterflies=1"


@pytest.fixture(autouse=True)
def _nothing_remembered(monkeypatch, tmp_path):
    """Simulators stay in the shared cache, and passed cases do not."""
    locate = cache.locate

    def apart(kind, inputs):
        found = locate(kind, inputs)
        return tmp_path / kind / found.name if kind == "checks" else found

    monkeypatch.setattr(cache, "locate", apart)


@pytest.mark.ci
def test_every_check_passes_on_a_core(cli):
    ran = cli("check ml-kem-768 --effort quick --json")
    report = json.loads(ran.out)
    assert (ran.status, report["passed"], list(report["checks"])) == (0, True, NAMES)
    assert all(check["applies"] and check["counts"] for check in report["checks"].values())


@pytest.mark.ci
def test_2048_decapsulations_do_not_leak_and_are_drawn(cli):
    words = "--profile masked --only leakage --effort quick --report r.json --plot t.svg"
    ran, report = cli(f"check ml-kem-768 {words}"), json.loads(Path("r.json").read_text())
    assert (ran.status, "traces: 2,048" in ran.out) == (0, True), ran
    assert report["not_run"] == [*NAMES, "shares", "probing"]
    off, on = report["checks"]["leakage"]["figures"].values()
    assert {"memory", "sponge", "ntt", "mac", "unpack", "pack", "choice"} <= set(off["flagged"])
    assert 4 < on["highest"]["first order"] < on["threshold"] < on["highest"]["second order"]
    assert "ml-kem-768 decaps: 2,048 traces" in Path("t.svg").read_text()


def test_the_ntt_block_says_which_checks_do_not_apply(cli):
    ran = cli(f"check {BLOCK}")
    verdicts = {line.split()[0]: line for line in ran.out.splitlines()[2:9]}
    assert (ran.status, list(verdicts)) == (0, NAMES), ran
    assert [name for name in NAMES if " does not apply " in verdicts[name]] == ["abuse", "faults"]
    assert all(" passed " in verdicts[name] for name in NAMES[:5])


def test_a_fault_in_the_rtl_fails_and_no_export_takes_that_report(cli, monkeypatch):
    sound = design_of("ntt q=257 n=64 butterflies=1")
    broken = planted(sound, "cores/rs_ntt_core.sv", "endmodule", "logic idle;\nendmodule")
    assert cli(f"check {BLOCK} --only lint").status == 0
    monkeypatch.setattr(common, "compile_design", lambda *_: broken)
    ran = cli(f"check {BLOCK} --only lint --report r.json")
    assert (ran.status, "lint  FAILED  the core: %Warning-UNUSEDSIGNAL" in ran.out) == (1, True)
    assert cli(f"export {BLOCK} -o out --checks r.json").refused("failed lint")


def test_a_run_goes_on_from_the_case_that_stopped_it(monkeypatch):
    design, ran, stops = design_of("ntt"), [], {"b": KeyboardInterrupt(), "c": CheckFailure("no")}

    def attempt(name):
        ran.append(name)
        if name in stops:
            raise stops.pop(name)
        return {"tries": 2}

    cases = [Case(name, lambda name=name: attempt(name)) for name in "abc"]
    monkeypatch.setitem(runner.CHECKS, "wipe", lambda *_: cases)
    with pytest.raises(KeyboardInterrupt):
        runner.run(design, "wipe", Effort.QUICK)
    assert runner.run(design, "wipe", Effort.QUICK)["why"] == "c: no"
    assert runner.run(design, "wipe", Effort.QUICK)["counts"] == {"tries": 6}
    assert "".join(ran) == "abbcc"
    runner.run(design, "wipe", Effort.QUICK, fresh=True)
    runner.run(design_of("ntt n=64"), "wipe", Effort.QUICK)
    assert "".join(ran[5:]) == "abcabc"


def test_figures_are_remembered_and_reported_even_from_a_failure(monkeypatch):
    def fails():
        failure = CheckFailure("no")
        failure.figures = {"t": 9}
        raise failure

    cases = [Case("a", iter([Measured({"tries": 1}, {"t": 2})]).__next__), Case("b", fails)]
    monkeypatch.setitem(runner.CHECKS, "wipe", lambda *_: cases)
    for _ in range(2):
        entry = runner.run(design_of("ntt"), "wipe", Effort.QUICK)
        assert (entry["passed"], entry["figures"]) == (False, {"a": {"t": 2}, "b": {"t": 9}})


@pytest.mark.parametrize("check", NAMES)
def test_every_scheme_has_cases_with_names_of_their_own(check):
    """A case is remembered by its name."""
    for scheme in ("ml-kem", "kyber-512", "dilithium-2", "saber", "newhope-512"):
        design = catalog.compile_design(catalog.configure(scheme))
        names = [case.name for case in runner.CHECKS[check](design, Effort.NORMAL)]
        assert len(set(names)) == len(names) > 0


def test_an_export_carries_the_report_of_its_own_rtl_only(cli):
    assert cli(f"check {BLOCK} --only lint --only faults --report r.json").status == 0
    assert cli(f"export {BLOCK} -o out --name mine --checks r.json").status == 0
    carried = json.loads(Path("out/manifest.json").read_text())["checks"]
    report = json.loads(Path("r.json").read_text())
    assert json.loads(Path("out", carried["report"]).read_text()) == report
    assert carried["rtl"] == report["rtl"]
    sheet = Path("out/README.md").read_text()
    for row in ("| lint | passed |", "| faults | does not apply |", "| wipe | not run |"):
        assert row in sheet
    assert cli("export ntt -o other --checks r.json").refused("is of other RTL")
    assert not Path("other").exists()
    assert cli(f"export {BLOCK} -o out").status == 0
    assert "carries no report" in Path("out/README.md").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "has version 2"),
        ({"effort": "<b>"}, "not a report"),
        ({"checks": {}}, "not a report"),
        ({"checks": [1]}, "not a report"),
        ({"checks": {"| mine": {"passed": True, "applies": True}}}, "not a report"),
        ({"checks": {"lint": {"passed": "no", "applies": True}}}, "failed lint"),
    ],
)
def test_a_damaged_report_is_refused(cli, change, cause):
    report = json.loads(cli(f"check {BLOCK} --only faults --json").out)
    Path("r.json").write_text(json.dumps(report | change))
    assert cli(f"export {BLOCK} -o out --checks r.json").refused(cause)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--only wipes", "did you mean wipe"),
        ("--effort lots", "quick"),
        ("--only lint --only shares", "this ml-kem-768 core is not masked"),
        ("--plot t.svg", "this ml-kem-768 core is not masked"),
        ("--profile masked --only lint --plot t.svg", "--only leaves out"),
        ("--report nowhere/r.json", "its directory does not exist"),
    ],
)
def test_bad_arguments_are_refused(cli, words, cause):
    assert cli(f"check ml-kem-768 {words}").refused(cause)
