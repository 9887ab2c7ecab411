"""The recorded figures, the regression check, and the tables that come from them."""

import json
from pathlib import Path

import pytest

from ringsmith import InputError
from ringsmith.measure import records, tables
from ringsmith.measure.records import Kind

ROOT = Path(__file__).parents[1]
AREA = {"lut": 10_000, "ff": 8_000, "dsp": 20, "bram36": 4.5}
CYCLES = {m: {"mean": mean} for m, mean in (("keygen", 1), ("encaps", 1200.4), ("decaps", 1800))}


def test_docs_match_the_records():
    assert not list(tables.stale_pages(ROOT)), "run make docs"


def test_recorded_cycles_of_the_headline_core_are_exact(cli):
    recorded = records.load(ROOT / records.DEFAULT_PATH)["ml-kem-768 profile=fast"]["cycles"]
    fresh = json.loads(cli(f"bench ml-kem-768 --json --runs {recorded['runs']}").out)
    assert fresh["cycles"] == recorded["cycles"], "run ringsmith regress --update, then make docs"


def test_regress_fails_until_the_record_is_updated(cli):
    regress = "regress --records r.json"
    assert cli(regress).refused("cannot read r.json")
    assert cli(f"{regress} --update ml-kem-512").status == 0
    assert cli(regress)[:2] == (0, "ml-kem-512, cycles: unchanged\n")
    assert cli(f"{regress} kyber*").refused("no record")
    assert cli(f"{regress} --kind xc7").refused("no such figures")

    known = records.load(Path("r.json"))
    known["ml-kem-512"]["cycles"]["cycles"]["decaps"]["max"] -= 1
    records.save(Path("r.json"), known)
    ran = cli(regress)
    assert (ran.status, ran.out.count("REGRESSION")) == (1, 1)
    assert "decaps cycles max" in ran.out
    assert cli(f"{regress} --update").status == cli(regress).status == 0


@pytest.mark.parametrize("text", ["[]", '{"version": 2}', '{"version": 1, "records": {"a": 1}}'])
def test_a_damaged_file_is_refused(cli, text):
    Path("r.json").write_text(text)
    assert cli("regress --records r.json --update").refused("r.json")


@pytest.mark.parametrize(
    ("kind", "change", "worse"),
    [
        (Kind.XC7, {"lut": 10_200}, False),
        (Kind.XC7, {"lut": 10_400}, True),
        (Kind.XC7, {"lut": 5_000}, False),
        (Kind.XC7, {"bram36": 5}, True),
        (Kind.ECP5, {"fmax_mhz": 90}, True),
        (Kind.ECP5, {"fmax_mhz": 150}, False),
    ],
)
def test_what_counts_as_a_regression(kind, change, worse):
    before = {**AREA, "fmax_mhz": 100}
    assert [found for _, found in records.compare(kind, before, before | change)] == [worse]


def test_a_label_may_name_a_module():
    assert "Depth = 64" in records.design_of("rs_fifo Depth=64").sources["stream/rs_fifo.sv"]


def test_tables_are_written_between_their_markers():
    known = {"ml-kem-768": {"xc7": AREA, "cycles": {"cycles": CYCLES}}}
    page = "before\n<!-- table: efficiency ml-* -->\nstale\n<!-- end table -->\nafter\n"
    new = tables.render(page, known)
    assert "| `ml-kem-768` (Yosys) | 10,000 | 3,000 | 30.0 |" in new
    assert "| Dang et al. 2021, Kyber768 (published; Vivado) | 10,530 | 8,600 | 90.6 |" in new
    assert (new[:7], new[-6:], "stale" in new) == ("before\n", "after\n", False)
    assert tables.render(new, known) == new
    for broken in (page.replace("ml-*", "ntt"), page.replace("end table", ""), page[:40] + page):
        with pytest.raises(InputError):
            tables.render(broken, known)


def test_tables_take_signatures_beside_kems():
    means = {"keygen": 5, "sign": 30, "verify": 4}
    rows = {method: dict.fromkeys(("mean", "min", "max"), mean) for method, mean in means.items()}
    known = {"ml-dsa-65": {"xc7": AREA, "cycles": {"cycles": rows, "attempts": {"mean": 5.13}}}}

    def table(name):
        return tables.render(f"<!-- table: {name} -->\n<!-- end table -->", known)

    assert "| keygen cycles | sign cycles | verify cycles |" in table("headline")
    assert "Dilithium3 (published) | 140,765 | 583,107 | 141,964 | - |" in table("headline")
    assert "| sign (5.13 attempts) | 30 | 30 | 30 | - | 49,437 |" in table("cycles")
    assert "| `ml-dsa-65` (Yosys) | 10,000 | 34 |" in table("efficiency")
    known["ml-kem-768"] = {"cycles": {"cycles": CYCLES}}
    assert "| encaps or sign cycles |" in table("headline")
    assert "| `ml-kem-768` | 1 | 1,200 | 1,800 |" in table("headline")
