"""The unpacker and the packer: two shells, each with a lane module for what a scheme does to a
value. The lane modules and their steps are in the `*_codec` modules beside this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

from ringsmith.compiler.fabric import FIFO_WIPE
from ringsmith.compiler.jobs import Job, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly, Ring, Sum, terms
from ringsmith.compiler.structs import VALID, Field, Struct, Value, Values, members
from ringsmith.compiler.tracer import Tracer
from ringsmith.compiler.unit import (
    WORD,
    Parameter,
    Payload,
    Port,
    Release,
    Report,
    Table,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)

DEEP_FIFO_WIPE = 64 + 2
_BITS = Field("bits", 5, "of a field")
_BEATS = Field("beats", 20, "those that the lane module keeps among them", steady=True)
UNPACK_JOB = Struct(
    "unpack_job_t",
    "For rs_unpacker: cut so many beats of fields.",
    VALID,
    Field("direct", 1, "take words from direct_*, and not from in_*"),
    Field("addend", 1, "give values to addend_*, and not to out_*"),
    Field("mirror", 1, "reverse the bits of each byte from in_*"),
    _BITS,
    _BEATS,
)
PACK_JOB = Struct(
    "pack_job_t",
    "For rs_packer: take so many beats of values.",
    VALID,
    Field("use_x", 1, "take beats from x_*; else x is zero", steady=True),
    Field("use_y", 1, "take beats from y_*; else y is zero"),
    Field("mirror", 1, "reverse the bits of each byte that leaves"),
    _BITS,
    _BEATS,
)
SIGNS = (Field("negate_x", 1, "start from y - x, and not x + y"), Field("negate_y", 1, "x - y"))


@dataclass(frozen=True, kw_only=True)
class Lanes(Unit):
    """A lane module: a pipeline that never stalls. Its shell gives it its name."""

    name: str = ""
    ring: Ring
    lanes: int = 4

    latency: ClassVar[int]
    at_top: ClassVar[bool] = False  # a field lies at the top of its lane
    has_wipe = False

    @property
    def bits(self) -> int:
        """Of a value."""
        return self.ring.bits

    @property
    def field_bits(self) -> int:
        """Of the widest field."""
        return self.bits

    @property
    def payload(self) -> Payload:
        return Payload(self.lanes, self.bits, self.ring.n if self.ring.n > 1 else 0)

    @property
    def shell(self) -> str:
        return self.name.removesuffix("_lanes")

    @property
    def tables(self) -> Sequence[Table]:
        return ()

    @property
    def ties(self) -> Mapping[str, str]:
        job = {"job_i": f"{self.shell}_job.lanes"} if self.job_types else {}
        return {**job, "in_valid_i": f"{self.shell}_lane_valid"}

    @property
    def outputs(self) -> Mapping[str, str]:
        return {"out_valid_o": "logic", "out_data_o": f"logic [{self.payload.width - 1}:0]"}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(fed=self.latency)


@dataclass(frozen=True, kw_only=True)
class UnpackLanes(Lanes):
    release: ClassVar[str] = ""  # if it checks its fields: the name of that release

    @property
    def ties(self) -> Mapping[str, str]:
        return {**super().ties, "in_data_i": f"{self.shell}_lane_data"}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"bad_o": Report.BAD} if self.release else {}

    @property
    def releases(self) -> Sequence[Release]:
        return [Release(self.release, ("bad_o",))] if self.release else []


@dataclass(frozen=True, kw_only=True)
class PackLanes(Lanes):
    @property
    def ties(self) -> Mapping[str, str]:
        terms = {"in_x_i": f"{self.shell}_lane_x", "in_y_i": f"{self.shell}_lane_y"}
        return {**super().ties, **terms}


@dataclass(frozen=True)
class Shell(Unit):
    function: Lanes
    # What its jobs need:
    widths: tuple[int, ...] = ()
    most_beats: int = 2

    linear = True

    @property
    def parts(self) -> Sequence[Unit]:
        return [replace(self.function, name=f"{self.name}_lanes")]

    def shell_rows(self, routines: Sequence[Routine]) -> list[Values]:
        jobs = (job for routine in routines for job in routine.jobs(self.name))
        return [members(job.rows[self.name]["shell"]) for job in jobs]

    def sized(self, routines: Sequence[Routine]) -> Self:
        rows = self.shell_rows(routines)
        widths, beats = ({int(str(row[key])) for row in rows} for key in ("bits", "beats"))
        return replace(self, widths=tuple(sorted(widths)), most_beats=max(beats))

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {
            "Lanes": self.function.lanes,
            "Width": self.function.bits,
            "Widths": " | ".join(f"1 << {bits}" for bits in self.widths),
            "AtTop": f"1'b{self.function.at_top:d}",
            "MaxBeats": self.most_beats,
            "LaneLatency": self.function.latency,
        }

    @property
    def tables(self) -> Sequence[Table]:
        fields = [Field("shell", self.job_types[0])]
        fields += [Field("lanes", job) for job in self.function.job_types]
        row = Struct(f"{self.name}_row_t", f"A job of {self.name} and its lane module.", *fields)
        return [Table(self.name, row, f"Jobs of {self.name}.", job_pin=None)]

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY, "idle_o": Report.IDLE}

    @property
    def ties(self) -> Mapping[str, str]:
        return {
            "job_i": f"{self.name}_job.shell",
            "lane_valid_i": f"{self.name}_lanes_out_valid",
            "lane_data_i": f"{self.name}_lanes_out_data",
        }

    def wipe(self, routine: Routine) -> Wipe:
        """Up to five registers cut or join the fields; a FIFO follows. Behind a masked lane module
        it is deeper, and takes values that are not zero even while none is valid."""
        lanes = self.function.wipe(routine)
        if self.function.random_bits:
            return Wipe(lanes.alone + DEEP_FIFO_WIPE, fed=5 + lanes.fed + DEEP_FIFO_WIPE)
        return Wipe(lanes.alone, fed=5 + lanes.fed + FIFO_WIPE)

    def job(self, name: str, bits: int, count: int, shell: Values, lanes: Values) -> Job:
        """Return a job on ``count`` fields."""
        beats = count // self.function.lanes
        row: dict[str, Value] = {"shell": {**shell, "bits": bits, "beats": beats}}
        cycles = max(beats, count * bits // WORD.width)  # a word a cycle, at most
        return Job(self.name, name, cycles, {self.name: row | ({"lanes": lanes} if lanes else {})})


@dataclass(frozen=True)
class Unpacker(Shell):
    addends: bool = False  # some job uses that port

    job_types = (UNPACK_JOB,)
    data_outputs = ("lane_data_o",)

    @property
    def module(self) -> str:
        return "rs_unpacker"

    def sized(self, routines: Sequence[Routine]) -> Self:
        addends = any(row.get("addend") for row in self.shell_rows(routines))
        return replace(super().sized(routines), addends=addends)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        addends = f"1'b{self.addends:d}"
        return {**super().parameters, "FieldWidth": self.function.field_bits, "Addends": addends}

    @property
    def ports(self) -> Mapping[str, Port]:
        values = self.function.payload
        return {
            "in": stream_in("in"),
            "direct": stream_in("direct"),
            "out": stream_out("out", values),
            "addend": stream_out("addend", values),
        }

    @property
    def outputs(self) -> Mapping[str, str]:
        fields = f"logic [{self.function.lanes * self.function.field_bits - 1}:0]"
        return {"lane_valid_o": "logic", "lane_data_o": fields}


@dataclass(frozen=True)
class Packer(Shell):
    """It takes one term or two. The values of the units ``y_from`` come in as y."""

    y_from: tuple[str, ...] = ()
    buffers_y: bool = True  # so that y's ready is a register

    job_types = (PACK_JOB,)
    data_outputs = ("lane_x_o", "lane_y_o")

    @property
    def module(self) -> str:
        return "rs_packer"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {**super().parameters, "BufferY": f"1'b{self.buffers_y:d}"}

    @property
    def ports(self) -> Mapping[str, Port]:
        values = self.function.payload
        return {"x": stream_in("x", values), "y": stream_in("y", values), "out": stream_out("out")}

    @property
    def outputs(self) -> Mapping[str, str]:
        values = f"logic [{self.function.payload.width - 1}:0]"
        return {"lane_valid_o": "logic", "lane_x_o": values, "lane_y_o": values}


L = TypeVar("L", bound=Lanes)


def amend(job: Job, part: str, **values: Value) -> None:
    """Change fields of a shell's job: ``part`` is "shell" or "lanes"."""
    row = job.rows[job.unit]
    job.rows[job.unit] = {**row, part: {**members(row.get(part, {})), **values}}


class CodecSteps(Tracer):
    """What the steps of every lane module are made of."""

    def shell_of(self, kind: type[L]) -> tuple[Shell, L]:
        unit = self.bind(Shell, lambda unit: isinstance(unit.function, kind))
        assert isinstance(unit.function, kind)
        return unit, unit.function

    def unpack_job(
        self, unit: Shell, name: str, data: Bytes, bits: int, lanes: Values, *, checks: bool = False
    ) -> Job:
        job = unit.job(name, bits, 8 * len(data) // bits, {}, lanes)
        job.reads, job.checks = data.words, checks
        return self.add(job)

    def unpacked(self, job: Job, domain: Domain, secret: bool) -> Poly:
        unit = self.machine.unit(job.unit)
        assert isinstance(unit, Unpacker)
        return self.stream(Poly(job, unit.end("out"), unit.function.ring, domain, secret))

    def pack_row(self, lanes: Values, terms: Mapping[str, Poly]) -> Values:
        """Return the lane module's job, given the term on each port."""
        return lanes

    def pack_job(
        self,
        unit: Shell,
        name: str,
        value: Poly | Sum,
        bits: int,
        lanes: Values,
        *,
        count: int = 0,
        size: int = 0,
    ) -> Bytes:
        """Pack ``count`` values, by default a polynomial, into ``size`` bytes."""
        assert isinstance(unit, Packer)
        polys = terms(value)
        ports = ["y" if poly.port.unit in unit.y_from else "x" for poly in polys]
        ports = ["x", "y"] if len(set(ports)) < len(ports) else ports
        if isinstance(value, Sum) and value.subtract:
            lanes = {**lanes, f"negate_{ports[1]}": 1}
        lanes = self.pack_row(lanes, dict(zip(ports, polys, strict=True)))
        count = count or unit.function.ring.n
        job = self.add(unit.job(name, bits, count, {f"use_{port}": 1 for port in ports}, lanes))
        for poly, port in zip(polys, ports, strict=True):
            poly.require(unit.function.ring, None, f"packing {name}")
            self.feed(poly, unit.end(port), job)
        secret = any(poly.secret for poly in polys)
        return self.allocate(unit.end("out"), size or bits * count // 8, job, secret=secret)
