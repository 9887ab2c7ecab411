"""The units that only carry data, which the passes add by themselves or at a machine's word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from ringsmith.compiler.jobs import End, Routine
from ringsmith.compiler.structs import VALID, Field, Hex, Named, Size, Struct
from ringsmith.compiler.unit import (
    WORD,
    Constant,
    Parameter,
    Payload,
    Port,
    Rewind,
    Table,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)

ADDRESS = Size("StoreAddrBits", 11, "of a word in the store")
REGION = Size("RegionBits", 2, "of the number of a writer of the store")
ROW = Size("TableRowBits", 11, "of a row of a table")

READ_JOB = Struct(
    "read_job_t",
    "Read the words first..final_addr. If paired, follow each with a word of a second range.",
    VALID,
    Field("region", REGION, "whose writer the reader must not overtake"),
    Field("first", ADDRESS),
    Field("final_addr", ADDRESS),
    Field("last", 1, "the consumer's job ends with this range"),
    Field("paired"),
    Field("pair_region", REGION),
    Field("pair_first", ADDRESS),
)
ROUTE_JOB = Struct(
    "route_job_t",
    "Pass one polynomial from the input whose bit is set, or to the outputs whose bits are.",
    VALID,
    Field("ports", Size("RoutePorts", 3, "of the widest merge or split")),
)

BLOCK_ROWS = 512  # of a block RAM at its widest
FIFO_DEPTH = 16  # of the rs_fifo that ends most pipelines
FIFO_WIPE = FIFO_DEPTH + 2  # every row, and then the read register


@dataclass(frozen=True)
class Host(Unit):
    """The datapath's own ports, seen from within."""

    @property
    def ports(self) -> Mapping[str, Port]:
        payload = {"valid": "payload_valid_o", "ready": "payload_ready_i", "data": "payload_o"}
        return {
            "fields": Port(True, WORD, {"valid": "field_valid_i", "data": "field_i"}),
            "payload": Port(False, WORD, payload),
        }

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(output=0)


HOST = Host("host")


@dataclass(frozen=True)
class Memory(Unit):
    """The word store and its readers. Both lists name units, in order of priority."""

    writers: tuple[str, ...]  # after the host, which is never kept waiting
    readers: tuple[str, ...]  # a word unit may have a second, with TWIN after its name
    copies: int = 1  # each gives a further read port
    whole_blocks: bool = False  # round the depth up to whole block RAMs, not to a power of two
    banked: bool = False  # all its block RAMs are wiped at once
    halves: int = 1  # with 2, a command is received while the last one runs, and swept beside it
    shallow: bool = False  # the first copy is only as deep as the commands of its reader need
    polled: bool = False  # one port, and no buffers; only the last reader may use a word in parts
    # What the passes find out:
    depth: int = 0
    reach: int = 0  # of a shallow copy
    bases: Constant | None = None
    lap_bases: Constant | None = None
    rewinds: tuple[Rewind | None, ...] = ()

    job_types = (READ_JOB,)
    linear = True

    @property
    def module(self) -> str:
        return "rs_memory"

    @property
    def regions(self) -> tuple[str, ...]:
        return (HOST.name, *self.writers)

    def region(self, end: End) -> Named:
        return Named(f"From{camel(end.unit)}", self.regions.index(end.unit))

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        assert self.bases
        return {
            "Depth": self.depth,
            **({"BankDepth": BLOCK_ROWS} if self.banked else {}),
            **({"Halves": self.halves} if self.halves > 1 else {}),
            "Writers": len(self.regions),
            "Readers": len(self.readers),
            "Copies": min(self.copies, len(self.readers)),
            **({"Reach": self.reach} if self.reach else {}),
            **({"Polled": "1'b1"} if self.polled else {}),
            "Programs": len(self.bases.words) // len(self.regions),
            "Bases": self.bases,
            **({"LapBases": self.lap_bases} if self.lap_bases else {}),
        }

    @property
    def ports(self) -> Mapping[str, Port]:
        writes = _elements(stream_in("write").but(masked=True), "from", self.regions)
        return writes | _elements(stream_out("out", last="out_last_o"), "to", self.readers)

    @property
    def tables(self) -> Sequence[Table]:
        return [
            Table(reads(name), READ_JOB, f"Words for {name}.", f"jobs_i[{i}]", f"done_o[{i}]", back)
            for i, (name, back) in enumerate(zip(self.readers, self.rewinds, strict=True))
        ]

    @property
    def ties(self) -> Mapping[str, str]:
        flushes = {f"flush_i[{i}]": r.when if r else "1'b0" for i, r in enumerate(self.rewinds)}
        control = {"retry_i": "retry", "halves_i": "halves", "program_i": "program_index"}
        return {pin: f"control_i.{member}" for pin, member in control.items()} | flushes

    def sweep(self, words: int) -> int:
        """Return the cycles that it takes to overwrite its first so many words."""
        return min(words, BLOCK_ROWS) if self.banked else words + self.polled

    def wipe(self, routine: Routine) -> Wipe:
        """Word 0 is overwritten first, and the readers rest on it: they pass zeros on after the
        write and the read registers. `wipe.cycles` adds the sweep of the words in use."""
        readers = 4 + FIFO_WIPE
        return Wipe(alone=readers, output=readers)


def reads(unit: str) -> str:
    """Return the name of the table of the words that a unit reads."""
    return f"{unit}_reads"


def camel(name: str) -> str:
    return name.title().replace("_", "")


def _elements(port: Port, prefix: str, names: Sequence[str], shared: str = "") -> dict[str, Port]:
    """Return a port for each element of a module's array of streams."""
    return {
        f"{prefix}_{name}": port.but(
            pins={r: pin if r == shared else f"{pin}[{i}]" for r, pin in port.pins.items()}
        )
        for i, name in enumerate(names)
    }


@dataclass(frozen=True)
class Switch(Unit):
    """A merge or a split. ``others`` name the ends that it chooses among."""

    payload: Payload
    others: tuple[str, ...]

    has_wipe = False
    linear = True
    job_types = (ROUTE_JOB,)

    def choice(self, chosen: Sequence[str]) -> Named | Hex:
        mask = sum(1 << self.others.index(other) for other in chosen)
        if len(chosen) > 3:  # their names would not fit on a line
            return Hex(mask)
        return Named(camel(f"{self.name}_{'_and_'.join(chosen)}"), mask)


@dataclass(frozen=True)
class Merge(Switch):
    truncates: bool = False  # as the port that it leads to

    @property
    def module(self) -> str:
        return "rs_merge"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        payload = self.payload
        return {"Inputs": len(self.others), "Width": payload.width, "Beats": payload.beats}

    @property
    def ports(self) -> Mapping[str, Port]:
        taken = stream_in("in", self.payload).but(masked=True, truncates=self.truncates)
        return {**_elements(taken, "from", self.others), "out": stream_out("out", self.payload)}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(output=0)  # it has no job during the wipe, and so gives zeros


@dataclass(frozen=True)
class Split(Switch):
    unstalled: tuple[bool, ...]  # for each output: it leads to a memory that never stalls

    @property
    def module(self) -> str:
        return "rs_split"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        count, bits = len(self.others), "".join(str(int(bit)) for bit in reversed(self.unstalled))
        sizes = {"Outputs": count, "Width": self.payload.width, "Beats": self.payload.beats}
        return {**sizes, "Unstalled": f"{count}'b{bits}"}

    @property
    def ports(self) -> Mapping[str, Port]:
        outputs = _elements(stream_out("out", self.payload), "to", self.others, shared="data")
        return {"in": stream_in("in", self.payload), **outputs}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe()


@dataclass(frozen=True)
class Stage(Unit):
    """A unit with one stream in and one out, and no jobs: it can lie on a link."""

    payload: Payload

    # Its output is valid whenever it holds a beat. If not, it must report when it is idle before
    # it may lie on the way into the memory, or a program could end with a word still inside it.
    shows_what_it_holds: ClassVar[bool] = False

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in", self.payload), "out": stream_out("out", self.payload)}


@dataclass(frozen=True)
class Resize(Stage):
    """Doubles or halves the lanes."""

    wanted: Payload

    has_wipe = False
    linear = True

    @property
    def module(self) -> str:
        return "rs_resize"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"InWidth": self.payload.width, "OutWidth": self.wanted.width}

    @property
    def ports(self) -> Mapping[str, Port]:
        return {**super().ports, "out": stream_out("out", self.wanted)}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(fed=1)


@dataclass(frozen=True)
class Skid(Stage):
    """Cuts a long path: valid, ready and data all pass registers."""

    shows_what_it_holds = linear = True
    has_wipe = False

    @property
    def module(self) -> str:
        return "rs_skid"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Width": self.payload.width}

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(fed=1)


@dataclass(frozen=True)
class Fifo(Stage):
    depth: int

    linear = True

    @property
    def module(self) -> str:
        return "rs_fifo"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Width": self.payload.width, "Depth": self.depth}

    @property
    def ports(self) -> Mapping[str, Port]:
        pins = {"push": "push_i", "ready": "room_o", "data": "push_data_i"}
        return {**super().ports, "in": Port(False, self.payload, pins)}

    @property
    def buffered_jobs(self) -> int:
        return self.depth // self.payload.beats

    def wipe(self, routine: Routine) -> Wipe:
        return Wipe(fed=self.depth + 2)
