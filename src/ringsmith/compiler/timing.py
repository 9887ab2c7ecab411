"""A program as a graph of events: each job's start and end, and what must come before them.

A cycle in the graph is a deadlock, and a missing path a hazard. The weights are rough; they only
rank job orders. Every cycle count that ringsmith reports comes from the simulator.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import NamedTuple

from ringsmith.compiler.jobs import HOP, Job, Program, Queues
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.tracer import error_at
from ringsmith.compiler.unit import Hazard
from ringsmith.errors import CompileError

Event = tuple[Job, bool]  # a job, and whether this is its end
Arc = tuple[int, int, bool]  # an Edge from some event: its `after` by number, and the rest
Cost = tuple[int, int]  # when the last job ends; and to break ties, the sum over all
NEVER = 1 << 40


class Edge(NamedTuple):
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


def _data_edges(job: Job, planned: bool) -> Iterator[Edge]:
    """A plan needs the true time of a digest. Without one, only decodes move, and they should go
    only where they surely delay nothing; so a digest is then taken to come as soon as it could."""
    yield Edge(start(job), end(job), job.cycles)
    for words in (job.reads, job.pairs):
        read = 0
        for writer, run in groupby(words, key=lambda word: word.writer):
            first, read = read, read + len(list(run))
            if not writer:
                continue
            begins, trip = (
                (writer, writer.writes_last),
                HOP * (1 + (planned and writer.writes_last)),
            )
            if not first:
                yield Edge(begins, start(job), trip)
            yield Edge(begins, end(job), trip + job.cycles * (len(words) - first) // len(words))
            yield Edge(end(writer), end(job), trip + planned * job.closing)
    for source, lag in job.follows.items():
        yield Edge(start(source), start(job), lag)
        yield Edge(end(source), end(job), lag)
    for source, lag in job.awaits.items():
        yield Edge(end(source), start(job), lag)


def _arrivals(job: Job, received: bool) -> tuple[int, int]:
    """Return the soonest that a job can start and end, if the host sends a word each cycle."""
    words = (word for word in job.reads + job.pairs if word.writer is None)
    hosts = [0 if received else word.index + word.late for word in words]
    return (hosts[0] + HOP, max(hosts) + HOP + job.closing) if hosts else (0, 0)


def _hazards(program: Program, machine: Machine) -> Iterator[Hazard]:
    if first_send := next((job for job in program.jobs if job.responds), None):
        for job in program.jobs:
            if job.checks:
                yield Hazard(job, first_send, "may be sent before the check on")
    # An accepted lap ends the program, whatever the units that run ahead are at.
    if judged := [job for job in program.jobs if job.lap == 1 and job.unit in machine.judged]:
        checks = (job for job in program.jobs if job.checks and job.lap <= 1)
        last = max(judged, key=lambda job: (machine.rejects(job.unit), job.serial))
        yield from (Hazard(job, last, "may end a lap before the check on") for job in checks)
    for unit in machine.every_unit():
        yield from unit.hazards(program)


@dataclass(frozen=True)
class Times:
    """When each event comes, for one order of the jobs."""

    numbers: Mapping[Job, int]
    graph: Sequence[Sequence[Arc]]
    events: Sequence[int]  # each after all that lead to it
    arrivals: Sequence[int]  # the soonest that the host's words allow each event

    @cached_property
    def at(self) -> list[int]:
        at = list(self.arrivals)
        for event in self.events:
            now = at[event]
            for later, cycles, _ in self.graph[event]:
                if now + cycles > at[later]:  # a call of max would double the time of a plan
                    at[later] = now + cycles
        return at

    def start(self, job: Job) -> int:
        return self.at[2 * self.numbers[job]]

    def end(self, job: Job) -> int:
        return self.at[2 * self.numbers[job] + 1]

    def _ended(self, *, surely: bool) -> list[int]:
        """Return for each event the jobs that have ended by then, as a set of bits. ``surely``
        means whatever the buffers hold."""
        ended = [event % 2 << event // 2 for event in range(len(self.graph))]
        for event in self.events:
            for later, _, certain in self.graph[event]:
                if certain or not surely:
                    ended[later] |= ended[event]
        return ended

    def foremost(self, jobs: Sequence[Job]) -> list[Job]:
        """Return those of the jobs that can end before any of the others has."""
        ended, numbers = self._ended(surely=False), self.numbers
        among = sum(1 << numbers[job] for job in jobs)
        return [job for job in jobs if ended[2 * numbers[job] + 1] & among == 1 << numbers[job]]

    def unsafe(self, hazards: Sequence[Hazard]) -> list[Hazard]:
        ended, numbers = self._ended(surely=True), self.numbers
        return [h for h in hazards if not ended[2 * numbers[h.second]] >> numbers[h.first] & 1]


class Timing:
    """Evaluates orders of one program's jobs. A job in none of the queues waits only for its data.

    A plan tries hundreds of orders, so events are numbered: job n has 2 n and 2 n + 1.
    """

    def __init__(self, program: Program, machine: Machine) -> None:
        self._limiting = list(machine.every_unit())
        self._jobs = list(program.jobs)
        self._numbers = {job: number for number, job in enumerate(self._jobs)}
        self._data: list[list[Arc]] = [[] for _ in range(2 * len(self._jobs))]
        edges = (edge for job in self._jobs for edge in _data_edges(job, machine.planned))
        # What an earlier program of the same command left is there from the start.
        self._add(self._data, (edge for edge in edges if edge.before[0] in self._numbers))
        # Whether the whole command has been received when its first program starts. Where commands
        # overlap it may have been, and one order must serve both cases.
        overlaps = machine.memory.halves > 1 and not program.written
        self.cases = (False, True) if overlaps else (False,)
        self._arrivals = {
            received: [cycle for job in self._jobs for cycle in _arrivals(job, received)]
            for received in self.cases
        }
        self._hazards = list(_hazards(program, machine))
        self._buffered = {
            flow.maker: machine.unit(flow.source.unit).buffered_jobs
            + sum(unit.buffered_jobs for unit in machine.between(flow.source, None))
            for flow in program.flows
        }

    def _add(self, graph: list[list[Arc]], edges: Iterable[Edge]) -> None:
        numbers = self._numbers
        for (before, ends_before), (after, ends_after), cycles, certain in edges:
            arc = 2 * numbers[after] + ends_after, cycles, certain
            graph[2 * numbers[before] + ends_before].append(arc)

    def _back_pressure(self, queues: Queues) -> Iterator[Edge]:
        """A unit goes on only when its last result has been taken, or has found a buffer."""
        for jobs in queues.values():
            makers = [at for at, job in enumerate(jobs) if job.takers]
            for number, at in enumerate(makers):
                filling = number + self._buffered.get(jobs[at], 0)
                if filling >= len(makers) or makers[filling] + 1 >= len(jobs):
                    continue
                held = jobs[makers[filling] + 1]
                for taker in jobs[at].takers:
                    if taker.eager and jobs[at].able:
                        # A sampler holds most of its polynomial, and this taker never stalls.
                        yield Edge(start(taker), end(held), 0, certain=False)
                    else:
                        yield Edge(end(taker), start(held), -HOP, certain=False)
        for unit in self._limiting:
            yield from (Edge(on, waiter, 0, certain=False) for waiter, on in unit.limits(queues))

    def _graph(self, queues: Queues) -> list[list[Arc]]:
        graph = [list(arcs) for arcs in self._data]
        for jobs in queues.values():
            for before, after in pairwise(map(self._numbers.__getitem__, jobs)):
                graph[2 * before + 1].append((2 * after, 0, True))
        self._add(graph, self._back_pressure(queues))
        return graph

    def solve(self, queues: Queues, received: bool = False) -> Times | None:
        """Return None for a deadlock."""
        graph = self._graph(queues)
        events = _in_order(graph)
        if len(events) < len(graph):
            return None
        return Times(self._numbers, graph, events, self._arrivals[received])

    def work_behind(self, queues: Queues) -> dict[Job, int]:
        """Return the cycles of the longest chain that follows the end of each job."""
        graph = self._graph(queues)
        behind = [0] * len(graph)
        for event in reversed(_in_order(graph)):
            behind[event] = max((behind[later] + lag for later, lag, _ in graph[event]), default=0)
        return dict(zip(self._jobs, behind[1::2], strict=True))

    def cost(self, queues: Queues) -> Cost:
        times = self.solve(queues)
        if times is None or times.unsafe(self._hazards):
            return NEVER, NEVER
        ends = [replace(times, arrivals=own).at[1::2] for own in self._arrivals.values()]
        return sum(max(own, default=0) for own in ends), sum(map(sum, ends))

    def finish_times(self, queues: Queues) -> list[int]:
        """Return when each job ends, or raise CompileError for a deadlock or a hazard."""
        times = self.solve(queues)
        if times is None:
            raise self._deadlock(queues)
        for first, second, harm in times.unsafe(self._hazards):
            raise error_at(second, f"hazard: {second.name} {harm} {first.name} is done")
        return times.at[1::2]

    def _deadlock(self, queues: Queues) -> CompileError:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for event, arcs in enumerate(self._graph(queues)):
            for later, _, _ in arcs:
                sorter.add(later, event)
        try:
            sorter.prepare()
        except CycleError as error:
            jobs = [self._jobs[event // 2] for event in error.args[1]]
        names = dict.fromkeys(f"{job.name} on {job.unit}" for job in jobs)
        return error_at(max(jobs, key=lambda job: job.serial), f"deadlock among {', '.join(names)}")


def _in_order(graph: Sequence[Sequence[Arc]]) -> list[int]:
    """Return each event after all that lead to it, without those on or behind a cycle. This is
    several times as fast as `graphlib`, which only names the cycle."""
    waiting = [0] * len(graph)
    for arcs in graph:
        for later, _, _ in arcs:
            waiting[later] += 1
    events = [event for event, count in enumerate(waiting) if not count]
    for event in events:
        for later, _, _ in graph[event]:
            waiting[later] -= 1
            if not waiting[later]:
                events.append(later)
    return events
