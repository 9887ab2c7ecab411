"""hashing=yes against hashlib."""

import hashlib
import io
from random import Random

import pytest

import ringsmith
from ringsmith import ConfigError, InputError
from ringsmith.measure.reference import reference_for
from ringsmith.protocol import MOST_DIGEST_BYTES, Status
from ringsmith.sim import framing, hashing, open_core
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats
from ringsmith.units.hash import KECCAKS, WHOLE_ROUND
from support.cores import TRUSTED_DSA, TRUSTED_KEM, cores, design_of, on
from support.host import status_word
from support.steps import check

RATES = {"sha3-256": 136, "sha3-512": 72, "shake128": 168, "shake256": 136}
OTHERS = [f"ml-kem-512 profile={profile}" for profile in ("compact", "turbo", "tiny")]
OTHERS += ["ml-dsa-44", "ml-kem-dsa"]
on_each = pytest.mark.parametrize(
    "label", cores([TRUSTED_KEM, TRUSTED_DSA, *(f"{other} hashing=yes" for other in OTHERS)])
)
on_one = pytest.mark.parametrize("label", [on(TRUSTED_KEM, TRUSTED_KEM)])


def digest(function, message, size):
    state = hashlib.new(function.replace("-", "_").replace("shake", "shake_"), message)
    return state.digest(size) if "shake" in function else state.digest()


def opened(label, stall=0.0):
    return open_core(design_of(label), Settings(stall, seed=1))


@on_each
@pytest.mark.parametrize("function", RATES)
def test_every_length_around_each_block_boundary(label, function):
    random, size = Random(function), 40 if "shake" in function else None
    lengths = [n * RATES[function] + d for n in range(4) for d in (-9, -8, -7, -2, -1, 0, 1, 7, 8)]
    for stall, step in ((0, 1), (0.5, 3)):
        with opened(label, stall) as core:
            for message in (random.randbytes(n) for n in [*lengths[::step], 0] if n >= 0):
                got = core.hash(function, message, size=size).digest
                assert got == digest(function, message, size)


@on_each
@pytest.mark.parametrize("function", ["shake128", "shake256"])
def test_every_size_around_each_block_boundary(label, function):
    sizes = [n * RATES[function] + d for n in range(4) for d in (-8, -1, 0, 1, 8)]
    with opened(label, 0.3) as core:
        for size in [*(size for size in sizes if size > 0), 8 * 256, 8 * 257]:
            assert core.hash(function, b"abc", size=size).digest == digest(function, b"abc", size)


@on_each
def test_a_long_file_and_a_long_digest_go_at_the_speed_of_the_sponge(label):
    message, blocks = Random(0).randbytes(70_000), 70_000 // 168
    # With one buffer, the sponge stands still while a block leaves.
    options = design_of(label).single.config.options
    buffers, keccak = options["sponge_buffers"], KECCAKS[options["keccak"]]
    most_in, most_out = 25, 26 if buffers == 2 else 52
    if keccak != WHOLE_ROUND:  # words move in place
        most_in = most_out = keccak.permutation + 21 * keccak.word + 1
    with opened(label) as core:
        long_in = core.hash("shake128", io.BytesIO(message), size=32)
        long_out = core.hash("shake128", b"", size=70_000)
    assert long_in.digest == digest("shake128", message, 32)
    assert long_out.digest == digest("shake128", b"", 70_000)
    assert long_in.cycles < most_in * (blocks + (keccak != WHOLE_ROUND)) + 150
    assert long_out.cycles < most_out * (blocks + (keccak != WHOLE_ROUND)) + 150


@pytest.mark.slow
def test_the_longest_digest():
    with opened(TRUSTED_KEM) as core:
        got = core.hash("shake256", b"", size=MOST_DIGEST_BYTES).digest
    assert got == digest("shake256", b"", MOST_DIGEST_BYTES)


@on_each
@pytest.mark.parametrize("stall", [0, 0.4])
def test_hashes_and_other_commands_back_to_back(label, stall):
    design = design_of(label).single
    keygen = reference_for(design.config.scheme).exchange(Random(0))[0]
    streams, keys = Streams(design, Settings(stall)), framing.frame(design, "keygen", keygen.inputs)
    messages = [b"", b"a", bytes(200), b"", bytes(1000)]
    packets = [keys]
    for message in messages:
        packets += hashing.request(design, "sha3-256", message, part=96).packets
        packets += [keys] * (message == b"a")
    responses = streams.exchange([beat for one in packets for beat in to_beats(one)]).packets
    digests = [response[8:] for response in responses if response[2] == 0x10]
    assert digests == [digest("sha3-256", message, None) for message in messages]
    others = [response for response in responses if response[2] != 0x10]
    assert len(others) == 2 and all(keygen.expected["secret_key"] in one for one in others)


@on_one
def test_a_hash_that_waits_its_turn_may_open_with_a_bare_header(label):
    design, message = design_of(label), Random(0).randbytes(400)
    (whole,) = hashing.request(design, "sha3-256", message).packets
    bare = framing.header(**{**framing.header_of(whole), "more": 1})
    keygen = framing.frame(design, "keygen", {"randomness": bytes(64)})
    beats = [beat for packet in (keygen, bare, whole) for beat in to_beats(packet)]
    response = Streams(design, Settings()).exchange(beats).packets[1]
    assert response[8:] == digest("sha3-256", message, None)


@on_one
def test_the_header_as_the_manual_has_it(label):
    streams, internal = Streams(design_of(label), Settings()), 2 << 18

    def ask(header):
        return streams.exchange(to_beats(header.to_bytes(8, "little") + b"abc")).packets[0]

    assert ask(0x10 | internal) == status_word(Status.OK, 0x10, 0, 32) + digest(
        "sha3-256", b"abc", 0
    )
    assert ask(0x13 | internal | 300 << 24)[8:] == digest("shake256", b"abc", 2400)
    for header in (
        0x10,  # another form
        0x11 | internal | 1 << 24,  # a size, for a function that has its own
        0x12 | internal,  # no size
        0x10 | internal | 1 << 8,  # a parameter set
        0x10 | internal | 1 << 20,  # chip_random
    ):
        assert ask(header) == status_word(Status.UNSUPPORTED, header % 256, 0)


@on_one
def test_mistakes_are_named_and_leave_the_core_sound(label):
    with opened(label) as core:
        assert {"sha3_256", "shake256"} <= set(core.identify().operations)
        for function, size, cause in [
            ("sha256", None, "function cannot be 'sha256'"),
            ("shake128", None, "shake128 needs a size"),
            ("shake128", 0, "size must be from 1 to 524280"),
            ("shake128", MOST_DIGEST_BYTES + 1, "size must be from 1 to"),
            ("sha3-256", 64, "gives 32 bytes, not 64"),
        ]:
            with pytest.raises(InputError, match=cause):
                core.hash(function, b"", size=size)
        with pytest.raises(InputError, match="message must be bytes or a binary file"):
            core.hash("sha3-256", "text")
        check(core, reference_for("ml-kem-512").exchange(Random(0))[2])


def test_a_core_without_it_does_not_know_the_operations():
    with ringsmith.simulate("ml-kem-768") as core, pytest.raises(ConfigError, match="hashing=yes"):
        core.hash("sha3-256", b"")
    streams = Streams(design_of("ml-kem-768"), Settings())
    (response,) = streams.exchange(to_beats((0x10 | 2 << 18).to_bytes(8, "little"))).packets
    assert response == status_word(Status.UNKNOWN_OPERATION, 0x10, 0)
