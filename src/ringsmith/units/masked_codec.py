"""The lane modules of FIPS 203 and 204 on shares. They convert between XOR shares and summands."""

from collections.abc import Mapping
from dataclasses import dataclass

from ringsmith.compiler.jobs import Job, Routine
from ringsmith.compiler.language import Bytes, Poly
from ringsmith.compiler.structs import Field, Struct, Values
from ringsmith.compiler.unit import Parameter, Wipe
from ringsmith.units.codec import Shell
from ringsmith.units.dsa_codec import UNPACK_DSA_JOB, BitUnpack, DsaCodecSteps
from ringsmith.units.kem_codec import (
    PACK_KEM_JOB,
    UNPACK_KEM_JOB,
    Compress,
    Decompress,
    KemCodecSteps,
)

MASKED_UNPACK_JOB = Struct(
    "masked_unpack_job_t",
    "For rs_masked_unpack_kem.",
    Field("opens", 1, "the fields are public"),
    Field("fields", UNPACK_KEM_JOB),
)
MASKED_PACK_JOB = Struct(
    "masked_pack_job_t",
    "For rs_masked_pack_kem.",
    Field("public_x", 1, "both domains have the whole of x, and not a summand"),
    Field("public_y"),
    Field("fields", PACK_KEM_JOB),
)
MASKED_UNPACK_DSA_JOB = Struct(
    "masked_unpack_dsa_job_t",
    "For rs_masked_unpack_dsa.",
    Field("opens", 1, "the fields are public"),
    Field("fields", UNPACK_DSA_JOB),
)


@dataclass(frozen=True, kw_only=True)
class MaskedDecompress(Decompress):
    latency = 32
    job_types = (MASKED_UNPACK_JOB,)
    shared_pins = ("in_data_i", "out_data_o")

    @property
    def module(self) -> str:
        return "rs_masked_unpack_kem"

    @property
    def random_bits(self) -> int:
        """A mask below q, the ANDs of two adders and of the binomial count, and two gates."""
        return self.lanes * (32 + 2 * (2 * self.bits - 1 + 4) + 2 * self.bits)

    def wipe(self, routine: Routine) -> Wipe:
        """The message, as in the plain module, and then all that it is added to."""
        return Wipe(alone=32 + 2 + self.latency, fed=self.latency)


@dataclass(frozen=True, kw_only=True)
class MaskedCompress(Compress):
    latency = 31
    job_types = (MASKED_PACK_JOB,)
    shared_pins = ("in_x_i", "in_y_i", "out_data_o")

    @property
    def module(self) -> str:
        return "rs_masked_pack_kem"

    @property
    def random_bits(self) -> int:
        """An AND for each of the adder's 2 bits + 1 places but the last."""
        return self.lanes * 2 * 2 * self.bits


@dataclass(frozen=True, kw_only=True)
class MaskedBitUnpack(BitUnpack):
    latency = 51
    job_types = (MASKED_UNPACK_DSA_JOB,)
    shared_pins = ("in_data_i", "out_data_o")

    @property
    def module(self) -> str:
        return "rs_masked_unpack_dsa"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {name: value for name, value in super().parameters.items() if name != "Joins"}

    @property
    def random_bits(self) -> int:
        """A mask below q, the ANDs of two adders, and a gate."""
        return self.lanes * (48 + 2 * (2 * self.bits - 1) + self.bits)


class MaskedCodecSteps(KemCodecSteps):
    def unpack_job(
        self, unit: Shell, name: str, data: Bytes, bits: int, lanes: Values, *, checks: bool = False
    ) -> Job:
        """Only the public lane can decompress or check, and only the masked one can sample."""
        sampled = lanes["kind"] in ("UnpackNoise", "UnpackMessage")
        if checks or lanes["kind"] == "UnpackDecompress":
            data.require_public(f"{name}: what a masked core decompresses or checks")
        row: Values = {"opens": not (sampled or data.secret), "fields": lanes}
        return super().unpack_job(unit, name, data, bits, row, checks=checks)

    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """Noise comes out in summands, whatever it is made from."""
        return super().sample_cbd(name, data.classified(), message)

    def pack_row(self, lanes: Values, terms: Mapping[str, Poly]) -> Values:
        public = {f"public_{port}": not poly.secret for port, poly in terms.items()}
        return {**public, "fields": lanes}


class MaskedDsaCodecSteps(DsaCodecSteps):
    def unpack_job(
        self, unit: Shell, name: str, data: Bytes, bits: int, lanes: Values, *, checks: bool = False
    ) -> Job:
        """Only the public lane can shift or check."""
        if checks or lanes["shifted"]:
            data.require_public(f"{name}: what a masked core shifts or checks as it unpacks")
        row: Values = {"opens": not data.secret, "fields": lanes}
        return super().unpack_job(unit, name, data, bits, row, checks=checks)
