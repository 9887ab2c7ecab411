"""With no gate forced, masked ML-DSA opens just the values that docs/masking.md lists."""

import hashlib
import re
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from dilithium_py.ml_dsa import ML_DSA_44 as DSA

from ringsmith.check.masking import leakage
from ringsmith.check.masking.ml_dsa import Signing
from ringsmith.check.masking.simulator import RUNS
from ringsmith.check.signers import shake
from ringsmith.schemes.ml_dsa import N, Q
from support.cores import design_of, planted
from support.openings import SEEDS, assert_uniform, fields, opened_by, public, words

pytestmark = pytest.mark.slow

CORE, K, L = "ml-dsa-44 profile=masked slots=1", 4, 4
WIDTHS = {"u_summand_gate": 23, "u_unpack_lanes": 20}


@cache
def signing():
    return Signing("ml-dsa-44")


def residues(vector):
    return [c % Q for r in range(vector.dim()[0]) for c in vector[r, 0].coeffs]


def rejections_while_sampling(seed):
    """Return a pattern for the bits that say which half-bytes are 15, four to a digit. A
    polynomial's are opened until it is complete, and for the few cycles until that is known."""
    pattern = ""
    for r in range(K + L):
        halves = np.array(
            fields(shake(shake(seed + bytes([K, L]), 96)[32:] + bytes([r, 0]), 272), 4)
        )
        digits = "".join(f"{digit:x}" for digit in (halves == 15).reshape(-1, 4) @ [1, 2, 4, 8])
        needed = int(np.argmax(np.cumsum(halves != 15) == N)) // 4 + 1
        pattern += f"(?:{'|'.join(digits[:end] for end in range(needed, needed + 8))})"
    return pattern


def due(command):
    """Return what a command may open, from dilithium-py: by unit, and "masked" for the number of
    polynomials that are unpacked under a mask."""
    one, listed = signing(), defaultdict(list, masked=0)
    rho, key, tr, s1, s2, _ = DSA._unpack_sk(one.sk)
    matrix, t0 = DSA._expand_matrix_from_seed(rho), one.sk[-416 * K :]
    if command in ("sign", "load_secret_key"):
        listed["masked"] += K + L
        listed["u_masked_round"] += [1]  # s1 and s2 are in range
    if command in ("keygen", "keygen_store", "sign_seed", "load_secret_key"):
        listed["masked"] += K + L
        listed["u_summand_gate"] += residues((matrix @ s1.to_ntt()).from_ntt() + s2)
    if command.startswith("sign"):
        mu = shake(tr + b"\0\0" + one.message)
        for kappa in (0, L):
            y = DSA._expand_mask_vector(shake(key + one.rnd + mu), kappa)
            w = (matrix @ y.to_ntt()).from_ntt()
            c_tilde = shake(mu + w.high_bits(2 * DSA.gamma_2).bit_pack_w(DSA.gamma_2), 32)
            listed["u_challenge_gate"] += words(shake(c_tilde, 136))
        c = DSA.R.sample_in_ball(c_tilde, DSA.tau).to_ntt()
        cs1, cs2 = (s.to_ntt().scale(c).from_ntt() for s in (s1, s2))
        listed["u_challenge_gate"] += words(shake(c_tilde, 136))
        listed["masked"] += K + L + 2 * 2 * L
        listed["u_masked_round"] += [0, 1]  # only the second attempt passes its bounds
        listed["u_summand_gate"] += residues(y + cs1) + residues(w - cs2)
        listed["u_unpack_lanes"] += fields(t0, 13)
    listed["u_word_gate"] = words(
        {
            "keygen": one.pk + rho + tr + t0,
            "keygen_store": one.pk,
            "load_secret_key": 2 * (t0 + tr) + tr,
        }.get(command, one.signature + bytes(4))
    )
    return listed


def require_as_listed(command, found):
    one, listed = signing(), due(command)
    samples = command in ("keygen", "keygen_store", "sign_seed")
    others = {"u_matrix_gate", "summands", *["u_secrets"] * samples}
    assert found.keys() - others == {unit for unit in listed if unit != "masked"}

    for unit in ("u_masked_round", "u_challenge_gate", "u_unpack_lanes"):
        assert public(found, unit) == listed[unit], unit
    assert sorted(public(found, "u_word_gate")) == sorted(listed["u_word_gate"])

    seeds = [one.pk[:32] + bytes([s, r]) for r in range(K) for s in range(L)]
    streams = [words(hashlib.shake_128(seed).digest(5 * 168)) for seed in seeds]
    assert public(found, "u_matrix_gate") == [word for stream in streams for word in stream]

    if samples:
        digits = "".join(f"{digit:x}" for digit in public(found, "u_secrets"))
        assert re.fullmatch(rejections_while_sampling(one.seed), digits)

    # The gate of a sum shows both summands, four coefficients at a time.
    first, second = found["u_summand_gate"].reshape(-1, 2, 4, RUNS).swapaxes(0, 1)
    sums = ((first + second) % Q).reshape(-1, RUNS)
    assert public({"u_summand_gate": sums}, "u_summand_gate") == listed["u_summand_gate"], (
        "u_summand_gate"
    )
    assert_uniform(first, Q)

    assert found["summands"].size == listed["masked"] * N * RUNS
    assert_uniform(found["summands"], Q)


def seeded(design):
    leakage.bench_of(design).reset()
    opened_by(design, "reseed", SEEDS)
    return design


def test_each_command_opens_what_is_listed():
    design, one = seeded(design_of(CORE)), signing()
    assert opened_by(design, "reseed", SEEDS).keys() == {"u_seed_gate"}
    for command, inputs in {
        "keygen": one.keygen(one.seed).inputs,
        "sign": one.sign(one.sk, one.rnd).inputs,
        "sign_seed": one.sign_seed(one.seed + one.rnd).inputs,
        "keygen_store": one.keygen_store(one.seed).inputs,
        "sign_slot": one.sign_slot(one.sk, one.rnd).inputs,
        "erase": {"slot": 0},
        "load_secret_key": one.load(one.sk, one.rnd).inputs,
    }.items():
        found = opened_by(design, command, inputs, WIDTHS)
        if command == "erase":
            assert not found
        else:
            require_as_listed(command, found)


@pytest.mark.parametrize(
    ("path", "old", "new", "unit"),
    [
        (
            "rs_masked_round",
            "(opens && !rst_i)",
            "((opens || bounded) && !rst_i)",
            "u_masked_round",
        ),
        (
            "rs_summand_gate",
            "({offered && !job_i.whole, offered})",
            "({!job_i.whole, 1'b1})",
            "u_summand_gate",
        ),
    ],
    ids=["the verdict so far", "every sum"],
)
def test_a_gate_that_opens_more_is_caught(path, old, new, unit):
    """The answers stay right, and the t-test forces these gates, so only this test can tell."""
    design, one = seeded(planted(design_of(CORE), f"mask/{path}.sv", old, new)), signing()
    found = opened_by(design, "sign", one.sign(one.sk, one.rnd).inputs, WIDTHS)
    with pytest.raises(AssertionError, match=unit):
        require_as_listed("sign", found)
