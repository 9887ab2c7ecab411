"""The rounding of FIPS 204, 7.4, over every residue; and its bounds, at their edges."""

from random import Random

import numpy as np
import pytest
from dilithium_py.utilities import utils

from support.unit_sim import Unit, per_level

Q = 8380417
HIGH, USE_HINT, POWER2, REST, RESPONSE, LOW, HINT, JOINT = (1 << kind for kind in range(8))
LEVELS = [(2**17, (Q - 1) // 88, 78), (2**19, (Q - 1) // 32, 196)]
BOUNDS = {
    name: per_level(low, high, high)
    for name, low, high in zip(("Gamma1", "Gamma2", "Beta"), *LEVELS, strict=True)
}
EVERY = np.arange(Q)


def centred(r, m):
    return m // 2 - (m // 2 - r) % m


def decompose(r, gamma2):
    """Algorithm 36."""
    low = centred(r, 2 * gamma2)
    top = r - low == Q - 1
    return np.where(top, 0, (r - low) // (2 * gamma2)), low - top


def use_hint(r, gamma2):
    """Algorithm 40, with the hint set."""
    high, low = decompose(r, gamma2)
    return (high + np.where(low > 0, 1, -1)) % ((Q - 1) // (2 * gamma2))


@pytest.fixture(scope="module", params=LEVELS)
def level(request):
    return request.param


@pytest.fixture(scope="module")
def lane(level):
    unit = Unit("rs_round_lane", **BOUNDS)
    unit.poke(level_i=LEVELS.index(level))

    def run(kind, outputs, hint=0, subtract=0, **inputs):
        unit.poke(kind_i=kind, hint_i=hint, subtract_i=subtract, other_i=0, x_i=0)
        columns = {name: np.asarray(values).tolist() for name, values in inputs.items()}
        return [np.array(column) for column in unit.run(columns, outputs, latency=5).values()]

    return run


def test_the_formulas_here_agree_with_dilithium_py(level):
    gamma2 = level[1]
    r = [*Random(0).sample(range(Q), 2000), *(n * gamma2 + d for n in range(32) for d in (0, 1))]
    r += [Q - 1, Q - gamma2, Q - gamma2 - 1]
    high, low = decompose(np.array(r), gamma2)
    assert list(zip(high, low, strict=True)) == [utils.decompose(v, 2 * gamma2, Q) for v in r]
    assert list(use_hint(np.array(r), gamma2)) == [utils.use_hint(1, v, 2 * gamma2, Q) for v in r]


@pytest.mark.ci
def test_decompose_and_use_hint_of_every_residue(level):
    unit = Unit("rs_decompose", Gamma2=BOUNDS["Gamma2"])
    unit.poke(hint_i=1, level_i=2 * LEVELS.index(level))
    got = unit.run({"r_i": range(Q)}, ["high_o", "low_o", "hinted_o"], latency=2)
    high, low = decompose(EVERY, level[1])
    assert np.array_equal(got["high_o"], high)
    assert np.array_equal(got["low_o"], low % 2**20)
    assert np.array_equal(got["hinted_o"], use_hint(EVERY, level[1]))


@pytest.mark.ci
def test_make_hint_of_every_residue(lane, level):
    """Algorithm 39. The hint depends on z only through r + z, and that takes every value."""
    gamma2 = level[1]
    z = np.random.default_rng(0).integers(-gamma2 - 2, gamma2 + 3, Q)
    r = (EVERY - z) % Q
    high = decompose(r, gamma2)[0]
    hint, reject = lane(HINT, ["hint_o", "reject_o"], other_i=r, x_i=z % Q, other_high_i=high)
    assert np.array_equal(hint, high != decompose(EVERY, gamma2)[0])
    assert np.array_equal(reject, abs(z) >= gamma2)


def near(*points):
    return np.array([(sign * p + d) % Q for p in points for sign in (1, -1) for d in range(-2, 3)])


def check_codes(lane, level, r):
    gamma1, gamma2, beta = level
    high, low = decompose(r, gamma2)
    r0, z = centred(r, 2**13), centred(r, Q)
    assert np.array_equal(lane(HIGH, ["code_o"], x_i=r)[0], high)
    assert np.array_equal(lane(USE_HINT, ["code_o"], x_i=r)[0], high)
    assert np.array_equal(lane(USE_HINT, ["code_o"], hint=1, x_i=r)[0], use_hint(r, gamma2))
    assert np.array_equal(lane(POWER2, ["code_o"], x_i=r)[0], (r - r0) >> 13)
    assert np.array_equal(lane(REST, ["code_o"], other_i=r)[0], 2**12 - r0)
    (reject,) = lane(LOW, ["reject_o"], subtract=1, other_i=(r + 77) % Q, x_i=r * 0 + 77)
    assert np.array_equal(reject, abs(low) >= gamma2 - beta)
    code, reject = lane(RESPONSE, ["code_o", "reject_o"], other_i=r)
    short = abs(z) < gamma1 - beta
    assert np.array_equal(reject, ~short)
    assert np.array_equal(code[short], gamma1 - z[short])


def test_every_code_and_bound_at_its_edges(lane, level):
    gamma1, gamma2, beta = level
    steps = [n * gamma2 + d for n in range(Q // gamma2) for d in (-beta, 0, beta)]
    check_codes(lane, level, near(0, 2**12, 2**13, 2**22, Q // 2, gamma1 - beta, gamma1, *steps))
    ct0 = near(0, gamma2)
    assert np.array_equal(lane(HINT, ["reject_o"], x_i=ct0)[0], abs(centred(ct0, Q)) >= gamma2)


def test_a_joint_product_is_parted_at_every_pair_of_digits(level):
    """Each pair of c s1 and c s2 meets a y that puts z at an edge of its bound, or y at its own."""
    gamma1, _, beta = level
    unit = Unit("rs_response_lane", Gamma1=BOUNDS["Gamma1"], Beta=BOUNDS["Beta"])
    unit.poke(level_i=LEVELS.index(level))
    cs1, cs2 = np.mgrid[-beta : beta + 1, -beta : beta + 1].reshape(2, -1)
    edges = centred(near(0, gamma1 - beta, gamma1 + beta), Q)
    y = np.clip(np.random.default_rng(0).choice(edges, cs1.size) - cs1, 1 - gamma1, gamma1)
    x, z = ((cs2 + 512 * cs1) % Q).tolist(), y + cs1
    assert np.array_equal(unit.run({"x_i": x}, ["low_o"], latency=1)["low_o"], cs2 % Q)
    late = {"x_i": [*x, 0], "y_i": [0, *(y % Q).tolist()]}
    code, long = (np.array(v[:-1]) for v in unit.run(late, ["code_o", "long_o"], 6).values())
    short = abs(z) < gamma1 - beta
    assert np.array_equal(long, ~short)
    assert np.array_equal(code[short], gamma1 - z[short])


@pytest.mark.parametrize("long", [0, 1])
def test_a_joint_job_gives_z_and_rejects_on_either_bound(lane, level, long):
    _, gamma2, beta = level
    r = near(0, gamma2 - beta, gamma2)
    given = {"other_i": r, "joint_code_i": r * 0 + 0xABCDE, "joint_long_i": r * 0 + long}
    code, reject = lane(JOINT, ["code_o", "reject_o"], subtract=1, **given)
    assert set(code) == {0xABCDE}
    assert np.array_equal(reject, (abs(decompose(r, gamma2)[1]) >= gamma2 - beta) | long)


@pytest.mark.slow
def test_every_code_and_bound_of_every_residue(lane, level):
    check_codes(lane, level, EVERY)
