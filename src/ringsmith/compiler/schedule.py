"""Places the jobs whose best order depends on the datapath.

Units keep the description's order, with one exception. Decoding a key only fills the operand FIFO,
so it can go wherever the unpacker would otherwise wait; and that differs between NTT engines.
"""

from math import inf

from ringsmith.compiler.jobs import Datapath, Job, Program, Routine, Unit
from ringsmith.compiler.timing import Timing
from ringsmith.errors import CompileError


def schedule(routine: Routine, datapath: Datapath) -> Routine:
    """Check each program and reorder its unpacker's jobs. The description's order must be safe."""
    for program in routine.programs:
        _place_decodes(program, datapath)
    return routine


def _place_decodes(program: Program, datapath: Datapath) -> None:
    timing = Timing(program, datapath)
    timing.finish_times(program.jobs)

    def cost(order: list[Job]) -> tuple[float, float]:
        try:
            times = timing.finish_times({**program.jobs, Unit.UNPACK: order})
        except CompileError:
            return inf, inf
        return max(times), sum(times)

    order = program.jobs[Unit.UNPACK]
    if Unit.QUEUE not in datapath.wiring.merges:
        return
    movable = [job for job in order if any(t.unit is Unit.QUEUE for t in job.takers)]
    # A job cannot pass its like, so one sweep moves jobs earlier and the other later.
    for job in (*movable, *reversed(movable)):
        rest = [other for other in order if other is not job]
        low = high = order.index(job)
        while low > 0 and rest[low - 1] not in movable:
            low -= 1
        while high < len(rest) and rest[high] not in movable:
            high += 1
        order = min(([*rest[:at], job, *rest[at:]] for at in range(low, high + 1)), key=cost)
    program.jobs[Unit.UNPACK] = order
