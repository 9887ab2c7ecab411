"""The machine of ML-DSA and Dilithium."""

from collections.abc import Sequence
from typing import Protocol

from ringsmith.compiler.fabric import Fifo, Memory, Skid
from ringsmith.compiler.language import Ring
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.unit import WORD, Unit, power_of_two
from ringsmith.design import Config
from ringsmith.machines import options
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.dsa_codec import BitPack, BitUnpack
from ringsmith.units.hash import HashUnit, MessageUnit
from ringsmith.units.ntt import NttSteps
from ringsmith.units.products import Mac, MacSteps, Operands
from ringsmith.units.rounding import D, HintDecoder, HintEncoder, Round, RoundingSteps
from ringsmith.units.samplers import BallSampler, BoundedSampler, SamplerSteps, UniformSampler
from ringsmith.units.words import Keyring, WordUnit

RING = Ring(8380417, 256)
CODEC_LANES = 2  # four fields can exceed a word
PROFILES: options.Profiles = {
    "fast": {
        "lanes": 4,
        "butterflies": "pipeline",
        "mac_rate": "full",
        "candidates": 3,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 2,
        "mac_rate": "full",
        "candidates": 2,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
    },
}
OPTIONS = options.profiled(PROFILES, (2, 3), RING.q)
# These names are released. "pack" is the rounding, which is most of the way to a packed string.
_TIMELINE = (
    ("sponge", ("sponge",)),
    ("sampler", ("sampler", "secrets", "challenge")),
    *((name, (name,)) for name in ("unpack", "ntt", "mac")),
    ("pack", ("round",)),
    ("words", ("words",)),
)


class DsaSteps(SamplerSteps, RoundingSteps, NttSteps, MacSteps):
    """All that a description of ML-DSA can say."""


class Level(Protocol):
    """What the machine must know of a parameter set, in the symbols of FIPS 204."""

    @property
    def k(self) -> int: ...
    @property
    def ell(self) -> int: ...
    @property
    def eta(self) -> int: ...
    @property
    def tau(self) -> int: ...
    @property
    def beta(self) -> int: ...
    @property
    def gamma1(self) -> int: ...
    @property
    def gamma2(self) -> int: ...
    @property
    def omega(self) -> int: ...
    @property
    def w1_bits(self) -> int: ...


def machine(config: Config, levels: Sequence[Level]) -> Machine:
    """Return the machine for these parameter sets, of which the last is the largest."""

    def each(symbol: str) -> tuple[int, ...]:
        return tuple(getattr(level, symbol) for level in levels)

    lanes, top, signs = config.number("lanes"), levels[-1], "sign" in config.operations
    widest = {"keygen": D, "sign": top.gamma1.bit_length(), "verify": max(each("w1_bits"))}
    field_bits = max(widest[operation] for operation in config.operations)
    # Only signing on four lanes outruns the codecs.
    codec_fifo = 64 if signs and lanes == 4 else 16
    # Signing keeps A, s1, s2 and t0. Otherwise a row must wait for the vector to be complete.
    operands = top.k * top.ell + top.ell + 2 * top.k if signs else 7
    ntt = options.ntt(config, RING)
    mac = Mac("mac", RING, power_of_two(top.ell + 1), lanes, options.mac_rate(config))
    digests: tuple[Unit, ...] = (Skid("digests", WORD),)
    digests += (Keyring("keyring", slots=config.slots),) if config.slots else ()
    return Machine(
        units=(
            MessageUnit("message"),
            HashUnit(
                "sponge",
                feeds=("memory", "sampler", "secrets", "challenge"),
                buffers=config.number("sponge_buffers"),
            ),
            UniformSampler(
                "sampler", RING, lanes, blocks=5, candidates=config.number("candidates"), stride=24
            ),
            BoundedSampler(
                "secrets",
                RING,
                CODEC_LANES,
                blocks=2,
                candidates=2 * lanes,
                eta=each("eta"),
                field_bits=field_bits,
            ),
            BallSampler("challenge", RING, lanes, blocks=1, tau=each("tau")),
            Unpacker("unpack", BitUnpack(ring=RING, lanes=CODEC_LANES)),
            ntt,
            Operands("operands", ntt.payload, mac.operand, operands, signs, config.slots),
            mac,
            HintDecoder("hint_decoder", RING.n, lanes, each("k"), each("omega")),
            Round(
                "round",
                RING,
                lanes,
                rows=top.k,
                gamma1=each("gamma1"),
                gamma2=each("gamma2"),
                beta=each("beta"),
                field_bits=field_bits,
                fifo_depth=codec_fifo,
            ),
            HintEncoder("hint_encoder", RING.n, lanes, each("k"), each("omega")),
            Packer(
                "pack", BitPack(ring=RING, lanes=CODEC_LANES, width=field_bits), buffers_y=False
            ),
            WordUnit("words"),
        ),
        memory=Memory(
            "memory",
            writers=("sponge", "pack", "hint_encoder"),
            readers=("unpack", "sponge", "words"),
            copies=config.number("read_ports"),
        ),
        links=(
            # For the clock: the sponge also serves three samplers.
            Link(digests, after="sponge.to_memory"),
            # Gathers an addend ahead of time, so that the narrow unpacker does not slow rounding.
            Link((Fifo("addends", ntt.payload, codec_fifo),), before="round.y"),
        ),
        timeline=_TIMELINE,
    )
