"""The stored sweeps, and the page of results that is made from them."""

import json
import re
import shlex
import shutil
import tomllib
from dataclasses import asdict, replace

import pytest

from ringsmith.explore.results import Result
from ringsmith.measure import fingerprint, records
from support import ROOT
from support.points import point, results
from tools import comparisons, host, pages, paper_plots, store


def measured(label, lut, runs, rtl=None):
    today = fingerprint.of(records.design_of(label))
    return replace(point(label, lut, forward=runs), rtl=rtl or today, checked={"runs": runs})


def test_sweeps_share_one_record_and_only_a_better_figure_replaces_it():
    known = records.Records()

    def enter(name, *points):
        store.add(known, replace(results(*points, name=name), name=name[0]))
        (first,) = store.results_of(known, "a").points
        return first.means["forward"], first.area["lut"]

    assert enter("a1", measured("ntt", 100, runs=50, rtl="0" * 20)) == (50, 100)
    assert enter("b", measured("ntt butterflies=4", 200, runs=20)) == (20, 200)
    assert enter("b", measured("ntt n=256", None, runs=30)) == (30, 200)
    assert enter("b", measured("ntt", None, runs=5)) == (30, 200)
    failed = Result("ntt n=64", "failed")
    assert enter("a2", measured("ntt", 300, runs=99, rtl="0" * 20), failed) == (30, 200)
    assert list(known) == ["ntt"]
    assert [group.name for group in store.results_of(known, "a").groups] == ["a1", "a2"]


def test_a_file_of_stored_sweeps_is_entered_without_a_hash(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    points = (measured(f"ntt n={n}", n, runs=n, rtl="0123456789abcdef") for n in (64, 128))
    path = tmp_path / "sweeps.json"
    path.write_text(json.dumps({"version": 1, "sweeps": [asdict(results(*points))]}))
    known = records.load(tmp_path / records.DEFAULT_PATH)
    store.add(known, *store.read(path))
    assert "rtl" not in known["ntt n=64"]["xc7"]
    records.save(tmp_path / records.DEFAULT_PATH, known)
    known = records.load(tmp_path / records.DEFAULT_PATH)

    marked = "<!-- table: rank {} -->\nstale\n<!-- end table -->"
    page = pages.render(marked.format("s g h"), known)
    assert "| g | forward | `ntt n=128` | 2† |" in page
    assert ("Not run yet: h." in page, "\n† Measured on RTL" in page) == (True, True)
    assert "\nNot run yet.\n" in pages.render(marked.format("t"), known)


def test_the_results_page_names_groups_of_the_shipped_sweeps():
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    for marker in re.findall(r"<!-- table: (?:rank|baseline) (.*?) -->", page):
        name, *groups = shlex.split(marker)
        shipped = tomllib.loads((ROOT / f"examples/sweeps/{name}.toml").read_text())
        assert set(groups) <= {group["name"] for group in shipped["group"]}


def test_the_plot_has_the_marks_of_the_records():
    def labels(svg):
        return re.findall(r">([^<]*\(measured here\))<", svg)

    drawn = labels((ROOT / pages.PLOT).read_text(encoding="utf-8"))
    fresh = comparisons.plot(records.load(ROOT / records.DEFAULT_PATH))
    assert (len(drawn), drawn) == (6, labels(fresh)), "run make docs"


def test_each_paper_has_a_plot_of_todays_records():
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    pictures = paper_plots.pictures(records.load(ROOT / records.DEFAULT_PATH), ROOT)
    assert re.findall(r"!\[.*?\]\((.*?)\)", page) == [path.name for path in pictures]
    for path, fresh in pictures.items():
        drawn = (ROOT / path).read_text(encoding="utf-8")
        names = (re.findall(r">([^<\d]*[a-z†][^<]*)</text>", svg) for svg in (drawn, fresh))
        assert next(names) == next(names) != [], "run make docs"


def test_ours_is_given_as_a_multiple_of_theirs():
    known = records.Records()
    store.add(known, results(measured("ntt", 1602, runs=81)))
    table = comparisons.against(known, ["ntt: Bisheh-Niasar et al. 2021, NTT q=3329 n=256"])
    assert "| `ntt` | NTT q=3329 n=256 | forward 0.25 | 2.00 |" in table


@pytest.mark.slow
@pytest.mark.parametrize("scheme", host.METHODS)
def test_openssl_is_timed(scheme):
    assert all(rate > 10 for rate in host.per_second(scheme, 1).values())
