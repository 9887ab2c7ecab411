"""Plans the jobs that may run in any order, or on any of several units: in practice, the hashes.

The sponge is what a fast core waits for, and where it would wait in turn depends on the machine.
So a description lists its hashes in any order that works, and this pass lays them out as a list
scheduler does. Whenever a unit is free it takes, of the jobs that are ready, the one with the
longest chain of work behind it. Single jobs then move for as long as that helps, and the tracer
runs the description again, to the plan.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product, starmap
from typing import NamedTuple

from ringsmith.compiler.jobs import HOP, Job, Plan, Program, Queues, Routine
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.schedule import best_order
from ringsmith.compiler.timing import NEVER, Cost, Timing

_ROUNDS = 3  # of moving single jobs, at most; one move makes room for another


class _Rule(NamedTuple):
    """No one rule of the list scheduler suits every program, so each is tried."""

    wait: int  # cycles that a unit may stand idle for a more urgent job
    own_weight: int  # whether a job's own length adds to its urgency
    units_to_store: int  # so many of the units may do the jobs whose results are stored
    received: bool  # plan for a command that came in while the last one ran


def plan(routine: Routine, machine: Machine) -> Plan:
    places: Plan = {}
    for program in routine.programs:
        for queue, jobs in _Planner(program, machine).best().items():
            places |= {job.serial: (queue, place) for place, job in enumerate(jobs)}
    return places


class _Planner:
    def __init__(self, program: Program, machine: Machine) -> None:
        self._timing = Timing(program, machine)
        self._timing.finish_times(program.queues)  # the description's own order must be sound
        self._described = dict(program.queues)
        self._free = sorted((job for job in program.jobs if job.able), key=lambda job: job.serial)
        self._eager = [name for name, jobs in program.queues.items() if jobs and jobs[0].eager]
        self._units = sorted({unit for job in self._free for unit in job.able})
        self._costs: dict[tuple[tuple[Job, ...], ...], Cost] = {}

    def best(self) -> Queues:
        fixed = {
            name: jobs
            for name, jobs in self._described.items()
            if name not in self._units and name not in self._eager
        }
        fixed = self._with_movable_placed(fixed)
        choices = product((0, 24), (0, 1), sorted({1, len(self._units)}), self._timing.cases)
        queues = min(
            (self._listed(fixed, rule) for rule in starmap(_Rule, choices)), key=self._cost
        )
        for _ in range(_ROUNDS):
            before = queues
            for job in self._free:
                queues = min([queues, *self._moved(queues, job)], key=self._cost)
            if queues is before:
                break
        queues = self._with_eager(self._with_movable_placed(queues))
        return min(queues, self._described, key=self._timing.cost)

    def _with_eager(self, queues: Queues) -> Queues:
        """Add the queues whose jobs go in the order in which their makers end."""
        times = self._timing.solve(queues) if self._eager else None
        if times is None:
            return queues
        return queues | {name: sorted(self._described[name], key=times.end) for name in self._eager}

    def _cost(self, queues: Queues) -> Cost:
        key = tuple(map(tuple, queues.values()))
        if key not in self._costs:
            self._costs[key] = self._timing.cost(self._with_eager(queues))
        return self._costs[key]

    def _with_movable_placed(self, queues: Queues) -> Queues:
        for name, jobs in list(queues.items()):
            queues = queues | {name: best_order(jobs, partial(self._cost_with, queues, name))}
        return queues

    def _cost_with(self, queues: Queues, name: str, order: list[Job]) -> Cost:
        return self._cost(queues | {name: order})

    def _listed(self, fixed: Queues, rule: _Rule) -> Queues:
        """Place the free jobs one by one. Those not yet placed are timed as if each had a unit."""
        queues: Queues = fixed | {unit: [] for unit in self._units}
        behind = self._timing.work_behind(queues)
        left = list(self._free)
        while left and (times := self._timing.solve(queues, rule.received)):
            # Streams are taken in the description's order, and so are made in that order.
            streams = [job for job in left if job.takers]
            starts = {
                (job, unit): max([times.end(job) - job.cycles, *map(times.end, queues[unit][-1:])])
                for job in times.foremost(left)
                if job not in streams[1:]
                for unit in (job.able if job.takers else job.able[: rule.units_to_store])
            }
            soonest = min(starts.values(), default=NEVER)
            ready = [choice for choice, start in starts.items() if start <= soonest + rule.wait]
            if not ready:
                break
            urgency = {job: behind[job] + rule.own_weight * job.cycles for job, _ in ready}
            job, unit = max(ready, key=lambda choice: (urgency[choice[0]], -starts[choice]))
            queues[unit].append(job)
            left.remove(job)
        return queues if not left else fixed | {u: self._described.get(u, []) for u in self._units}

    def _moved(self, queues: Queues, job: Job) -> Iterator[Queues]:
        """Yield the orders with a job one place earlier or later, beside that on another unit, or
        where a unit stands idle."""
        times = self._timing.solve(queues)
        if times is None:
            return
        rest = queues | {unit: [j for j in queues[unit] if j is not job] for unit in self._units}
        for unit in job.able:
            others = rest[unit]
            now = sum(times.start(other) < times.start(job) for other in others)
            gaps = {
                at
                for at, (before, after) in enumerate(pairwise(others), start=1)
                if times.end(after) - times.end(before) >= after.cycles + HOP
            }
            for at in sorted(gaps | {max(now - 1, 0), now, min(now + 1, len(others))}):
                yield rest | {unit: [*others[:at], job, *others[at:]]}
