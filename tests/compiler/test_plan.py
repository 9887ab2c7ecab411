"""A plan orders the hashes and shares them out. The cores' answers are tested in schemes/."""

import pytest

from ringsmith.compiler.layout import Layout
from ringsmith.compiler.plan import plan
from ringsmith.compiler.timing import Timing
from ringsmith.compiler.tracer import trace
from ringsmith.machines.kem import KemSteps
from ringsmith.schemes import ml_kem
from support.descriptions import FAST, TURBO


def traced(machine, operation, places=None):
    return trace(KemSteps("test", machine), operation, ml_kem.LEVELS[768], places)


def planned(machine, operation):
    return traced(machine, operation, plan(traced(machine, operation), machine))


def names(routine, unit):
    return [job.name for job in routine.jobs(unit)]


@pytest.mark.parametrize("machine", [FAST, TURBO], ids=["fast", "turbo"])
def test_a_plan_has_the_same_jobs_and_ends_sooner(machine):
    programs = [how(machine, ml_kem.decaps).programs[0] for how in (traced, planned)]
    before, after = (sorted(job.name for job in program.jobs) for program in programs)
    assert before == after
    before, after = (max(Timing(p, machine).finish_times(p.queues)) for p in programs)
    assert after < before - 50


def test_the_sponge_samples_the_matrix_while_it_waits_for_the_message():
    hashes = names(planned(FAST, ml_kem.decaps), "sponge")
    assert hashes.index("A[0][0]") < hashes.index("G(m' || h)") < hashes.index("PRF(0)")


def test_two_sponges_share_the_work():
    routine = planned(TURBO, ml_kem.encaps)
    loads = [sum(job.cycles for job in routine.jobs(unit)) for unit in ("sponge", "sponge2")]
    assert max(loads) < 1.3 * min(loads)


def test_the_same_description_gets_the_same_plan():
    first, second = (plan(traced(TURBO, ml_kem.encaps), TURBO) for _ in range(2))
    assert first == second


def test_digests_lie_in_the_order_in_which_they_are_made():
    """A reader takes all below its writer's head to be written."""
    routine = planned(TURBO, ml_kem.decaps)
    (program,), layout = routine.programs, Layout(routine, TURBO.memory.regions)
    read = {word for job in program.jobs for word in job.reads + job.pairs}
    for unit in ("sponge", "sponge2"):
        words = sorted((word for word in read if word.region.unit == unit), key=layout.address)
        places = [program.queue(unit).index(word.writer) for word in words]
        assert len(set(places)) > 1 and places == sorted(places)


def test_two_sums_take_turns_at_a_vector_that_comes_late():
    (program,) = traced(TURBO, ml_kem.encaps).programs
    rows = [job.rows["mac"] for job in program.queue("mac")]
    assert [row["vector"] for row in rows] == [0, 0, 1, 1, 2, 0, 2, 1, 2, 0, 1, 2]
    open_sums = set()
    for row in rows:
        place = row.get("second", 0)
        assert row["first"] == (place not in open_sums)
        open_sums = open_sums - {place} if row["last"] else open_sums | {place}
    assert not open_sums
