"""The Python interface of the core for both standards: how a call finds its level."""

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

import ringsmith
from ringsmith import ConfigError, InputError, InvalidKeyError, Seed, Slot, SlotError, parts
from support.cores import design_of

KEM_SEED, DSA_SEED = bytes(range(64)), bytes(range(32))
EK, DK = ML_KEM_768.key_derive(KEM_SEED)
PK, SK = ML_DSA_44.key_derive(DSA_SEED)


@pytest.fixture(scope="module")
def core():
    with ringsmith.simulate("ml-kem-dsa") as opened:
        yield opened


def test_a_keys_size_or_a_name_tells_the_level(core):
    assert core.keygen(randomness=KEM_SEED, level="ml-kem-768").secret_key == DK
    assert core.keygen(randomness=DSA_SEED, level="ml-dsa-44").secret_key == SK
    sent, signed = core.encaps(EK), core.sign(SK, b"both", deterministic=True)
    assert signed.signature == ML_DSA_44.sign(SK, b"both", deterministic=True)
    assert core.decaps(DK, sent.ciphertext).shared_secret == ML_KEM_768.decaps(DK, sent.ciphertext)
    assert core.verify(PK, b"both", signed.signature) and not core.verify(PK, b"both", b"short")
    again = core.decaps(Seed(KEM_SEED), sent.ciphertext, level="ml-kem-768")
    assert again.shared_secret == sent.shared_secret


def test_what_belongs_to_the_other_standard_is_refused(core):
    with pytest.raises(ConfigError, match="ml-dsa-44 has no encaps; that takes ml-kem-512, "):
        core.encaps(EK, level="ml-dsa-44")
    with pytest.raises(InvalidKeyError, match="must be 800 or 1184 or 1568 bytes, got 1312"):
        core.encaps(PK)
    with pytest.raises(InvalidKeyError, match="must be 2560 or 4032 or 4896 bytes, got 2400"):
        core.sign(DK, b"")
    with pytest.raises(InputError, match=r"keygen needs a level: ml-kem-512, .*, ml-dsa-87$"):
        core.keygen()
    with pytest.raises(InputError, match=r"sign needs a level: ml-dsa-44, ml-dsa-65, ml-dsa-87$"):
        core.sign(Seed(DSA_SEED), b"")


@pytest.mark.ci
def test_a_slot_holds_a_key_of_either_standard():
    with ringsmith.simulate("ml-kem-dsa", profile="compact", slots=2) as core:
        core.load(0, secret_key=DK)
        core.load(1, secret_key=SK)
        sent, signed = core.encaps(Slot(0)), core.sign(Slot(1), b"kept")
        assert core.decaps(Slot(0), sent.ciphertext).shared_secret == sent.shared_secret
        assert ML_DSA_44.verify(PK, b"kept", signed.signature)
        with pytest.raises(SlotError, match="slot 0 holds a key of ml-kem-768, which has no sign"):
            core.sign(Slot(0), b"")
        with pytest.raises(SlotError, match="slot 1 holds no key of the kind"):
            core.encaps(Slot(1), level="ml-kem-768")
        core.erase(0)
        with pytest.raises(SlotError, match="slot 0 holds no key"):
            core.sign(Slot(0), b"")
        core.load(0, public_key=PK)
        assert core.verify(Slot(0), b"kept", signed.signature)


def test_the_parts_of_the_usual_device():
    design = design_of("ml-kem-dsa operations=decaps,verify")
    kem, dsa = parts.of(design)
    assert (kem.sources, list(kem.levels)) == (design.sources, list(design_of("ml-kem").levels))
    assert (kem.config.operations, dsa.config.operations) == (("decaps",), ("verify",))
    assert set(parts.commands(design)) == {"decaps", "decaps_seed", "verify"}
    assert [parts.serving(design, name) for name in ("decaps", "verify", "sign")] == [
        kem,
        dsa,
        design,
    ]
    assert parts.of(kem) == [kem] and parts.of(level := design.at(768)) == [level]
