"""The machine of ML-DSA and Dilithium."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from ringsmith.compiler.fabric import Fifo, Memory, Skid
from ringsmith.compiler.language import Bytes, Ring
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.unit import WORD, Payload, Unit, power_of_two
from ringsmith.design import Config, OptionValue
from ringsmith.machines import options, tiny
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.dsa_codec import BitPack, BitUnpack
from ringsmith.units.hash import HashUnit, MessageUnit
from ringsmith.units.masks import WordRing
from ringsmith.units.ntt import NttSteps
from ringsmith.units.products import Mac, MacSteps, Operands
from ringsmith.units.rounding import D, HintDecoder, HintEncoder, Round, RoundingSteps
from ringsmith.units.samplers import BallSampler, BoundedSampler, SamplerSteps, UniformSampler
from ringsmith.units.words import Keyring, WordUnit

RING = Ring(8380417, 256)
_FAST: options.Options = {
    "lanes": 4,
    "butterflies": "pipeline",
    "mac_rate": "double",
    "candidates": 3,
    "sponges": 1,
    "sponge_buffers": 2,
    "read_ports": 2,
    "reduction": "k2red",
    "keccak": "round",
}
PROFILES: options.Profiles = {
    "fast": _FAST,
    "compact": {
        "lanes": 2,
        "butterflies": 2,
        "mac_rate": "full",
        "candidates": 2,
        "sponges": 1,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
        "keccak": "round",
    },
    "turbo": {**_FAST, "sponges": 2},
    "tiny": tiny.OPTIONS,
}
OPTIONS = (*options.profiled(PROFILES, (1, 2, 3), RING.q), options.SPONGES, options.KECCAK)
_ROWS = ("sponge", "sampler", "unpack", "ntt", "mac", "pack", "words")  # these names are released


class DsaSteps(SamplerSteps, RoundingSteps, NttSteps, MacSteps):
    """All that a description of ML-DSA can say."""

    @property
    def runs_ahead(self) -> bool:
        """Whether the machine has the buffers and the second multiplier for work out of turn."""
        return bool(self.machine.judged)

    @property
    def sponges(self) -> int:
        return len(self.able(HashUnit))

    def sample_secret(self, name: str, seed: Bytes, index: int, bits: int) -> Bytes:
        """A polynomial of s1 or s2, as a secret key encodes it."""
        return self.bit_pack(self.sample_small(name, seed, index), bits)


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


def complete(
    defaults: options.Options, given: options.Options, profiles: options.Profiles = PROFILES
) -> dict[str, OptionValue]:
    return tiny.checked(options.from_profile(profiles, defaults, given), RING)


def of_each(levels: Sequence[Level], symbol: str) -> tuple[int, ...]:
    return tuple(getattr(level, symbol) for level in levels)


def rounding(config: Config, levels: Sequence[Level], fifo_depth: int) -> Round:
    """Return the rounding unit, as wide as the widest field that the core's operations pack."""
    each, top = partial(of_each, levels), levels[-1]
    widest = {"keygen": D, "sign": top.gamma1.bit_length(), "verify": max(each("w1_bits"))}
    return Round(
        "round",
        RING,
        config.number("lanes"),
        rows=top.k,
        gamma1=each("gamma1"),
        gamma2=each("gamma2"),
        beta=each("beta"),
        field_bits=max(widest[operation] for operation in config.operations),
        fifo_depth=fifo_depth,
    )


def machine(config: Config, levels: Sequence[Level], *, may_run_ahead: bool = True) -> Machine:
    """Return the machine for these parameter sets, of which the last is the largest."""
    each = partial(of_each, levels)
    lanes, top, signs = config.number("lanes"), levels[-1], "sign" in config.operations
    sponges, samplers = options.numbered("sponge", config), options.numbered("sampler", config)
    buffers, candidates = config.number("sponge_buffers"), config.number("candidates")
    # Any other NTT is slower than all the rest, so nothing would be gained by running ahead of it.
    ahead = may_run_ahead and lanes == 4 and config.options["butterflies"] == "pipeline"
    codec_lanes = 4 if ahead else 2  # four fields can exceed a word
    # Only signing on four lanes outruns the codecs.
    codec_fifo = 64 if signs and lanes == 4 else 16
    rounder = rounding(config, levels, codec_fifo)
    field_bits = rounder.field_bits
    # With two sponges, signing waits for little but the NTT.
    ntt = replace(options.ntt(config, RING), gapless=len(sponges) > 1)
    mac = Mac("mac", RING, power_of_two(top.ell + 1), lanes, options.mac_rate(config))
    # Two samplers make entries faster than the NTT's lanes can carry them.
    entries = mac.operand if len(samplers) > 1 else ntt.payload
    operands = Operands(
        "operands",
        entries,
        mac.operand,
        _operands(config, top, ahead),
        kept=signs or ahead,
        slots=config.slots,
        banked=ahead,
    )
    digests: tuple[Unit, ...] = (Skid("digests", WORD),)
    digests += (Keyring("keyring", slots=config.slots),) if config.slots else ()
    links = [
        # For the clock: the sponge also serves three samplers.
        Link(digests, after="sponge.to_memory"),
        # Gathers an addend ahead of time, so that the unpacker's pace does not slow rounding.
        Link((Fifo("addends", ntt.payload, codec_fifo),), before="round.y"),
    ]
    if ahead and signs:
        # The next attempt's w waits here while the NTT has this one's response. The last two rows
        # need no place: the NTT is ready for them before they are made.
        sums = Fifo("sums", ntt.payload, power_of_two((top.k - 2) * ntt.payload.beats))
        # For the clock, its block RAM is followed by a register.
        links.append(Link((sums, Skid("sums_out", ntt.payload)), after="mac.out"))
    feeds = ("memory", "sampler", "secrets", "challenge", *(["masks"] if ahead else []))
    rows = {
        "sponge": sponges,
        "sampler": (*samplers, "secrets", "challenge"),
        "mac": ("mac", "key_mac"),
        "pack": ("round",),  # the rounding, which is most of the way to a packed string
    }
    return Machine(
        units=(
            MessageUnit("message"),
            HashUnit("sponge", feeds, buffers, keccak=options.keccak(config)),
            *(
                HashUnit(name, (sampler,), buffers, keccak=options.keccak(config))
                for name, sampler in zip(sponges[1:], samplers[1:], strict=True)
            ),
            *(
                UniformSampler(name, RING, entries.lanes, 5, candidates=candidates, stride=24)
                for name in samplers
            ),
            BoundedSampler(
                "secrets",
                RING,
                codec_lanes,
                blocks=2,
                candidates=2 * lanes,
                eta=each("eta"),
                field_bits=field_bits,
            ),
            BallSampler("challenge", RING, lanes, 1, tau=each("tau"), repeats=ahead and signs),
            Unpacker("unpack", BitUnpack(ring=RING, lanes=codec_lanes, joins=ahead and signs)),
            ntt,
            operands,
            mac,
            *(_for_laps(top, ntt.payload, config.slots) if ahead else ()),
            HintDecoder("hint_decoder", RING.n, lanes, each("k"), each("omega"), skips=ahead),
            rounder,
            HintEncoder("hint_encoder", RING.n, lanes, each("k"), each("omega"), skips=ahead),
            Packer(
                "pack", BitPack(ring=RING, lanes=codec_lanes, width=field_bits), buffers_y=False
            ),
            WordUnit("words"),
        ),
        memory=Memory(
            "memory",
            writers=("sponge", "pack", "hint_encoder"),
            readers=("unpack", *sponges, "words"),
            copies=config.number("read_ports"),
            banked=ahead,
        ),
        links=tuple(links),
        timeline=tuple((name, rows.get(name, (name,))) for name in _ROWS),
        judged=("sponge", "round", "pack", "hint_encoder") if ahead else (),
    )


def _operands(config: Config, top: Level, ahead: bool) -> int:
    """Return how many polynomials must fit in front of the main multiplier."""
    matrix = top.k * top.ell
    if ahead:
        return matrix + top.k * ("verify" in config.operations)  # A and t1
    # Signing keeps A, s1, s2 and t0. Otherwise a row must wait for the vector to be complete.
    return matrix + top.ell + 2 * top.k if "sign" in config.operations else 7


def _for_laps(top: Level, values: Payload, slots: int) -> tuple[Unit, ...]:
    """Return the units that only overlapped attempts use.

    The products of c with the key have a multiplier of their own, so that the main one can work on
    the next attempt's A y meanwhile. The masks of both attempts must fit, and a little of a third.
    """
    words = RING.n * top.gamma1.bit_length() // WORD.bits
    return (
        WordRing("masks", power_of_two((2 * top.ell + 1) * words), words),
        Operands("key", values, values, 2 * top.k, True, slots, banked=True, aside=True),
        Mac("key_mac", RING, 2, values.lanes, rate=values.lanes, aside=True),
    )
