"""On ML-DSA's masked machine, nothing is rounded in the open, or opened before its verdict."""

import re

import pytest

from ringsmith import catalog
from ringsmith.errors import CompileError
from ringsmith.machines.masked_dsa import MaskedDsaSteps
from ringsmith.schemes import ml_dsa
from support.descriptions import traced

CONFIG = catalog.configure("ml-dsa-44", profile="masked", slots=1)
CORE = ml_dsa.core(CONFIG)


def secret(hw):
    return hw.receive("randomness", 128)


def computed(hw, data):
    return hw.intt(hw.ntt(hw.unpack("f", data, 4)))


def short_sum(hw):
    data = secret(hw)
    return computed(hw, data) + hw.unpack("g", data, 4)


def a_secret_is_rounded_in_the_open(hw, data):
    hw.power2round(0, short_sum(hw))


def a_sum_is_opened_before_its_verdict(hw, data):
    hw.open_kept(hw.bound_response(0, short_sum(hw), 100))


def a_bound_gets_no_verdict(hw, data):
    hw.bound_response(0, short_sum(hw), 100)
    hw.send("public_key", data)


def a_verdict_outside_an_attempt(hw, data):
    hw.open_verdict()


def a_public_term_among_summands(hw, data):
    hw.opened("t", computed(hw, secret(hw)) + hw.unpack("g", data.part(0, 128), 4))


def a_difference(hw, data):
    total = short_sum(hw)
    hw.opened("t", total.left - total.right)


def a_public_polynomial_is_taken_for_summands(hw, data):
    hw.high_bits(0, computed(hw, data), 6)


def a_secret_is_checked_by_the_unpacker(hw, data):
    hw.unpack("s", secret(hw), 4, below=5)


@pytest.mark.parametrize(
    ("describe", "cause"),
    [
        (a_secret_is_rounded_in_the_open, "not masked, so its input must be opened"),
        (a_sum_is_opened_before_its_verdict, "may be opened only after the verdict"),
        (a_bound_gets_no_verdict, r"no verdict follows the bound on z\[0\]"),
        (a_verdict_outside_an_attempt, "only an attempt can be cut in two"),
        (a_public_term_among_summands, "cannot have a public term"),
        (a_difference, "adds what is unpacked to what is computed"),
        (a_public_polynomial_is_taken_for_summands, "takes summands"),
        (a_secret_is_checked_by_the_unpacker, "checks as it unpacks must be public"),
    ],
)
def test_a_misuse_of_summands_is_refused(describe, cause):
    with pytest.raises(CompileError, match=rf"^test_masking_dsa\.py:\d+: .*{cause}"):
        traced(describe, CORE.machine, MaskedDsaSteps)


def test_the_jobs_open_only_what_is_listed():
    def names(unit, chosen):
        jobs = (job for routine in CORE.routines(CONFIG).values() for job in routine.jobs(unit))
        return {re.sub(r"\[\d\]", "", job.name) for job in jobs if chosen(job.rows[unit])}

    assert names("unpack", lambda row: row["lanes"]["opens"]) == {"t0", "t1", "z"}
    assert names("summand_gate", lambda row: not row["whole"]) == {"t", "z", "(w - cs2)"}


def test_the_secret_parts_of_each_field():
    commands = CORE.compile(CONFIG).commands
    secrets = {
        name: {f.name: f.secret for f in command.request + command.response if f.secret}
        for name, command in commands.items()
        if command.shareable
    }
    whole, key = ((0, 32),), ((32, 32), (128, 768))
    assert secrets == {
        "keygen": {"randomness": whole, "secret_key": key},
        "keygen_store": {"randomness": whole},
        "sign": {"secret_key": key, "randomness": whole},
        "sign_seed": {"seed": whole, "randomness": whole},
        "sign_slot": {"randomness": whole},
        "load_secret_key": {"secret_key": key},
        **{name: {} for name in ("verify", "verify_slot", "load_public_key")},
    }
