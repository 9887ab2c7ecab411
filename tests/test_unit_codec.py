"""The codecs of FIPS 203 over their whole domains, against the standard's formulas."""

from fractions import Fraction
from math import floor

import pytest

from unit_sim import Unit
from unit_streams import lanes, pump, unlanes, wipe

Q = 3329
RESIDUE, DECOMPRESS, NOISE, MESSAGE = range(4)


def compress(x, d):
    return floor(Fraction(x << d, Q) + Fraction(1, 2)) % 2**d


def decompress(y, d):
    return floor(Fraction(y * Q, 2**d) + Fraction(1, 2))


def polys(values):
    """Return the values, repeated up to a whole number of polynomials."""
    values = list(values)
    return [values[i % len(values)] for i in range(len(values) + -len(values) % 256)]


def encode(values, d):
    return unlanes(lanes(values, len(values), d), len(values) * d // 64, 64)


def unpack_job(kind, bits, check=0, add_message=0):
    return 1 << 8 | kind << 6 | bits << 2 | check << 1 | add_message


@pytest.fixture(scope="module", params=[4, 2])
def width(request):
    return request.param


@pytest.fixture
def unpack(width):
    unit = Unit("rs_unpack", Lanes=width, Widths="32'h1ffe")
    wipe(unit)

    def run(*jobs):
        """Each job is (job word, bits, fields)."""
        todo = [job for job, _, fields in jobs for _ in range(len(fields) // 256)]
        given = [word for _, bits, fields in jobs for word in encode(fields, bits)]
        count = sum(job >> 6 & 3 != MESSAGE for job in todo) * 256 // width
        return unlanes(pump(unit, {"in": given}, count, jobs=todo), width, 12), unit["bad_o"]

    return run


@pytest.fixture
def pack(width):
    unit = Unit("rs_pack", Lanes=width, Widths="32'h1ffe")
    wipe(unit)

    def run(d, x, y=(), subtract=0):
        jobs = [1 << 6 | bool(y) << 5 | subtract << 4 | d] * (len(x) // 256)
        sources = {"x": lanes(x, width, 12), "y": lanes(y, width, 12)}
        return pump(unit, sources, len(x) * d // 64, jobs=jobs)

    return run


def test_compress_every_residue_to_every_width(pack):
    x = polys(range(Q))
    for d in range(1, 12):
        assert pack(d, x) == encode([compress(value, d) for value in x], d)
    assert pack(12, x) == encode(x, 12)


@pytest.mark.parametrize("subtract", [0, 1])
def test_sums_wrap_at_both_ends(pack, subtract):
    edges = [*range(8), *range(Q // 2 - 7, Q // 2 + 9), *range(Q - 8, Q)]
    x, y = [a for a in edges for _ in edges], edges * len(edges)
    expected = [(b - a if subtract else b + a) % Q for a, b in zip(x, y, strict=True)]
    assert pack(12, x, y, subtract) == encode(expected, 12)


def test_decompress_every_value_of_every_width(unpack):
    jobs = [(unpack_job(DECOMPRESS, d), d, polys(range(2**d))) for d in range(1, 12)]
    assert unpack(*jobs) == ([decompress(y, d) for _, d, values in jobs for y in values], 0)


def test_decode_reduces_every_value_and_checks_only_when_asked(unpack):
    assert unpack((unpack_job(RESIDUE, 12), 12, polys(range(4096)))) == (
        [value % Q for value in range(4096)],
        0,
    )
    assert unpack((unpack_job(RESIDUE, 12, check=1), 12, polys(range(Q))))[1] == 0


@pytest.mark.parametrize("at", [0, 1, 2, 3, 255])
def test_modulus_check_sees_q_in_any_lane(unpack, at):
    values = [Q if i == at else Q - 1 for i in range(256)]
    assert unpack((unpack_job(RESIDUE, 12, check=1), 12, values))[1] == 1


@pytest.mark.parametrize("eta", [2, 3])
def test_every_binomial_input_with_and_without_a_message_bit(unpack, eta):
    fields = [value for value in polys(range(4**eta))[:64] for _ in range(4)]
    bits = [i // 64 + i & 1 for i in range(256)]
    noise = [(f % 2**eta).bit_count() - (f >> eta).bit_count() for f in fields]
    got, _ = unpack(
        (unpack_job(MESSAGE, 1), 1, bits),
        (unpack_job(NOISE, 2 * eta), 2 * eta, fields),
        (unpack_job(NOISE, 2 * eta, add_message=1), 2 * eta, fields),
    )
    assert got[:256] == [s % Q for s in noise]
    assert got[256:] == [(s + 1665 * bit) % Q for s, bit in zip(noise, bits, strict=True)]
