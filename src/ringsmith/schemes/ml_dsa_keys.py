"""ML-DSA with the key as a seed, or resident in a slot of the core.

A slot holds the matrix by rows, then the transforms of -t1 * 2^d, s1, s2 and t0; and the bytes tr
and K.
"""

from ringsmith.schemes import ml_dsa
from ringsmith.schemes.language import Bytes, DsaMachine, Poly, join
from ringsmith.schemes.ml_dsa import T1_BYTES, Parameters, SecretKey, hash_h


def sign_seed(hw: DsaMachine, p: Parameters) -> None:
    """Algorithms 6 and 7. The matrix is expanded once, for both."""
    xi, rnd = hw.receive("seed", 32), hw.receive("randomness", 32)
    a_hat: list[Poly] = []
    _, sk = ml_dsa.expand_seed(hw, p, xi, a_hat)
    hw.then("the prelude")
    secrets = [hw.keep(ml_dsa.transform(hw, p, sk, i)) for i in range(len(sk.vectors))]
    ml_dsa.sign_internal(hw, p, a_hat, secrets, sk.key, sk.tr, rnd)


def _store(hw: DsaMachine, p: Parameters, pk: Bytes, tr: Bytes, sk: SecretKey | None) -> None:
    rho, *t1 = pk.split(32, *[T1_BYTES] * p.k)
    polys = [ml_dsa.matrix_entry(hw, rho, r, s) for r in range(p.k) for s in range(p.ell)]
    polys += [hw.ntt(hw.unpack_t1(f"t1[{r}]", t1[r])) for r in range(p.k)]
    if sk:
        polys += [ml_dsa.transform(hw, p, sk, i) for i in range(len(sk.vectors))]
    hw.store(polys, tr + (sk.key if sk else Bytes()))
    hw.then("the answer")


def keygen_store(hw: DsaMachine, p: Parameters) -> None:
    pk, sk = ml_dsa.expand_seed(hw, p, hw.receive("randomness", 32))
    hw.then("into the slot")
    _store(hw, p, pk, sk.tr, sk)
    hw.send("public_key", pk)


def load_secret_key(hw: DsaMachine, p: Parameters) -> None:
    """The public key is derived, so the slot verifies too; t0 and tr must agree with it."""
    sk = ml_dsa.receive_secret_key(hw, p)
    s1, s2, t0 = sk.vectors[: p.ell], sk.vectors[p.ell : -p.k], sk.vectors[-p.k :]
    pk, low = ml_dsa.derive(hw, p, sk.rho, s1.__getitem__, s2.__getitem__)
    tr = hash_h(hw, "tr", pk, p.tr_bytes)
    hw.require_equal("t0 and tr", join(t0) + sk.tr, join(low) + tr)
    hw.then("into the slot")
    _store(hw, p, pk, tr, sk)
    hw.send("key_hash", tr)


def load_public_key(hw: DsaMachine, p: Parameters) -> None:
    pk = hw.receive("public_key", 32 + p.k * T1_BYTES)
    tr = hash_h(hw, "tr", pk, p.tr_bytes)
    _store(hw, p, pk, tr, None)
    hw.send("key_hash", tr)


def sign_slot(hw: DsaMachine, p: Parameters) -> None:
    tr, key = hw.recall_bytes(p.tr_bytes + 32).split(p.tr_bytes, 32)
    a_hat = [hw.recall(f"A[{n // p.ell}][{n % p.ell}]", n) for n in range(p.k * p.ell)]
    first = p.k * (p.ell + 1)
    secrets = [hw.recall(name, first + i) for i, name in enumerate(ml_dsa.secret_names(p))]
    ml_dsa.sign_internal(hw, p, a_hat, secrets, key, tr, hw.receive("randomness", 32))


def verify_slot(hw: DsaMachine, p: Parameters) -> None:
    tr, _ = hw.recall_bytes(p.tr_bytes + 32).split(p.tr_bytes, 32)

    def row(r: int) -> list[Poly]:
        entries = [hw.recall(f"A[{r}][{s}]", r * p.ell + s) for s in range(p.ell)]
        return [*entries, hw.recall(f"t1[{r}]", p.k * p.ell + r)]

    ml_dsa.verify_internal(hw, p, row, tr)


SCHEMES = {
    name: scheme.extended(
        sign_seed, keygen_store, load_secret_key, load_public_key, sign_slot, verify_slot
    )
    for name, scheme in ml_dsa.SCHEMES.items()
}
