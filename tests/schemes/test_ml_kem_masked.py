"""What a masked core adds to ML-KEM. test_ml_kem.py runs its answers, as those of any profile."""

from random import Random

import pytest

import ringsmith
from ringsmith import ConfigError, InputError, Seed
from ringsmith.measure.reference import Reference
from ringsmith.protocol import Status
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats
from support.cores import cores, design_of, tier
from support.host import status_word
from support.steps import check

LABEL = "ml-kem-768 profile=masked"
on_the_core = pytest.mark.parametrize("label", cores([LABEL]))
KEYS, SENT, _ = Reference("ml-kem-768").exchange(Random(0))
SHARED = 1 << 23


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def ask(streams, operation, payload, flags=0, parameter_set=2, **how):
    """The header is spelled out, so that this holds the core against the document."""
    header = (operation | parameter_set << 8 | flags).to_bytes(8, "little")
    (response,) = streams.exchange(to_beats(header + payload), **how).packets
    return response


def seeded(label, entropy=bytes(32)):
    streams = Streams(design_of(label), Settings(seed=3))
    assert ask(streams, 0x0D, entropy, parameter_set=0) == status_word(Status.OK, 0x0D, 0)
    return streams


def decaps_in_shares(streams, mask):
    """Return the two shares of the shared secret."""
    key = KEYS.expected["secret_key"]
    share = xor(key, mask[:1152] + bytes(1216) + mask[1152:])
    response = ask(streams, 0x04, SENT.expected["ciphertext"] + share + mask, SHARED)
    assert response[:8] == status_word(Status.OK, 0x04, 0, 64)
    return response[8:40], response[40:]


@on_the_core
def test_the_mask_follows_the_whole_field_and_is_new_in_each_response(label):
    streams, mask = seeded(label), Random(1).randbytes(1152 + 32)
    shares = [decaps_in_shares(streams, mask) for _ in range(3)]
    assert {xor(*pair) for pair in shares} == {SENT.expected["shared_secret"]}
    assert len({share for pair in shares for share in pair}) == 6


@on_the_core
def test_the_masks_follow_from_the_entropy_alone(label):
    def masks(entropy):
        return decaps_in_shares(seeded(label, entropy), bytes(1152 + 32))[1]

    others = [masks(bytes(at) + b"\1" + bytes(31 - at)) for at in (0, 8, 16, 31)]
    assert masks(bytes(32)) == masks(bytes(32))
    assert len({masks(bytes(32)), *others}) == 5


@on_the_core
def test_secrets_are_refused_until_a_whole_reseed_and_after_zeroize(label):
    streams, seed = Streams(design_of(label), Settings(seed=5)), KEYS.inputs["randomness"]
    refused = status_word(Status.NOT_SEEDED, 0x02, 0)
    assert ask(streams, 0x02, seed) == refused
    for size, status in ((24, Status.TOO_SHORT), (40, Status.TOO_LONG)):
        assert ask(streams, 0x0D, bytes(size)) == status_word(status, 0x0D, 0)
        assert ask(streams, 0x02, seed) == refused
    ask(streams, 0x0D, bytes(32))
    assert ask(streams, 0x02, seed)[8:] == KEYS.expected["secret_key"]
    assert ask(streams, 0x02, seed + seed, SHARED) == status_word(Status.UNSUPPORTED, 0x02, 0)
    ask(streams, 0x02, seed, zeroize_at=100)
    assert ask(streams, 0x02, seed) == refused


@on_the_core
def test_reseed_and_identify(label):
    with ringsmith.simulate("ml-kem-768", profile="masked") as core:
        identity = core.identify()
        assert identity.masked and "reseed" in identity.operations
        core.reseed(bytes(32))
        check(core, SENT)
        with pytest.raises(InputError, match="entropy must be 32 bytes"):
            core.reseed(bytes(31))


def test_a_plain_core_has_no_masks():
    with ringsmith.simulate("ml-kem-768", shared=True) as core:
        assert not core.identify().masked
        with pytest.raises(ConfigError, match="is not masked"):
            core.reseed()
    with pytest.raises(InputError, match="shared must be True or False"):
        ringsmith.simulate("ml-kem-768", shared="no")


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        pytest.param(scheme, options, marks=tier(scheme, profile="masked", **options))
        for scheme, options in [
            ("ml-kem-768", {"slots": 1}),
            ("ml-kem", {"slots": 2}),
            ("ml-kem-512", {"slots": 1, "lanes": 4, "read_ports": 3}),
            ("ml-kem-512", {"slots": 1, "butterflies": 4, "mac_rate": "half", "candidates": 2}),
        ]
    ],
)
def test_seeds_and_slots_outlast_their_refreshing(scheme, options, shared):
    design = design_of(
        " ".join([scheme, "profile=masked", *(f"{k}={v}" for k, v in options.items())])
    )
    with ringsmith.simulate(scheme, profile="masked", stall=0.2, shared=shared, **options) as core:
        for level in design.levels:
            keys, sent, _ = Reference(level).exchange(Random(level))
            seed, m = Seed(keys.inputs["randomness"]), sent.inputs["randomness"]
            ciphertext, secret = sent.expected["ciphertext"], sent.expected["shared_secret"]
            assert core.decaps(seed, ciphertext, level=level).shared_secret == secret
            for at, key in enumerate((seed, keys.expected["secret_key"])):
                slot = core.load(at % design.slots, secret_key=key, level=level).key
                for _ in range(3):
                    assert core.decaps(slot, ciphertext).shared_secret == secret
                    assert core.encaps(slot, randomness=m).ciphertext == ciphertext
                core.erase(slot)
            slot = core.load(0, public_key=keys.expected["public_key"]).key
            assert core.encaps(slot, randomness=m).shared_secret == secret
            core.erase(slot)
            with pytest.raises(ringsmith.InvalidKeyError):
                core.load(0, public_key=b"\xff" * len(keys.expected["public_key"]))
