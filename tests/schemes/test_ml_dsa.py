"""ML-DSA and Dilithium through the public interface, against dilithium-py and cryptography."""

import hashlib
import io
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py.ml_dsa import ML_DSA_44

import ringsmith
from ringsmith import ConfigError, InputError, InvalidKeyError
from ringsmith.check.signers import LEVELS, shake
from ringsmith.formats.drbg import Drbg
from ringsmith.measure.reference import SignatureReference
from ringsmith.sim.message import PART_BYTES
from support.cores import on, tier
from support.steps import check

slow = pytest.mark.slow
PK, SK = ML_DSA_44.key_derive(bytes(32))
THEIRS = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(32))
BOOT = {"profile": "compact", "operations": "verify"}
CORES = [
    pytest.param(scheme, options, marks=tier(scheme, **options))
    for scheme, options in (
        *((f"ml-dsa-{level}", {}) for level in LEVELS),
        *((f"dilithium-{level}", {}) for level in (2, 3, 5)),
        *((f"ml-dsa-{level}", {"profile": "compact"}) for level in LEVELS),
        ("dilithium-2", {"profile": "compact"}),
        *((f"ml-dsa-{level}", {"profile": "turbo"}) for level in LEVELS),
        ("dilithium-5", {"profile": "turbo"}),
        ("ml-dsa-65", {"profile": "turbo", "operations": "verify"}),
        ("ml-dsa-44", {"profile": "compact", "sponges": 2}),
        ("ml-dsa-44", {"mac_rate": "half", "sponge_buffers": 1, "read_ports": 1}),
        ("ml-dsa-44", {"lanes": 2}),
        *((f"ml-dsa-{level}", {"profile": "tiny"}) for level in LEVELS),
        ("dilithium-3", {"profile": "tiny"}),
        ("ml-dsa-87", {"profile": "tiny", "operations": "verify"}),
        ("ml-dsa-44", {"profile": "tiny", "keccak": "lanes"}),
        ("ml-dsa-44", {"keccak": "slices32"}),
        ("ml-dsa-44", {"profile": "compact", "keccak": "slices8"}),
        *((f"ml-dsa-{level}", {"profile": "masked"}) for level in (65, 87)),
        ("ml-dsa-44", {"profile": "masked", "slots": 1}),
        ("ml-dsa-44", {"profile": "masked", "lanes": 2, "butterflies": 4, "read_ports": 2}),
        *(
            ("ml-dsa-65", {"profile": "masked", "operations": o})
            for o in ("keygen", "sign", "verify")
        ),
        ("ml-dsa-87", BOOT),
        ("ml-dsa-65", {"operations": "keygen"}),
        ("ml-dsa-65", {"operations": "sign"}),
        ("ml-dsa-44", {"operations": "verify"}),
    )
]


@pytest.fixture(scope="module")
def core():
    with ringsmith.simulate("ml-dsa-44") as core:
        yield core


@pytest.mark.parametrize("stall", [0, 0.3, 0.9])
@pytest.mark.parametrize(("scheme", "options"), CORES, ids=str)
def test_every_operation_agrees_with_dilithium_py(scheme, options, stall):
    random, reference = Random(f"{scheme} {stall}"), SignatureReference(scheme)
    with ringsmith.simulate(scheme, stall=stall, seed=random.getrandbits(32), **options) as core:
        built = core.identify().operations
        for _ in range(2):
            keys = reference.keygen(random.randbytes(32))
            message = random.randbytes(random.randrange(600))
            how = {} if reference.round_3 else {"context": random.randbytes(random.randrange(256))}
            steps = [keys, *reference.signing(keys, message, random.randbytes(32), **how)]
            if "verify" in built:
                assert not core.verify(**{**steps[2].inputs, "message": message + b"\0"})
            random.shuffle(steps)  # no command may lean on the one before
            for step in steps:
                if step.method in built:
                    check(core, step)


@pytest.mark.parametrize("level", [on(f"ml-dsa-{level}", level) for level in LEVELS])
def test_with_cryptography_both_ways(level):
    random = Random(level)
    with ringsmith.simulate(f"ML-DSA-{level}", stall=0.3) as core:
        for _ in range(3):
            seed, message, context = (random.randbytes(size) for size in (32, 100, 9))
            theirs = getattr(mldsa, f"MLDSA{level}PrivateKey").from_seed_bytes(seed)
            ours = core.keygen(randomness=seed)
            assert ours.public_key == theirs.public_key().public_bytes_raw()
            rnd = random.randbytes(32)
            signed = core.sign(ours.secret_key, message, context=context, randomness=rnd)
            theirs.public_key().verify(signed.signature, message, context)
            signature = theirs.sign(message, context)
            assert core.verify(ours.public_key, message, signature, context=context).valid is True
            assert core.verify(ours.public_key, message, signature).valid is False


def test_hedged_by_default_and_deterministic_on_request(core):
    fixed = ML_DSA_44.sign(SK, b"m", deterministic=True)
    assert core.sign(SK, b"m", deterministic=True).signature == fixed
    assert core.sign(SK, b"m", randomness=bytes(32)).signature == fixed
    hedged = {core.sign(SK, b"m").signature for _ in range(2)}
    assert len(hedged - {fixed}) == 2
    assert all(ML_DSA_44.verify(PK, b"m", signature) for signature in hedged)


@pytest.mark.parametrize(
    ("name", "arc", "algorithm"),
    [
        ("SHA2-256", 1, hashes.SHA256()),
        ("SHA2-384", 2, hashes.SHA384()),
        ("SHA2-512", 3, hashes.SHA512()),
        ("SHA2-224", 4, hashes.SHA224()),
        ("SHA2-512/224", 5, hashes.SHA512_224()),
        ("SHA2-512/256", 6, hashes.SHA512_256()),
        ("SHA3-224", 7, hashes.SHA3_224()),
        ("SHA3-256", 8, hashes.SHA3_256()),
        ("SHA3-384", 9, hashes.SHA3_384()),
        ("SHA3-512", 10, hashes.SHA3_512()),
        ("SHAKE-128", 11, hashes.SHAKE128(32)),
        ("shake256", 12, hashes.SHAKE256(64)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_pre_hash(core, name, arc, algorithm):
    message, state = Random(arc).randbytes(PART_BYTES + arc), hashes.Hash(algorithm)
    state.update(message)
    formatted = b"\x01\x03ctx\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02" + bytes([arc])
    signature = ML_DSA_44._sign_internal(SK, formatted + state.finalize(), bytes(32))
    how = {"context": b"ctx", "prehash": name}
    assert core.sign(SK, io.BytesIO(message), deterministic=True, **how).signature == signature
    assert core.verify(PK, message, signature, **how)


def test_internal_and_external_mu_sign_what_pure_signs(core):
    signature = ML_DSA_44.sign(SK, b"text", b"ctx", deterministic=True)
    formatted = b"\0\3ctxtext"
    for interface, message in (
        ("internal", formatted),
        ("external-mu", shake(shake(PK) + formatted)),
    ):
        signed = core.sign(SK, message, interface=interface, deterministic=True)
        assert signed.signature == signature
        assert core.verify(PK, message, signature, interface=interface)
        assert not core.verify(PK, message, signature)


def verifies(core, message, context=b""):
    return core.verify(PK, message, THEIRS.sign(message, context), context=context)


@pytest.mark.ci
def test_every_message_length_over_two_blocks(core):
    data = Random(1).randbytes(220)  # with tr and the prefix, blocks end at 70 and 206
    assert [size for size in range(220) if not verifies(core, data[:size])] == []


@pytest.mark.ci
def test_every_context_length(core):
    random = Random(2)
    for size in range(256):
        assert verifies(core, random.randbytes(random.randrange(17)), random.randbytes(size)), size


def test_every_alignment_of_context_and_message_at_the_end_of_a_block(core):
    data = Random(3).randbytes(80)
    for split in range(8):
        for total in range(66, 74):
            assert verifies(core, data[split:total], data[:split]), (split, total)


@pytest.mark.parametrize("size", [0, 1, 7, 8, 9, 69, 70, 71, 72, 73, 206, 207, 208])
def test_signing_and_the_internal_form_at_boundaries(core, size):
    message = Random(size).randbytes(size)
    THEIRS.public_key().verify(core.sign(SK, message, deterministic=True).signature, message)
    signature = THEIRS.sign_mu(shake(shake(PK) + message))
    assert core.verify(PK, message, signature, interface="internal")


class Trickle(io.RawIOBase):
    """Gives less than it is asked for, as a pipe does, and may break at its end."""

    def __init__(self, data, breaks=False):
        self._file, self._breaks = io.BytesIO(data), breaks

    def read(self, size):
        if not (data := self._file.read(min(size, 1000))) and self._breaks:
            raise OSError("the disk has gone")
        return data


@pytest.mark.parametrize("size", [PART_BYTES - 1, PART_BYTES, 2 * PART_BYTES + 3])
def test_files_stream_over_packets(core, size):
    message = Random(size).randbytes(size)
    signature = core.sign(SK, Trickle(message), context=b"c", deterministic=True).signature
    THEIRS.public_key().verify(signature, message, b"c")
    assert core.verify(PK, io.BytesIO(message), signature, context=b"c")


@pytest.mark.parametrize("size", [10, PART_BYTES + 10])
def test_a_file_that_fails_leaves_the_core_usable(core, size):
    with pytest.raises(InputError, match="cannot read the message: the disk has gone"):
        core.sign(SK, Trickle(bytes(size), breaks=True))
    assert verifies(core, b"next")


def test_threads_do_not_mix_their_packets(core):
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda n: verifies(core, bytes([n]) * 2 * PART_BYTES), range(3)))


def test_messages_move_at_sponge_speed(core):
    signature = THEIRS.sign(b"")  # the same one each time, so that only the message differs
    short, long = (core.verify(PK, bytes(136 * n), signature).cycles for n in (100, 1600))
    assert 24 * 1500 <= long - short <= 24 * 1500 * 1.01


@pytest.mark.ci
def test_memory_does_not_grow_with_the_message(core):
    def peak(parts):
        file, signature = io.BytesIO(bytes(parts * PART_BYTES)), bytes(2420)
        tracemalloc.start()
        core.verify(PK, file, signature)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(6) < peak(3) + PART_BYTES


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"context": bytes(256)}, InputError, "at most 255 bytes, got 256"),
        ({"context": "text"}, InputError, "context must be bytes"),
        ({"message": "text"}, InputError, "bytes or a binary file, got str"),
        ({"message": io.StringIO()}, InputError, "bytes or a binary file"),
        ({"prehash": "md5"}, InputError, "prehash cannot be 'md5'"),
        ({"interface": "raw"}, InputError, "interface cannot be 'raw'"),
        ({"interface": "pre-hash"}, InputError, "needs prehash"),
        ({"interface": "internal", "prehash": "sha256"}, InputError, "takes no prehash"),
        ({"interface": "internal", "context": b"c"}, InputError, "takes no context"),
        ({"interface": "external-mu", "message": bytes(63)}, InputError, "64 bytes"),
        ({"interface": "external-mu", "message": bytes(65)}, InputError, "64 bytes"),
        ({"secret_key": b"k", "public_key": b"k"}, InvalidKeyError, "_key must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments_are_named(core, arguments, error, cause):
    given = {"secret_key": SK, "public_key": PK, "message": b"", **arguments}
    secret_key, public_key = given.pop("secret_key"), given.pop("public_key")
    with pytest.raises(error, match=cause):
        core.sign(secret_key, **given)
    for signature in (bytes(2420), b"short"):
        with pytest.raises(error, match=cause):
            core.verify(public_key, signature=signature, **given)


@pytest.mark.ci
def test_what_a_core_lacks_is_refused_by_name(core):
    with pytest.raises(InputError, match="not both"):
        core.sign(SK, b"", deterministic=True, randomness=bytes(32))
    with (
        ringsmith.simulate("ml-dsa-87", **BOOT) as boot,
        pytest.raises(ConfigError, match="no sign"),
    ):
        boot.sign(SK, b"")
    lacking = {"context": b"c", "prehash": "sha256", "interface": "pure", "randomness": bytes(32)}
    with ringsmith.simulate("dilithium-3") as dilithium:
        key = dilithium.keygen().secret_key
        for name, value in lacking.items():
            with pytest.raises(ConfigError, match=f"{name} does not apply"):
                dilithium.sign(key, b"", **{name: value})
        assert dilithium.sign(key, b"") == dilithium.sign(key, b"", deterministic=True)


@pytest.mark.parametrize(
    ("level", "digest"),
    [
        pytest.param(
            2, "faa8998108fa541309c9df5044018c5d26cc23654594bef639dd64b838646cbd", marks=slow
        ),
        (3, "8439f580566c46b99449b2cbbd597ce59bcd5d184b90c1108b79a08f6bdbbcb1"),
        pytest.param(
            5, "984ea5f06b13778292f60ecc07301af76e375f1bb9f4a39d676513439e1e83a2", marks=slow
        ),
    ],
)
def test_dilithium_count_0_has_the_digest_that_pqclean_publishes(level, digest):
    outer = Drbg(bytes(range(48)))
    seed, message = outer.draw(48), outer.draw(33)
    with ringsmith.simulate(f"Dilithium{level}") as core:
        keys = core.keygen(randomness=Drbg(seed).draw(32))
        signed = core.sign(keys.secret_key, message).signature + message
    fields = {"count": 0, "seed": seed, "mlen": 33, "msg": message, "pk": keys.public_key}
    fields |= {"sk": keys.secret_key, "smlen": len(signed), "sm": signed}
    lines = (f"{n} = {v if isinstance(v, int) else v.hex().upper()}\n" for n, v in fields.items())
    assert hashlib.sha256("".join(lines).encode()).hexdigest() == digest
