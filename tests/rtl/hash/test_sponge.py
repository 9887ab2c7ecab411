"""rs_sponge and rs_folded_sponge against hashlib."""

import hashlib
from random import Random

import pytest

from ringsmith.units.hash import KECCAKS
from support.unit_sim import Unit
from support.unit_streams import pump, unwords, wipe, words

# rs_job_pkg::hash_e, with each rate in bytes.
MODES = {"sha3_256": 136, "sha3_512": 72, "shake_128": 168, "shake_256": 136}


@pytest.fixture(scope="module", params=[2, 1])
def sponge(request):
    unit = Unit("rs_sponge", Buffers=request.param)
    wipe(unit)
    return unit


def beats(mode, message, size, skip=0):
    blocks, rest = divmod(size // 8 - 1, MODES[mode] // 8)
    squeeze = list(MODES).index(mode) << 9 | blocks << 5 | rest + 1
    whole = words(message + bytes(8 - len(message) % 8))
    return [
        {
            "in_data_i": word,
            "in_last_i": int(i == len(whole)),
            "in_bytes_i": len(message) % 8,
            "squeeze_i": squeeze,
            "skip_i": skip,
        }
        for i, word in enumerate(whole, start=1)
    ]


def digest(mode, message, size):
    state = hashlib.new(mode, message)
    return state.digest(size) if "shake" in mode else state.digest()


def check(sponge, jobs, stall):
    expected = b"".join(digest(*job) for job in jobs)
    offered = [beat for job in jobs for beat in beats(*job)]
    assert unwords(pump(sponge, {"in": offered}, len(expected) // 8, stall=stall)) == expected


@pytest.mark.parametrize("stall", [0, 0.4])
@pytest.mark.parametrize("mode", MODES)
def test_every_length_around_each_block_boundary(sponge, mode, stall):
    random, size = Random(mode), 64 if mode == "sha3_512" else 32
    near = [n * MODES[mode] + d for n in range(4) for d in range(-9, 10)]
    check(sponge, [(mode, random.randbytes(n), size) for n in near if n >= 0], stall)


@pytest.mark.parametrize("stall", [0, 0.6])
def test_squeezes_around_each_block_boundary_in_mixed_modes(sponge, stall):
    random = Random(1)
    jobs = [
        (mode, random.randbytes(random.randrange(200)), n * MODES[mode] + d)
        for n in range(1, 5)
        for d in (-8, 0, 8)
        for mode in ("shake_128", "shake_256")
    ]
    check(sponge, jobs, stall)


@pytest.mark.ci
@pytest.mark.parametrize("stall", [0, 0.6])
def test_on_two_shares(stall):
    random, sponge = Random(2), Unit("rs_sponge", Shares=2)
    wipe(sponge)
    sizes = {"sha3_256": 32, "sha3_512": 64}
    jobs = [
        (mode, random.randbytes(n * rate + d), sizes.get(mode, n * rate + 8))
        for mode, rate in MODES.items()
        for n, d in [(0, 0), (1, -1), (1, 0), (1, 1), (2, -8), (3, 5)]
    ]
    offered = [beat for job in jobs for beat in beats(*job)]
    offered += beats("shake_128", b"seed", 4 * 168, skip=1)
    for beat in offered:
        mask = random.getrandbits(8 * beat["in_bytes_i"] if beat["in_last_i"] else 64)
        beat["in_data_i"] ^= mask << 64 | mask
    expected = b"".join(digest(*job) for job in jobs) + digest("shake_128", b"seed", 4 * 168)[-168:]

    def masks():
        sponge.poke(random_i=random.getrandbits(800))

    pairs = pump(sponge, {"in": offered}, len(expected) // 8, stall=stall, watch=masks)
    assert unwords((pair ^ pair >> 64) % 2**64 for pair in pairs) == expected
    assert len({pair >> 64 for pair in pairs}) == len(pairs)


def test_skip_gives_only_the_last_block(sponge):
    offered = beats("shake_128", b"seed", 4 * 168, skip=1) + beats("sha3_256", b"next", 32)
    expected = digest("shake_128", b"seed", 4 * 168)[-168:] + digest("sha3_256", b"next", 32)
    assert unwords(pump(sponge, {"in": offered}, 25)) == expected


def test_a_block_takes_24_cycles(sponge):
    def cycles(blocks):
        ticks = []
        offered = beats("shake_128", bytes(168 * blocks), 8)
        pump(sponge, {"in": offered}, 1, stall=0, watch=lambda: ticks.append(1))
        return len(ticks)

    assert cycles(12) - cycles(2) == 240


@pytest.fixture(
    scope="module",
    params=[
        ("slices8", 1),
        ("lanes", 1),
        pytest.param(("slices32", 2), marks=pytest.mark.ci),
        pytest.param(("slices16", 1), marks=pytest.mark.slow),
        pytest.param(("lanes", 2), marks=pytest.mark.slow),
    ],
    ids=str,
)
def folded(request):
    """The sponge, and the figures that the compiler has for it."""
    keccak, buffers = KECCAKS[request.param[0]], request.param[1]
    unit = Unit("rs_folded_sponge", Slices=keccak.slices, Buffers=buffers)
    wipe(unit)
    return unit, keccak


@pytest.mark.parametrize("mode", MODES)
def test_a_folded_sponge_pads_at_each_byte_and_at_the_end_of_a_block(folded, mode):
    random, size = Random(mode), 64 if mode == "sha3_512" else 32
    lengths = [*range(8), *(MODES[mode] + d for d in (-9, -8, -1, 0, 1)), 2 * MODES[mode]]
    check(folded[0], [(mode, random.randbytes(n), size) for n in lengths], stall=0.3)


@pytest.mark.parametrize("stall", [0, 0.9])
def test_a_folded_sponge_squeezes_and_skips_blocks(folded, stall):
    jobs = [(mode, b"seed", 2 * MODES[mode] + d) for mode in list(MODES)[2:] for d in (-8, 0, 8)]
    check(folded[0], jobs, stall)
    offered = beats("shake_128", b"seed", 3 * 168, skip=1) + beats("sha3_256", b"next", 32)
    expected = digest("shake_128", b"seed", 3 * 168)[-168:] + digest("sha3_256", b"next", 32)
    assert unwords(pump(folded[0], {"in": offered}, 25, stall=stall)) == expected


def test_a_folded_sponge_takes_the_cycles_that_the_compiler_expects(folded):
    unit, keccak = folded

    def cycles(blocks):
        ticks = []
        unit.tick(50)  # for the clearing after the last message
        offered = beats("shake_128", bytes(168 * blocks), 8)
        pump(unit, {"in": offered}, 1, stall=0, watch=lambda: ticks.append(1))
        return len(ticks)

    assert cycles(3) - cycles(1) == 2 * (keccak.permutation + 21 * keccak.word)


def test_a_reset_at_any_time_leaves_a_folded_sponge_ready(folded):
    """A replay resets the sponge for one cycle, with no wipe."""
    unit, keccak = folded
    for delay in Random(0).sample(range(keccak.permutation + 60), 12):
        unit.poke(**beats("shake_256", b"lost", 8)[0], in_valid_i=1)
        unit.tick(delay)
        unit.poke(in_valid_i=0)
        unit.reset(1)
        check(unit, [("sha3_256", b"kept", 32)], stall=0)
