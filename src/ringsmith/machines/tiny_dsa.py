"""The smallest machine of ML-DSA and Dilithium.

It keeps no matrix and no transformed key: every attempt at a signature makes them again.
"""

from collections.abc import Sequence
from functools import partial

from ringsmith.compiler.language import Bytes, Domain, Poly, Sum
from ringsmith.compiler.machine import Machine
from ringsmith.design import Config
from ringsmith.machines import dsa, tiny
from ringsmith.machines.dsa import RING, DsaSteps, Level
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.dsa_codec import BitPack, BitUnpack
from ringsmith.units.hash import MessageUnit
from ringsmith.units.poly import PolySteps, PolyUnit, Streamed
from ringsmith.units.rounding import HintDecoder, HintEncoder
from ringsmith.units.samplers import BallSampler, BoundedSampler, SerialSampler
from ringsmith.units.words import WordUnit

_FEWEST_LANES = 2  # that the hint codecs and the other two samplers can have
_ROWS = (
    ("sponge", ("sponge",)),
    ("sampler", ("sampler", "secrets", "challenge")),
    ("unpack", ("unpack",)),
    ("poly", ("poly",)),
    ("pack", ("round",)),
    ("words", ("words",)),
)


class TinyDsaSteps(PolySteps, DsaSteps):
    """All that a description of ML-DSA can say, with each polynomial made when it is needed."""

    def sample_in_ball(self, seed: Bytes) -> Poly:
        return self.deferred("c", Domain.COEFFICIENTS, False, partial(super().sample_in_ball, seed))

    def _unpack(self, name: str, data: Bytes, b: int, below: int | None, shifted: bool) -> Poly:
        step = partial(super()._unpack, name, data, b, below, shifted)
        return self.deferred(name, Domain.COEFFICIENTS, data.secret, step)

    def _round(self, name: str, kind: str, value: Poly | Sum | None, row: int = 0) -> Poly:
        """The rounding unit does its own addition. The term that is only unpacked comes last, or
        it would stand in the way of what the other needs from the unpacker."""
        if isinstance(value, Sum) and not value.subtract:
            terms = sorted((value.left, value.right), key=lambda term: isinstance(term, Streamed))
            computed, unpacked = map(self.realized, terms)
            return super()._round(name, kind, computed + unpacked, row)
        return super()._round(name, kind, value and self.realized(value), row)


def machine(config: Config, levels: Sequence[Level]) -> Machine:
    """Return the machine for these parameter sets, of which the last is the largest."""
    each, rounder = partial(dsa.of_each, levels), dsa.rounding(config, levels, fifo_depth=16)
    bits, hints = rounder.field_bits, (RING.n, _FEWEST_LANES, each("k"), each("omega"))
    units = (
        MessageUnit("message"),
        tiny.sponge(config, "sampler", "secrets", "challenge"),
        SerialSampler("sampler", RING, lanes=1, blocks=5, candidates=1, stride=24),
        BoundedSampler("secrets", RING, _FEWEST_LANES, 2, 2, eta=each("eta"), field_bits=bits),
        BallSampler("challenge", RING, _FEWEST_LANES, 1, tau=each("tau")),
        Unpacker("unpack", BitUnpack(ring=RING, lanes=1)),
        # The longest vector is verification's: z, and then c.
        PolyUnit("poly", RING, levels[-1].ell + 1, str(config.options["reduction"])),
        HintDecoder("hint_decoder", *hints),
        rounder,
        HintEncoder("hint_encoder", *hints),
        Packer("pack", BitPack(ring=RING, lanes=1, width=bits), buffers_y=False),
        WordUnit("words"),
    )
    plain = Machine(units, tiny.memory("hint_encoder"), timeline=_ROWS)
    return tiny.with_tables_in_ram(plain, most_rows_in_logic=64)
