"""The lane modules of FIPS 204: BitUnpack and SimpleBitPack."""

from collections.abc import Mapping
from dataclasses import dataclass

from ringsmith.compiler.jobs import End, Job, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly
from ringsmith.compiler.structs import Field, Struct
from ringsmith.compiler.unit import Parameter, Wipe
from ringsmith.errors import CompileError
from ringsmith.units.codec import CodecSteps, PackLanes, UnpackLanes, amend
from ringsmith.units.masks import Mask, MaskSteps

FIELD_BITS = 20  # of z, for gamma_1 = 2^19
DIGIT = 512  # the weight of a field that joins another, as rs_response_lane expects it
UNPACK_DSA_JOB = Struct(
    "unpack_dsa_job_t",
    "For rs_unpack_dsa.",
    Field("keeps", 1, "the fields give no values, but wait for the next job"),
    Field("joins", 1, "the fields that wait are added, times 512"),
    Field("shifted", 1, "the field is multiplied by 2^d"),
    Field("offset", FIELD_BITS, "and then subtracted from this"),
    Field("low", FIELD_BITS, "a smaller field is a fault"),
    Field("high", FIELD_BITS, "and so is a larger one"),
)


@dataclass(frozen=True, kw_only=True)
class BitUnpack(UnpackLanes):
    joins: bool = False  # it can make one polynomial of two

    latency = 4
    release = "range"
    has_wipe = True
    job_types = (UNPACK_DSA_JOB,)

    @property
    def module(self) -> str:
        return "rs_unpack_dsa"

    @property
    def field_bits(self) -> int:
        return FIELD_BITS

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        sizes = {"Q": self.ring.q, "N": self.ring.n, "Lanes": self.lanes}
        return {**sizes, "Joins": f"1'b{self.joins:d}"}

    def wipe(self, routine: Routine) -> Wipe:
        """Zeros are shifted through the fields that wait."""
        return Wipe(alone=self.joins * self.payload.beats + 1, fed=self.latency)


@dataclass(frozen=True, kw_only=True)
class BitPack(PackLanes):
    """For values that already fit in ``width`` bits."""

    width: int

    latency = 1
    linear = True
    data_outputs = ("out_data_o",)

    @property
    def module(self) -> str:
        return "rs_pack_plain"

    @property
    def bits(self) -> int:
        return self.width

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Lanes": self.lanes, "Width": self.width}

    @property
    def ties(self) -> Mapping[str, str]:
        return {pin: value for pin, value in super().ties.items() if pin != "in_y_i"}


class DsaCodecSteps(CodecSteps, MaskSteps):
    def unpack(self, name: str, data: Bytes, b: int, below: int | None = None) -> Poly:
        """BitUnpack (Algorithm 19) with upper end b. Fail unless the norm is under ``below``."""
        return self._unpack(name, data, b, below, shifted=False)

    def unpack_joint(self, name: str, low: Bytes, high: Bytes, b: int) -> Poly:
        """``low + 512 high``, of two polynomials whose norms must be at most b."""
        if not self.shell_of(BitUnpack)[1].joins:
            raise CompileError(f"{name}: this machine's unpacker cannot join two polynomials")
        amend(self._unpack_job(name, high, b, b + 1, shifted=False), "lanes", keeps=1)
        job = self._unpack_job(name, low, b, b + 1, shifted=False)
        amend(job, "lanes", joins=1, offset=b + DIGIT * b)
        return self.unpacked(job, Domain.COEFFICIENTS, low.secret or high.secret)

    def unpack_mask(self, mask: Mask, b: int) -> Poly:
        """BitUnpack of a mask. Each is unpacked twice, and all in the order of their hashes."""
        unit, lanes = self.shell_of(BitUnpack)
        row = {"offset": b, "high": 2**FIELD_BITS - 1}
        job = unit.job(mask.name, 8 * mask.size // lanes.ring.n, lanes.ring.n, {"direct": 1}, row)
        self.read_mask(mask, End(unit.name, "direct"), job)
        return self.unpacked(self.add(job), Domain.COEFFICIENTS, secret=True)

    def unpack_t1(self, name: str, data: Bytes) -> Poly:
        """-t1 * 2^d."""
        return self._unpack(name, data, 0, None, shifted=True)

    def bit_pack(self, poly: Poly, bits: int) -> Bytes:
        """SimpleBitPack (Algorithm 16)."""
        return self.pack_job(self.shell_of(BitPack)[0], poly.name, poly, bits, {})

    def _unpack(self, name: str, data: Bytes, b: int, below: int | None, shifted: bool) -> Poly:
        job = self._unpack_job(name, data, b, below, shifted)
        return self.unpacked(job, Domain.COEFFICIENTS, data.secret)

    def _unpack_job(self, name: str, data: Bytes, b: int, below: int | None, shifted: bool) -> Job:
        unit, lanes = self.shell_of(BitUnpack)
        low, high = (b - below + 1, b + below - 1) if below else (0, 2**FIELD_BITS - 1)
        row = {"shifted": shifted, "offset": b, "low": low, "high": high}
        bits = 8 * len(data) // lanes.ring.n
        return self.unpack_job(unit, name, data, bits, row, checks=bool(below))
