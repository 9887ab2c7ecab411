"""What the compiler knows of a hand-written RTL module. docs/architecture.md has the contract."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar, NamedTuple, Self

from ringsmith.compiler.jobs import End, Job, Program, Queues, Routine
from ringsmith.compiler.structs import Struct

# The signals of a port that run against its data.
BACKWARD = ("ready", "enough", "starved")


@dataclass(frozen=True)
class Payload:
    """A beat of a stream: ``lanes`` values of ``bits`` each."""

    lanes: int
    bits: int
    count: int = 0  # values in one job, if that never varies

    @property
    def width(self) -> int:
        return self.lanes * self.bits

    @property
    def beats(self) -> int:
        return self.count // self.lanes


WORD = Payload(1, 64)


@dataclass(frozen=True)
class Port:
    """One stream. ``pins`` maps each signal's role to the module's port, or to one element of it.

    Most have `valid`, `ready` and `data`. With no `ready` a stream cannot be stalled. An input
    with `push` in place of `valid` sees a beat only in the cycle that it is taken.
    """

    is_output: bool
    payload: Payload
    pins: Mapping[str, str]
    widths: Mapping[str, int] = field(default_factory=dict)  # of further signals, if not 1
    label: str = ""  # names its merge or split, if the unit's name does not suit
    needs_zeros: bool = False  # the wipe writes this input's data over a memory
    masked: bool = False  # the unit ignores this input's data during the wipe
    truncates: bool = False  # it takes the low bits of wider values

    def but(self, **changes: object) -> "Port":
        return replace(self, **changes)  # type: ignore[arg-type]


def _stream(is_output: bool, prefix: str, payload: Payload, more: Mapping[str, str]) -> Port:
    along, against = ("o", "i") if is_output else ("i", "o")
    pins = {
        "valid": f"{prefix}_valid_{along}",
        "ready": f"{prefix}_ready_{against}",
        "data": f"{prefix}_data_{along}",
    }
    return Port(is_output, payload, pins | dict(more))


def stream_in(prefix: str, payload: Payload = WORD, **more: str) -> Port:
    """Return an input whose pins are PREFIX_valid_i, PREFIX_ready_o, PREFIX_data_i and ``more``."""
    return _stream(False, prefix, payload, more)


def stream_out(prefix: str, payload: Payload = WORD, **more: str) -> Port:
    return _stream(True, prefix, payload, more)


class Report(Enum):
    """What a one-bit output tells the core around the datapath."""

    BUSY = auto()  # for the timeline only
    IDLE = auto()  # nothing that the unit has taken is still in flight
    BAD = auto()  # a check has failed
    REJECT = auto()  # this attempt
    PASSED = auto()  # a comparison has ended, and found no difference
    SENT = auto()  # a word of the response has been offered
    STALL = auto()  # the host's message must wait


class Rewind(NamedTuple):
    """Sends a table back to an earlier row. Both are signals of the datapath."""

    when: str
    row: str


@dataclass(frozen=True)
class Table:
    """A list of jobs, which the sequencer offers on the signal NAME_job."""

    name: str
    job: Struct
    about: str
    job_pin: str | None = "job_i"  # None if `Unit.ties` hands the job out in parts
    done_pin: str = "done_o"
    rewind: Rewind | None = None


@dataclass(frozen=True)
class Constant:
    """A parameter that is too long to write in place: a table of words, first word first."""

    name: str
    about: str
    bits: int
    words: tuple[int, ...]


Parameter = int | str | Constant  # text is SystemVerilog


SWEEPER_CLEARED = 32  # the rows that rs_sweeper leaves to wipe_i


class Wipe(NamedTuple):
    """Cycles of `wipe_i` that a unit needs. Data is clean once it no longer depends on a secret."""

    alone: int = 0  # for what it overwrites by itself
    fed: int = 0  # for the rest, counted from when its inputs are clean
    output: int | None = None  # until its outputs are clean whatever comes in, if they become so
    swept: int = 0  # after wipe_i, for a deep RAM that rs_sweeper finishes beside the next command


class Release(NamedTuple):
    """Nets through which data may steer control. docs/security.md justifies each by its name."""

    name: str
    nets: tuple[str, ...]  # within the unit


class Hazard(NamedTuple):
    """Two jobs that no handshake keeps in order: ``second`` does harm unless ``first`` is over."""

    first: Job
    second: Job
    harm: str


class Limit(NamedTuple):
    """Back-pressure from a full buffer: a job's start, or its end, waits for that of another."""

    waiter: tuple[Job, bool]  # a job, and whether this is its end
    on: tuple[Job, bool]


@dataclass(frozen=True)
class Unit:
    """An instance of a module. A subclass is a unit type, and its fields are the choices.

    An output PIN_o of the instance NAME drives the datapath's signal NAME_PIN.
    """

    name: str

    has_clock: ClassVar[bool] = True  # and with it a reset
    has_wipe: ClassVar[bool] = True
    outlasts_programs: ClassVar[bool] = False  # it is reset only between commands
    job_types: ClassVar[tuple[Struct, ...]] = ()  # that its module names
    # On a masked machine. It may work on one share alone, and is built once for each domain:
    linear: ClassVar[bool] = False
    data_outputs: ClassVar[tuple[str, ...]] = ()  # those of `outputs` that then carry the share
    # Or it is masked, and these pins are arrays with an element for each domain:
    shared_pins: ClassVar[tuple[str, ...]] = ()

    @property
    def module(self) -> str:
        raise NotImplementedError

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {}

    @property
    def ports(self) -> Mapping[str, Port]:
        """Its streams. If its jobs read the store, those words come to the port "in"."""
        return {}

    @property
    def tables(self) -> Sequence[Table]:
        """By default one, of its first job type and with its own name."""
        return [Table(self.name, job, f"Jobs of {self.name}.") for job in self.job_types[:1]]

    @property
    def reports(self) -> Mapping[str, Report]:
        return {}

    @property
    def ties(self) -> Mapping[str, str]:
        """Return the expression for each other input."""
        return {}

    @property
    def outputs(self) -> Mapping[str, str]:
        """Return the type of each other output."""
        return {}

    @property
    def parts(self) -> Sequence["Unit"]:
        """Further instances that belong to it, and are joined to it by `ties`."""
        return ()

    @property
    def releases(self) -> Sequence[Release]:
        return ()

    @property
    def rewinds_reads(self) -> Rewind | None:
        return None

    @property
    def buffered_jobs(self) -> int:
        """The whole polynomials that it can hold, of its own making or on a link."""
        return 0

    @property
    def sources(self) -> Mapping[str, str]:
        """Return path -> text of any RTL that it needs and that is not in the library."""
        return {}

    def shared_sources(self, units: Sequence["Unit"]) -> Mapping[str, str]:
        """Likewise, for files that must serve all the units of its core."""
        return {}

    @property
    def random_bits(self) -> int:
        """That its pin random_i takes in each cycle."""
        return 0

    @property
    def masks_made(self) -> int:
        """The bits that its pin random_o gives in each cycle."""
        return 0

    def draining(self, cycles: int) -> Self:
        """Return it, set to go on making masks for so many cycles of a wipe."""
        return self

    def end(self, port: str) -> End:
        return End(self.name, port)

    def finish(self, routine: Routine) -> None:
        """Complete the rows that depend on the whole of a description, and check them."""

    def sized(self, routines: Sequence[Routine]) -> Self:
        """Return it with the choices that follow from what a core's commands ask of it."""
        return self

    def wipe(self, routine: Routine) -> Wipe:
        raise NotImplementedError

    def limits(self, queues: Queues) -> Iterator[Limit]:
        return iter(())

    def hazards(self, program: Program) -> Iterator[Hazard]:
        return iter(())


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()
