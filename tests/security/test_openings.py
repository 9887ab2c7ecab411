"""With no gate forced, masked ML-KEM opens just the values that docs/masking.md lists."""

import hashlib
from random import Random

import numpy as np
import pytest

from ringsmith.check.masking import leakage
from ringsmith.check.masking.ml_kem import Exchange
from ringsmith.check.masking.simulator import RUNS
from ringsmith.key_forms import Slot
from ringsmith.schemes.ml_kem import LEVELS, N, Q
from support.cores import design_of
from support.openings import ENTROPY, SEEDS, assert_uniform, fields, opened_by, public, words

pytestmark = pytest.mark.ci

CORE, P = "ml-kem-768 profile=masked slots=1", LEVELS[768]


@pytest.fixture(scope="module")
def seen():
    one, bench = Exchange("ml-kem-768"), leakage.bench_of(design_of(CORE))
    bench.reset()
    commands = {
        "reseed": SEEDS,
        "encaps": one.encaps(one.ek, one.m).inputs,
        "decaps": one.decaps(one.dk).inputs,
        "decaps_seed": one.decaps_seed(one.seed).inputs,
        "keygen_store": one.keygen(one.seed).inputs,
        "decaps_slot": one.decaps_slot(one.dk).inputs,
        "encaps_slot": one.encaps(Slot(0), one.m).inputs,
        "erase": {"slot": 0},
        "load_secret_key": one.load(one.dk).inputs,
    }
    return one, {
        command: opened_by(design_of(CORE), command, inputs) for command, inputs in commands.items()
    }


def test_reseeding_opens_only_the_generators_seed(seen):
    ((unit, values),) = seen[1]["reseed"].items()
    assert unit == "u_seed_gate"
    assert values[:, 0].tolist() == words(hashlib.shake_256(ENTROPY[:32]).digest(8 * len(values)))
    assert not seen[1]["erase"]


@pytest.mark.parametrize(
    ("command", "matrices", "unpacked", "sent", "polynomials"),
    [
        ("encaps", 1, "t", "c", 2 * P.k + 1),
        ("encaps_slot", 1, "t", "c", 2 * P.k + 1),
        ("decaps", 1, "ct", "hh", 3 * P.k + 1),
        ("decaps_slot", 1, "ct", "", 3 * P.k + 1),
        ("decaps_seed", 1, "ct", "", 5 * P.k + 1),
        ("keygen_store", 1, "", "k", 2 * P.k),
        ("load_secret_key", 0, "t", "hhh", 0),
    ],
)
def test_a_command_opens_what_is_listed(seen, command, matrices, unpacked, sent, polynomials):
    one, found = seen[0], seen[1][command]
    assert found.keys() <= {"u_matrix_gate", "u_unpack_lanes", "u_word_gate", "summands"}

    seeds = [one.ek[-32:] + bytes([j, i]) for i in range(P.k) for j in range(P.k)]
    streams = [words(hashlib.shake_128(seed).digest(5 * 168)) for seed in seeds]
    matrix = public(found, "u_matrix_gate")
    assert set(matrix) <= {word for stream in streams for word in stream}
    assert [matrix.count(stream[0]) for stream in streams] == [matrices] * P.k**2

    # A field lies at the top of its 12 bits, and those of its neighbours may lie below it.
    t = [(fields(one.ek[384 * i :][:384], 12), 12) for i in range(P.k)]
    u = [(fields(one.c[32 * P.du * i :][: 32 * P.du], P.du), P.du) for i in range(P.k)]
    parts = {"t": t, "c": [*u, (fields(one.c[-32 * P.dv :], P.dv), P.dv)]}
    due = [polynomial for part in unpacked for polynomial in parts[part]]
    given = np.array(public(found, "u_unpack_lanes"), np.int64).reshape(len(due), N)
    for values, bits in due:
        assert values in (given >> 12 - bits).tolist()

    strings = {"c": one.c, "h": one.h, "k": one.ek}
    assert sorted(public(found, "u_word_gate")) == sorted(words(b"".join(map(strings.get, sent))))

    summands = found.get("summands", np.zeros((0, RUNS), np.uint64)).ravel()
    assert len(summands) == polynomials * N * RUNS
    if polynomials:
        assert_uniform(summands, Q)


def test_no_bit_that_decapsulation_opens_follows_from_the_key(seen):
    """Not even the bits below a field."""
    one, random = seen[0], Random(2)
    _, draw = one.keys(one.decaps)
    found = opened_by(design_of(CORE), "decaps", [draw(random).inputs for _ in range(RUNS)])
    for unit in ("u_matrix_gate", "u_unpack_lanes", "u_word_gate"):
        assert public(found, unit) == public(seen[1]["decaps"], unit)
