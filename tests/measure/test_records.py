"""The one store of figures, and the regression check."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from ringsmith import catalog, regression
from ringsmith.flow import recorded
from ringsmith.measure import fingerprint, records
from ringsmith.measure.records import Kind, Records
from support import ROOT

AREA = {"lut": 10_000, "ff": 8_000, "dsp": 20, "bram36": 4.5}
SMALL = "ntt q=257 n=64 butterflies=1 operations=forward"
RESPELT = "NTT operations=forward Butterflies=1 n=64 q=257 reduction=table"
REGRESS = "regress --records r.json"


def test_regress_fails_until_the_record_is_updated(cli):
    assert cli(REGRESS).refused("cannot read r.json")
    assert cli(f"{REGRESS} --runs 2 --update", SMALL).status == 0
    assert cli(REGRESS)[:2] == (0, f"{SMALL}, cycles: unchanged\n")
    assert cli(f"{REGRESS} kyber*").refused("no record")
    assert cli(f"{REGRESS} --kind xc7").refused("no such figures")

    known = records.load(Path("r.json"))
    assert (known[SMALL]["cycles"]["runs"], known.is_stale(SMALL, "cycles")) == (2, False)
    known[SMALL]["cycles"]["cycles"]["forward"]["max"] -= 1
    records.save(Path("r.json"), known)
    ran = cli(REGRESS)
    assert (ran.status, ran.out.count("REGRESSION")) == (1, 1)
    assert "forward cycles max" in ran.out
    assert cli(f"{REGRESS} --update", RESPELT).status == cli(REGRESS).status == 0
    assert list(json.loads(Path("r.json").read_text())["records"]) == [SMALL]


def test_a_file_without_hashes_opens_and_gains_none_by_itself(cli):
    """It has two labels for one configuration, and one that this checkout cannot build."""
    counts = {"runs": 1, "cycles": {"forward": {"mean": 999, "min": 999, "max": 999}}}
    old = {SMALL: {"xc7": AREA}, RESPELT: {"cycles": counts}, "ntt reduction=mine": {"xc7": AREA}}
    Path("r.json").write_text(json.dumps({"version": 1, "records": old}))
    ran = cli(f"{REGRESS} --kind cycles --update NTT*")
    assert (ran.status, "forward cycles mean 999 -> " in ran.out) == (0, True)
    known = records.load(Path("r.json"))
    assert list(known) == [SMALL, "ntt reduction=mine"]
    assert known[RESPELT]["xc7"] == AREA
    assert [known.is_stale(SMALL, kind) for kind in ("cycles", "xc7")] == [False, True]


def test_the_store_has_one_record_for_each_configuration():
    path = ROOT / records.DEFAULT_PATH
    assert list(records.load(path)) == list(json.loads(path.read_text())["records"])
    known = Records({"rs_reduce_table": {"xc7": AREA}})
    assert ("rs_reduce_table Q=3329" in known, "rs_reduce_table Q=7681" in known) == (True, False)


@pytest.mark.parametrize("text", ["[]", '{"version": 2}', '{"version": 1, "records": {"a": 1}}'])
def test_a_damaged_file_is_refused(cli, text):
    Path("r.json").write_text(text)
    assert cli(f"{REGRESS} --update").refused("r.json")


def test_a_file_in_another_encoding_is_refused(cli):
    Path("r.json").write_bytes('{"version": 1, "records": {"é": {}}}'.encode("cp1252"))
    assert cli(REGRESS).refused("UTF-8")


@pytest.mark.parametrize(
    ("kind", "change", "worse"),
    [
        (Kind.XC7, {"lut": 10_200}, False),
        (Kind.XC7, {"lut": 10_400}, True),
        (Kind.XC7, {"lut": 5_000}, False),
        (Kind.XC7, {"bram36": 5}, True),
        (Kind.ECP5, {"fmax_mhz": 90}, True),
        (Kind.ECP5, {"fmax_mhz": 150}, False),
        (Kind.CYCLES, {"sustained": {"sign": 10}}, True),
        (Kind.CYCLES, {"levels": {"low": {"cycles": {}, "sustained": {"sign": 6}}}}, True),
    ],
)
def test_what_counts_as_a_regression(kind, change, worse):
    before = {**AREA, "fmax_mhz": 100, "cycles": {}, "sustained": {"sign": 9}}
    before["levels"] = {"low": {"cycles": {}, "sustained": {"sign": 5}}}
    assert [found for _, found in regression.compare(kind, before, before | change)] == [worse]


def test_a_label_may_name_a_module():
    assert "Depth = 64" in records.design_of("rs_fifo Depth=64").sources["stream/rs_fifo.sv"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a <= b + 1;", "// why\na<=b\n  /* and\n how */ +1; // so", True),
        ("a <= b + 1;", "a <= b + 2;", False),
        ("logic a b;", "logic ab;", False),
        ("a && b", "a & &b", False),
        ('(* style = "x//y" *)', '(* style = "x//z" *)', False),
        ("a /* 1 */ b /* 2 */", "a /* 1 */ c /* 2 */", False),
    ],
)
def test_the_hash_is_of_the_tokens(one, other, same):
    design = records.design_of("rs_ram")
    hashes = {fingerprint.of(replace(design, sources={"a.sv": text})) for text in (one, other)}
    assert len(hashes) == (1 if same else 2)


def test_a_data_sheet_marks_what_is_not_of_its_rtl_under_any_prefix(cli, monkeypatch):
    rtl = fingerprint.of(catalog.compile_design(catalog.configure("ntt")))
    clock = {"fmax_mhz": 130, "seeds": {"1": 90, "2": 130, "3": 100}}
    clock |= {"lut4": 2345, "mult18": 4, "bram18": 1, "rtl": rtl[::-1]}
    records.save(Path("r.json"), Records({"ntt": {"xc7": {**AREA, "rtl": rtl}, "ecp5": clock}}))
    monkeypatch.setattr(recorded, "PATH", Path("r.json"))
    assert cli("export ntt --name other -o out").status == 0
    sheet = Path("out/README.md").read_text(encoding="utf-8")
    assert "4.5 BRAM36 |" in sheet
    assert "2,345 LUT4, 4 multipliers, 1 RAMs of 18 kb; 100.0 MHz" in sheet
    assert ("placer seeds † |" in sheet, "\n† Measured on RTL" in sheet) == (True, True)


def test_a_data_sheet_quotes_the_ice40_if_it_is_on_record(cli, monkeypatch):
    figures = {"fmax_mhz": 25, "seeds": {"1": 21, "2": 25}}
    figures |= {"cells": 4321, "bram4": 30, "spram": 4, "dsp": 3}
    records.save(Path("r.json"), Records({"ntt": {"ice40": figures}}))
    monkeypatch.setattr(recorded, "PATH", Path("r.json"))
    assert cli("export ntt -o out").status == 0
    sheet = Path("out/README.md").read_text(encoding="utf-8")
    assert "4,321 logic cells" in sheet
    assert "3 DSP, 30 RAMs of 4 kb, 4 SPRAM; 23.0 MHz, the median of the placer seeds †" in sheet


def test_a_data_sheet_takes_a_clock_that_was_recorded_without_its_area(cli, monkeypatch):
    records.save(Path("r.json"), Records({"ntt": {"ecp5": {"fmax_mhz": 130}}}))
    monkeypatch.setattr(recorded, "PATH", Path("r.json"))
    assert cli("export ntt -o out").status == 0
    assert "| 130.0 MHz" in Path("out/README.md").read_text(encoding="utf-8")
