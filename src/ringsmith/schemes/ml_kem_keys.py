"""ML-KEM with the key as a seed, or resident in a slot of the core."""

from dataclasses import dataclass

from ringsmith.schemes import ml_kem
from ringsmith.schemes.language import Bytes, KemMachine, Poly
from ringsmith.schemes.ml_kem import EncodedKey, Parameters, hash_h


def decaps_seed(hw: KemMachine, p: Parameters) -> None:
    """Algorithms 16 and 18. A key that the core has just made needs no check."""
    c = hw.receive("ciphertext", p.ciphertext_bytes)
    ek, dk_pke, z = ml_kem.expand_seed(hw, p, hw.receive("seed", 64))
    hw.then("decapsulation")
    ml_kem.decaps_internal(hw, p, EncodedKey(hw, ek, dk_pke), hash_h(hw, "ek", ek), z, c)


@dataclass(frozen=True)
class ResidentKey:
    """A slot holds t_hat, the matrix by columns and s_hat; and the bytes H(ek) and z."""

    hw: KemMachine
    k: int

    def t_hat(self, i: int) -> Poly:
        return self.hw.recall(f"t_hat[{i}]", i)

    def a_hat(self, i: int, j: int) -> Poly:
        return self.hw.recall(f"A[{i}][{j}]", self.k * (j + 1) + i)

    def s_hat(self, i: int) -> Poly:
        return self.hw.recall(f"s_hat[{i}]", self.k * (self.k + 1) + i)


def _store(hw: KemMachine, p: Parameters, key: EncodedKey, z: Bytes | None) -> Bytes:
    """Fill a slot as ResidentKey reads it, and return H(ek)."""
    rows = range(p.k)
    polys = [key.t_hat(i) for i in rows] + [key.a_hat(i, j) for j in rows for i in rows]
    polys += [key.s_hat(i) for i in rows if z]
    h = hash_h(hw, "ek", key.ek)
    hw.store(polys, h + (z or Bytes()))
    return h


def keygen_store(hw: KemMachine, p: Parameters) -> None:
    ek, dk_pke, z = ml_kem.expand_seed(hw, p, hw.receive("randomness", 64))
    hw.then("into the slot")
    _store(hw, p, EncodedKey(hw, ek, dk_pke), z)
    hw.then("the answer")
    hw.send("public_key", ek)


def load_secret_key(hw: KemMachine, p: Parameters) -> None:
    """With both checks, of 7.2 and 7.3, since the slot serves for encapsulation too."""
    dk_pke, ek, h, z = hw.receive("secret_key", p.dk_bytes).split(384 * p.k, p.ek_bytes, 32, 32)
    found = _store(hw, p, EncodedKey(hw, ek, dk_pke, check=True), z)
    hw.require_equal("hash check", found, h)
    hw.then("the answer")
    hw.send("key_hash", found)


def load_public_key(hw: KemMachine, p: Parameters) -> None:
    h = _store(hw, p, EncodedKey(hw, hw.receive("public_key", p.ek_bytes), check=True), None)
    hw.then("the answer")
    hw.send("key_hash", h)


def encaps_slot(hw: KemMachine, p: Parameters) -> None:
    h, _ = hw.recall_bytes(64).split(32, 32)
    ml_kem.encaps_internal(hw, p, ResidentKey(hw, p.k), h, hw.receive("randomness", 32))


def decaps_slot(hw: KemMachine, p: Parameters) -> None:
    h, z = hw.recall_bytes(64).split(32, 32)
    c = hw.receive("ciphertext", p.ciphertext_bytes)
    ml_kem.decaps_internal(hw, p, ResidentKey(hw, p.k), h, z, c)


SCHEMES = {
    name: scheme.extended(
        decaps_seed, keygen_store, load_secret_key, load_public_key, encaps_slot, decaps_slot
    )
    for name, scheme in ml_kem.SCHEMES.items()
}
