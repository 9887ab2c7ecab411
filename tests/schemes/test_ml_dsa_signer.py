"""Signing and key generation off their usual path: rejections, the cap, bad keys and replays."""

from collections import defaultdict
from dataclasses import replace
from itertools import count
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65

import ringsmith
from ringsmith import AttemptCapError, InvalidKeyError, catalog
from ringsmith.check.signers import LEVELS, library, pack, rejections, shake, with_extreme_t0
from ringsmith.measure import timeline
from ringsmith.measure.reference import SignatureReference
from ringsmith.schemes import ml_dsa
from ringsmith.schemes.ml_dsa import ATTEMPT_CAP
from ringsmith.sim import message, open_core
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats
from ringsmith.units.samplers import RejectionSampler
from support.cores import on
from support.steps import check

_, SK = ML_DSA_44.key_derive(bytes(32))


def texts():
    return (b"%d" % number for number in count())


def sign_and_check(core, level, key, text):
    signed = core.sign(key, text, deterministic=True)
    assert signed.signature == library(level).sign(key, text, deterministic=True)
    return signed


@pytest.fixture(scope="module")
def core():
    with ringsmith.simulate("ml-dsa-44") as core:
        yield core


@pytest.fixture(
    scope="module",
    params=[
        "fast",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("compact", "turbo", "tiny")),
    ],
)
def starved(request):
    """ML-DSA-65 with a cap of 3 attempts, whose samplers first try too few blocks."""
    config = catalog.configure("ml-dsa-65", profile=request.param)
    plain = ml_dsa.core(config)
    samplers = (
        replace(u, blocks=1) for u in plain.machine.units if isinstance(u, RejectionSampler)
    )
    design = replace(plain, machine=plain.machine.replacing(*samplers), attempt_cap=3).compile(
        config
    )
    with open_core(design, Settings(stall=0.2)) as core:
        yield core


def test_each_check_rejects_alone(core):
    key, wanted = with_extreme_t0(SK, 1, Random(0)), {"z", "r0", "ct0", "h"}
    for text in texts():
        causes = rejections(44, key, text)
        if wanted.intersection(causes):
            assert sign_and_check(core, 44, key, text).attempts == len(causes) + 1
        if not (wanted := wanted.difference(causes)):
            break


@pytest.mark.ci
def test_time_shows_the_number_of_attempts_and_not_what_rejected_them():
    """Keys that share rho, K and tr draw the same masks and challenges, and fail other checks."""
    random, design = Random(1), catalog.compile_design(catalog.configure("ml-dsa-44"))
    streams, causes, timings = Streams(design, Settings()), defaultdict(set), defaultdict(set)
    for number in range(16):
        secrets = pack([random.randrange(5) for _ in range(8 * 256)], 3)
        key = with_extreme_t0(SK[:128] + secrets + SK[896:], number % 2, random)
        values = {"secret_key": key, "randomness": bytes(32), "message": b"same"}
        (packet,) = message.packets(design, "sign", values)
        run = streams.exchange(to_beats(packet), activity=True)
        rejected = rejections(44, key, b"same")
        assert run.attempts(design) == len(rejected) + 1
        causes[run.attempts(design)].add(tuple(rejected))
        # Within the response the hints, public by then, set the pace of their own words.
        rows = timeline.of_exchange(run, design.units, 0, run.received_at[0])
        before = tuple(map(tuple, rows.values()))
        timings[run.attempts(design)].add((run.sent_at, before, run.received_at[-1], run.idle_at))
    assert {len(found) for found in timings.values()} == {1}
    # The checks that failed in one signing and passed in another that took just as long.
    varied = set()
    for histories in causes.values():
        for attempt in zip(*histories, strict=True):
            failed = [set(cause.split("+")) for cause in attempt]
            varied |= set.union(*failed) - set.intersection(*failed)
    assert varied >= {"z", "r0", "h"}


@pytest.mark.ci
def test_the_mask_counter_passes_255(core):
    key = with_extreme_t0(SK, 3, Random(0))
    text = next(t for t in texts() if 150 < core.sign(key, t, deterministic=True).attempts < 400)
    # Also longer than the simulator waits for a core that shows no progress.
    assert sign_and_check(core, 44, key, text).cycles > 200_000


@pytest.mark.slow
@pytest.mark.parametrize("level", [65, 87])
def test_the_mask_counter_passes_255_within_an_attempt(level):
    """l is odd here, so one attempt's masks have counters on both sides of 256."""
    dsa = library(level)
    key = with_extreme_t0(dsa.key_derive(bytes(32))[1], dsa.k, Random(0))
    with ringsmith.simulate(f"ml-dsa-{level}") as core:
        least = 256 // dsa.l
        text = next(t for t in texts() if core.sign(key, t, deterministic=True).attempts > least)
        sign_and_check(core, level, key, text)


@pytest.mark.ci
def test_the_cap_falls_exactly_after_the_last_attempt(starved):
    _, key = ML_DSA_65.key_derive(bytes(32))
    by_attempts = {}
    for text in texts():
        by_attempts.setdefault(len(rejections(65, key, text, most=4)) + 1, text)
        if {3, 4} <= by_attempts.keys():
            break
    with pytest.raises(AttemptCapError, match="cap on attempts"):
        starved.sign(key, by_attempts[4], deterministic=True)
    assert sign_and_check(starved, 65, key, by_attempts[3]).attempts == 3


@pytest.mark.slow
def test_an_unsound_key_reaches_the_real_cap(core):
    key = with_extreme_t0(SK, 4, Random(0))
    text = next(t for t in texts() if len(rejections(44, key, t, ATTEMPT_CAP)) == ATTEMPT_CAP)
    with pytest.raises(AttemptCapError):
        core.sign(key, text, deterministic=True)
    sign_and_check(core, 44, SK, text)


@pytest.mark.ci
def test_every_sampler_job_can_be_replayed(starved):
    reference = SignatureReference("ml-dsa-65")
    keys = reference.keygen(bytes(range(32)))
    with ringsmith.simulate("ml-dsa-65") as usual:
        assert check(starved, keys).cycles > 1.5 * check(usual, keys).cycles
    text = next(t for t in texts() if len(rejections(65, keys.expected["secret_key"], t)) == 1)
    for step in reference.signing(keys, text, bytes(32)):
        check(starved, step)


@pytest.mark.ci
@pytest.mark.parametrize("stall", [0, 0.3])
def test_a_seed_whose_secret_needs_a_third_block(stall):
    seed = (10063).to_bytes(32, "little")  # the first such number
    rho_prime = shake(seed + b"\6\5", 96)[32:]
    blocks = (shake(rho_prime + bytes([r, 0]), 2 * 136) for r in range(11))
    assert min(sum((b & 15 < 9) + (b >> 4 < 9) for b in data) for data in blocks) < 256
    with ringsmith.simulate("ml-dsa-65", stall=stall) as core:
        check(core, SignatureReference("ml-dsa-65").keygen(seed))


@pytest.mark.parametrize("level", [on(f"ml-dsa-{level}", level) for level in LEVELS])
def test_secret_coefficients_out_of_range(level):
    dsa = library(level)
    _, key = dsa.key_derive(bytes(32))
    bits, s2, end = (2 * dsa.eta).bit_length(), 256 * dsa.l, 256 * (dsa.l + dsa.k)

    def changed(key, index, field):
        shift = 8 * 128 + bits * index
        number = int.from_bytes(key, "little") & ~(2**bits - 1 << shift) | field << shift
        return number.to_bytes(len(key), "little")

    with ringsmith.simulate(f"ml-dsa-{level}") as core:
        inside = key
        for index in (0, 1, s2 - 1, s2, end - 2, end - 1):
            inside = changed(inside, index, 2 * dsa.eta)
            for field in (2 * dsa.eta + 1, 2**bits - 1):
                with pytest.raises(InvalidKeyError, match="s1 or s2"):
                    core.sign(changed(key, index, field), b"")
        sign_and_check(core, level, inside, b"")
        for fill in (b"\0", b"\xff"):
            check(core, SignatureReference(f"ml-dsa-{level}").keygen(fill * 32))
        sign_and_check(core, level, bytes(len(key) - 416 * dsa.k) + key[-416 * dsa.k :], b"")
