"""What only the tiny cores do differently. The files beside this one check their answers."""

from dataclasses import replace
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

import ringsmith
from ringsmith import InvalidKeyError, catalog
from ringsmith.check.inputs import exchange_of, flipped
from ringsmith.schemes import ml_kem
from ringsmith.sim import open_core
from ringsmith.sim.model import Settings
from support.cores import design_of
from support.steps import check

EK, DK = ML_KEM_768.key_derive(bytes(64))


@pytest.fixture(scope="module")
def kem():
    with ringsmith.simulate("ml-kem-768", profile="tiny") as core:
        yield core


@pytest.mark.parametrize("index", [0, 255, 256, 767])
def test_a_public_key_is_checked_though_it_is_decoded_only_for_its_product(kem, index):
    number = int.from_bytes(EK, "little") & ~(0xFFF << 12 * index)
    good, bad = ((number | v << 12 * index).to_bytes(len(EK), "little") for v in (3328, 3329))
    with pytest.raises(InvalidKeyError):
        kem.encaps(bad)
    sent = kem.encaps(good, randomness=bytes(32))
    assert (sent.shared_secret, sent.ciphertext) == ML_KEM_768._encaps_internal(good, bytes(32))


def test_a_secret_key_with_a_wrong_hash_is_refused(kem):
    with pytest.raises(InvalidKeyError):
        kem.decaps(flipped(DK, 8 * (len(DK) - 40)), bytes(1088))


@pytest.mark.slow
def test_decryption_rounds_right_at_every_residue():
    """The core rounds w - v, where the standard has v - w. These ciphertexts give 51,200 nearly
    uniform differences, so each residue some 15 times."""
    random = Random(0)
    with ringsmith.simulate("kyber-768", profile="tiny") as core:
        for ciphertext in (random.randbytes(1088) for _ in range(200)):
            message = core.decrypt(DK[:1152], ciphertext).message
            assert message == ML_KEM_768._k_pke_decrypt(DK[:1152], ciphertext)


@pytest.mark.ci
@pytest.mark.parametrize("at", [128, 128 + 96 * 4 - 1, 128 + 96 * 8 - 1])
def test_a_signing_key_is_checked_though_it_is_decoded_only_within_an_attempt(at):
    _, sk = ML_DSA_44.key_derive(bytes(32))
    with (
        ringsmith.simulate("ml-dsa-44", profile="tiny") as core,
        pytest.raises(InvalidKeyError),
    ):
        core.sign(sk[:at] + b"\xff" + sk[at + 1 :], b"")


@pytest.mark.slow
@pytest.mark.parametrize("keccak", ["slices8", "lanes"])
def test_every_matrix_entry_can_be_replayed_again_and_again(keccak):
    config = catalog.configure("ml-kem-512", profile="tiny", keccak=keccak)
    plain = ml_kem.core(config)
    machine = plain.machine.replacing(replace(plain.machine.unit("sampler"), blocks=1))
    design = replace(plain, machine=machine).compile(config)
    with open_core(design, Settings(stall=0.2)) as core:
        for step in exchange_of(design, 0):
            check(core, step)


@pytest.mark.slow
@pytest.mark.parametrize("label", ["ml-kem profile=tiny", "ml-dsa profile=tiny"])
def test_one_core_serves_every_level_in_any_order(label):
    design = design_of(label)
    steps = [(name, step) for name, own in design.levels.items() for step in exchange_of(own, 0)]
    Random(label).shuffle(steps)
    with open_core(design, Settings(stall=0.1)) as core:
        for name, step in steps:
            check(core, replace(step, inputs={**step.inputs, "level": name}))
