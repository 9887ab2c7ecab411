"""Two cores run one command on different secrets. Afterwards no byte of their state differs."""

from dataclasses import replace
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

from ringsmith import catalog
from ringsmith.sim import framing
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Beat, Streams, to_beats

CORES = [("ml-kem-768", "fast"), ("ml-kem-768", "compact"), ("ml-dsa-44", "fast")]


def values(scheme, method, random):
    if method == "keygen":
        return {"randomness": random.randbytes(64 if "kem" in scheme else 32)}
    kem = "kem" in scheme
    public, secret = (ML_KEM_768 if kem else ML_DSA_44).key_derive(
        random.randbytes(64 if kem else 32)
    )
    given = {"public_key": public, "secret_key": secret, "randomness": random.randbytes(32)}
    return given | {"ciphertext": random.randbytes(1088)}


def differences(design, method, cut=None, **how):
    """Return how many bytes of state depend on the command's secrets, once it is over."""
    cores = [Streams(design, Settings(seed=3)) for _ in range(2)]
    before = [core.model.state() for core in cores]
    for seed, core in enumerate(cores):
        packet = framing.frame(design, method, values(design.config.scheme, method, Random(seed)))
        core.exchange(to_beats(packet[:cut]), **how)
        if "stop_at" not in how:  # empty words, so that the host's noise on the ports is gone
            core.exchange([Beat(0, keep=0)] * 5, stop_at=4)
    after = [core.model.state() for core in cores]
    # Bytes that differed from the start are the simulator's own pointers.
    return sum(a == b and c != d for a, b, c, d in zip(*before, *after, strict=True))


@pytest.fixture(
    scope="module", params=[*CORES, pytest.param(("ml-dsa-44", "compact"), marks=pytest.mark.slow)]
)
def design(request):
    scheme, profile = request.param
    return catalog.compile_design(catalog.configure(scheme, profile=profile))


def secret_methods(design):
    return [method for method in design.commands if method != "verify"]


def test_after_each_command(design):
    assert [differences(design, method) for method in secret_methods(design)] == [0] * len(
        secret_methods(design)
    )


def test_after_a_short_packet(design):
    assert differences(design, secret_methods(design)[-1], cut=-16) == 0


@pytest.mark.parametrize("line", ["zeroize_at", "reset_at"])
def test_after_an_interruption(design, line):
    random = Random(line)
    last = 6000 if "dsa" in design.config.scheme or "compact" in str(design.config) else 1800
    for method in secret_methods(design):
        for cycle in (5, *random.sample(range(last), 5)):
            assert differences(design, method, **{line: cycle}) == 0, (method, cycle)


def test_the_comparison_sees_secrets_in_mid_command(design):
    assert differences(design, "keygen", stop_at=600) > 1000


def test_the_comparison_sees_a_memory_that_is_not_wiped():
    design = catalog.compile_design(catalog.configure("ml-kem-768"))
    path = "ntt/rs_commutator.sv"
    planted = design.sources[path].replace("if (valid_i || wipe_i)", "if (valid_i)")
    assert differences(replace(design, sources={**design.sources, path: planted}), "decaps") > 100
