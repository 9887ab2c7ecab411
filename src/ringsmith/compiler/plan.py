"""Plans the jobs that may run in any order, or on any of several units: in practice, the hashes.

The sponge is what a fast core waits for, and where it would wait in turn depends on the machine.
So a description lists its hashes in the standard's order, and this pass lays them out as a list
scheduler does. Whenever a unit is free it takes, of the jobs that are ready, the one with the
longest chain of work behind it. The tracer then runs the description again, to the plan.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product

from ringsmith.compiler.jobs import HOP, Job, Plan, Program, Queues, Routine
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.schedule import best_order
from ringsmith.compiler.timing import NEVER, Cost, Timing

# No one rule suits every program, so each pair of these is tried.
_WAITS = (0, 24)  # cycles that a unit may stand idle for a more urgent job
_OWN_WEIGHTS = (0, 1)  # whether a job's own length adds to its urgency
_ROUNDS = 3  # of moving single jobs, at most; one move makes room for another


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
        # Where commands overlap, the same plan serves one that was received while the last ran.
        overlaps = machine.memory.halves > 1 and not program.written
        self._timings = [self._timing, *[Timing(program, machine, received=True)] * overlaps]
        self._described = dict(program.queues)
        self._free = sorted((job for job in program.jobs if job.able), key=lambda job: job.serial)
        self._eager = [name for name, jobs in program.queues.items() if jobs and jobs[0].eager]
        self._units = sorted({unit for job in self._free for unit in job.able})

    def best(self) -> Queues:
        fixed = {
            name: jobs
            for name, jobs in self._described.items()
            if name not in self._units and name not in self._eager
        }
        fixed = self._with_movable_placed(fixed)
        listed = (
            self._listed(fixed, *rule) for rule in product(self._timings, _WAITS, _OWN_WEIGHTS)
        )
        queues = min(listed, key=self._cost)
        for _ in range(_ROUNDS):
            before = queues
            for job in self._free:
                queues = min([queues, *self._moved(queues, job)], key=self._cost)
            if queues is before:
                break
        queues = self._with_eager(self._with_movable_placed(queues))
        return min(queues, self._described, key=self._total)

    def _with_eager(self, queues: Queues) -> Queues:
        """Add the queues whose jobs go in the order in which their makers end."""
        times = self._timing.solve(queues)
        if times is None:
            return queues
        return queues | {name: sorted(self._described[name], key=times.end) for name in self._eager}

    def _cost(self, queues: Queues) -> Cost:
        return self._total(self._with_eager(queues))

    def _total(self, queues: Queues) -> Cost:
        ends, sums = zip(*(timing.cost(queues) for timing in self._timings), strict=True)
        return sum(ends), sum(sums)

    def _with_movable_placed(self, queues: Queues) -> Queues:
        for name, jobs in list(queues.items()):
            queues = queues | {name: best_order(jobs, partial(self._cost_with, queues, name))}
        return queues

    def _cost_with(self, queues: Queues, name: str, order: list[Job]) -> Cost:
        return self._cost(queues | {name: order})

    def _listed(self, fixed: Queues, timing: Timing, wait: int, own_weight: int) -> Queues:
        """Place the free jobs one by one. Those not yet placed are timed as if each had a unit."""
        queues: Queues = fixed | {unit: [] for unit in self._units}
        behind = timing.work_behind(queues)
        left = list(self._free)
        while left and (times := timing.solve(queues)):
            # Streams are taken in the description's order, and so are made in that order.
            streams = [job for job in left if job.takers]
            starts = {
                (job, unit): max([times.end(job) - job.cycles, *map(times.end, queues[unit][-1:])])
                for job in left
                if job not in streams[1:] and not times.waits_for_any(job, left)
                for unit in job.able
            }
            soonest = min(starts.values(), default=NEVER)
            ready = [choice for choice, start in starts.items() if start <= soonest + wait]
            if not ready:
                break
            job, unit = max(
                ready, key=lambda one: (behind[one[0]] + own_weight * one[0].cycles, -starts[one])
            )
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
                order = [*others[:at], job, *others[at:]]
                if order != queues[unit]:
                    yield rest | {unit: order}
