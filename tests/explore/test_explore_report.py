"""Tables, plots, the report and the published figures, on made-up points."""

import csv
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from ringsmith import catalog
from ringsmith.design import Config
from ringsmith.explore import choice, markup, plots, report, tables
from ringsmith.explore.results import Group, Result
from ringsmith.measure import published
from support import ROOT
from support.points import point, results

HOSTILE = "=1+1 <script>alert(1)</script> | \\input{x} $a_b$ & [l](u)"


def test_the_front_drops_what_is_beaten_or_only_matched():
    assert choice.front([(3, 5), (1, 9), (2, 9), (4, 6), (3, 4), (5, 1)]) == [
        (1, 9),
        (3, 4),
        (5, 1),
    ]


def test_a_budget_picks_among_cores_that_do_the_same():
    slow, fast = point("a", 100, 200, sign=15, verify=5), point("b", 200, 50, sign=9, verify=1)
    verifier, failed = point("c", 50, verify=2), replace(point("d", 1, verify=1), status="timeout")
    assert choice.fastest([slow, fast, verifier, failed], {"lut": 200}) == [slow, verifier]
    unclocked = replace(fast, clock={})
    assert choice.fastest([slow, unclocked], {"lut": 200}) == [unclocked]
    assert choice.fastest([slow, unclocked], {"lut": 199}) == [slow]
    assert choice.fastest([slow], {"lut": 200, "bram36": 0}) == []


def test_a_ranking_sets_each_core_beside_its_counterpart():
    unrolled = point("saber", options={"multiplier": "schoolbook", "unroll": 2}, keygen=1000)
    found = results(point("kyber-768", keygen=1500, encrypt=1), unrolled, paper="dang")
    assert tables.rank(found, *found.groups).rows == [
        ["g", "keygen", "saber", 1000, 1, 1800, 1],
        ["g", "keygen", "kyber-768", 1500, 1.5, 2600, 2600 / 1800],
    ]


def test_a_baseline_gives_latency_area_products():
    before, after = point("kyber-768 a", 1000, keygen=8000), point("kyber-768", 2000, keygen=1000)
    found = results(before, after, paper="hls")
    ours, theirs = tables.baseline(found, *found.groups).rows
    assert ours == ["kyber-768", "kyber-768 a", "measured here", "keygen", 8, 2, 8, 2, 4]
    assert theirs[1:6] == [
        "Kyber768 baseline",
        "published",
        "keygen",
        145_225 / 34_620,
        8_635 / 37_242,
    ]
    found = results(point("lwe-640 security=cpa", decrypt=10), point("lwe-640", decaps=40))
    assert tables.baseline(found, *found.groups).rows[0][3:] == ["decaps", 0.25]


def test_a_user_s_text_stays_text(tmp_path):
    failed = Result("ntt", "failed", HOSTILE)
    found = results(point("kyber-768", 9000, keygen=5), failed, name=HOSTILE)
    report.write(found, tmp_path)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert "<script>alert" not in written["report.html"]
    assert written["report.html"].count("&lt;script&gt;alert") == 4
    row = list(csv.DictReader(written["results.csv"].splitlines()))[1]
    assert row["groups"] == row["reason"] == "'" + HOSTILE
    assert (
        r"\<script\>alert(1)\</script\> \| \\input{x} \$a_b\$ \& \[l\](u)" in written["tables.md"]
    )
    assert r"\textbar{} \textbackslash{}input\{x\} \$a\_b\$ \& {[}l{]}" in written["tables.tex"]
    assert report.read(tmp_path).title == HOSTILE

    legend = "".join(ElementTree.fromstring(written["pareto-1.svg"]).itertext())
    assert "kyber-768 (measured here)" in legend
    assert "Dang et al. 2021, Kyber768 (published)" in legend
    links = re.findall(r'(?:src|href)="([^"]*)', written["report.html"])
    assert {link[0] for link in links} == {"#"}, "the report must need no other file"


def test_the_panels_of_a_plot_have_one_kind_of_scale():
    points = [
        point("a", 8000, keygen=6000, decaps=14000),
        point("b", 9000, keygen=1000, decaps=900),
    ]
    assert [axes.get_yscale() for axes in plots.pareto.__wrapped__(points, []).axes] == ["log"] * 2
    del points[1].cycles["cycles"]["decaps"]
    scales = [axes.get_yscale() for axes in plots.pareto.__wrapped__(points, []).axes]
    assert scales == ["linear"] * 2


@pytest.mark.parametrize("options", [0, 6])
def test_a_legend_is_not_cut_off(options):
    points = [point(f"{n}{' butterflies=8' * options}", 8000 + n, keygen=900) for n in range(4)]
    figure = plots.pareto.__wrapped__(points, [])
    (legend,) = figure.legends
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())


@pytest.mark.slow
def test_a_browser_sorts_by_number(tmp_path):
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    assert browser, "this test needs Chromium on PATH"
    sizes = [900, None, 10_000, 2_000]
    report.write(results(*(point(f"ntt n={n}", n, forward=1) for n in sizes)), tmp_path)
    page = tmp_path / "report.html"
    click = "<script>const h = document.querySelectorAll('th')[3]; h.click(); h.click()</script>"
    page.write_text(page.read_text() + click)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    shown = subprocess.run([browser, *flags, "--dump-dom", page.as_uri()], capture_output=True)
    assert re.findall(rb"ntt n=(\w+)</td>", shown.stdout) == [b"10000", b"2000", b"900", b"None"]


def test_the_report_states_the_budget_and_names_the_baseline(tmp_path):
    small, big = point("ntt n=64", 900, forward=8), point("ntt n=128", 2000, 100, forward=2)
    found = replace(results(small, big), groups=[Group("g", "baseline", [small.label, big.label])])
    report.write(found, tmp_path, {"lut": 1500, "bram36": 4.0})
    page = (tmp_path / "report.html").read_text()
    assert "within 1,500 LUT, 4 BRAM36: ntt n=64 (900 LUT, 0.5 BRAM36)" in page
    assert "ringsmith export ntt --set n=64" in page
    assert "| `ntt n=128` | `ntt n=64` | measured here |" in (tmp_path / "tables.md").read_text()
    assert json.loads((tmp_path / "results.json").read_text())["fastest"] == ["ntt n=64"]
    report.write(found, tmp_path, {"lut": 5})
    page = (tmp_path / "report.html").read_text()
    assert ("<strong>5 LUT</strong>" in page, "No measured point fits" in page) == (True, True)


def test_a_clock_is_not_set_by_the_area_of_another_family():
    core = point("ntt", 900, forward=8)
    core.clock = {"fmax_mhz": 150, "seeds": {"1": 150, "2": 101}, "lut4": 2100}
    found = results(core)
    designs, clocks = tables.measured(found, *found.groups)
    assert not any("MHz" in heading for heading in designs.head)
    assert clocks.rows == [["ntt", 2100, None, None, 125]]


def test_every_published_figure_says_where_it_is_from():
    for other in published.everything():
        assert all((other.paper, other.table, other.device, other.counting, other.evidence)), other


@pytest.mark.parametrize(
    ("scheme", "options", "design", "method", "cycles"),
    [
        ("firesaber", {}, "FireSaber x1", "decaps", 7128),
        ("ntru-hrss-701", {}, "NTRU-HRSS701", "keygen", 51_812),
        ("frodokem-640", {}, "Frodo-640, 16 DSPs (time x clock)", "encaps", 1212 * 171),
        ("lwe-640", {"security": "cpa"}, "LWE-640 CPA (time x clock)", "decrypt", 232 * 200),
    ],
)
def test_published_designs_are_found_by_scheme(scheme, options, design, method, cycles):
    others = published.comparable(Config(scheme, "", options, ()))
    assert next(o for o in others if o.design == design).cycles[method] == cycles


def test_a_paper_brings_its_own_comparison():
    config = catalog.configure("kyber-768")
    assert "Huang et al. 2020" not in {other.source for other in published.comparable(config)}
    assert [other.source[:4] for other in published.comparable(config, "malina")] == [
        *("Dang", "Mali", "Xing", "Huan")
    ]


def test_the_ntt_page_quotes_the_published_reductions():
    page = (ROOT / "docs/ntt.md").read_text(encoding="utf-8")
    rows = [[o.design, o.lut, o.ff, o.dsp] for o in published.everything() if o.table == "Table 1"]
    assert len(rows) == 4
    assert all(" | ".join(map(markup.text, row)) in page for row in rows)
