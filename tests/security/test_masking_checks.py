"""A masked core passes `shares`, `probing` and `leakage`, with the controls that each case has."""

from dataclasses import replace

import pytest

from ringsmith.check import runner
from ringsmith.check.case import CheckFailure, Effort, NotApplicable
from ringsmith.check.masking import exhaustive, leakage
from ringsmith.check.masking.simulator import RUNS
from ringsmith.units.gadgets import GADGETS
from support.checks import run_cases, run_check
from support.cores import design_of, planted

CORE = "ml-kem-768 profile=masked"
DSA = "ml-dsa-44 profile=masked slots=1"
SLOW = pytest.mark.slow


@pytest.mark.parametrize("gadget", GADGETS, ids=lambda gadget: gadget.module)
def test_no_probe_on_a_gadget_sees_both_domains(gadget):
    assert exhaustive.check(design_of(CORE), gadget)["gadget inputs"] > 1000


@pytest.mark.ci
@pytest.mark.parametrize(
    ("label", "effort"),
    [
        (CORE, Effort.QUICK),
        *(
            pytest.param(label, Effort.NORMAL, marks=SLOW)
            for label in (CORE, DSA, "ml-dsa-65 profile=masked", "ml-dsa profile=masked")
        ),
    ],
)
def test_nor_on_a_lane(label, effort):
    counts = run_check("probing", design_of(label), effort)
    assert counts["lane probes"] > 2 * counts["probes too wide, in one domain"] > 0


def test_a_product_outside_the_lanes_is_not_overlooked():
    loose = "rs_masked_and u_loose (.clk_i, .x_i('0), .y_i('0), .w_i('0), .random_i('0), .z_o());"
    design = planted(design_of(CORE), "mask/rs_sharer.sv", "endmodule", f"{loose}\nendmodule")
    (case,) = (
        case for case in runner.CHECKS["probing"](design, Effort.QUICK) if "lies" in case.name
    )
    with pytest.raises(CheckFailure, match="u_loose lies in no lane"):
        case.run()


@pytest.mark.parametrize(
    ("label", "effort"),
    [
        pytest.param(f"{CORE} slots=1", Effort.QUICK, marks=pytest.mark.ci),
        pytest.param(f"{CORE} slots=1", Effort.NORMAL, marks=SLOW),
        pytest.param("ml-kem profile=masked slots=2", Effort.QUICK, marks=SLOW),
        pytest.param(DSA, Effort.NORMAL, marks=SLOW),
        pytest.param("ml-kem-dsa profile=masked slots=2", Effort.QUICK, marks=SLOW),
    ],
)
def test_the_domains_meet_only_in_gadgets(label, effort):
    counts = run_check("shares", design_of(label), effort)
    for netlist in effort.pick(["source"], ["source", "mapped"], []):
        assert min(counts[f"{netlist} bits in domain {domain}"] for domain in (0, 1)) > 10_000
        assert counts[f"{netlist} random bits"] > 1000


@pytest.mark.parametrize(
    ("label", "effort"),
    [
        pytest.param(f"{CORE} slots=1", Effort.NORMAL, marks=SLOW),
        pytest.param("ml-kem profile=masked butterflies=2 lanes=4", Effort.QUICK, marks=SLOW),
        pytest.param("ml-kem-1024 profile=masked operations=encaps", Effort.QUICK, marks=SLOW),
        pytest.param("ml-dsa-65 profile=masked operations=keygen", Effort.QUICK, marks=SLOW),
        pytest.param(
            "ml-kem-dsa profile=masked operations=decaps,verify", Effort.QUICK, marks=SLOW
        ),
    ],
)
def test_no_campaign_leaks(label, effort):
    """tests/cli/test_check.py has the 2,048 decapsulations of the second tier."""
    assert run_check("leakage", design_of(label), effort)["traces"] >= 2000


@pytest.mark.ci
def test_a_wrong_answer_fails_a_campaign():
    design = design_of(f"{CORE} slots=1")
    encaps = replace(leakage.campaigns(design)[1], forced=())
    with pytest.raises(CheckFailure, match="encaps answers wrongly"):
        leakage.with_masks(design, encaps, RUNS)


@pytest.mark.slow
def test_a_unit_that_is_not_flagged_without_masks_fails_the_control():
    design = design_of(f"{CORE} slots=1")
    with pytest.raises(CheckFailure, match="does not flag keyring"):
        leakage.without_masks(design, replace(leakage.campaigns(design)[0], idle=()))


def test_each_operation_has_a_long_campaign():
    for label, generation in ((CORE, "decaps_seed"), (f"{CORE} slots=1", "keygen_store")):
        names = [case.name for case in leakage.cases(design_of(label), Effort.FULL)]
        assert len(set(names)) == len(names)
        for command in (generation, "encaps", "decaps"):
            assert f"ml-kem-768 {command}, 20480 traces" in names


def test_so_have_key_generation_and_signing():
    names = [case.name for case in leakage.cases(design_of(DSA), Effort.FULL)]
    assert {f"ml-dsa-44 {command}, 10240 traces" for command in ("keygen", "sign")} < set(names)


@pytest.mark.ci
def test_a_standard_that_only_verifies_does_not_excuse_the_other():
    design = design_of("ml-kem-dsa profile=masked operations=decaps,verify")
    assert {case.name.split()[0] for case in leakage.cases(design, Effort.QUICK)} == {"ml-kem-512"}


def test_a_core_that_takes_no_shares_has_no_campaign():
    with pytest.raises(NotApplicable):
        run_cases(leakage.cases(design_of(f"{CORE} operations=keygen"), Effort.QUICK))
