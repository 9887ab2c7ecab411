"""Checks each program, and places the jobs whose best order depends on the machine.

Units keep the order of the description, with one exception. A job that only fills a buffer, such as
the decoding of a key, can go wherever its unit would otherwise wait. `plan` goes further.
"""

from collections.abc import Callable
from functools import partial

from ringsmith.compiler.jobs import Job, Queues, Routine
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.timing import Cost, Timing


def schedule(routine: Routine, machine: Machine) -> Routine:
    """The description's own order must be free of deadlocks and hazards."""
    for program in routine.programs:
        timing = Timing(program, machine)
        timing.finish_times(program.queues)
        for queue, jobs in program.queues.items():
            program.queues[queue] = best_order(jobs, partial(_cost, timing, program.queues, queue))
    return routine


def _cost(timing: Timing, queues: Queues, queue: str, order: list[Job]) -> Cost:
    return timing.cost({**queues, queue: order})


def best_order(order: list[Job], cost: Callable[[list[Job]], Cost]) -> list[Job]:
    """Return a queue with its movable jobs where they cost least."""
    movable = [job for job in order if job.movable]
    # Movable jobs fill one buffer, so they keep their order among themselves. Each is boxed in by
    # its neighbours, so one sweep lets them move earlier, and a sweep backwards later.
    for job in (*movable, *reversed(movable)):
        rest = [other for other in order if other is not job]
        low = high = order.index(job)
        while low > 0 and not rest[low - 1].movable:
            low -= 1
        while high < len(rest) and not rest[high].movable:
            high += 1
        order = min(([*rest[:at], job, *rest[at:]] for at in range(low, high + 1)), key=cost)
    return order
