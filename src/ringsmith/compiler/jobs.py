"""The compiler's picture of a command: jobs on units, and the datapath that they run on."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from ringsmith.design import Field

Setting = int | str  # a number, or the name of an RTL constant


class Unit(Enum):
    HASH = auto()
    UNPACK = auto()
    QUEUE = auto()  # the way into the operand memory
    NTT_IN = auto()
    NTT_OUT = auto()
    MAC = auto()
    ROUND = auto()
    HINT = auto()
    MULTIPLY = auto()  # any multiplier that is not the NTT's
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
    vector: "Job | None" = None  # of a product: the transform that is stored,
    operand: "Job | None" = None  # and the one that was queued
    permutations: int = 0
    blocks: int = 0  # whole ones that a hash gives
    feeds: Unit | None = None  # of a hash for a sampler: the unit that the sampler feeds
    recalled: int | None = None  # of an operand that is resident: its place in the slot
    checks: bool = False  # it can fail the command, so no response may start before it ends
    takers: list["Job"] = field(default_factory=list)  # jobs that have this one in `streams`


@dataclass
class Program:
    """Each unit's jobs, in order, from one reset of the units to the next."""

    name: str
    written: tuple[int, ...]  # words that earlier programs have left in each region
    jobs: dict[Unit, list[Job]] = field(default_factory=lambda: defaultdict(list))
    repeats: bool = False  # until no job rejects
    keeps: bool = False  # its operands go into the command's slot

    def vectors(self) -> list[Job]:
        """The polynomials that products keep, in the order in which they are stored."""
        kept = {job.vector for job in self.jobs[Unit.MAC]}
        made = (*self.jobs[Unit.UNPACK], *self.jobs[Unit.NTT_OUT])
        return [job for job in made if job in kept]


@dataclass
class Routine:
    """One operation: its programs, and the layout of its packets and memory."""

    programs: list[Program] = field(default_factory=list)
    request: list[Field] = field(default_factory=list)
    response: list[Field] = field(default_factory=list)
    region_words: list[int] = field(default_factory=lambda: [0] * len(Owner))
    recalled_words: int = 0  # from the command's slot, if its key is there

    def jobs(self, unit: Unit) -> list[Job]:
        return [job for program in self.programs for job in program.jobs[unit]]


@dataclass(frozen=True, eq=False)
class Wiring:
    """How a family's datapath joins its units. Units are listed in the order of the ports."""

    directory: str  # that holds its rs_datapath
    merges: Mapping[Unit, tuple[Unit, ...]]
    splits: Mapping[Unit, tuple[Unit, ...]]
    samplers: tuple[Unit, ...]  # the unit that each sampler feeds
    kinds: Mapping[Unit, str]  # the job type of each unit with a plain program
    # Of a datapath on rs_strings: the packages that hold its job types.
    packages: tuple[str, ...] = ()
    variant: str = ""  # a directory of modules that exist in more than one form

    @property
    def on_strings(self) -> bool:
        return bool(self.packages)

    @property
    def store_words(self) -> int:
        """The most that rs_size_pkg's defaults can address, or else that a wipe can cover."""
        return 2**14 - 1 if self.on_strings else 2**11 - 1


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


@dataclass(frozen=True)
class Datapath:
    """The sizes that the options and the scheme fix. Those with defaults are the NTT's."""

    wiring: Wiring
    n: int
    lanes: int
    butterflies: int = 0  # 0 for the pipeline
    mac_rate: int = 1
    vector_slots: int = 0
    operand_polys: int = 0
    keeps_operands: bool = False
    # Blocks squeezed for each sampler before a replay; enough for at least 99% of seeds.
    sampler_blocks: tuple[int, ...] = ()
    engines: int = 1  # in-place NTTs that work side by side
    sum_polys: int = 0  # that can wait behind the multiplier

    @property
    def beats(self) -> int:
        return self.n // self.lanes

    @property
    def wide_beats(self) -> int:
        """Beats of a polynomial in the multiplier's memories."""
        return self.n // max(self.lanes, self.mac_rate)

    @property
    def pipelined(self) -> bool:
        return self.butterflies == 0

    @property
    def operand_beats(self) -> int:
        """A FIFO always has two words free, and a power of two in all."""
        beats = self.operand_polys * self.wide_beats
        return beats if self.keeps_operands else power_of_two(beats + 2)
