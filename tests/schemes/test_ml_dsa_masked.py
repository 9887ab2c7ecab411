"""What a masked core adds to ML-DSA. test_ml_dsa.py runs its answers, as those of any profile."""

import io
from collections import defaultdict
from itertools import count
from random import Random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

import ringsmith
from ringsmith import InvalidKeyError, Seed
from ringsmith.check.signers import library, pack, rejections, shake, with_extreme_t0
from ringsmith.measure.reference import Reference, SignatureReference
from ringsmith.protocol import Status
from ringsmith.sim.message import PART_BYTES
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats
from support.cores import design_of, tier
from support.host import status_word
from support.steps import check

LABEL = "ml-dsa-44 profile=masked slots=1"
pytestmark = list(tier(LABEL))
XI = bytes(range(32))
PK, SK = ML_DSA_44.key_derive(XI)
KEYGEN, SIGN, VERIFY, RESEED, SHARED = 0x02, 0x05, 0x06, 0x0D, 1 << 23


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def masked(key, mask):
    """Only K, s1 and s2 are secret."""
    return xor(key, bytes(32) + mask[:32] + bytes(64) + mask[32:] + bytes(4 * 416))


def exchange(streams, operation, payload, flags=0, **how):
    """The header is spelled out, so that this holds the core against the document."""
    header = (operation | 7 << 8 | flags).to_bytes(8, "little")
    return streams.exchange(to_beats(header + payload), **how)


def ask(*what):
    (response,) = exchange(*what).packets
    return response


@pytest.fixture(scope="module")
def streams():
    streams = Streams(design_of(LABEL), Settings(seed=3))
    assert ask(streams, RESEED, bytes(32)) == status_word(Status.OK, RESEED, 0)
    return streams


@pytest.fixture(scope="module", params=[True, False], ids=["in shares", "whole"])
def core(request):
    with ringsmith.simulate("ml-dsa-44", profile="masked", slots=1, shared=request.param) as core:
        yield core


def test_a_secret_key_leaves_and_comes_back_in_shares(streams):
    mask, masks = Random(0).randbytes(32), set()
    for _ in range(2):
        response = ask(streams, KEYGEN, xor(XI, mask) + mask, SHARED)
        assert response[:8] == status_word(Status.OK, KEYGEN, 0, 1312 + 2560 + 800)
        public, share, key_mask = response[8:1320], response[1320:-800], response[-800:]
        assert (public, masked(share, key_mask)) == (PK, SK)
        masks |= {key_mask[at : at + 8] for at in range(0, 800, 8)}
    assert len(masks - {bytes(8)}) == 200
    rnd = Random(1).randbytes(32)
    response = ask(streams, SIGN, share + key_mask + xor(rnd, mask) + mask + b"text", SHARED)
    assert response[8:][:2420] == ML_DSA_44._sign_internal(SK, b"\0\0text", rnd)


def test_an_unseeded_core_verifies_and_does_nothing_else():
    streams, signature = Streams(design_of(LABEL), Settings(seed=5)), ML_DSA_44.sign(SK, b"text")
    for message, status in ((b"text", Status.OK), (b"test", Status.INVALID_SIGNATURE)):
        response = ask(streams, VERIFY, PK + signature + bytes(4) + message)
        assert response[:8] == status_word(status, VERIFY, 0, 32 * (status is Status.OK))
    assert ask(streams, KEYGEN, XI) == status_word(Status.NOT_SEEDED, KEYGEN, 0)
    assert ask(streams, SIGN, SK + bytes(32)) == status_word(Status.NOT_SEEDED, SIGN, 0)


@pytest.mark.parametrize("rnd", [bytes(32), Random(2).randbytes(32)], ids=["fixed", "hedged"])
def test_every_interface_signs_as_an_unmasked_core_does(core, rnd):
    text = Random(3).randbytes(PART_BYTES + 3)
    formatted = b"\0\3ctx" + text
    for message, how in (
        (io.BytesIO(text), {"context": b"ctx"}),
        (formatted, {"interface": "internal"}),
        (shake(shake(PK) + formatted), {"interface": "external-mu"}),
    ):
        signed = core.sign(SK, message, randomness=rnd, **how)
        assert signed.signature == ML_DSA_44._sign_internal(SK, formatted, rnd)
    assert core.verify(PK, message, signed.signature, **how)
    formatted = b"\1\0\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x0c" + shake(text)
    signed = core.sign(SK, text, randomness=rnd, prehash="shake256")
    assert signed.signature == ML_DSA_44._sign_internal(SK, formatted, rnd)


def test_each_check_rejects_alone(core):
    """ct0 and the hints do so in the second half of an attempt, which then begins again."""
    key, wanted = with_extreme_t0(SK, 1, Random(0)), {"z", "r0", "ct0", "h"}
    for text in (b"%d" % number for number in count()):
        if wanted.intersection(causes := rejections(44, key, text)):
            signed = core.sign(key, text, deterministic=True)
            assert signed.signature == ML_DSA_44.sign(key, text, deterministic=True)
            assert signed.attempts == len(causes) + 1
        if not (wanted := wanted.difference(causes)):
            break


def test_time_does_not_show_which_bound_rejected(streams):
    """Keys that share rho, K and tr draw the same masks and challenges, and fail other bounds."""
    random, causes, times = Random(1), defaultdict(set), defaultdict(set)
    for _ in range(6):
        key = SK[:128] + pack(random.choices(range(5), k=8 * 256), 3) + SK[896:]
        rejected = rejections(44, key, b"8")
        if all(cause.startswith(("z", "r0")) for cause in rejected):
            causes[len(rejected)].add(tuple(rejected))
            run = exchange(streams, SIGN, key + bytes(32) + b"8")
            times[len(rejected)].add(run.received_at[0] - run.sent_at[0])
    assert {len(found) for found in times.values()} == {1}
    assert max(map(len, causes.values())) > 1


@pytest.mark.parametrize(("place", "field"), [(0, 5), (1022, 7), (1025, 6), (2047, 5)])
def test_one_coefficient_out_of_range_gets_the_key_refused(core, place, field):
    fields = [0, 4] * 1024
    fields[place] = field
    with pytest.raises(InvalidKeyError):
        core.sign(SK[:128] + pack(fields, 3) + SK[896:], b"")


def test_the_ends_of_the_range_are_not_refused(core):
    key = SK[:128] + pack([0, 4] * 1024, 3) + SK[896:]
    signed = core.sign(key, b"", deterministic=True)
    assert signed.signature == ML_DSA_44.sign(key, b"", deterministic=True)


def test_a_key_whose_halves_disagree_stays_out_of_its_slot(core):
    other = ML_DSA_44.key_derive(bytes(32))[1]
    with pytest.raises(InvalidKeyError):
        core.load(0, secret_key=SK[:128] + other[128:896] + SK[896:])
    core.erase(core.load(0, secret_key=SK).key)


@pytest.mark.parametrize(
    ("scheme", "slots"),
    [
        ("ml-dsa-44", 1),
        *(pytest.param(s, 2, marks=pytest.mark.slow) for s in ("ml-dsa", "ml-kem-dsa")),
    ],
)
def test_seeds_and_slots_outlast_their_refreshing(scheme, slots):
    design = design_of(f"{scheme} profile=masked slots={slots}")
    with ringsmith.simulate(scheme, profile="masked", slots=slots, stall=0.2) as core:
        for level in (name for name in design.levels if "dsa" in name):
            dsa = library(int(level[-2:]))
            pk, sk = dsa.key_derive(XI)
            signature = dsa.sign(sk, b"text", deterministic=True)
            assert (
                core.sign(Seed(XI), b"text", deterministic=True, level=level).signature == signature
            )
            for at, key in enumerate((Seed(XI), sk)):
                slot = core.load(at % slots, secret_key=key, level=level).key
                for _ in range(2):
                    assert core.sign(slot, b"text", deterministic=True).signature == signature
                assert core.verify(slot, b"text", signature)
                core.erase(slot)
            slot = core.load(0, public_key=pk, level=level).key
            assert core.verify(slot, b"text", signature) and not core.verify(slot, b"", signature)
            core.erase(slot)


@pytest.mark.slow
@pytest.mark.parametrize("level", [44, 65, 87])
def test_many_keys(level):
    """At ML-DSA-65 the first has a secret that needs a third block; see test_ml_dsa_signer.py."""
    random, reference = Random(level), SignatureReference(f"ml-dsa-{level}")
    seeds = [(10063).to_bytes(32, "little"), *(random.randbytes(32) for _ in range(50))]
    with ringsmith.simulate(f"ml-dsa-{level}", profile="masked") as core:
        for seed in seeds:
            check(core, reference.keygen(seed))


@pytest.mark.slow
@pytest.mark.parametrize("shared", [True, False])
def test_both_standards_take_turns_in_one_masked_core(shared):
    random = Random(0)
    with ringsmith.simulate("ml-kem-dsa", profile="masked", slots=2, shared=shared) as core:
        assert core.identify().masked
        for kem, dsa in zip((512, 768, 1024), (87, 44, 65), strict=True):
            signer = SignatureReference(f"ml-dsa-{dsa}")
            keys = signer.keygen(random.randbytes(32))
            signing = [keys, *signer.signing(keys, b"text", random.randbytes(32))]
            for one, other in zip(
                Reference(f"ml-kem-{kem}").exchange(random), signing, strict=True
            ):
                for step, level in ((one, f"ml-kem-{kem}"), (other, f"ml-dsa-{dsa}")):
                    result = getattr(core, step.method)(**step.inputs, level=level)
                    assert {name: getattr(result, name) for name in step.expected} == step.expected
