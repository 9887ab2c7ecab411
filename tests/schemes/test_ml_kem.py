"""ML-KEM and Kyber through the public interface, against kyber-py and cryptography."""

import hashlib
from functools import cache
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

import ringsmith
from ringsmith import ConfigError, InputError, InvalidKeyError
from ringsmith.check.inputs import flipped
from ringsmith.formats.drbg import Drbg
from ringsmith.measure.reference import Reference
from support.cores import cores, on
from support.steps import check

Q = 3329
ML_KEM = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
KYBER = ["kyber-512", "kyber-768", "kyber-1024"]
TURBO = [f"{scheme} profile=turbo" for scheme in (*ML_KEM, "kyber-768")]
MASKED = [f"{scheme} profile=masked" for scheme in ML_KEM]
TINY = [f"{scheme} profile=tiny" for scheme in (*ML_KEM, "kyber-768")]
FOLDED = [
    "ml-kem-768 profile=tiny keccak=lanes",
    "ml-kem-512 profile=tiny keccak=round reduction=barrett",
    "ml-kem-768 profile=compact keccak=slices32",
    "ml-kem-512 keccak=lanes",
    "ml-kem-512 profile=turbo keccak=slices16",
]
TWO_BY_TWO = [
    *(f"{scheme} arrangement=2x2 reduction=k2red" for scheme in (*KYBER, "ml-kem-512")),
    "ml-kem-768 arrangement=2x2 profile=turbo",
    "ml-kem-1024 arrangement=2x2 profile=compact",
]


def simulate(label, **settings):
    scheme, *options = label.split()
    return ringsmith.simulate(scheme, **dict(o.split("=") for o in options), **settings)


def rank(scheme):
    return int(scheme.rpartition("-")[2]) // 256


def exchange(scheme, seed=0):
    """Return the public key, secret key and ciphertext of a seeded exchange."""
    keys, sent, *_ = Reference(scheme).exchange(Random(seed))
    return keys.expected["public_key"], keys.expected["secret_key"], sent.expected["ciphertext"]


def with_coefficient(key, index, value):
    number = int.from_bytes(key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(key), "little")


@pytest.mark.parametrize("stall", [0, 0.3, 0.9])
@pytest.mark.parametrize(
    "label", cores(ML_KEM + KYBER + TURBO + TWO_BY_TWO + MASKED + TINY + FOLDED)
)
def test_every_operation_agrees_with_kyber_py(label, stall):
    scheme, random = label.split()[0], Random(f"{label} {stall}")
    with simulate(label, stall=stall, seed=random.getrandbits(32)) as core:
        for _ in range(2 if label in TINY + FOLDED else 8):
            steps = Reference(scheme).exchange(random)
            assert len(steps) == (3 if scheme in ML_KEM else 6)
            random.shuffle(steps)  # no command may lean on the one before
            for step in steps:
                check(core, step)


@pytest.mark.parametrize("stall", [0, 0.3])
@pytest.mark.parametrize("level", [on(f"ml-kem-{level}", level) for level in (768, 1024)])
def test_exchange_with_cryptography_both_ways(level, stall):
    random = Random(level)
    with ringsmith.simulate(f"ML-KEM-{level}", stall=stall) as core:
        for _ in range(5):
            seed = random.randbytes(64)
            theirs = getattr(mlkem, f"MLKEM{level}PrivateKey").from_seed_bytes(seed)
            ours = core.keygen(randomness=seed)
            assert ours.public_key == theirs.public_key().public_bytes_raw()
            sent = core.encaps(ours.public_key, randomness=random.randbytes(32))
            assert theirs.decapsulate(sent.ciphertext) == sent.shared_secret
            secret, ciphertext = theirs.public_key().encapsulate()
            assert core.decaps(ours.secret_key, ciphertext).shared_secret == secret
            noise = random.randbytes(len(ciphertext))
            assert core.decaps(ours.secret_key, noise).shared_secret == theirs.decapsulate(noise)


def accepted_in_three_blocks(seed):
    """Return how many candidates of SampleNTT (FIPS 203, Algorithm 7) three blocks let through."""
    stream = int.from_bytes(hashlib.shake_128(seed).digest(3 * 168), "little")
    return sum(stream >> shift & 0xFFF < Q for shift in range(0, 8 * 3 * 168, 12))


@cache
def unlucky_seeds(scheme):
    """Search for seeds d: a fourth block at each entry, at two in one matrix, and near misses."""
    k, random, found = rank(scheme), Random(scheme), {}
    while len(found) < k * k + 3:
        d = random.randbytes(32)
        rho = hashlib.sha3_512(d + bytes([k] if scheme in ML_KEM else [])).digest()[:32]
        counts = [accepted_in_three_blocks(rho + bytes(divmod(at, k))) for at in range(k * k)]
        kinds = [at for at, count in enumerate(counts) if count < 256]
        kinds += ["two entries"] * (len(kinds) > 1)
        kinds += [f"exactly {count}" for count in (255, 256) if count in counts]
        found = dict.fromkeys(kinds, d) | found
    return sorted(set(found.values()))


@pytest.mark.parametrize("stall", [0, 0.5])
@pytest.mark.parametrize("label", cores([*ML_KEM, "kyber-768", *TURBO, *TWO_BY_TWO, *MASKED]))
def test_matrix_seeds_that_need_a_fourth_block(label, stall):
    scheme = label.split()[0]
    reference, random = Reference(scheme), Random(4)
    with simulate(label, stall=stall) as core:
        for d in unlucky_seeds(scheme):
            keys = check(core, reference.keygen(d + random.randbytes(32)))
            sent = check(core, reference.encaps(keys.public_key, random.randbytes(32)))
            got = core.decaps(keys.secret_key, sent.ciphertext)
            assert got.shared_secret == sent.shared_secret


@pytest.mark.ci
@pytest.mark.parametrize("label", cores([*ML_KEM, "kyber-768", *TURBO, *MASKED]))
def test_a_change_in_any_ciphertext_word_is_rejected_in_the_same_time(label):
    scheme = label.split()[0]
    _, secret_key, ciphertext = exchange(scheme)
    z, random = secret_key[-32:], Random(1)
    with simulate(label) as core:
        cycles = core.decaps(secret_key, ciphertext).cycles
        for word in range(len(ciphertext) // 8):
            changed = flipped(ciphertext, 64 * word + random.randrange(64))
            bound = changed if scheme in ML_KEM else hashlib.sha3_256(changed).digest()
            got = core.decaps(secret_key, changed)
            assert got.shared_secret == hashlib.shake_256(z + bound).digest(32), f"word {word}"
            assert got.cycles == cycles


@pytest.mark.parametrize("label", cores([*ML_KEM, "kyber-768", *MASKED]))
def test_extreme_values(label):
    scheme = label.split()[0]
    reference = Reference(scheme)
    public_key, secret_key, ciphertext = exchange(scheme)
    largest = ((Q - 1) * 0x1001).to_bytes(3, "little") * (128 * rank(scheme))
    with simulate(label) as core:
        for fill in (b"\x00", b"\xff"):
            check(core, reference.keygen(fill * 64))
            check(core, reference.encaps(public_key, fill * 32))
            check(core, reference.decaps(secret_key, fill * len(ciphertext)))
        # Nothing checks the decryption key, so its coefficients may reach 4095.
        for vector in (bytes(len(largest)), largest, b"\xff" * len(largest)):
            check(core, reference.decaps(vector + secret_key[len(vector) :], ciphertext))
        for vector in (bytes(len(largest)), largest):
            check(core, reference.encaps(vector + public_key[-32:], bytes(32)))


@pytest.mark.parametrize("label", cores(ML_KEM + MASKED))
def test_modulus_check_covers_every_lane_and_both_ends(label):
    scheme = label.split()[0]
    public_key, _, _ = exchange(scheme)
    count = 256 * rank(scheme)
    with simulate(label) as core:
        for index in [*range(16), *range(16, count, 37), *range(count - 16, count)]:
            for value in (Q, 4095):
                with pytest.raises(InvalidKeyError, match="modulus check"):
                    core.encaps(with_coefficient(public_key, index, value))
        check(core, Reference(scheme).encaps(with_coefficient(public_key, 0, Q - 1), bytes(32)))


@pytest.mark.parametrize("label", cores(ML_KEM + MASKED))
def test_hash_check_covers_the_public_key_and_its_hash(label):
    scheme = label.split()[0]
    _, secret_key, ciphertext = exchange(scheme)
    first, end = 48 * rank(scheme), len(secret_key) // 8 - 4  # in words; z follows
    with simulate(label, stall=0.2) as core:
        for word in [*range(first, end, 7), *range(end - 8, end)]:
            with pytest.raises(InvalidKeyError, match="hash check"):
                core.decaps(flipped(secret_key, 64 * word + word % 64), ciphertext)
        check(core, Reference(scheme).decaps(flipped(secret_key, 64 * end), ciphertext))


def test_kyber_checks_no_key():
    reference = Reference("kyber-768")
    public_key, secret_key, ciphertext = exchange("kyber-768")
    with ringsmith.simulate("kyber-768") as core:
        check(core, reference.encaps(b"\xff" * len(public_key), bytes(32)))
        check(core, reference.encrypt(with_coefficient(public_key, 5, Q), bytes(32), bytes(32)))
        check(core, reference.decaps(flipped(secret_key, 8 * (len(secret_key) - 40)), ciphertext))


KYBER_DIGESTS = {  # `nistkat-sha256` in PQClean's META.yml
    "kyber-512": "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca",
    "kyber-768": "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
    "kyber-1024": "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60",
}


@pytest.mark.parametrize("label", cores([*KYBER, *TWO_BY_TWO[:3]]))
def test_kyber_count_zero_has_the_published_digest(label):
    seed = Drbg(bytes(range(48))).draw(48)
    source = Drbg(seed)
    with simulate(label) as core:
        keys = core.keygen(randomness=source.draw(32) + source.draw(32))
        sent = core.encaps(keys.public_key, randomness=source.draw(32))
        secret = core.decaps(keys.secret_key, sent.ciphertext).shared_secret
    assert secret == sent.shared_secret
    values = (seed, keys.public_key, keys.secret_key, sent.ciphertext, secret)
    pairs = zip(("seed", "pk", "sk", "ct", "ss"), values, strict=True)
    record = "count = 0\n" + "".join(f"{name} = {value.hex().upper()}\n" for name, value in pairs)
    assert hashlib.sha256(record.encode()).hexdigest() == KYBER_DIGESTS[label.split()[0]]


def test_default_randomness_is_fresh_and_secrets_stay_out_of_repr():
    with ringsmith.simulate("mlkem768") as one, ringsmith.simulate("mlkem768") as other:
        keys = one.keygen()
        assert keys.public_key != other.keygen().public_key
        sent = other.encaps(keys.public_key)
        assert sent.ciphertext != other.encaps(keys.public_key).ciphertext
        assert one.decaps(keys.secret_key, sent.ciphertext).shared_secret == sent.shared_secret
    assert "secret" not in repr(keys) + repr(sent)


def test_bad_arguments_are_named():
    public_key, secret_key, ciphertext = exchange("ml-kem-768")
    with ringsmith.simulate("ml-kem-768") as core:
        assert not hasattr(core, "encrypt")
        with pytest.raises(InvalidKeyError, match=r"public_key must be 1184 bytes.*got 1183"):
            core.encaps(public_key[1:])
        with pytest.raises(InputError, match="ciphertext must be 1088 bytes"):
            core.decaps(secret_key, ciphertext + b"\0")
        with pytest.raises(InputError, match="randomness must be 64 bytes"):
            core.keygen(randomness=b"")
        with pytest.raises(InputError, match="must be bytes, got str"):
            core.encaps(public_key.hex())
    with pytest.raises(InputError, match="stall"):
        ringsmith.simulate("ml-kem-768", stall=1)
    with pytest.raises(ConfigError, match="unroll"):
        ringsmith.simulate("ml-kem-768", unroll=2)
