"""The queue whose words are each read twice."""

from random import Random

import pytest

from support.unit_sim import Unit
from support.unit_streams import pump, struct, wipe

DEPTH, BANK, WORDS = 64, 16, 20
FIRST, AGAIN = (
    struct({"valid": 1, "again": 1, "words": 7}, valid=1, again=again, words=WORDS)
    for again in (0, 1)
)


@pytest.fixture(scope="module")
def ring():
    return Unit("rs_word_ring", Depth=DEPTH, BankDepth=BANK, MaxWords=WORDS)


@pytest.mark.parametrize("stall", [0, 0.3, 0.8])
@pytest.mark.parametrize("ahead", [1, 2, 3])
def test_each_word_comes_twice_however_far_the_first_reading_is_ahead(ring, ahead, stall):
    random = Random(ahead)
    masks = [[random.getrandbits(64) for _ in range(WORDS)] for _ in range(12)]
    order = sorted(
        [(n, FIRST, mask) for n, mask in enumerate(masks)]
        + [(n + ahead - 1, AGAIN, mask) for n, mask in enumerate(masks)]
    )
    due, given = ([word for mask in own for word in mask] for own in ([o[2] for o in order], masks))
    wipe(ring)
    ring.assertions(True)
    assert pump(ring, {"in": given}, len(due), jobs=[o[1] for o in order], stall=stall) == due


def test_it_takes_as_many_words_as_the_compiler_counts_on_and_loses_none(ring):
    wipe(ring)
    ring.poke(job_i=0)
    offers = {"in_valid_i": [1] * 200, "in_data_i": range(200)}
    taken = [n for n, ready in enumerate(ring.run(offers, ["in_ready_o"])["in_ready_o"]) if ready]
    assert DEPTH - 3 <= len(taken) < DEPTH
    assert pump(ring, {"in": []}, 3 * WORDS, jobs=[FIRST] * 3) == taken[: 3 * WORDS]


def test_the_wipe_of_one_bank_clears_them_all(ring):
    states = []
    for word in (0x1111, 2**64 - 1):
        wipe(ring)
        pump(ring, {"in": [word] * 4 * WORDS}, 8 * WORDS, jobs=[FIRST, AGAIN] * 4)
        ring.poke(in_data_i=0, job_i=0)
        before = ring.model.state()
        wipe(ring, BANK + 1)
        states.append((before, ring.model.state()))
    (dirty, clean), (other_dirty, other_clean) = states
    assert dirty != other_dirty
    assert clean == other_clean
