"""The tables of the README and the docs, which come from the records."""

import json
import re
from collections import Counter

import pytest

from ringsmith import InputError
from ringsmith.check import faults
from ringsmith.measure import fingerprint, published, records
from ringsmith.measure.records import Records
from support import ROOT
from tools import fault_counts, pages

AREA = {"lut": 10_000, "ff": 8_000, "dsp": 20, "bram36": 4.5}
CYCLES = {m: {"mean": mean} for m, mean in (("keygen", 1), ("encaps", 1200.4), ("decaps", 1800))}


def table(marker, known):
    return pages.render(f"<!-- table: {marker} -->\n<!-- end table -->", Records(known))


def test_docs_match_the_records():
    assert not list(pages.stale_pages(ROOT, records.load(ROOT / records.DEFAULT_PATH))), (
        "run make docs"
    )


def test_each_record_has_its_figures_in_one_table_of_the_docs():
    shown = Counter()
    for page in ROOT.glob("docs/*.md"):
        text = page.read_text(encoding="utf-8")
        for body in re.findall(
            r"<!-- table: (?:beside|bisheh-niasar|ours|ntt|xc7|alone) .*?end table", text, re.S
        ):
            shown.update(set(re.findall(r"^\| \**`(.*?)`", body, re.M)))
    assert shown == Counter(list(records.load(ROOT / records.DEFAULT_PATH)))


def test_tables_are_written_between_their_markers():
    known = Records({"ml-kem-768": {"xc7": AREA, "cycles": {"cycles": CYCLES}}})
    page = "before\n<!-- table: efficiency ml-* -->\nstale\n<!-- end table -->\nafter\n"
    new = pages.render(page, known)
    assert "| **`ml-kem-768`** | 30.0† |" in new
    assert "| Dang et al. 2021, Kyber768 | 90.6 | published: keys loaded beforehand; " in new
    assert (new[:7], new[-6:], "stale" in new) == ("before\n", "after\n", False)
    assert pages.render(new, known) == new
    for broken in (page.replace("ml-*", "ntt"), page.replace("end table", ""), page[:40] + page):
        with pytest.raises(InputError):
            pages.render(broken, known)


def test_only_a_figure_of_other_or_unknown_rtl_is_marked():
    rtl = fingerprint.of(records.design_of("ntt"))
    assert "†" not in table("xc7", {"ntt": {"xc7": {**AREA, "rtl": rtl}}})
    for area in (AREA, {**AREA, "rtl": rtl[::-1]}):
        counts = {"cycles": {"forward": {"mean": 236}}, "rtl": rtl}
        page = table("ntt", {"ntt": {"xc7": area, "cycles": counts}})
        assert "| 236 | - | - | - | 10,000† |" in page
        assert "\n† Measured on RTL that has changed since" in page


def test_signing_is_shown_at_the_expected_attempts_and_beside_sustained():
    rows = {"keygen": {"mean": 5}, "sign": {"mean": 30}, "verify": {"mean": 4}}
    counts = {"cycles": rows, "expected": {"cycles": {"sign": 33}}, "sustained": {"sign": 40}}
    known = {"ml-dsa-65": {"cycles": counts}}
    assert "| keygen | sign | verify |" in table("headline", known)
    assert "| 5† | 33 / 40† | 4† |" in table("headline", known)
    known["ml-kem-768"] = {"cycles": {"cycles": CYCLES}}
    assert "| encaps or sign |" in table("headline", known)


def test_an_area_of_all_levels_stands_by_the_all_level_core():
    known = {"ml-kem": {"cycles": {"levels": {"ml-kem-768": {"cycles": CYCLES}}}}, "ml-kem-768": {}}
    names = re.findall(r"^\| \**(.*?),", table("headline ml-kem@768 ml-kem-768", known), re.M)
    assert names[:3] == ["`ml-kem`", "Xing and Li 2021", "Bisheh-Niasar et al. 2021"]


def test_a_paper_s_table_has_only_the_designs_of_its_own_comparison():
    known = {"kyber-768 arrangement=2x2": {"cycles": {"cycles": CYCLES}}}
    names = re.findall(r"^\| (.*), Kyber768", table("bisheh-niasar", known), re.M)
    assert names == ["Bisheh-Niasar et al. 2021", "Xing and Li 2021"]


def test_a_clock_is_the_median_and_stands_by_its_own_family_s_area():
    clock = {"fmax_mhz": 140, "seeds": {"1": 140, "2": 99, "3": 120.9}}
    known = {"ntt": {"xc7": AREA, "ecp5": {**clock, "lut4": 7, "mult18": 8, "bram18": 9}}}
    assert "| `ntt` | 7† | 8† | 9† | 120† |" in table("ecp5", known)


def test_the_table_of_profiles_has_a_clock_only_where_one_was_routed():
    figures = {"xc7": AREA, "cycles": {"cycles": CYCLES}}
    clock = {"fmax_mhz": 140, "seeds": {"1": 140, "2": 99, "3": 120.9}}
    page = table("profiles", {"ml-kem-512": figures, "ml-kem-768": {**figures, "ecp5": clock}})
    row = "| 1† | 1,200† | 1,800† | 10,000† | 20† | 4.5† |"
    assert f"| `ml-kem-512` {row} - |\n| `ml-kem-768` {row} 120† |" in page


def test_a_ranking_by_time_can_differ_from_that_by_cycles():
    def core(cycles, mhz):
        return {"cycles": {"cycles": {"decaps": {"mean": cycles}}}, "ecp5": {"seeds": {"1": mhz}}}

    known = {"kyber-768": core(1000, 50), "saber": core(1500, 150)}
    known["kyber-768"]["cycles"]["cycles"]["decrypt"] = {"mean": 400}  # which they do not time
    names = zip(known, ("Kyber768", "Saber x1"), strict=True)
    pairs = (f'"{ours}: Dang et al. 2021, {theirs} of Table 14"' for ours, theirs in names)
    assert table(f"by-time {' '.join(pairs)}", known).splitlines()[4:6] == [
        "| decaps | `saber` | 1.50† | 10.0† | 1.00† | 1.24 |",  # they give 27.5 µs and 22.2
        "| decaps | `kyber-768` | 1.00† | 20.0† | 2.00† | 1.00 |",
    ]


def test_the_table_of_faults_marks_counts_of_other_rtl(tmp_path):
    rtl = fingerprint.of(records.design_of("ml-kem-768"))
    counts = {kind: {"bits": 2, "flips": 30, "accepts": 4} for kind in faults.WIDE}
    cores = {label: {"rtl": rtl, **counts} for label in ("ml-kem-768", "ml-kem-512")}
    (tmp_path / fault_counts.PATH).parent.mkdir()
    (tmp_path / fault_counts.PATH).write_text(json.dumps({"version": 1, "cores": cores}))
    assert fault_counts.table(tmp_path).splitlines()[2:] == [
        "| `ml-kem-768` | 2 | 30 | 2 | 30 | 8 |",
        "| `ml-kem-512`† | 2 | 30 | 2 | 30 | 8 |",
    ]


def test_each_paper_that_is_quoted_has_a_title_and_a_venue():
    designs = published.everything()
    cited = {name for name, title, venue in published.citations(designs) if title and venue}
    named = {name for design in designs for name in (design.paper, design.source)}
    assert {name for name in named - cited if not name.startswith("Reference ")} == set()


def test_each_published_design_has_its_own_method():
    methods = {other.name: other.method for other in published.everything()}
    assert methods["Malina et al. 2022, Kyber768"] == "key loading not stated; tool not named"
    assert methods["Beckwith et al., Dilithium2"] == (
        "second-hand; key loading counted; Vivado; area of all levels"
    )
    for other in published.everything():
        of_dang = other.source == "Dang et al. 2021" and "encaps" in other.microseconds
        assert ("beforehand" in other.method) == of_dang, other
        if other.source != other.paper:
            assert "second-hand" in other.method, other


def test_a_design_for_each_operation_has_a_row_for_each():
    page = table("beside", {"ntru-hps-4096-821": {}})
    assert "NTRU-HPS821, encaps alone | - | 4,576 | - | 33,698 | 30,551 | 0 | 5.5 |" in page


def test_a_unit_alone_stands_by_the_published_one_of_its_size():
    counts = {"cycles": {"invert": {"mean": 3500}}, "busy": {"invert": 3300}}
    page = table("alone", {"rs_invert N=821": {"cycles": counts}, "rs_invert N=677": {}})
    ours, theirs, _ = page.splitlines()[4:7]
    assert "| invert | 3,500† | 3,300† |" in ours
    assert "n = 821 | invert | 1,846 | - | 8,534 | 5,479 | 0 | 0 | published: Table 6" in theirs


def test_a_part_gets_the_fastest_core_that_fits_it_in_its_own_cells():
    def core(cycles, **kinds):
        return {"cycles": {"cycles": {method: {"mean": cycles} for method in CYCLES}}, **kinds}

    small = {"lut": 3_000, "ff": 2_000, "dsp": 2, "bram36": 4}
    known = {
        "ml-kem-768 profile=tiny": core(30, xc7=small, ecp5={"lut4": 1, "mult18": 1, "bram18": 1}),
        "ml-kem-768 profile=compact": core(20, xc7={**small, "lut": 9_500}),
        "ml-kem-768 profile=fast": core(10, xc7={**small, "dsp": 91}),
        "ml-kem-768 operations=keygen": {
            "cycles": {"cycles": {"keygen": {"mean": 1}}},
            "xc7": small,
        },
    }
    rows = [row.split(" | ") for row in table("devices", known).splitlines() if " | " in row]
    chosen = {part.removeprefix("| "): kem for part, _, kem, *_ in rows}
    assert chosen["Spartan-7 S6"] == "`profile=tiny`, 80%†"
    assert chosen["Artix-7 15T"].startswith("`profile=tiny`")  # compact would fill 91% of it
    assert chosen["Artix-7 35T"].startswith("`profile=compact`")  # fast has a DSP too many
    assert chosen["Artix-7 100T"].startswith("`profile=fast`")
    assert chosen["ECP5-85"].startswith("`profile=tiny`")  # no other has figures in its cells
    assert chosen["iCE40 UP5K"] == "-"
