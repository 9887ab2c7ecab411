"""What FIPS 204 does between the inverse NTT and the encoding: rounding, bounds and hints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ringsmith.compiler.emit.verilog import per_level
from ringsmith.compiler.jobs import End, Job, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly, Ring, Sum, padded, terms
from ringsmith.compiler.structs import VALID, Choice, Field, Struct
from ringsmith.compiler.unit import (
    Parameter,
    Payload,
    Port,
    Release,
    Report,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)
from ringsmith.errors import CompileError
from ringsmith.units.codec import Unpacker
from ringsmith.units.dsa_codec import DsaCodecSteps
from ringsmith.units.words import WordSteps

D = 13  # the bits that Power2Round drops
_KIND = Choice(
    "round_e",
    "With x from the NTT, y from the unpacker and w a polynomial that rs_round has kept:",
    {
        "RoundHigh": "keep x; give HighBits(x)",
        "RoundUseHint": "give UseHint(hint, x)",
        "RoundPower2": "keep y + x; give the high part of its Power2Round",
        "RoundRest": "give the low part of Power2Round(w)",
        "RoundResponse": "give y + x; reject if it is not short",
        "RoundLow": "keep w - x; reject if its LowBits are not short",
        "RoundHint": "hint where w + x has other HighBits than w; reject if x is not short",
        "RoundJoint": "RoundLow of x's low digit in base 512, and RoundResponse of its high one",
    },
)
ROUND_JOB = Struct(
    "round_job_t", "For rs_round.", VALID, Field("kind", _KIND), Field("row", 3, "of w")
)
PLAIN_JOB = Struct("plain_job_t", "For a unit that can do only one thing.", VALID)
ROUND_LATENCY = 10


@dataclass(frozen=True)
class Round(Unit):
    """The tuples have a value for each level."""

    ring: Ring
    lanes: int
    rows: int  # of w
    gamma1: tuple[int, ...]
    gamma2: tuple[int, ...]
    beta: tuple[int, ...]
    field_bits: int  # of the widest value that it gives
    fifo_depth: int
    summed: bool = False  # its sums are formed before it, in shares
    kinds: tuple[str, ...] = ()  # that its jobs need

    job_types = (ROUND_JOB,)

    @property
    def module(self) -> str:
        return "rs_round"

    def sized(self, routines: Sequence[Routine]) -> Self:
        used = [job.rows[self.name]["kind"] for own in routines for job in own.jobs(self.name)]
        return replace(self, kinds=tuple(kind for kind in _KIND.members if kind in used))

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        mask = "".join(f"{kind in self.kinds:d}" for kind in reversed(list(_KIND.members)))
        return {
            "Q": self.ring.q,
            "N": self.ring.n,
            "Lanes": self.lanes,
            "Rows": self.rows,
            "Gamma1": per_level(self.gamma1),
            "Gamma2": per_level(self.gamma2),
            "Beta": per_level(self.beta),
            "CodeWidth": self.field_bits,
            "FifoDepth": self.fifo_depth,
            "Kinds": f"{len(mask)}'b{mask}",
            **({"Summed": "1'b1"} if self.summed else {}),
        }

    @property
    def ports(self) -> Mapping[str, Port]:
        values = Payload(self.lanes, self.ring.bits, self.ring.n)
        hints = replace(values, bits=1)
        return {
            "x": stream_in("x", values),
            "y": stream_in("y", values),
            "hint": stream_in("hint", hints),
            "out": stream_out("out", replace(values, bits=self.field_bits)),
            "made": Port(True, hints, {"valid": "made_valid_o", "data": "made_data_o"}),
        }

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY, "idle_o": Report.IDLE, "reject_o": Report.REJECT}

    @property
    def ties(self) -> Mapping[str, str]:
        return {"level_i": "control_i.level", "retry_i": "control_i.retry"}

    def wipe(self, routine: Routine) -> Wipe:
        """The memory of w writes its own zeros, with two registers on either side."""
        rows = self.rows * self.ring.n // self.lanes
        return Wipe(alone=rows + 4, fed=2 + ROUND_LATENCY + self.fifo_depth + 2)


@dataclass(frozen=True)
class HintCodec(Unit):
    n: int
    lanes: int
    k: tuple[int, ...]
    omega: tuple[int, ...]
    skips: bool = False  # it is quicker from one beat to the next

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        levels = {"K": per_level(self.k), "Omega": per_level(self.omega)}
        return {"N": self.n, "Lanes": self.lanes, "Skips": f"1'b{self.skips:d}", **levels}

    @property
    def ties(self) -> Mapping[str, str]:
        return {"level_i": "control_i.level"}


@dataclass(frozen=True)
class HintEncoder(HintCodec):
    job_types = (PLAIN_JOB,)

    @property
    def module(self) -> str:
        return "rs_hint_encoder"

    @property
    def ties(self) -> Mapping[str, str]:
        return {**super().ties, "retry_i": "control_i.retry"}

    @property
    def ports(self) -> Mapping[str, Port]:
        made = Port(False, Payload(self.lanes, 1), {"push": "push_i", "data": "push_data_i"})
        return {"made": made, "out": stream_out("out")}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"idle_o": Report.IDLE, "heavy_o": Report.REJECT}

    @property
    def releases(self) -> Sequence[Release]:
        return [Release("hints made", ("left",))]

    def wipe(self, routine: Routine) -> Wipe:
        """Its memory writes its own zeros."""
        return Wipe(alone=max(self.k) * self.n // self.lanes, fed=4)


@dataclass(frozen=True)
class HintDecoder(HintCodec):
    outlasts_programs = True

    @property
    def module(self) -> str:
        return "rs_hint_decoder"

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in"), "out": stream_out("out", Payload(self.lanes, 1))}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"bad_o": Report.BAD}

    @property
    def releases(self) -> Sequence[Release]:
        return [Release("hints given", ("byte_q",))]

    def wipe(self, routine: Routine) -> Wipe:
        """It sweeps its memory of 128 bytes, and that of a polynomial's hints."""
        return Wipe(fed=max(128, self.n // self.lanes) + 2)


class RoundingSteps(DsaCodecSteps, WordSteps):
    """Steps that round give their result already encoded, in fields of ``bits``."""

    def opened(self, name: str, value: Sum) -> Poly | Sum:
        """Let a masked machine open a sum: the scheme holds that it gives nothing away."""
        return value

    def power2round(self, row: int, t: Poly | Sum) -> tuple[Bytes, Bytes]:
        """t1 and t0: Algorithm 35."""
        high = self._round(f"t1[{row}]", "RoundPower2", t)
        t1 = self.bit_pack(high, high.ring.bits - D)
        low = replace(self._round(f"t0[{row}]", "RoundRest", None), secret=high.secret)
        return t1, self.bit_pack(low, D)

    def high_bits(self, row: int, w: Poly, bits: int) -> Bytes:
        """Algorithm 37. w is kept for `make_hint`."""
        return self.bit_pack(self._round(f"w1[{row}]", "RoundHigh", w, row), bits)

    def response(self, index: int, z: Poly | Sum, bits: int) -> Bytes:
        """z; reject unless its norm is under gamma1 - beta."""
        return self.bit_pack(self._round(f"z[{index}]", "RoundResponse", z), bits)

    def low_bits(self, row: int, cs2: Poly) -> None:
        """Take cs2 from a row of w; reject unless r0 is under gamma2 - beta. A unit that is
        `summed` is given the difference instead."""
        self._round(f"r0[{row}]", "RoundLow", cs2, row)

    def joint_response(self, row: int, y: Poly, cs: Poly, bits: int) -> Bytes:
        """`response` and `low_bits` at once, from ``cs`` = c (s2 + 512 s1)."""
        return self.bit_pack(self._round(f"z[{row}], r0[{row}]", "RoundJoint", y + cs, row), bits)

    def make_hint(self, row: int, ct0: Poly) -> None:
        """Algorithm 7, lines 26 to 28, after `low_bits`: the hints, and the bounds on ct0 and h."""
        self._round(f"h[{row}]", "RoundHint", ct0, row)
        self.connect(self.bind(Round).end("made"), self.bind(HintEncoder).end("made"))

    def pack_hints(self, size: int) -> Bytes:
        """Algorithm 20, of the accepted attempt."""
        unit = self.bind(HintEncoder)
        job = self.add(Job(unit.name, "h", unit.n // unit.lanes, {unit.name: {}}))
        return self.allocate(unit.end("out"), padded(size), job, secret=True)

    def unpack_hints(self, data: Bytes) -> None:
        """Algorithm 21, for `use_hint`. Fail if the encoding is malformed."""
        data.require_public("a signature's hints")
        job = self.word_job("h", "WordPass", data)
        self.connect(End(job.unit, "pass"), self.bind(HintDecoder).end("in"))

    def use_hint(self, row: int, w: Poly, bits: int) -> Bytes:
        """Algorithm 40."""
        self.connect(self.bind(HintDecoder).end("out"), self.bind(Round).end("hint"))
        return self.bit_pack(self._round(f"w1'[{row}]", "RoundUseHint", w), bits)

    def _round(self, name: str, kind: str, value: Poly | Sum | None, row: int = 0) -> Poly:
        if isinstance(value, Sum) and value.subtract:
            raise CompileError(f"{name}: this step takes a sum, not a difference")
        unit, polys = self.bind(Round), terms(value) if value else ()
        beats = unit.ring.n // unit.lanes
        job = self.add(Job(unit.name, name, beats, {unit.name: {"kind": kind, "row": row}}))
        by_port = sorted(polys, key=lambda p: isinstance(self.machine.unit(p.port.unit), Unpacker))
        for poly, port in zip(by_port, "xy", strict=False):
            poly.require(unit.ring, Domain.COEFFICIENTS, "rounding")
            self.feed(poly, unit.end(port), job)
        secret = any(poly.secret for poly in polys)
        return Poly(job, unit.end("out"), unit.ring, Domain.COEFFICIENTS, secret)
