"""The smallest machine of ML-KEM and Kyber."""

from functools import partial

from ringsmith.compiler.language import Bytes, Domain, Poly, Sum
from ringsmith.compiler.machine import Machine
from ringsmith.design import Config
from ringsmith.machines import tiny
from ringsmith.machines.kem import RING, KemSteps
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.kem_codec import Decompress, FrugalCompress
from ringsmith.units.poly import PolySteps, PolyUnit, Streamed
from ringsmith.units.samplers import SerialSampler
from ringsmith.units.words import WordUnit


class TinyKemSteps(PolySteps, KemSteps):
    """All that a description of ML-KEM can say, with each polynomial made when it is needed."""

    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """The message is a term of its own, so the unpacker need not keep it."""
        terms = [partial(super().sample_cbd, name, data)]
        if message:
            terms.append(partial(super().decompress, "the message", message))
        secret = (data + (message or Bytes())).secret
        return self.deferred(name, Domain.COEFFICIENTS, secret, *terms)

    def decode(self, name: str, data: Bytes, *, check: bool = False) -> Poly:
        step = partial(super().decode, name, data, check=check)
        return self.deferred(name, Domain.NTT, data.secret, step)

    def decompress(self, name: str, data: Bytes) -> Poly:
        step = partial(super().decompress, name, data)
        return self.deferred(name, Domain.COEFFICIENTS, data.secret, step)

    def encode(self, name: str, value: Poly | Sum) -> Bytes:
        return super().encode(name, self.realized(value))

    def compress(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        # A stream can be taken from a result, but not a result from a stream. Compress_1 is the
        # same for x and -x: it is 1 just from 833 to 3329 - 833.
        if bits == 1 and isinstance(value, Sum) and isinstance(value.left, Streamed):
            value = Sum(value.right, value.left, value.subtract)
        return super().compress(name, self.realized(value), bits)


def machine(config: Config, k: int) -> Machine:
    """Return the machine for vectors of up to k polynomials."""
    units = (
        tiny.sponge(config, "sampler"),
        SerialSampler("sampler", RING, lanes=1, blocks=3, candidates=1, stride=12),
        Unpacker("unpack", Decompress(ring=RING, lanes=1)),
        PolyUnit("poly", RING, k, str(config.options["reduction"])),
        Packer("pack", FrugalCompress(ring=RING, lanes=1), buffers_y=False),
        WordUnit("words"),
    )
    # keccak=lanes is for parts with small LUTs and small RAMs, where even a short table is cheaper
    # in a RAM. Elsewhere each takes half a block RAM to save some 50 LUTs, so only long ones do.
    most_rows = 16 if config.options["keccak"] == "lanes" else 96
    return tiny.with_tables_in_ram(Machine(units, tiny.memory("words")), most_rows)
