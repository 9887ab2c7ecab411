"""What the masked lanes compute, under random sharings and masks. That they leak nothing is the
`probing` check's to show."""

from itertools import product
from random import Random

import numpy as np
import pytest

from support.shares import opened, run, shared
from support.unit_sim import Unit

pytestmark = pytest.mark.ci

Q = 3329


def compressed(value, bits):
    """FIPS 203, 4.7; or with 12 bits, the residue itself."""
    return value if bits == 12 else ((value << bits + 1) + Q) // (2 * Q) % 2**bits


def test_the_count_of_every_six_bits():
    random = Random(0)
    first, second = zip(*product(range(8), range(8)), strict=True)
    first, second = first * 16, second * 16
    inputs = {"first_i": shared(first, 3, random), "second_i": shared(second, 3, random)}
    counts = opened(run(Unit("rs_masked_binomial"), inputs, "count_o", 2, random), 3)
    assert counts == [3 + x.bit_count() - y.bit_count() for x, y in zip(first, second, strict=True)]


def test_summands_of_every_field():
    random, unit = Random(1), Unit("rs_to_summands")
    cases = [c for c in product(range(4096), (0, 1), (0, 1)) if c[0] + c[1] < 4096] * 4
    fields, carries, offsets = zip(*cases, strict=True)
    inputs = {"x_i": shared(fields, 12, random), "carry_i": shared(carries, 1, random)}
    inputs |= {"offset_i": offsets, "valid_i": [1] * len(cases)}
    unit.reset()
    pairs = [divmod(pair, 4096) for pair in run(unit, inputs, "summands_o", 26, random)]
    assert [sum(pair) % Q for pair in pairs] == [(x + c - 3 * less) % Q for x, c, less in cases]
    for summands in zip(*pairs, strict=True):
        assert set(summands) == set(range(Q))


def test_nothing_is_opened_that_is_not_valid():
    random, unit = Random(2), Unit("rs_to_summands")
    unit.reset()
    pairs = run(unit, {"x_i": shared(range(4096), 12, random)}, "summands_o", 26, random)
    assert {pair >> 12 for pair in pairs} == {0}


def test_a_mask_is_its_bits_scaled():
    random = Random(3)
    edges = [-(-n * 2**32 // Q) - less for n in range(1, Q + 1) for less in (0, 1)][:-2]
    values = [0, 2**32 - 1, *edges, *(random.getrandbits(32) for _ in range(1000))]
    masks = Unit("rs_mask_below").run({"random_i": values}, ["mask_o"], 2)["mask_o"]
    assert masks == [value * Q >> 32 for value in values]


def test_fields_of_every_residue_at_mixed_widths():
    random = Random(4)
    cases = list(product(range(Q), (1, 4, 5, 10, 11, 12))) * 4
    random.shuffle(cases)
    firsts = [random.choice((0, Q - 1, random.randrange(Q))) for _ in cases]
    pairs = [(x - a) % Q << 12 | a for (x, _), a in zip(cases, firsts, strict=True)]
    inputs = {"summands_i": pairs, "bits_i": [bits for _, bits in cases]}
    fractions = opened(run(Unit("rs_from_summands"), inputs, "fraction_o", 28, random), 12)
    got = [fraction >> 12 - bits for fraction, (_, bits) in zip(fractions, cases, strict=True)]
    assert got == [compressed(*case) for case in cases]


@pytest.mark.slow
@pytest.mark.parametrize("bits", [1, 4, 5, 10, 11, 12])
def test_fields_of_every_pair_of_summands(bits):
    unit, residues = Unit("rs_from_summands"), np.arange(Q)
    unit.poke(bits_i=bits, random_i=Random(bits).getrandbits(48))
    for firsts in np.array_split(residues, 16):
        pairs = (residues << 12 | firsts[:, None]).ravel().tolist()
        shares = np.array(unit.run({"summands_i": pairs}, ["fraction_o"], 28)["fraction_o"])
        expected = compressed((residues + firsts[:, None]).ravel() % Q, bits)
        assert np.array_equal((shares ^ shares >> 12) % 4096 >> 12 - bits, expected)
