"""The rejection samplers, under every pattern of accepts and rejects within a cycle."""

from itertools import product
from random import Random

import pytest

from support.unit_sim import Unit, per_level
from support.unit_streams import lanes, pump, unlanes, wipe, words

DSA_Q = 8380417


def feed(unit, jobs, count, stall):
    """Return the beats that the jobs give, and the verdict on each: True for enough."""
    verdicts = []

    def watch():
        verdicts.extend([True] * unit["enough_o"] + [False] * unit["starved_o"])

    beats = [
        {"in_data_i": word, "in_last_i": int(i == len(job))}
        for job in jobs
        for i, word in enumerate(job, start=1)
    ]
    return pump(unit, {"in": beats}, count, stall=stall, watch=watch), verdicts


def model(candidates, per_job, accept):
    """Return the values kept and each job's verdict; a job's surplus is dropped."""
    kept, verdicts, poly = [], [], []
    for at in range(0, len(candidates), per_job):
        poly += filter(accept, candidates[at : at + per_job])
        verdicts.append(len(poly) >= 256)
        if verdicts[-1]:
            kept, poly = kept + poly[:256], []
    return kept, verdicts


def patterned(count, random, good, bad):
    """Every pattern of ``count`` verdicts in a row, at every alignment, then long runs of each."""
    flags = []
    for _ in range(count + 1):
        patterns = list(product([0, 1], repeat=count))
        random.shuffle(patterns)
        flags += [flag for pattern in patterns for flag in pattern] + [1]
    flags += [0] * 400 + [1] * 1500
    return [random.choice(good if flag else bad) for flag in flags]


def as_jobs(candidates, per_job, stride):
    size = per_job * stride // 64
    return [unlanes([job], size, 64) for job in lanes(candidates, per_job, stride)]


@pytest.mark.parametrize(
    ("q", "stride", "count", "width"),
    [
        *((3329, 12, count, width) for count, width in ((6, 4), (2, 2), (1, 1))),
        *((DSA_Q, 24, count, width) for count, width in ((3, 4), (2, 2), (1, 1))),
    ],
)
def test_uniform(q, stride, count, width):
    if width == 1:
        unit, count = Unit("rs_serial_sampler", Q=q, Stride=stride), 4  # two groups of three bytes
    else:
        unit = Unit("rs_uniform_sampler", Q=q, Stride=stride, Candidates=count, Lanes=width)
    random, bits, per_job = Random(count), q.bit_length(), 168 * 8 // stride
    good = [0, q - 1, *random.sample(range(q), 500)]
    candidates = patterned(count, random, good, bad=[q, q + 1, 2**bits - 1])
    # The bits above a candidate are no part of it.
    noisy = [value | random.getrandbits(stride - bits) << bits for value in candidates]
    kept, verdicts = model(candidates, per_job, lambda value: value < q)
    for stall in (0, 0.5):
        unit.reset() if width == 1 else wipe(unit)
        got, judged = feed(unit, as_jobs(noisy, per_job, stride), len(kept) // width - 128, stall)
        assert unlanes(got, width, bits) == kept[: len(got) * width]
        assert judged == verdicts[: len(judged)] and {True, False} == set(judged)


@pytest.mark.parametrize(("eta", "count"), [(2, 8), (4, 4)])
def test_bounded(eta, count):
    unit = Unit("rs_bounded_sampler", Eta=per_level(2, 4, 2), Candidates=count)
    unit.poke(level_i=int(eta == 4))
    bound = 15 if eta == 2 else 9
    candidates = patterned(count, Random(eta), range(bound), range(bound, 16))
    kept, verdicts = model(candidates, 272, lambda value: value < bound)
    wipe(unit)
    got, judged = feed(unit, as_jobs(candidates, 272, 4), len(kept) // 2 - 256, 0.1)
    # FIPS 204, Algorithm 15, and then eta less that.
    expected = [eta - (2 - b % 5 if eta == 2 else 4 - b) for b in kept]
    assert unlanes(got, 2, 4) == expected[: 2 * len(got)]
    assert judged == verdicts[: len(judged)] and {True, False} == set(judged)


def sample_in_ball(stream, tau):
    """FIPS 204, Algorithm 29."""
    signs, rest, c = int.from_bytes(stream[:8], "little"), iter(stream[8:]), [0] * 256
    for i in range(256 - tau, 256):
        j = next(j for j in rest if j <= i)
        c[i] = c[j]
        c[j] = DSA_Q - 1 if signs >> (i + tau - 256) & 1 else 1
    return c


@pytest.mark.parametrize(("tau", "width", "repeats"), [(39, 4, 1), (60, 2, 0)])
def test_ball(tau, width, repeats):
    sizes = {"Tau": per_level(39, 49, 60), "Lanes": width, "Repeats": f"1'b{repeats}"}
    unit, random = Unit("rs_ball_sampler", **sizes), Random(tau)
    unit.poke(level_i=0 if tau == 39 else 2)
    steps = range(256 - tau, 256)
    draws = [
        bytes(steps),  # j = i
        bytes(min(j, 255) for i in steps for j in (i + 1, i)),  # just above i, then i
        bytes(tau),  # the same j each time
        bytes(i - 1 for i in steps),  # the place that was filled last
        bytes([255] * 127),  # the first block ends on one accepted byte,
        bytes([255] * 300),  # or two have none
        *(random.randbytes(128) for _ in range(10)),
        *(bytes(random.choices(range(250 - tau, 256), k=128)) for _ in range(10)),
    ]
    wipe(unit)
    for number, draw in enumerate(draws):
        stream = (random.randbytes(8) + draw + bytes(1) + random.randbytes(600))[: 4 * 136]
        blocks = next(n for n in range(1, 5) if _suffices(stream[: 136 * n], tau))
        jobs = [words(stream[136 * n : 136 * (n + 1)]) for n in range(blocks)]
        if not repeats:
            unit.reset()  # no wipe: reading out has cleared the last polynomial
        got, judged = feed(unit, jobs, 256 // width, 0.3 * (number % 2))
        assert unlanes(got, width, 23) == sample_in_ball(stream, tau)
        assert judged == [False] * (blocks - 1) + [True]


def _suffices(stream, tau):
    i = 256 - tau
    for j in stream[8:]:
        i += j <= i
    return i >= 256
