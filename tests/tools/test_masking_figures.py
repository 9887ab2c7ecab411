"""The record of the masking checks, and the tables that are made of it."""

import json

import pytest

from ringsmith.errors import InputError
from support import ROOT
from tools import masking_figures as figures
from tools.rows import STALE


def altered(root, **changes):
    (root / figures.PATH).parent.mkdir(exist_ok=True)
    (root / figures.PATH).write_text(figures.text_of({**figures.load(ROOT), **changes}))
    return root


def test_the_record_has_20000_traces_of_each_operation():
    cases = figures.load(ROOT)["checks"]["leakage"]["figures"].values()
    long = {one["command"]: one for one in cases if one["traces"] >= 20_000}
    assert long.keys() >= {"keygen_store", "encaps", "decaps", "decaps_slot"}
    for one in long.values():
        curve = one["curves"]["first order"]
        assert len(curve) == -(-one["cycles"] // one["cycles_a_point"])
        assert max(curve) < one["threshold"]


def test_its_text_loses_nothing():
    assert json.loads(figures.text_of(figures.load(ROOT))) == figures.load(ROOT)


@pytest.mark.parametrize("table", figures.TABLES.values())
def test_a_record_of_other_rtl_is_marked(table, tmp_path):
    assert STALE in table(altered(tmp_path, rtl="0" * 20))


@pytest.mark.parametrize("change", [{"passed": False}, {"version": 2}])
def test_a_failed_or_unknown_record_is_refused(change, tmp_path):
    with pytest.raises(InputError, match="write it again"):
        figures.load(altered(tmp_path, **change))
