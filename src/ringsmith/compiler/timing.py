"""A command as a graph of events: each job's start and end, and what must come before them.

A cycle in the graph is a deadlock, and a missing path a hazard. The weights are rough; they only
rank job orders. Every cycle count that ringsmith reports comes from the simulator.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ringsmith.compiler.jobs import Datapath, Job, Program, Unit
from ringsmith.errors import CompileError

Event = tuple[Job, bool]  # a job, and whether this is its end

HOP = 12  # cycles from one unit to the next
ROUNDS = 24
PIPELINE_LATENCY = 150
PIPELINE_POLYS = 6  # that rs_ntt_pipeline takes before one must leave


@dataclass(frozen=True)
class Edge:
    before: Event
    after: Event
    cycles: int
    # False for back-pressure, which may hold a job up but cannot be relied on to: buffers are
    # modelled smaller than they are.
    certain: bool = True


def start(job: Job) -> Event:
    return job, False


def end(job: Job) -> Event:
    return job, True


def _duration(job: Job, datapath: Datapath) -> int:
    if job.unit is Unit.HASH:
        return job.permutations * ROUNDS
    if job.unit is Unit.WORD:
        return len(job.reads) + len(job.pairs)
    return datapath.n // datapath.mac_rate if job.unit is Unit.MAC else datapath.beats


def _follow(source: Job, job: Job, cycles: int) -> Iterator[Edge]:
    yield Edge(start(source), start(job), cycles)
    yield Edge(end(source), end(job), cycles)


def _data_edges(job: Job, datapath: Datapath) -> Iterator[Edge]:
    yield Edge(start(job), end(job), _duration(job, datapath))
    for words in (job.reads, job.pairs):
        if words and (first := words[0].writer):
            # A digest comes all at the end; a packer's words can be followed as they come.
            yield Edge((first, first.unit is Unit.HASH), start(job), HOP)
        for writer in dict.fromkeys(word.writer for word in words):
            if writer:
                yield Edge(end(writer), end(job), HOP)
    for stored in (job.vector, job.operand):
        if stored:
            yield from _follow(stored, job, HOP)
    for source in job.streams:
        if job.unit is not Unit.NTT_OUT:
            yield from _follow(source, job, HOP)
        elif datapath.pipelined:
            yield from _follow(source, job, PIPELINE_LATENCY)
        else:
            butterflies = datapath.n // 2 * (datapath.n.bit_length() - 2)
            yield Edge(end(source), start(job), butterflies // datapath.butterflies + HOP)


def _room_edges(jobs: Mapping[Unit, Sequence[Job]], datapath: Datapath) -> Iterator[Edge]:
    def behind(writers: Unit, readers: Unit, places: int) -> Iterator[tuple[Job, Job]]:
        return zip(jobs[readers], jobs[writers][places:], strict=False)

    for unit in (Unit.HASH, Unit.UNPACK, Unit.NTT_OUT, Unit.MAC, Unit.ROUND):
        if unit is Unit.MAC and datapath.sum_polys:
            continue  # every sum of an encryption fits
        for job, following in pairwise(jobs[unit]):
            for taker in job.takers:
                yield Edge(end(taker), start(following), -HOP, certain=False)
    if not datapath.keeps_operands:
        for reader, writer in behind(Unit.QUEUE, Unit.MAC, datapath.operand_polys):
            yield Edge(end(reader), start(writer), 0, certain=False)
    if datapath.pipelined:
        for reader, writer in behind(Unit.NTT_IN, Unit.NTT_OUT, PIPELINE_POLYS):
            yield Edge(end(reader), start(writer), 0, certain=False)
    else:
        for reader, writer in behind(Unit.NTT_IN, Unit.NTT_OUT, datapath.engines):
            yield Edge(start(reader), start(writer), 0, certain=False)
            yield Edge(end(reader), end(writer), 0, certain=False)


class Timing:
    """Evaluates orders of one program's jobs."""

    def __init__(self, program: Program, datapath: Datapath) -> None:
        self._datapath = datapath
        every = [job for unit in Unit for job in program.jobs[unit]]
        self._bits = {job: 1 << i for i, job in enumerate(every)}
        edges = (edge for job in every for edge in _data_edges(job, datapath))
        # What an earlier program of the same command left is there from the start.
        self._edges = [edge for edge in edges if edge.before[0] in self._bits]
        self._arrivals: dict[Event, int] = {}
        for job in every:
            arrivals = [w.index + HOP for w in job.reads + job.pairs if w.writer is None]
            self._arrivals[start(job)] = min(arrivals, default=0)
            self._arrivals[end(job)] = max(arrivals, default=0)
        self._hazards = list(_hazards(program, datapath))

    def finish_times(self, jobs: Mapping[Unit, Sequence[Job]]) -> list[int]:
        """Return when each job ends, or raise CompileError for a deadlock or a hazard."""
        into: dict[Event, list[Edge]] = {event: [] for event in self._arrivals}
        order = (Edge(end(a), start(b), 0) for unit in jobs.values() for a, b in pairwise(unit))
        for edge in (*self._edges, *order, *_room_edges(jobs, self._datapath)):
            into[edge.after].append(edge)
        graph = TopologicalSorter({event: [e.before for e in into[event]] for event in into})
        try:
            events = list(graph.static_order())
        except CycleError as error:
            names = dict.fromkeys(f"{job.name} on {job.unit.name}" for job, _ in error.args[1])
            raise CompileError(f"deadlock among {', '.join(names)}") from None

        time = dict(self._arrivals)
        ended: dict[Event, int] = {}  # the jobs certain to be over by then, as a set of bits
        for event in events:
            ended[event] = self._bits[event[0]] if event[1] else 0
            for edge in into[event]:
                time[event] = max(time[event], time[edge.before] + edge.cycles)
                if edge.certain:
                    ended[event] |= ended[edge.before]
        for first, second, harm in self._hazards:
            if not ended[start(second)] & self._bits[first]:
                raise CompileError(f"hazard: {second.name} {harm} {first.name} is done")
        return [time[end(job)] for job in self._bits]


def _hazards(program: Program, datapath: Datapath) -> Iterator[tuple[Job, Job, str]]:
    """Yield the pairs of jobs that no handshake keeps in order."""
    sends = [job for job in program.jobs[Unit.WORD] if job.settings["kind"] == "WordSend"]
    for job in (*program.jobs[Unit.UNPACK], *program.jobs[Unit.WORD]):
        if job.checks and sends:
            yield job, sends[0], "may be sent before the check on"
    vectors = program.vectors()
    for old, new in zip(vectors, vectors[datapath.vector_slots :], strict=False):
        for job in program.jobs[Unit.MAC]:
            if job.vector is old:
                yield job, new, "may overwrite a vector slot before"
