"""What ML-DSA's masked lanes compute, against dilithium-py, under random sharings and masks."""

from random import Random

import numpy as np
import pytest
from dilithium_py.utilities.utils import decompose, reduce_mod_pm

from support.shares import opened, run, shared
from support.unit_sim import Unit

pytestmark = pytest.mark.ci

Q, WIDTH = 8380417, 23
# gamma1, gamma2 and beta of each level: FIPS 204, Table 1.
LEVELS = [(2**17, (Q - 1) // 88, 78), (2**19, (Q - 1) // 32, 196), (2**19, (Q - 1) // 32, 120)]


@pytest.mark.parametrize(
    ("built", "eta"),
    [
        ((1, 1), 2),
        ((1, 1), 4),
        *(pytest.param(*c, marks=pytest.mark.slow) for c in [((1, 0), 2), ((0, 1), 4)]),
    ],
)
def test_every_half_byte(built, eta):
    random, halves = Random(eta), [*range(16)] * 64
    unit = Unit("rs_masked_half_byte", Eta2=f"1'b{built[0]}", Eta4=f"1'b{built[1]}")
    unit.poke(eta4_i=eta == 4)
    results = opened(run(unit, {"half_i": shared(halves, 4, random)}, "result_o", 3, random), 5)
    for b, result in zip(halves, results, strict=True):  # Algorithm 15
        coefficient = 2 - b % 5 if eta == 2 and b < 15 else 4 - b if eta == 4 and b < 9 else None
        assert result >= 16 if coefficient is None else result == eta - coefficient


def rounded(unit, values, edges, scaled, random):
    """Return whether each value lies between the edges, and its high bits."""
    unit.poke(scaled_i=scaled, edges_i=edges[1] << WIDTH | edges[0])
    firsts = (random.choice((0, Q - 1, x, (x + 1) % Q, random.randrange(Q))) for x in values)
    pairs = [(x - a) % Q << WIDTH | a for x, a in zip(values, firsts, strict=True)]
    bits, count = unit.ports["high_o"].bits // 2, unit.ports["random_i"].bits
    masks = [random.getrandbits(count) for _ in range(1009)]
    inputs = {"summands_i": pairs, "random_i": [masks[at % 1009] for at in range(len(pairs))]}
    found = unit.run(inputs, ["between_o", "high_o"], 5 + WIDTH + 2 * bits)
    return opened(found["between_o"], 1), opened(found["high_o"], bits)


def check_rounding(unit, level, values, random):
    gamma1, gamma2, beta = level
    parts, below = (Q - 1) // (2 * gamma2), gamma2 - beta
    unit.poke(many_i=parts == 44)
    highs, lows = zip(*(decompose(x, 2 * gamma2, Q) for x in values), strict=True)
    assert rounded(unit, values, ((Q + 1) // 2, 0), 1, random)[1] == list(highs)
    edges = parts * below - parts + 1, Q - parts * below + 1
    assert rounded(unit, values, edges, 1, random)[0] == [abs(low) >= below for low in lows]
    edges = gamma1 - beta, Q - (gamma1 - beta) + 1
    long = [abs(reduce_mod_pm(x, Q)) >= gamma1 - beta for x in values]
    assert rounded(unit, values, edges, 0, random)[0] == long


@pytest.mark.parametrize("level", LEVELS)
def test_rounding_and_bounds_at_every_edge(level):
    (gamma1, gamma2, beta), random = level, Random(level[2])
    steps = [at + off for at in range(0, Q, gamma2) for off in (-beta, 0, beta)]
    edges = [*steps, gamma1 - beta, beta - gamma1, Q // 2]
    values = [(edge + off) % Q for edge in edges for off in range(-2, 3)] * 8
    values += [random.randrange(Q) for _ in range(5000)]
    check_rounding(Unit("rs_masked_round_lane"), level, values, random)


@pytest.mark.slow
@pytest.mark.parametrize(("level", "parts"), list(zip(LEVELS, (44, 16, 16), strict=True)))
def test_rounding_and_bounds_of_every_residue(level, parts):
    """With one sharing each, on the lane that a core of this level alone has."""
    unit, random = Unit("rs_masked_round_lane", FewParts=parts, ManyParts=parts), Random(0)
    for values in np.array_split(np.arange(Q), 32):
        check_rounding(unit, level, values.tolist(), random)


def test_summands_of_fields_of_twenty_bits():
    random, unit = Random(0), Unit("rs_to_summands", Q=Q, MaskBits=48)
    fields = [0, 1, 2**20 - 1] * 1000 + [random.getrandbits(20) for _ in range(5000)]
    unit.reset()
    unit.poke(valid_i=1)
    pairs = run(unit, {"x_i": shared(fields, WIDTH, random)}, "summands_o", 2 * WIDTH + 2, random)
    summands = [divmod(pair, 2**WIDTH) for pair in pairs]
    assert [sum(pair) % Q for pair in summands] == fields
    for one in zip(*summands, strict=True):
        assert min(one) < Q / 100 and Q * 0.99 < max(one) < Q


def test_one_broken_bound_turns_the_verdict_wherever_it_comes():
    random, unit = Random(0), Unit("rs_masked_verdict")

    def tick(**inputs):
        unit.poke(random_i=random.getrandbits(unit.ports["random_i"].bits), **inputs)
        unit.tick()

    for broken in [None, *range(4 * 9)] * 4:
        unit.reset()
        for beat in range(9):
            while random.random() < 0.3:  # what is not valid does not count
                tick(valid_i=0, broken_i=random.getrandbits(8))
            bits = 1 << broken % 4 if broken is not None and broken // 4 == beat else 0
            tick(valid_i=1, broken_i=shared([bits], 4, random)[0])
        while unit["busy_o"]:
            assert not unit["sound_o"]
            tick(valid_i=0)
        tick(open_i=1)
        assert unit["sound_o"] == (broken is None)
        tick(open_i=0)
