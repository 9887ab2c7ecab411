"""Where ML-DSA's masks wait, from their hash to the commitment and on to the response."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ringsmith.compiler.fabric import BLOCK_ROWS
from ringsmith.compiler.jobs import HOP, End, Job, Queues, Routine
from ringsmith.compiler.language import Bytes, words_in
from ringsmith.compiler.structs import VALID, Field, Struct
from ringsmith.compiler.unit import Limit, Parameter, Port, Unit, Wipe, stream_in, stream_out
from ringsmith.errors import CompileError
from ringsmith.units.hash import Hash, HashSteps, Squeeze

RING_JOB = Struct(
    "ring_job_t",
    "For rs_word_ring: read so many words.",
    VALID,
    Field("again", 1, "the oldest that have been read once; else the oldest that have not"),
    Field("words", 7, steady=True),
)


class Mask(NamedTuple):
    """The output of a hash, in a `WordRing`."""

    maker: Job
    size: int  # in bytes

    @property
    def name(self) -> str:
        return self.maker.name


@dataclass(eq=False, kw_only=True)
class Reading(Job):
    mask: Mask
    again: bool


def _readings(jobs: Sequence[Job], again: bool) -> list[Reading]:
    return [job for job in jobs if isinstance(job, Reading) and job.again == again]


@dataclass(frozen=True)
class WordRing(Unit):
    depth: int  # in words; a power of two
    most_words: int  # of a mask

    job_types = (RING_JOB,)

    @property
    def module(self) -> str:
        return "rs_word_ring"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Depth": self.depth, "BankDepth": BLOCK_ROWS, "MaxWords": self.most_words}

    @property
    def ports(self) -> Mapping[str, Port]:
        return {"in": stream_in("in").but(masked=True), "out": stream_out("out")}

    def limits(self, queues: Queues) -> Iterator[Limit]:
        """A mask's rows are free once it has been read for the second time."""
        first, second = (_readings(queues.get(self.name, []), again) for again in (False, True))
        places = (self.depth - 3) // self.most_words
        for freeing, waiting in zip(second, first[places:], strict=False):
            yield Limit((waiting.mask.maker, True), (freeing, True))

    def wipe(self, routine: Routine) -> Wipe:
        """It writes its own zeros, row 0 first, and the reader rests on that row."""
        return Wipe(alone=min(self.depth, BLOCK_ROWS) + 1, output=4)


class MaskSteps(HashSteps):
    def hash_mask(self, name: str, function: Hash, data: Bytes, size: int, index: int) -> Mask:
        """As `hash_counted`, but the output waits outside the store, and may outlast its lap."""
        into, suffix = self.bind(WordRing).end("in"), index.to_bytes(2, "little")
        job = self.squeeze(name, function, data, size, suffix=suffix, counted=True, into=into)
        job.writes_last = False
        return Mask(job, size)

    def read_mask(self, mask: Mask, sink: End, taker: Job) -> None:
        """Send a mask's words to a job, for other steps."""
        unit, words = self.bind(WordRing), words_in(mask.size)
        jobs = self.program.queue(unit.name)
        again = any(job.mask == mask for job in _readings(jobs, again=False))
        hashes = self.program.queue(mask.maker.unit)
        masks: list[Job] = [j for j in hashes if isinstance(j, Squeeze) and j.target == unit.name]
        if masks.index(mask.maker) != len(_readings(jobs, again)):
            raise CompileError(f"{mask.name}: masks are read twice, in the order of their hashes")
        row = {"again": again, "words": words}
        job = Reading(unit.name, mask.name, words, {unit.name: row}, mask=mask, again=again)
        job.follows[mask.maker] = HOP
        job.takers.append(taker)
        taker.follows[self.add(job)] = HOP
        self.connect(unit.end("out"), sink)
