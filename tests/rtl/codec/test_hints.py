"""HintBitPack and HintBitUnpack (FIPS 204, Algorithms 20 and 21)."""

from random import Random

import pytest

from support.unit_sim import Unit, per_level
from support.unit_streams import lanes, pump, unlanes, unwords, wipe, words

K, OMEGA, LANES = 6, 55, 4
# The units hold all three levels, and run the middle one.
SIZES = {"K": per_level(4, K, 8), "Omega": per_level(80, OMEGA, 75), "Lanes": LANES}
PADDING = bytes(-(K + OMEGA) % 8)


def hint_bit_pack(ones):
    ends = [sum(at < 256 * (i + 1) for at in ones) for i in range(K)]
    return bytes(at % 256 for at in sorted(ones)).ljust(OMEGA, b"\0") + bytes(ends)


def hint_bit_unpack(y):
    ones, index = set(), 0
    for i in range(K):
        if not index <= y[OMEGA + i] <= OMEGA:
            return None
        listed = y[index : y[OMEGA + i]]
        if list(listed) != sorted(set(listed)):
            return None
        ones |= {256 * i + at for at in listed}
        index = y[OMEGA + i]
    return None if any(y[index:OMEGA]) else ones


def hint_sets():
    random, size = Random(0), 256 * K
    yield from (set(), {0}, {size - 1}, {255, 256}, set(range(0, size, 256)))
    yield from (set(range(OMEGA)), set(range(size - OMEGA, size)), set(range(230, 230 + OMEGA)))
    yield from (set(random.sample(range(size), n)) for n in (1, 7, 8, 30, OMEGA - 1, OMEGA))


@pytest.fixture(scope="module", params=[1, pytest.param(0, marks=pytest.mark.slow)])
def skips(request):
    return f"1'b{request.param}"


def test_encoder_and_its_weight_bound(skips):
    unit = Unit("rs_hint_encoder", Skips=skips, **SIZES)
    unit.poke(level_i=1)
    wipe(unit)
    for ones in (*hint_sets(), set(range(OMEGA + 1)), set(range(128)), set(range(256 * K))):
        unit.reset()
        unit.run({"push_data_i": [15] * 40, "push_i": [1] * 37 + [0] * 3}, [])
        assert unit["heavy_o"]
        unit.run({"retry_i": [1, 0]}, [])  # that attempt is rejected, and must leave no trace
        bits = lanes([int(at in ones) for at in range(256 * K)], LANES, 1)
        unit.run({"push_data_i": [*bits, 0, 0], "push_i": [1] * len(bits) + [0, 0]}, [])
        assert unit["heavy_o"] == (len(ones) > OMEGA)
        if len(ones) <= OMEGA:
            unit.reset()
            assert unwords(pump(unit, {}, 8, jobs=[1])) == hint_bit_pack(ones) + PADDING


@pytest.fixture(scope="module")
def decode(skips):
    unit = Unit("rs_hint_decoder", Skips=skips, **SIZES)
    unit.poke(level_i=1)

    def run(y):
        wipe(unit)
        got = pump(unit, {"in": words(y + PADDING)}, 256 * K // LANES, stall=0.1)
        ones = {at for at, bit in enumerate(unlanes(got, LANES, 1)) if bit}
        return None if unit["bad_o"] else ones

    return run


def test_decoder_takes_every_shape(decode):
    for ones in hint_sets():
        assert decode(hint_bit_pack(ones)) == ones


def test_decoder_agrees_with_the_standard_on_damaged_encodings(decode):
    random, verdicts = Random(1), set()
    for _ in range(120):
        y = bytearray(hint_bit_pack(random.choice(list(hint_sets()))))
        at = random.choice([random.randrange(OMEGA), OMEGA - 1, OMEGA + random.randrange(K)])
        y[at] = random.choice([y[at] - 1, y[at] + 1, y[at - 1], 0, OMEGA + 1, y[at] ^ 128]) % 256
        expected = hint_bit_unpack(y)
        assert decode(bytes(y)) == expected, y.hex()
        verdicts.add(expected is None)
    assert verdicts == {True, False}
