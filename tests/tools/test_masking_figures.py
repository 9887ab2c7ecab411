"""The record of the masking checks, and the tables that are made of it."""

import json

import pytest

from ringsmith.errors import InputError
from support import ROOT
from tools import masking_figures as figures
from tools.rows import STALE

KEM, DSA = figures.SUBJECTS.values()


def altered(root, **changes):
    """Only ML-DSA's record is changed."""
    (root / KEM.path).parent.mkdir(exist_ok=True)
    (root / KEM.path).write_bytes((ROOT / KEM.path).read_bytes())
    (root / DSA.path).write_text(figures.text_of({**figures.load(ROOT, DSA), **changes}))
    return root


@pytest.mark.parametrize(
    ("subject", "traces", "commands"),
    [
        (KEM, 20_000, {"keygen_store", "encaps", "decaps", "decaps_slot"}),
        (DSA, 10_000, {"keygen", "sign"}),
    ],
    ids=list(figures.SUBJECTS),
)
def test_the_record_has_a_long_campaign_for_each_operation(subject, traces, commands):
    cases = figures.load(ROOT, subject)["checks"]["leakage"]["figures"].values()
    long = {one["command"]: one for one in cases if one["traces"] >= traces}
    assert long.keys() >= commands
    for one in long.values():
        curve = one["curves"]["first order"]
        assert len(curve) == -(-one["cycles"] // one["cycles_a_point"])
        assert max(curve) < one["threshold"]


def test_its_text_loses_nothing():
    assert json.loads(figures.text_of(figures.load(ROOT, DSA))) == figures.load(ROOT, DSA)


@pytest.mark.parametrize("table", figures.TABLES.values())
def test_a_record_of_other_rtl_is_marked(table, tmp_path):
    assert f"`{DSA.label}`{STALE}" in table(altered(tmp_path, rtl="0" * 20))


@pytest.mark.parametrize("change", [{"passed": False}, {"version": 2}])
def test_a_failed_or_unknown_record_is_refused(change, tmp_path):
    with pytest.raises(InputError, match="write it again"):
        figures.load(altered(tmp_path, **change), DSA)
