"""The lane modules of FIPS 203: ByteDecode and ByteEncode, compression, and noise."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ringsmith.compiler.jobs import Job, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly, Sum, terms
from ringsmith.compiler.structs import Choice, Field, Struct, Values
from ringsmith.compiler.unit import Parameter, Wipe
from ringsmith.errors import CompileError
from ringsmith.units.codec import SIGNS, CodecSteps, PackLanes, UnpackLanes

_KIND = Choice(
    "unpack_e",
    "What a field stands for in rs_unpack_kem.",
    {
        "UnpackResidue": "ByteDecode, reduced mod Q",
        "UnpackDecompress": "ByteDecode, then Decompress",
        "UnpackNoise": "a centred binomial sample",
        "UnpackMessage": "one bit a coefficient, kept in the unit for add_message",
    },
)
UNPACK_KEM_JOB = Struct(
    "unpack_kem_job_t",
    "For rs_unpack_kem.",
    Field("kind", _KIND),
    Field("eta3", 1, "noise has 6 bits a field, and not 4"),
    Field("check", 1, "a residue of Q or more is a fault"),
    Field("add_message", 1, "add Decompress_1 of the kept bits to the noise, which uses them up"),
)
PACK_KEM_JOB = Struct(
    "pack_kem_job_t",
    "For rs_pack_kem.",
    *SIGNS,
    Field("bits", 4, "the d of Compress_d, or the width of a residue to leave it whole"),
)


@dataclass(frozen=True, kw_only=True)
class Decompress(UnpackLanes):
    latency = 4
    at_top = has_wipe = True
    release = "modulus"
    job_types = (UNPACK_KEM_JOB,)

    @property
    def module(self) -> str:
        return "rs_unpack_kem"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Q": self.ring.q, "N": self.ring.n, "Lanes": self.lanes}

    def wipe(self, routine: Routine) -> Wipe:
        """The message is in shift registers of 32, into which the wipe shifts zeros."""
        return Wipe(alone=32 + 2, fed=self.latency)


@dataclass(frozen=True, kw_only=True)
class Compress(PackLanes):
    latency = 6
    at_top = True
    job_types = (PACK_KEM_JOB,)

    @property
    def module(self) -> str:
        return "rs_pack_kem"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Q": self.ring.q, "Lanes": self.lanes}


@dataclass(frozen=True, kw_only=True)
class FrugalCompress(Compress):
    """It takes one term, and divides with a multiplier."""

    latency = 3

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {**super().parameters, "Frugal": "1'b1"}


class KemCodecSteps(CodecSteps):
    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """Algorithm 8, on 64 eta bytes; plus Decompress_1 of ``message``, if given."""
        kept = (
            None if message is None else self._unpack("the message", "UnpackMessage", message, [1])
        )
        job = self._unpack(name, "UnpackNoise", data, [4, 6], add_message=message is not None)
        if kept:  # its bits wait in the unit, so a plan may fetch them sooner
            job.awaits[kept], kept.movable = 0, self.machine.planned
        return self.unpacked(job, Domain.COEFFICIENTS, (data + (message or Bytes())).secret)

    def decode(self, name: str, data: Bytes, *, check: bool = False) -> Poly:
        """ByteDecode_12, of a transform. With ``check``, refuse a value that was not reduced."""
        bits = self.shell_of(Decompress)[1].bits
        job = self._unpack(name, "UnpackResidue", data, [bits], check=check)
        return self.unpacked(job, Domain.NTT, data.secret)

    def decompress(self, name: str, data: Bytes) -> Poly:
        """Decompress_d(ByteDecode_d(data)), on 32 d bytes."""
        widths = range(1, self.shell_of(Decompress)[1].bits)
        job = self._unpack(name, "UnpackDecompress", data, widths)
        return self.unpacked(job, Domain.COEFFICIENTS, data.secret)

    def encode(self, name: str, value: Poly | Sum) -> Bytes:
        """ByteEncode_12, of a transform."""
        unit, lanes = self.shell_of(Compress)
        terms(value)[0].require(lanes.ring, Domain.NTT, "encode")
        return self.pack_job(unit, name, value, lanes.bits, {"bits": lanes.bits})

    def compress(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        """ByteEncode_d(Compress_d(value))."""
        unit, lanes = self.shell_of(Compress)
        terms(value)[0].require(lanes.ring, Domain.COEFFICIENTS, "compress")
        if not 1 <= bits < lanes.bits:
            raise CompileError(f"{name}: cannot compress to {bits} bits")
        return self.pack_job(unit, name, value, bits, {"bits": bits})

    def _unpack(
        self, name: str, kind: str, data: Bytes, widths: Collection[int], **flags: bool
    ) -> Job:
        unit, lanes = self.shell_of(Decompress)
        bits, rest = divmod(8 * len(data), lanes.ring.n)
        if rest or bits not in widths:
            raise CompileError(f"{name}: {len(data)} bytes do not suit {kind}")
        row: Values = {"kind": kind, "eta3": bits == 6, **flags}
        return self.unpack_job(unit, name, data, bits, row, checks=flags.get("check", False))
