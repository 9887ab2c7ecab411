"""The compiler's picture of a command: jobs on units, and the datapath that they run on."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from ringsmith.design import Field

Setting = int | str  # a number, or the name of an RTL constant
PIPELINE_BUTTERFLIES = 14


class Unit(Enum):
    HASH = auto()
    UNPACK = auto()
    QUEUE = auto()  # the way into the operand FIFO
    NTT_IN = auto()
    NTT_OUT = auto()
    MAC = auto()
    PACK = auto()
    WORD = auto()


class Owner(IntEnum):
    """The writers of the store, as rs_job_pkg::owner_e."""

    HOST = 0
    HASH = 1
    PACK = 2
    WORD = 3


@dataclass(frozen=True)
class Word:
    """Word ``index`` of its owner's region; ``writer`` is None for a word from the host."""

    owner: Owner
    index: int
    writer: "Job | None"


@dataclass(eq=False)
class Job:
    unit: Unit
    name: str
    settings: dict[str, Setting] = field(default_factory=dict)
    reads: tuple[Word, ...] = ()
    pairs: tuple[Word, ...] = ()  # read in step with `reads`
    streams: tuple["Job", ...] = ()  # jobs whose polynomial this one consumes
    vector: "Job | None" = None  # the stored polynomial that a product uses
    permutations: int = 0
    takers: list["Job"] = field(default_factory=list)  # jobs that have this one in `streams`


@dataclass
class Program:
    """One operation: each unit's jobs in order, and the layout of its packets and memory."""

    jobs: dict[Unit, list[Job]] = field(default_factory=lambda: defaultdict(list))
    request: list[Field] = field(default_factory=list)
    response: list[Field] = field(default_factory=list)
    region_words: list[int] = field(default_factory=lambda: [0] * len(Owner))

    def base(self, owner: Owner) -> int:
        return sum(self.region_words[:owner])

    def vectors(self) -> list[Job]:
        """The transforms that products keep, in the order in which they are stored."""
        kept = {job.vector for job in self.jobs[Unit.MAC]}
        return [job for job in self.jobs[Unit.NTT_OUT] if job in kept]


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


@dataclass(frozen=True)
class Datapath:
    """The sizes that options and the scheme's rank fix."""

    n: int
    rank: int
    lanes: int
    butterflies: int
    mac_cycles: int
    candidates: int
    # SHAKE128 blocks squeezed for a matrix entry before a replay: enough for 99% of them.
    sampler_blocks: int = 3

    @property
    def beats(self) -> int:
        return self.n // self.lanes

    @property
    def pipelined(self) -> bool:
        return self.butterflies == PIPELINE_BUTTERFLIES

    @property
    def vector_slots(self) -> int:
        return power_of_two(self.rank)

    @property
    def operand_beats(self) -> int:
        """The operand FIFO takes a whole key; two of its words are always free."""
        return power_of_two(self.rank * self.beats + 2)

    @property
    def operand_polys(self) -> int:
        return (self.operand_beats - 2) // self.beats
