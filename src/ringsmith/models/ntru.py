"""NTRU-HPS and NTRU-HRSS, round 3."""

from dataclasses import dataclass, replace

import numpy as np

from ringsmith.models.common import Ints, pack, ring_product, sha3, shake256, unpack

_POWERS = 3 ** np.arange(5)


def _centred(trits: Ints) -> Ints:
    return (trits + 1) % 3 - 1


def _mod_phi(a: Ints, modulus: int) -> Ints:
    return np.asarray((a - a[-1]) % modulus)


def inverse(a: Ints, p: int) -> Ints:
    """Return 1 / a modulo (p, Phi), a field of p^(n - 1) elements, as a^(p^(n - 1) - 2).

    Raising to the p-th power only moves coefficients, which keeps the chain short.
    """
    n = len(a)

    def frobenius(x: Ints, times: int) -> Ints:
        return x[np.arange(n) * pow(p, -times, n) % n]

    power, terms = a % p, 1  # a^(1 + p + ... + p^(terms - 1))
    for bit in f"{n - 2:b}"[1:]:
        power, terms = ring_product(frobenius(power, terms), power, 1) % p, 2 * terms
        if bit == "1":
            power, terms = ring_product(frobenius(power, 1), a, 1) % p, terms + 1
    rest = frobenius(power, 1)
    norm = _mod_phi(ring_product(rest, a, 1), p)[0]  # 0, 1 or -1, so its own inverse
    return _mod_phi(rest * norm, p)


@dataclass(frozen=True)
class Ntru:
    n: int
    bits: int
    hrss: bool = False
    expands: bool = False  # 32 bytes stand for the long draw, through SHAKE256

    @property
    def q(self) -> int:
        return 1 << self.bits

    @property
    def sample_bytes(self) -> int:
        return 2 * (self.n - 1) if self.hrss else self.n - 1 + 30 * (self.n - 1) // 8

    @property
    def draws(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        size = 32 if self.expands else self.sample_bytes
        return (size, 32), (size,)

    def _iid(self, data: bytes, plus: bool) -> Ints:
        v = np.append(_centred(unpack(data, 8)), 0)
        if plus and v[:-1] @ v[1:] < 0:
            v[::2] *= -1
        return v

    def _fixed(self, data: bytes) -> Ints:
        tags = np.repeat([1, 2, 0], [self.q // 16 - 1, self.q // 16 - 1, self.n + 1 - self.q // 8])
        words = (4 * unpack(data, 30) + tags).astype(np.uint32).view(np.int32)
        return np.append(_centred(np.sort(words).astype(np.int64) & 3), 0)

    def _pair(self, draw: bytes, plus: bool) -> tuple[Ints, Ints]:
        data = shake256(draw, self.sample_bytes) if self.expands else draw
        first, rest = data[: self.n - 1], data[self.n - 1 :]
        return self._iid(first, plus), self._iid(rest, plus) if self.hrss else self._fixed(rest)

    def _pack3(self, v: Ints) -> bytes:
        trits = np.append(v[:-1] % 3, np.zeros((1 - self.n) % 5, np.int64))
        return pack(trits.reshape(-1, 5) @ _POWERS, 8)

    def _unpack3(self, data: bytes) -> Ints:
        return np.append(_centred(unpack(data, 8)[:, None] // _POWERS).ravel()[: self.n - 1], 0)

    def _unpack_q(self, data: bytes, balanced: bool) -> Ints:
        v = unpack(data, self.bits)[: self.n - 1]
        return np.append(v, -v.sum() % self.q if balanced else 0)

    def _times(self, a: Ints, b: Ints) -> Ints:
        return ring_product(a, b, 1) % self.q

    def lift(self, m: Ints) -> Ints:
        if not self.hrss:
            return m
        # m + c * Phi is a multiple of x - 1 for the c that makes its sum zero.
        t = _centred(_mod_phi(-np.cumsum(m - m.sum() * pow(self.n, -1, 3)), 3))
        return np.roll(t, 1) - t

    def keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        f, g = self._pair(randomness[:-32], self.hrss)
        g = 3 * (np.roll(g, 1) - g if self.hrss else g)
        v = inverse(a := self._times(g, f), 2)
        for _ in range(4):
            v = (2 * v - self._times(v, self._times(a, v))) % self.q
        h, h_inverse = self._times(self._times(v, g), g), self._times(self._times(v, f), f)
        packed = pack(_mod_phi(h_inverse, self.q)[:-1], self.bits)
        sk = self._pack3(f) + self._pack3(inverse(f, 3)) + packed + randomness[-32:]
        return pack(h[:-1], self.bits), sk

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        r, m = self._pair(randomness, False)
        c = self._times(r, self._unpack_q(pk, True)) + self.lift(m)
        return pack(c[:-1], self.bits), sha3(self._pack3(r) + self._pack3(m))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        size, c = (self.n + 3) // 5, self._unpack_q(ct, True)
        f, fp = self._unpack3(sk[:size]), self._unpack3(sk[size : 2 * size])
        a = (self._times(c, f) + self.q // 2) % self.q - self.q // 2
        m = _centred(_mod_phi(ring_product(a, fp, 1), 3))
        h_inverse = self._unpack_q(sk[2 * size : -32], False)
        r = (_mod_phi(self._times(c - self.lift(m), h_inverse), self.q) + 1) % self.q - 1
        padded = ct[-1] >> ((self.n - 1) * self.bits - 1) % 8 + 1
        balanced = self.hrss or (m == 1).sum() == (m == -1).sum() == self.q // 16 - 1
        if padded or r.max() > 1 or not balanced:
            return sha3(sk[-32:] + ct)
        return sha3(self._pack3(r) + self._pack3(m))


SETS = {
    "ntru-hps-2048-509": Ntru(509, 11),
    "ntru-hps-2048-677": Ntru(677, 11),
    "ntru-hps-4096-821": Ntru(821, 12),
    "ntru-hrss-701": Ntru(701, 13, hrss=True),
}


def model(scheme: str, seeding: object) -> Ntru:
    return replace(SETS[scheme], expands=seeding == "shake")
