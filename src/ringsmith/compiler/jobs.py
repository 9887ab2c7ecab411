"""The compiler's picture of a command: programs of jobs, and what flows between them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ringsmith.compiler.structs import Values
from ringsmith.design import Field

TWIN = "_twin"  # after a unit's name, it names the unit's second reader
HOP = 12  # a rough count of the cycles from one unit to the next
# Of a loop, as it is traced. The first gives the rows, and the second must repeat them. The third
# takes what the second has made ahead for it.
LAPS = 3


class End(NamedTuple):
    """A port of a unit."""

    unit: str
    port: str

    def __str__(self) -> str:
        return f"{self.unit}.{self.port}"


def reader_port(reader: str) -> End:
    """Return where a reader of the store delivers its words."""
    return End(reader.removesuffix(TWIN), "twin" if reader.endswith(TWIN) else "in")


@dataclass(frozen=True)
class Word:
    """Word ``index`` of those that a port writes to the store."""

    region: End
    index: int
    writer: "Job | None"  # None if no job of the command makes it
    secret: bool = field(compare=False)
    late: int = field(default=0, compare=False)  # of the host's: cycles behind its index


@dataclass(eq=False, repr=False)
class Job:
    """One step of one unit. The jobs of a queue run in order, and all queues run at once."""

    unit: str
    name: str  # for people: it labels the job's rows
    cycles: int  # roughly; they only rank the orders of jobs
    rows: dict[str, Values] = field(default_factory=dict)  # by the name of the table
    reads: tuple[Word, ...] = ()
    pairs: tuple[Word, ...] = ()  # read in step with `reads`,
    twinned: bool = False  # and by a second reader, which feeds the unit's port "twin"
    stage: str = ""  # of a unit whose input and output are at work on different jobs
    # The jobs whose results it uses, each with the cycles by which it lags behind that job.
    follows: dict["Job", int] = field(default_factory=dict)
    awaits: dict["Job", int] = field(default_factory=dict)  # likewise, but behind their ends
    takers: list["Job"] = field(default_factory=list)  # that can stall its output stream
    writes_last: bool = False  # its words all come at its end, and not as it goes
    closing: int = 0  # cycles that it still takes once it has read its last word
    checks: bool = False  # it can fail the command, so no response may start before it ends
    compares: bool = False  # the command succeeds only if this job has found two strings equal
    responds: bool = False
    movable: bool = False  # it only fills a buffer, so the scheduler may move it in its queue
    able: tuple[str, ...] = ()  # the units among which a plan may place it, in any order
    eager: bool = False  # it only stores a stream, so a plan may have it take whichever comes first
    origin: str = ""  # the line of the description that made it
    serial: int = 0  # its place in the description
    lap: int = 0  # of a program's loop, from 1; 0 before it

    def __repr__(self) -> str:
        """Its fields lead to every other job, along more paths than could be printed."""
        return f"<{self.name} on {self.queue}>"

    @property
    def readers(self) -> dict[str, list[tuple[Word, ...]]]:
        """Return what each reader of the store reads for it: a string, or two in turn."""
        if self.twinned:
            return {self.unit: [self.reads], self.unit + TWIN: [self.pairs]}
        return (
            {self.unit: [side for side in (self.reads, self.pairs) if side]} if self.reads else {}
        )

    @property
    def queue(self) -> str:
        return f"{self.unit}.{self.stage}" if self.stage else self.unit


@dataclass(frozen=True)
class Flow:
    """One polynomial on its way. With no taker, it goes to a memory that never stalls."""

    maker: Job
    source: End
    sink: End
    taker: Job | None


Queues = dict[str, list[Job]]
Plan = dict[int, tuple[str, int]]  # by a job's serial: its queue, and its place there


@dataclass
class Program:
    """What the units do between one reset and the next."""

    name: str
    written: dict[End, int]  # words that earlier programs have left in each region
    queues: Queues = field(default_factory=lambda: defaultdict(list))
    flows: list[Flow] = field(default_factory=list)
    repeats: bool = False  # until no job rejects; two in a row do so together
    # If only its last jobs repeat, in laps with no reset between: the words written before those.
    before_laps: dict[End, int] | None = None
    fills_slot: bool = False

    @property
    def jobs(self) -> Iterator[Job]:
        return (job for queue in self.queues.values() for job in queue)

    def queue(self, name: str) -> list[Job]:
        return self.queues.get(name, [])

    def stored(self, sink: End) -> list[Job]:
        """Return the makers of what goes to a memory that never stalls, in order of arrival."""
        return sorted((f.maker for f in self.flows if f.sink == sink), key=lambda job: job.serial)


@dataclass
class Routine:
    """One command: its programs, and the layout of its packets and memory."""

    programs: list[Program] = field(default_factory=list)
    request: list[Field] = field(default_factory=list)
    response: list[Field] = field(default_factory=list)
    region_words: dict[End, int] = field(default_factory=dict)
    links: set[tuple[End, End]] = field(default_factory=set)  # used, but steered by no job
    slot_words: int = 0  # that it reads from its key slot, if its key is there
    takes_message: bool = False
    sized: bool = False  # the header says how long its response is
    reseeds: bool = False  # it seeds the masks, and its response has no payload
    clear_only: bool = False  # its secrets cannot cross the port in shares

    def jobs(self, queue: str) -> list[Job]:
        return [job for program in self.programs for job in program.queue(queue)]
