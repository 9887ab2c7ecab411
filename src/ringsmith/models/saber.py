"""Saber, round 3."""

from dataclasses import dataclass

import numpy as np

from ringsmith.models.common import Ints, binomial, pack, ring_product, sha3, shake128, unpack
from ringsmith.models.transform import Transformed


def _dot(a: Ints, s: Ints) -> Ints:
    return np.asarray(sum(map(ring_product, a, s)))


@dataclass(frozen=True)
class Saber(Transformed):
    rank: int
    mu: int
    t: int

    draws = ((32, 32, 32), (32,))

    @property
    def pk_bytes(self) -> int:
        return 320 * self.rank + 32

    def _matrix(self, seed: bytes) -> Ints:
        return unpack(shake128(seed, 416 * self.rank**2), 13).reshape(self.rank, self.rank, 256)

    def _secret(self, seed: bytes) -> Ints:
        return binomial(shake128(seed, 32 * self.mu * self.rank), self.mu // 2).reshape(-1, 256)

    def _rounded(self, matrix: Ints, s: Ints) -> bytes:
        return pack((np.array([_dot(row, s) for row in matrix]) + 4) >> 3, 10)

    def pke_keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        seed, s = shake128(randomness[:32], 32), self._secret(randomness[32:])
        return self._rounded(self._matrix(seed).swapaxes(0, 1), s) + seed, pack(s, 13)

    def encrypt(self, pk: bytes, message: bytes, coins: bytes) -> bytes:
        s = self._secret(coins)
        v = _dot(unpack(pk[:-32], 10).reshape(-1, 256), s) + 4 - 512 * unpack(message, 1)
        return self._rounded(self._matrix(pk[-32:]), s) + pack(v >> (10 - self.t), self.t)

    def decrypt(self, sk: bytes, ct: bytes) -> bytes:
        b, c = unpack(ct[: 320 * self.rank], 10), unpack(ct[320 * self.rank :], self.t)
        v = _dot(b.reshape(-1, 256), unpack(sk, 13).reshape(-1, 256))
        return pack((v + 260 - 2 ** (9 - self.t) - (c << (10 - self.t))) >> 9, 1)

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        return super().encaps(pk, sha3(randomness))


MODELS = {"lightsaber": Saber(2, 10, 3), "saber": Saber(3, 8, 4), "firesaber": Saber(4, 6, 6)}
