"""Each lane module of the codecs against its formula, over the whole domain if that is small."""

from fractions import Fraction
from itertools import product
from math import floor
from random import Random

import pytest

from support.unit_sim import Unit
from support.unit_streams import lanes, struct, unlanes

KEM_Q, DSA_Q, RING_Q = 3329, 8380417, 12289
RESIDUE, DECOMPRESS, NOISE, MESSAGE = range(4)
FRODO_640 = [4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766]

SIGNS = {"negate_x": 1, "negate_y": 1}
JOBS = {
    "rs_unpack_kem": {"kind": 2, "eta3": 1, "check": 1, "add_message": 1},
    "rs_unpack_dsa": {"keeps": 1, "joins": 1, "shifted": 1, "offset": 20, "low": 20, "high": 20},
    "rs_unpack_ring": {"rounded": 1, "message": 1, "noise": 1, "add_message": 1},
    "rs_unpack_lwr": {"noise": 1, "check": 1},
    "rs_unpack_matrix": {"mirror": 1, "message": 1, "noise": 1, "check": 1},
    "rs_pack_kem": SIGNS | {"bits": 4},
    "rs_pack_plain": {},
    "rs_pack_ring": SIGNS | {"rounded": 1, "message": 1},
    "rs_pack_lwr": SIGNS | {"bias": 13},
    "rs_pack_matrix": SIGNS | {"mirror": 1, "message": 1},
}
each_sign = pytest.mark.parametrize(
    ("signs", "formula"),
    [
        ({}, lambda x, y: x + y),
        ({"negate_x": 1}, lambda x, y: y - x),
        ({"negate_y": 1}, lambda x, y: x - y),
    ],
    ids=["x+y", "y-x", "x-y"],
)


class Lane:
    """Stands in for a shell. It leaves gaps, fills them with noise, and checks the latency."""

    def __init__(self, module, latency, count=4, **parameters):
        self.unit = Unit(module, Lanes=count, **parameters)
        self.layout, self.latency, self.count = JOBS[module], latency, count
        self.data = [port for port in ("in_data_i", "in_x_i", "in_y_i") if port in self.unit.ports]
        self.lag = 2 if "in_data_i" in self.data else 0
        self.unit.reset()

    def __call__(self, *jobs):
        """Each job is its fields, and then the values of each data port. Return the outputs."""
        random, ports = Random(0), self.unit.ports
        columns = {port: [0] * self.lag for port in self.data}
        valid, words = [], []

        def cycle(is_valid, word, beat):
            valid.append(is_valid)
            words.append(word)
            for port, value in zip(self.data, beat, strict=True):
                columns[port].append(value)

        def gap(word):
            cycle(0, word, [random.getrandbits(ports[port].bits) for port in self.data])

        width = ports[self.data[0]].bits // self.count
        for fields, *values in jobs:
            word = struct(self.layout, **fields)
            values += [[0] * len(values[0])] * (len(self.data) - len(values))
            for beat in zip(*(lanes(list(v), self.count, width) for v in values), strict=True):
                while random.random() < 0.2:
                    gap(word)
                cycle(1, word, beat)
        for _ in range(self.latency + 1):
            gap(0)
        inputs = {port: column[: len(valid)] for port, column in columns.items()}
        inputs |= {"in_valid_i": valid} | ({"job_i": words} if self.layout else {})
        out = self.unit.run(inputs, ["out_valid_o", "out_data_o"])
        given = [at for at, is_valid in enumerate(out["out_valid_o"]) if is_valid]
        assert all(valid[at - self.latency] for at in given)
        beats = [out["out_data_o"][at] for at in given]
        return unlanes(beats, self.count, ports["out_data_o"].bits // self.count)

    def faults(self, fields, values):
        """Return bad_o after one job, from reset."""
        self.unit.reset()
        self((fields, values))
        return self.unit["bad_o"]

    def check_bound(self, fields, inside, outside):
        """Check that each value ``outside`` is a fault in any lane, and that none ``inside`` is."""
        assert not self.faults(fields, filled(inside, self.count))
        for value, at in product(outside, range(self.count)):
            beat = [value if lane == at else inside[0] for lane in range(self.count)]
            assert self.faults(fields, beat), (value, at)
            assert self.faults(fields, beat + [inside[0]] * self.count), "it must stay set"


def filled(values, size=256):
    """Return the values, repeated up to a multiple of ``size``."""
    values = list(values)
    return [values[i % len(values)] for i in range(len(values) + -len(values) % size)]


def edge_pairs(q):
    edges = [*range(8), *range(q // 2 - 7, q // 2 + 9), *range(q - 8, q)]
    return [x for x in edges for _ in edges], edges * len(edges)


def nearest(numerator, denominator):
    return floor(Fraction(numerator, denominator) + Fraction(1, 2))


def binomial(field, eta):
    return (field % 2**eta).bit_count() - (field >> eta).bit_count()


def mirrored(value, bits):
    return int(f"{value % 2**bits:0{bits}b}"[::-1], 2)


def random_bits(count):
    random = Random(count)
    return [random.getrandbits(1) for _ in range(count)]


@pytest.fixture(params=[4, 2, 8])
def unpack_kem(request):
    return Lane("rs_unpack_kem", 4, request.param)


def test_kem_decompresses_every_value_of_every_width(unpack_kem):
    cases = [(y, d) for d in range(1, 12) for y in filled(range(2**d), 8)]
    got = unpack_kem(({"kind": DECOMPRESS}, [y << 12 - d for y, d in cases]))
    assert got == [nearest(y * KEM_Q, 2**d) for y, d in cases]


def test_kem_reduces_every_field_and_checks_only_when_asked(unpack_kem):
    assert unpack_kem(({"kind": RESIDUE}, range(4096))) == [v % KEM_Q for v in range(4096)]
    assert not unpack_kem.unit["bad_o"]
    unpack_kem.check_bound({"kind": RESIDUE, "check": 1}, range(KEM_Q), [KEM_Q, 4095])


@pytest.mark.parametrize("eta", [2, 3])
def test_kem_samples_every_input_with_and_without_a_message_bit(unpack_kem, eta):
    fields = [value for value in filled(range(4**eta), 64) for _ in range(4)]
    bits = [i // 64 + i & 1 for i in range(256)]
    job, at_top = {"kind": NOISE, "eta3": eta - 2}, [f << 12 - 2 * eta for f in fields]
    got = unpack_kem(
        ({"kind": MESSAGE}, [bit << 11 for bit in bits]),
        (job, at_top),
        (job | {"add_message": 1}, at_top),
    )
    noise = [binomial(field, eta) for field in fields]
    assert got[:256] == [s % KEM_Q for s in noise]
    assert got[256:] == [(s + 1665 * bit) % KEM_Q for s, bit in zip(noise, bits, strict=True)]


@pytest.mark.parametrize("offset", [2, 4, 2**12, 2**17, 2**19])
def test_dsa_subtracts_a_field_from_its_offset(offset):
    lane, top = Lane("rs_unpack_dsa", 4, 2), 2 ** (2 * offset - 1).bit_length()
    fields = [f % top for middle in (0, offset) for f in range(middle - 4096, middle + 4096)]
    got = lane(({"offset": offset, "high": 2**20 - 1}, fields))
    assert got == [(offset - field) % DSA_Q for field in fields]
    assert not lane.unit["bad_o"]


def test_dsa_negates_and_scales_every_t1():
    got = Lane("rs_unpack_dsa", 4, 2)(({"shifted": 1}, range(1024)))
    assert got == [-t1 * 2**13 % DSA_Q for t1 in range(1024)]


def test_dsa_joins_every_pair_of_small_fields_and_checks_both():
    lane, (high, low) = Lane("rs_unpack_dsa", 4, 2), zip(*product(range(16), repeat=2), strict=True)
    got = lane(
        ({"keeps": 1, "high": 15}, high),
        ({"joins": 1, "offset": 4 + 512 * 4, "high": 15}, low),
        ({"offset": 4, "high": 15}, low),
    )
    joint = [(4 - f + 512 * (4 - g)) % DSA_Q for f, g in zip(low, high, strict=True)]
    assert got == joint + [(4 - f) % DSA_Q for f in low]
    assert not lane.unit["bad_o"]
    for kind in ("keeps", "joins"):
        lane.check_bound({kind: 1, "high": 8}, [0, 8], [9, 15])


def test_dsa_checks_both_ends_of_a_range():
    low, high = 197, 2**20 - 197
    lane = Lane("rs_unpack_dsa", 4, 2)
    lane.check_bound({"low": low, "high": high}, [low, high], [0, low - 1, high + 1, 2**20 - 1])


def test_ring_reduces_and_decompresses_every_field():
    got = Lane("rs_unpack_ring", 5)(({}, range(2**14)), ({"rounded": 1}, range(8)))
    assert got == [f % RING_Q for f in range(2**14)] + [nearest(c * RING_Q, 8) for c in range(8)]


def test_ring_samples_every_input_and_adds_each_copy_of_the_message():
    fields, bits = range(2**16), random_bits(256)
    got = Lane("rs_unpack_ring", 5)(
        ({"message": 1}, bits), ({"noise": 1}, fields), ({"noise": 1, "add_message": 1}, fields)
    )
    assert got[: 2**16] == [binomial(f, 8) % RING_Q for f in fields]
    assert got[2**16 :] == [(binomial(f, 8) + RING_Q // 2 * bits[f % 256]) % RING_Q for f in fields]


@pytest.mark.parametrize("eta", [3, 5])
def test_lwr_passes_samples_and_checks_every_field(eta):
    lane, fields = Lane("rs_unpack_lwr", 4, Eta=eta), range(2**13)
    got = lane(({}, fields), ({"noise": 1}, fields))
    assert got == [*fields, *(binomial(f >> 13 - 2 * eta, eta) % 2**13 for f in fields)]
    assert not lane.unit["bad_o"]
    small = [s % 2**13 for s in range(-eta, eta + 1)]
    lane.check_bound({"check": 1}, small, [eta + 1, 2**12, 2**13 - eta - 1])


@pytest.fixture
def unpack_frodo():
    (table,) = lanes([*FRODO_640, 2**15 - 1], 13, 15)
    return Lane("rs_unpack_matrix", 5, Table=f"195'h{table:x}")


def test_matrix_passes_mirrors_and_scales_every_field(unpack_frodo):
    got = unpack_frodo(
        ({}, range(2**16)), ({"mirror": 1}, range(2**15)), ({"message": 1}, range(4))
    )
    mirrors = [mirrored(field, 15) for field in range(2**15)]
    assert got == [*range(2**16), *mirrors, *(m << 13 for m in range(4))]
    assert not unpack_frodo.unit["bad_o"]
    small = [s % 2**16 for s in range(-12, 13)]
    unpack_frodo.check_bound({"check": 1}, small, [13, 2**15, 2**16 - 13])


def test_matrix_samples_every_input_from_frodos_table(unpack_frodo):
    expected = [(-1) ** r * sum(entry < r >> 1 for entry in FRODO_640) for r in range(2**16)]
    assert unpack_frodo(({"noise": 1}, range(2**16))) == [s % 2**16 for s in expected]


def test_matrix_samples_every_pair_of_binomial_halves():
    pairs = list(product(range(64), repeat=2))
    ignored = 0xABC0  # the bits above a half
    fields = [
        pair[half] | ignored
        for at in range(0, len(pairs), 4)
        for half in (0, 1)
        for pair in pairs[at : at + 4]
    ]
    got = Lane("rs_unpack_matrix", 5, Eta=6, Largest=6)(({}, range(4)), ({"noise": 1}, fields))
    assert got == [*range(4), *((a.bit_count() - b.bit_count()) % 2**16 for a, b in pairs)]


@pytest.mark.parametrize(("count", "frugal"), [(4, False), (2, False), (8, False), (1, True)])
def test_kem_compresses_every_residue_to_every_width(count, frugal):
    x = filled(range(KEM_Q), 8)
    lane = Lane("rs_pack_kem", 3, count, Frugal=1) if frugal else Lane("rs_pack_kem", 6, count)
    got = lane(*(({"bits": d}, x) for d in range(1, 13)))
    for d in range(1, 12):
        fields = [value >> 12 - d for value in got[(d - 1) * len(x) : d * len(x)]]
        assert fields == [nearest(value << d, KEM_Q) % 2**d for value in x]
    assert got[11 * len(x) :] == x


@pytest.mark.ci
@each_sign
@pytest.mark.parametrize(
    ("module", "latency", "q", "job"),
    [
        ("rs_pack_kem", 6, KEM_Q, {"bits": 12}),
        ("rs_pack_ring", 6, RING_Q, {}),
        ("rs_pack_lwr", 3, 2**13, {}),
        ("rs_pack_matrix", 3, 2**16, {}),
    ],
)
def test_sums_wrap_at_both_ends(module, latency, q, job, signs, formula):
    x, y = edge_pairs(q)
    got = Lane(module, latency)((job | signs, x, y))
    assert got == [value % q for value in map(formula, x, y)]


def test_plain_passes_its_values():
    values = Random(0).sample(range(2**20), 1000)
    assert Lane("rs_pack_plain", 1, 2)(({}, values)) == values


def test_ring_rounds_every_residue():
    x = filled(range(RING_Q), 512)
    got = Lane("rs_pack_ring", 6)(({"rounded": 1}, x))
    assert [field % 8 for field in got] == [nearest(8 * value, RING_Q) % 8 for value in x]


@pytest.mark.parametrize("copies", [1, 2])
def test_ring_decodes_a_message_from_all_its_copies(copies):
    lane, random = Lane("rs_pack_ring", 6, **({"N": 256} if copies == 1 else {})), Random(0)
    half, limit = RING_Q // 2, copies * RING_Q // 4
    first = filled(range(RING_Q))
    # A second copy brings the total distance to the limit, or to just below it.
    second = [
        half + random.choice((-1, 1)) * max(0, limit - abs(value - half) - random.getrandbits(1))
        for value in first
    ]
    rows = [first, second][:copies]
    x = [v for at in range(0, len(first), 256) for row in rows for v in row[at : at + 256]]
    expected = [sum(abs(v - half) for v in column) < limit for column in zip(*rows, strict=True)]
    assert [field % 2 for field in lane(({"message": 1}, x))] == expected


def test_lwr_adds_each_jobs_own_bias():
    x, biases = range(2**13), [0, 4, 2**13 - 1, 1828]
    got = Lane("rs_pack_lwr", 3)(*(({"bias": bias}, x) for bias in biases))
    assert got == [(value + bias) % 2**13 for bias in biases for value in x]


def test_matrix_mirrors_and_rounds_every_value():
    x = range(2**16)
    got = Lane("rs_pack_matrix", 3)(({"mirror": 1}, x), ({"message": 1}, x))
    assert [field % 2**15 for field in got[: 2**16]] == [mirrored(value, 15) for value in x]
    assert [field % 4 for field in got[2**16 :]] == [(v + 2**12 >> 13) % 4 for v in x]
