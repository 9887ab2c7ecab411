"""Flaws of masking in ML-DSA's own lanes, each caught by the check that docs/leakage.md names for
it. test_openings_dsa.py has two more."""

import pytest

from ringsmith.check.case import CheckFailure
from ringsmith.check.masking import leakage, probing, shares
from ringsmith.check.masking.simulator import RUNS
from support.cores import design_of, planted

CORE = "ml-dsa-44 profile=masked slots=1"
ci, slow = pytest.mark.ci, pytest.mark.slow


def flawed(module, *changes):
    design = design_of(CORE)
    for old, new in changes:
        design = planted(design, f"mask/{module}.sv", old, new)
    return design


ROUND = "rs_masked_round_lane", {"Q": 8380417, "FewParts": 44, "ManyParts": 44}
IN_A_LANE = {
    "a factor of the sampler's products is opened": (
        "rs_masked_half_byte",
        {"Eta2": 1, "Eta4": 0},
        [("(gen_product[First].gen_early.early)", "({1'b0, ^gen_product[First].gen_early.early})")],
    ),
    "the verdict loops in one cycle": (
        "rs_masked_all_zero",
        {"Width": 4},
        [
            (".y_i(so_far_q)", ".y_i(rst_i ? 2'b01 : product)"),
            ("? group_zero : '0", "? group_zero : 2'b01"),
        ],
    ),
    "both summands are in one domain": (*ROUND, [("({b_q5, Width'(0)})", "({Width'(0), b_q5})")]),
    "the carry of HighBits is opened": (*ROUND, [("i (carries[0])", "i ({1'b0, ^carries[0]})")]),
}


@ci
@pytest.mark.parametrize("flaw", IN_A_LANE)
def test_probing_catches(flaw):
    module, parameters, changes = IN_A_LANE[flaw]
    with pytest.raises(CheckFailure, match="tells the secrets apart"):
        probing.check_lane(flawed(module, *changes), module, parameters, 1 << 16)


IN_THE_WIRING = {
    "both edges take the same masks": (
        "rs_masked_round_lane",
        ("random_i[2*Width*e+:", "random_i[0+:"),
        "has two users",
    ),
    "the sampler's products cross with no pad": (
        "rs_masked_half_byte",
        ("(random_i[2*Place+:2])", "({random_i[2*Place+1], 1'b0})"),
        "gets 1 of its 2 random bits",
    ),
    "a share of a rejection steers the sampler": (
        "rs_masked_sampler",
        ("? ~rejected :", "? ~rejected & ~rejects[0] :"),
        "a share reaches",
    ),
}


@slow
@pytest.mark.parametrize("flaw", IN_THE_WIRING)
def test_shares_catches(flaw):
    module, change, cause = IN_THE_WIRING[flaw]
    with pytest.raises(CheckFailure, match=cause):
        shares.follow(flawed(module, change), mapped=False)


@slow
def test_leakage_catches_a_mask_below_q_that_is_too_small():
    """It has eight bits, so the other summand shows the top bits of a field."""
    small = "{random_i[l][ForSummand-1:MaskBits], 15'd0, random_i[l][MaskBits-16:0]}"
    design = flawed("rs_masked_unpack_dsa", ("(random_i[l]),", f"({small}),"))
    (campaign,) = (one for one in leakage.campaigns(design) if one.command == "sign")
    with pytest.raises(CheckFailure, match=r"\|t\| passes .*u_unpack"):
        leakage.with_masks(design, campaign, RUNS)
