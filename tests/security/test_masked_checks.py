"""The checks that every core gets, on masked ones; and that they can fail on what masking adds."""

import pytest

from ringsmith.check import faults, wipe
from ringsmith.check.abuse import campaign
from ringsmith.check.case import CheckFailure, Effort
from ringsmith.check.inputs import steps_of
from ringsmith.check.probe import Probe
from ringsmith.check.runner import CHECKS
from ringsmith.sim.stream import Beat, to_beats
from support.checks import run_cases, run_check
from support.cores import design_of, planted

ci, slow = pytest.mark.ci, pytest.mark.slow

PLAIN, WITH_SLOT = "ml-kem-768 profile=masked", "ml-kem-768 profile=masked slots=1"


@ci
@pytest.mark.parametrize("check", ["answers", pytest.param("constant-time", marks=slow), "wipe"])
def test_with_secrets_whole_and_in_shares(check):
    cases = list(CHECKS[check](design_of(WITH_SLOT), Effort.QUICK))
    assert len(cases) / 3 < sum("in shares" in case.name for case in cases) <= len(cases) / 2
    run_cases(cases)


@pytest.mark.parametrize("packets", [pytest.param(250, marks=ci), pytest.param(5000, marks=slow)])
def test_abuse(packets):
    seen = run_cases(campaign(design_of(WITH_SLOT), packets))
    assert {"OK", "NOT_SEEDED", "UNSUPPORTED", "ZEROIZED", "in shares", "resets"} <= seen.keys()


@slow
@pytest.mark.parametrize("check", ["lint", "structure", "faults"])
@pytest.mark.parametrize("label", [PLAIN, WITH_SLOT])
def test_the_longer_checks(label, check):
    run_check(check, design_of(label), Effort.NORMAL if check == "lint" else Effort.QUICK)


@slow
@pytest.mark.parametrize("check", ["constant-time", "structure", "wipe", "faults"])
def test_ml_dsa(check):
    run_check(check, design_of("ml-dsa-44 profile=masked slots=1"))


@ci
def test_the_true_key_counts_as_an_accept_in_shares_too():
    design = design_of(WITH_SLOT)
    accepted = faults.judge_of(Probe(design), design, next(iter(faults.rejects(design).values())))
    for word in to_beats(steps_of(design, 0)[2].expected["shared_secret"]):
        share, mask = Beat(word.data ^ 0x1234), Beat(0x1234)
        assert accepted([word]) and accepted([share, Beat(7), mask]) and not accepted([share])


@slow
def test_one_masked_comparator_alone_can_be_fooled():
    change = "other_verdict_i(equal[1])", "other_verdict_i(equal[0])"
    design = planted(design_of(PLAIN), "mask/rs_masked_choice.sv", *change)
    with pytest.raises(CheckFailure, match=r"give an accept, in .*gen_copy\[0\]\.u_compare"):
        run_check("faults", design)


@slow
def test_a_seed_that_outlasts_zeroize_is_seen():
    change = "wipe_i && forget_i && !on_q;", "wipe_i && forget_i && !on_q && turn_q == '0;"
    design = planted(design_of(PLAIN), "mask/rs_mask_generator.sv", *change)
    cases = (case for case in wipe.cases(design, Effort.QUICK) if "zeroize" in case.name)
    with pytest.raises(CheckFailure, match="bytes of state hold secrets after zeroize"):
        run_cases(cases)


@slow
def test_a_secret_that_is_mixed_into_the_generator_is_seen():
    change = ".in_data_i (seed_gate_out_data),", ".in_data_i (seed_gate_out_data ^ field_i),"
    design = planted(design_of(PLAIN), "generated/rs_datapath.sv", *change)
    with pytest.raises(CheckFailure, match="gets into the generator"):
        run_check("wipe", design)


PLANTED = {
    "the seed outlasts zeroize": (
        "control/rs_port.sv",
        "!rst_i && !zeroize_q && (seeded_q",
        "!rst_i && (seeded_q",
        "was due",
    ),
    "a shared secret comes whole, with a mask of zeros": (
        "mask/rs_word_gate.sv",
        ".pass_i  (passes),",
        ".pass_i  ({2{passes[0]}}),",
        "came out with no mask",
    ),
}


@slow
@pytest.mark.parametrize("fault", PLANTED)
def test_the_campaign_finds_a_planted_fault(fault):
    *change, symptom = PLANTED[fault]
    with pytest.raises(CheckFailure, match=symptom):
        run_cases(campaign(planted(design_of(PLAIN), *change), 1000))
