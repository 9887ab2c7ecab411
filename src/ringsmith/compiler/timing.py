"""A program as a graph of events: each job's start and end, and what must come before them.

A cycle in the graph is a deadlock, and a missing path a hazard. The weights are rough; they only
rank job orders. Every cycle count that ringsmith reports comes from the simulator.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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
            begins, trip = (writer, writer.writes_last), HOP * (1 + (planned and writer.writes_last))
            if not first:
                yield Edge(begins, start(job), trip)
            yield Edge(begins, end(job), trip + job.cycles * (len(words) - first) // len(words))
            yield Edge(end(writer), end(job), trip + planned * job.closing)
    for source, lag in job.follows.items():
        yield Edge(start(source), start(job), lag)
        yield Edge(end(source), end(job), lag)
    for source, lag in job.awaits.items():
        yield Edge(end(source), start(job), lag)


def _hazards(program: Program, machine: Machine) -> Iterator[Hazard]:
    if first_send := next((job for job in program.jobs if job.responds), None):
        for job in program.jobs:
            if job.checks:
                yield Hazard(job, first_send, "may be sent before the check on")
    for unit in machine.every_unit():
        yield from unit.hazards(program)


@dataclass(frozen=True)
class Times:
    """When each event comes, for one order of the jobs."""

    numbers: Mapping[Job, int]
    at: Sequence[int]  # by the number of the event
    after: Sequence[int]  # the jobs that have ended by then, as a set of bits,
    surely_after: Sequence[int]  # and those that have whatever the buffers hold

    def start(self, job: Job) -> int:
        return self.at[2 * self.numbers[job]]

    def end(self, job: Job) -> int:
        return self.at[2 * self.numbers[job] + 1]

    def waits_for_any(self, job: Job, others: Iterable[Job]) -> bool:
        """Return whether it can end only after one of the others."""
        ended = self.after[2 * self.numbers[job] + 1]
        return any(ended >> self.numbers[other] & 1 for other in others if other is not job)

    def is_safe(self, hazard: Hazard) -> bool:
        ended = self.surely_after[2 * self.numbers[hazard.second]]
        return bool(ended >> self.numbers[hazard.first] & 1)


class Timing:
    """Evaluates orders of one program's jobs. A job in none of the queues waits only for its data.

    A plan tries hundreds of orders, so events are numbered: job n has 2 n and 2 n + 1.
    """

    def __init__(self, program: Program, machine: Machine, received: bool = False) -> None:
        """With ``received``, the command is in the store before the program starts."""
        self._limiting = list(machine.every_unit())
        self._jobs = list(program.jobs)
        self._numbers = {job: number for number, job in enumerate(self._jobs)}
        self._data: list[list[Arc]] = [[] for _ in range(2 * len(self._jobs))]
        edges = (edge for job in self._jobs for edge in _data_edges(job, machine.planned))
        # What an earlier program of the same command left is there from the start.
        self._add(self._data, (edge for edge in edges if edge.before[0] in self._numbers))
        self._arrivals: list[int] = []
        for job in self._jobs:
            arrivals = [
                HOP + (0 if received else word.index)
                for word in job.reads + job.pairs
                if word.writer is None
            ]
            self._arrivals += [arrivals[0], max(arrivals) + job.closing] if arrivals else [0, 0]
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
        order = (Edge(end(a), start(b), 0) for jobs in queues.values() for a, b in pairwise(jobs))
        self._add(graph, (*order, *self._back_pressure(queues)))
        return graph

    def solve(self, queues: Queues) -> Times | None:
        """Return None for a deadlock."""
        graph = self._graph(queues)
        events = _in_order(graph)
        if len(events) < len(graph):
            return None
        at = list(self._arrivals)
        after = [event % 2 << event // 2 for event in range(len(graph))]
        surely_after = list(after)
        for event in events:
            for later, cycles, certain in graph[event]:
                at[later] = max(at[later], at[event] + cycles)
                after[later] |= after[event]
                if certain:
                    surely_after[later] |= surely_after[event]
        return Times(self._numbers, at, after, surely_after)

    def work_behind(self, queues: Queues) -> dict[Job, int]:
        """Return the cycles of the longest chain that follows the end of each job."""
        graph = self._graph(queues)
        behind = [0] * len(graph)
        for event in reversed(_in_order(graph)):
            behind[event] = max((behind[later] + lag for later, lag, _ in graph[event]), default=0)
        return dict(zip(self._jobs, behind[1::2], strict=True))

    def cost(self, queues: Queues) -> Cost:
        times = self.solve(queues)
        if times is None or not all(map(times.is_safe, self._hazards)):
            return NEVER, NEVER
        return max(times.at[1::2], default=0), sum(times.at[1::2])

    def finish_times(self, queues: Queues) -> list[int]:
        """Return when each job ends, or raise CompileError for a deadlock or a hazard."""
        times = self.solve(queues)
        if times is None:
            raise self._deadlock(queues)
        for hazard in self._hazards:
            if not times.is_safe(hazard):
                first, second, harm = hazard
                raise error_at(second, f"hazard: {second.name} {harm} {first.name} is done")
        return list(times.at[1::2])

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
