"""Kyber, round 3 (version 3.02): the K-PKE of ML-KEM under an earlier transform, with no checks
on keys. The bare encryption is offered too, which FIPS 203 forbids for ML-KEM."""

from functools import partial

from ringsmith.compiler.language import Bytes
from ringsmith.machines import kem
from ringsmith.machines.kem import KemSteps
from ringsmith.options import Density, Family, Host
from ringsmith.schemes import ml_kem
from ringsmith.schemes.ml_kem import EncodedKey, Parameters, hash_g, hash_h
from ringsmith.units.hash import Hash


def kdf(hw: KemSteps, key: Bytes, c_hash: Bytes) -> Bytes:
    return hw.hash("KDF", Hash.SHAKE256, key + c_hash, 32)


def keygen(hw: KemSteps, p: Parameters) -> None:
    d, z = hw.receive("randomness", 64).split(32, 32)
    pk, sk = ml_kem.pke_keygen(hw, p, *hash_g(hw, "d", d))
    hw.send("secret_key", sk + pk + hash_h(hw, "pk", pk) + z, public_key=pk)


def encaps(hw: KemSteps, p: Parameters) -> None:
    pk = hw.receive("public_key", p.ek_bytes)
    pk_hash = hash_h(hw, "pk", pk)
    m = hash_h(hw, "randomness", hw.receive("randomness", 32))
    key, r = hash_g(hw, "m || H(pk)", m + pk_hash)
    c = ml_kem.pke_encrypt(hw, p, EncodedKey(hw, pk), m, r)
    hw.send("ciphertext", c.declassified())
    hw.send("shared_secret", kdf(hw, key, hash_h(hw, "c", c)))


def decaps(hw: KemSteps, p: Parameters) -> None:
    c = hw.receive("ciphertext", p.ciphertext_bytes)
    sk, pk, h, z = ml_kem.receive_secret_key(hw, p)
    c_hash = hash_h(hw, "c", c)
    m = ml_kem.pke_decrypt(hw, p, EncodedKey(hw, dk=sk), c)
    key, r = hash_g(hw, "m' || h", m + h)
    again = ml_kem.pke_encrypt(hw, p, EncodedKey(hw, pk), m, r)
    chosen = hw.select("c == c'", c, again, equal=key, otherwise=z)
    hw.send("shared_secret", kdf(hw, chosen, c_hash))


def pke_keygen(hw: KemSteps, p: Parameters) -> None:
    pk, sk = ml_kem.pke_keygen(hw, p, *hash_g(hw, "d", hw.receive("randomness", 32)))
    hw.send("secret_key", sk)
    hw.send("public_key", pk)


def encrypt(hw: KemSteps, p: Parameters) -> None:
    r = hw.receive("randomness", 32)
    m = hw.receive("message", 32)
    key = EncodedKey(hw, hw.receive("public_key", p.ek_bytes))
    hw.send("ciphertext", ml_kem.pke_encrypt(hw, p, key, m, r).declassified())


def decrypt(hw: KemSteps, p: Parameters) -> None:
    c = hw.receive("ciphertext", p.ciphertext_bytes)
    key = EncodedKey(hw, dk=hw.receive("secret_key", 384 * p.k))
    hw.send("message", ml_kem.pke_decrypt(hw, p, key, c))


SCHEMES = ml_kem.parameter_sets("kyber", 4, keygen, encaps, decaps, pke_keygen, encrypt, decrypt)
FAMILY = Family(
    "kyber",
    "round 3, not standardised",
    tuple(SCHEMES),
    tuple(SCHEMES["kyber-768"].operations),
    kem.OPTIONS,
    partial(kem.complete, {}),
    partial(ml_kem.core, schemes=SCHEMES),
    host=Host.PKE,
    checked_against="kyber-py",
    replays=True,
    density=Density.SCATTERED,
)
