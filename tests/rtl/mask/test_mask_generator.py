"""rs_mask_generator: its key stream, its seeding, and when it runs."""

from random import Random

import pytest

from ringsmith.models import trivium
from support.unit_sim import Unit
from support.unit_streams import unlanes, unwords, wipe

pytestmark = pytest.mark.ci

WORDS, DRAIN = 3, 20
SEED = [Random(n).getrandbits(64) for n in range(5 * WORDS)]


@pytest.fixture
def unit():
    unit = Unit("rs_mask_generator", Words=WORDS, Drain=DRAIN)
    forget(unit)
    return unit


def forget(unit):
    unit.poke(forget_i=1)
    wipe(unit, DRAIN + 5)
    unit.poke(forget_i=0)


def streams(unit, cycles, **inputs):
    """Return the words of each Trivium."""
    columns = {name: [value] * cycles for name, value in ({"rst_i": 0} | inputs).items()}
    words = unlanes(unit.run(columns, ["random_o"])["random_o"], WORDS, 64)
    return [words[n::WORDS] for n in range(WORDS)]


def reseed(unit, seed):
    unit.run({"in_valid_i": [1] * len(seed) + [0], "in_data_i": [*seed, 0]}, [])
    wipe(unit, DRAIN + 5)


def test_with_no_seed_each_word_is_trivium_of_the_zero_key(unit):
    for own in streams(unit, 2 + 18 + 40):
        assert unwords(own[2 + 18 :]) == trivium.key_stream(bytes(10), 0, 8 * 40)


def test_each_seed_word_changes_one_trivium_and_about_half_of_its_bits(unit):
    def first_words(seed):
        forget(unit)
        reseed(unit, seed)
        return [own[2] for own in streams(unit, 3)]

    base = first_words(SEED)
    assert len(set(base)) == WORDS
    for at in range(len(SEED)):
        words = first_words([word ^ (n == at) << at for n, word in enumerate(SEED)])
        changed = [(a ^ b).bit_count() for a, b in zip(base, words, strict=True)]
        assert 16 <= changed.pop(at // 5) <= 48 and not any(changed)


def test_a_seed_of_zeros_leaves_the_earlier_one_at_work(unit):
    def after(seed):
        forget(unit)
        reseed(unit, seed)
        reseed(unit, [0] * len(SEED))
        return streams(unit, 3)

    assert all(a != b for a, b in zip(after(SEED), after(SEED[::-1]), strict=True))


def test_masks_last_into_the_wipe_and_never_repeat(unit):
    reseed(unit, SEED)
    seen = []
    for _ in range(3):
        running = streams(unit, 10)
        wiping = streams(unit, DRAIN + 5, rst_i=1, wipe_i=1)
        idle = streams(unit, 4, rst_i=1, wipe_i=0)
        for words in map(sum, zip(running, wiping, idle, strict=True), [[]] * WORDS):
            fresh = words[2 : 10 + DRAIN + 2]
            assert all(fresh) and not any(words[10 + DRAIN + 3 :])
            seen += fresh
    assert len(set(seen)) == len(seen)
