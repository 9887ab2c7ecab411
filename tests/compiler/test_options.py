"""Options under the profiles, and `operations=`: each builds another core with right answers."""

import re
from dataclasses import replace
from random import Random

import pytest
from kyber_py.ml_kem import ML_KEM_512

import ringsmith
from ringsmith import catalog
from ringsmith.flow import xc7
from ringsmith.measure import sustained
from ringsmith.schemes import ml_kem
from ringsmith.sim import open_core
from ringsmith.sim.model import Settings

slow = pytest.mark.slow


def exchange(core, seed=0):
    """Check every operation against kyber-py, and return their cycles in all."""
    random = Random(seed)
    d_z, m = random.randbytes(64), random.randbytes(32)
    ek, dk = ML_KEM_512.key_derive(d_z)
    key, c = ML_KEM_512._encaps_internal(ek, m)
    keys = core.keygen(randomness=d_z)
    assert keys.secret_key == dk
    sent = core.encaps(ek, randomness=m)
    assert (sent.ciphertext, sent.shared_secret) == (c, key)
    assert core.decaps(dk, c[::-1]).shared_secret == ML_KEM_512.decaps(dk, c[::-1])
    got = core.decaps(dk, c)
    assert got.shared_secret == key
    return keys.cycles + sent.cycles + got.cycles


def cycles(**options):
    with ringsmith.simulate("ml-kem-512", **options) as core:
        return exchange(core)


@pytest.mark.ci
@pytest.mark.parametrize(
    "option",
    [
        {"lanes": 2},
        pytest.param({"butterflies": 8}, marks=slow),
        pytest.param({"sponge_buffers": 1}, marks=slow),
        pytest.param({"butterflies": 1}, marks=slow),
        pytest.param({"butterflies": 16}, marks=slow),
        pytest.param({"mac_rate": "half"}, marks=slow),
        pytest.param({"candidates": 2}, marks=slow),
        pytest.param({"candidates": 4}, marks=slow),
        pytest.param({"read_ports": 1}, marks=slow),
        pytest.param({"reduction": "barrett"}, marks=slow),
    ],
    ids=str,
)
def test_a_smaller_option_alone_costs_cycles(option):
    assert cycles(**option) > cycles()


@slow
@pytest.mark.parametrize(
    "option",
    [{"lanes": 4}, {"butterflies": "pipeline"}, {"mac_rate": "full"}, {"mac_rate": "double"}],
    ids=str,
)
def test_a_larger_option_alone_saves_cycles(option):
    assert cycles(profile="compact", **option) < cycles(profile="compact")


@slow
@pytest.mark.parametrize(
    ("profile", "option"),
    [
        ("fast", {"overlap": "no"}),
        ("fast", {"sponges": 2}),
        ("fast", {"lanes": 8}),
        ("compact", {"overlap": "yes"}),
        ("compact", {"sponges": 2}),
        ("turbo", {"read_ports": 1}),
    ],
    ids=str,
)
def test_what_one_profile_has_works_in_another(profile, option):
    with ringsmith.simulate("ml-kem-512", profile=profile, stall=0.1, **option) as core:
        exchange(core)
    design = catalog.compile_design(catalog.configure("ml-kem-512", profile=profile, **option))
    assert sustained.cycles(design, 1).keys() == {"keygen", "encaps", "decaps"}


@pytest.mark.parametrize(
    ("scheme", "profile", "engines"),
    [
        ("kyber-512", "turbo", 2),
        ("ml-kem-768", "compact", 3),
        ("kyber-1024", "compact", 4),
        ("ml-kem", "compact", 4),
    ],
)
def test_2x2_builds_an_engine_for_each_polynomial_of_a_vector(scheme, profile, engines):
    config = catalog.configure(scheme, profile=profile, arrangement="2x2")
    datapath = catalog.compile_design(config).sources["generated/rs_datapath.sv"]
    assert re.findall(r"(rs_ntt_\w+) #\(\s*\.Engines\s*\((\d)\)", datapath) == [
        ("rs_ntt_merged_bank", str(engines))
    ]
    assert catalog.configure(scheme, **config.options).options == config.options


@pytest.mark.ci
def test_every_matrix_entry_can_be_replayed_again_and_again():
    config = catalog.configure("ml-kem-512")
    plain = ml_kem.core(config)
    machine = plain.machine.replacing(replace(plain.machine.unit("sampler"), blocks=1))
    design = replace(plain, machine=machine).compile(config)
    with open_core(design, Settings(stall=0.2)) as core:
        assert min(exchange(core, seed) for seed in range(5)) > cycles() + 300


@pytest.mark.ci
def test_operations_leave_the_others_out():
    ek, dk = ML_KEM_512.key_derive(bytes(64))
    key, c = ML_KEM_512.encaps(ek)
    with ringsmith.simulate("ml-kem-512", operations="decaps") as core:
        assert core.identify().operations == ("identify", "decaps")
        assert core.decaps(dk, c).shared_secret == key
        with pytest.raises(ringsmith.ConfigError, match="has no keygen"):
            core.keygen()


@slow
def test_synthesis_shows_what_operations_leave_out():
    def luts(**options):
        return xc7.area(catalog.compile_design(catalog.configure("ml-kem-768", **options)))["lut"]

    assert luts(operations="keygen") < 0.92 * luts()


@pytest.mark.parametrize(
    ("scheme", "options", "cause"),
    [
        ("ml-kem-768", {"operations": "encrypt"}, "ml-kem-768 has no 'encrypt'"),
        ("ml-kem-768", {"operations": ""}, "has no ''"),
        ("ml-kem-768", {"unroll": 2}, "'unroll' does not apply"),
        ("ml-kem-768", {"lanes": 3}, "lanes cannot be '3'; it takes 1, 2, 4"),
        ("ml-kem-768", {"profile": "turbo", "butterflies": 4}, "lanes=8 needs butterflies=pipe"),
        ("kyber-768", {"arrangement": "2x2", "butterflies": 8}, "2x2 has 4 butterflies, not"),
        ("ml-dsa-44", {"candidates": 6}, "candidates cannot be '6'"),
        ("ml-kem-768", {"lanes": 1}, "lanes=1 needs profile=tiny"),
        ("ml-dsa-44", {"profile": "compact", "candidates": 1}, "candidates=1 needs profile=tiny"),
        ("ml-kem-768", {"profile": "tiny", "butterflies": 2}, "tiny needs butterflies=1"),
        ("ml-kem-768", {"profile": "tiny", "overlap": "yes"}, "tiny needs overlap=no"),
        ("ml-dsa-44", {"profile": "tiny", "slots": 1}, "tiny needs slots=0"),
        ("ml-dsa-44", {"profile": "tiny", "reduction": "k2red"}, "cannot take reduction=k2red"),
        ("ml-kem-768", {"profile": "masked", "keccak": "lanes"}, "masked needs keccak=round"),
        ("ml-kem-769", {}, "unknown scheme"),
    ],
)
def test_refusals_name_their_cause(scheme, options, cause):
    with pytest.raises(ringsmith.ConfigError, match=cause):
        catalog.configure(scheme, **options)


def test_names_ignore_case_and_separators():
    names = [catalog.configure(name).scheme for name in ("ML-KEM-768", "mlkem768", "Kyber768")]
    assert names == ["ml-kem-768", "ml-kem-768", "kyber-768"]
