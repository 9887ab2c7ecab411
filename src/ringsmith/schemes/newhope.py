"""NewHope-CCA, version 1.1."""

from ringsmith.schemes.language import Bytes, Hash, Poly, Scheme
from ringsmith.schemes.ring import Ring, RingMachine

Q = 12289


def _hash(hw: RingMachine, name: str, data: Bytes, size: int = 32, prefix: bytes = b"") -> Bytes:
    return hw.digest(name, Hash.SHAKE256, data, size, prefix=prefix)


def _noise(hw: RingMachine, p: Ring, seed: Bytes, nonce: int, m: Bytes | None = None) -> Poly:
    name, suffix = f"noise {nonce}", bytes([nonce, 0])
    data = hw.digest(name, Hash.SHAKE256, seed, 128, suffix=suffix, times=p.n // 64)
    return hw.binomial(name, data, m)


def _sample(hw: RingMachine, p: Ring, public: Bytes, s: Poly, seed: Bytes) -> Bytes:
    e = hw.ntt(_noise(hw, p, seed, 1))
    return hw.encode("a s + e", hw.dot([hw.uniform_blocks("a", public)], [s]) + e)


def _encrypt(hw: RingMachine, p: Ring, pk: Bytes, pk_hash: Bytes, m: Bytes) -> list[Bytes]:
    """Return the ciphertext, and the key that goes with it."""
    key, coins, d = _hash(hw, "key, coins and d", m + pk_hash, 96, b"\x08").parts(3)
    b, public = pk.split(p.poly_bytes, 32)
    t = hw.ntt(_noise(hw, p, coins, 0))
    u = _sample(hw, p, public, t, coins)
    v = hw.intt(hw.dot([hw.decode("b", b)], [t])) + _noise(hw, p, coins, 2, m)
    return [u + hw.encode("v", v, 3) + d, key]


def keygen(hw: RingMachine, p: Ring) -> None:
    seed, z = hw.receive("randomness", 64).parts(2)
    public, secret = _hash(hw, "seeds", seed, 64, b"\x01").parts(2)
    sk = hw.encode("s", s := hw.ntt(_noise(hw, p, secret, 0)))
    pk = _sample(hw, p, public, s, secret) + public
    hw.send("secret_key", sk + pk + _hash(hw, "hash of pk", pk) + z, public_key=pk)


def encaps(hw: RingMachine, p: Ring) -> None:
    m = _hash(hw, "m", hw.receive("randomness", 32), prefix=b"\x04")
    pk = hw.receive("public_key", p.poly_bytes + 32)
    c, key = _encrypt(hw, p, pk, _hash(hw, "hash of pk", pk), m)
    hw.send("ciphertext", c)
    hw.send("shared_secret", _hash(hw, "ss", key + _hash(hw, "hash of c", c)))


def decaps(hw: RingMachine, p: Ring) -> None:
    c_sizes, sizes = (p.poly_bytes, 3 * p.n // 8, 32), (p.poly_bytes, p.poly_bytes + 32, 32, 32)
    c = hw.receive("ciphertext", sum(c_sizes))
    s, pk, pk_hash, z = hw.receive("secret_key", sum(sizes)).split(*sizes)
    (u, v, _), c_hash = c.split(*c_sizes), _hash(hw, "hash of c", c)
    product = hw.intt(hw.dot([hw.decode("u", u)], [hw.decode("s", s)]))
    again, key = _encrypt(hw, p, pk, pk_hash, hw.encode("m'", product - hw.decode("v", v), 1))
    chosen = hw.select("c == c'", c, again, equal=key, otherwise=z)
    hw.send("shared_secret", _hash(hw, "ss", chosen + c_hash))


SCHEMES = {
    f"newhope-{n}": Scheme(
        code, Ring(n, 1, Q, 8, root), {run.__name__: run for run in (keygen, encaps, decaps)}
    )
    for code, n, root in ((26, 512, 10968), (27, 1024, 7))
}
