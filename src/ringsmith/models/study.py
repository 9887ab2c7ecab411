"""The LWE, RLWE and MLWE study schemes, as docs/study.md defines them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ringsmith.models.common import (
    Ints,
    binomial,
    ones,
    pack,
    ring_product,
    shake128,
    shake256,
    unpack,
)
from ringsmith.models.evaluation import matrices, reversed_indices
from ringsmith.models.newhope import from_message, to_message
from ringsmith.models.transform import Transformed
from ringsmith.models.trivium import key_stream

# n, k, q, lambda, and the bytes of a message
SETS = {
    "lwe-640": (1, 640, 2**15, 15, 16),
    "lwe-976": (1, 976, 2**16, 10, 24),
    "lwe-1344": (1, 1344, 2**16, 4, 32),
    "rlwe-512": (512, 1, 12289, 8, 32),
    "rlwe-1024": (1024, 1, 12289, 8, 32),
    "mlwe-512": (256, 2, 7681, 5, 32),
    "mlwe-768": (256, 3, 7681, 4, 32),
    "mlwe-1024": (256, 4, 7681, 3, 32),
}


@dataclass(frozen=True)
class Study(Transformed):
    n: int
    k: int
    q: int
    half: int
    message_bytes: int
    prng: str
    steps: int

    @property
    def draws(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return (96,), (self.message_bytes,)

    @property
    def bits(self) -> int:
        return (self.q - 1).bit_length()

    def _noise_bytes(self, seed: bytes, size: int) -> bytes:
        return key_stream(seed, 0, size) if self.prng == "trivium" else shake256(seed, size)


@lru_cache(maxsize=1)
def _plain_matrix(seed: bytes, k: int, shake: bool) -> Ints:
    rows = (shake128(i.to_bytes(2, "little") + seed, 2 * k) for i in range(k))
    return unpack(b"".join(rows) if shake else key_stream(seed, 0, 2 * k * k), 16).reshape(k, k)


class Plain(Study):
    @property
    def pk_bytes(self) -> int:
        return 32 + self.k * self.bits

    def _noise(self, seed: bytes, count: int) -> list[Ints]:
        counts = ones(unpack(self._noise_bytes(seed, 4 * count), 16), self.half).reshape(-1, 2, 4)
        return np.split((counts[:, 0] - counts[:, 1]).ravel(), [8 * self.k, 16 * self.k])

    def pke_keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        rho, (s, e, _) = randomness[:32], self._noise(randomness[32:], 16 * self.k)
        b = _plain_matrix(rho, self.k, self.prng == "shake") @ s.reshape(8, -1).T
        return rho + pack(b.ravel() + e, self.bits), pack(s, 16)

    def encrypt(self, pk: bytes, message: bytes, coins: bytes) -> bytes:
        y, e1, e2 = self._noise(coins, 16 * self.k + 64)
        y, b, width = y.reshape(8, -1), unpack(pk[32:], self.bits), self.message_bytes // 8
        u = (y @ _plain_matrix(pk[:32], self.k, self.prng == "shake")).ravel() + e1
        v = (y @ b.reshape(-1, 8)).ravel() + e2 + unpack(message, width) * (self.q >> width)
        return pack(np.append(u, v), self.bits)

    def decrypt(self, sk: bytes, ct: bytes) -> bytes:
        u, v = np.split(unpack(ct, self.bits), [8 * self.k])
        step = self.q >> (width := self.message_bytes // 8)
        rest = v - (u.reshape(8, -1) @ unpack(sk, 16).reshape(8, -1).T).ravel()
        return pack((rest + step // 2) // step, width)


class Structured(Study):
    """Products are schoolbook ones; the transform only says how keys and the matrix are written."""

    @property
    def pk_bytes(self) -> int:
        return 32 + self.k * self.n * self.bits // 8

    def _matrices(self) -> tuple[Ints, Ints]:
        points = self.n if self.q % (2 * self.n) == 1 else self.n // 2
        root = next(r for r in range(self.q) if pow(r, points, self.q) == self.q - 1)
        forward, inverse = matrices(self.q, points, root)
        return forward[reversed_indices(points)], inverse[:, reversed_indices(points)]

    def _apply(self, matrix: Ints, polys: Ints) -> Ints:
        return (matrix @ polys.reshape(len(polys), len(matrix), -1) % self.q).reshape(-1, self.n)

    def _encode_key(self, polys: Ints) -> bytes:
        return pack(self._apply(self._matrices()[0], polys), self.bits)

    def _decode_key(self, data: bytes) -> Ints:
        return self._apply(self._matrices()[1], unpack(data, self.bits).reshape(-1, self.n))

    def _entry(self, rho: bytes, i: int, j: int) -> Ints:
        count = self.steps + 1
        if self.prng == "shake":
            words = unpack(shake128(rho + bytes([j, i]), 2 * self.n * count), 16)
            fields = words.reshape(-1, count, 4).swapaxes(0, 1).reshape(count, -1)
        else:
            ivs = (j + 256 * i + 65536 * t for t in range(count))
            fields = np.array([unpack(key_stream(rho, iv, 2 * self.n), 16) for iv in ivs])
        columns = (fields % 2**self.bits).T.tolist()
        return np.array([next((c for c in cs if c < self.q), cs[-1] - self.q) for cs in columns])

    def _matrix(self, rho: bytes) -> Ints:
        entries = [self._entry(rho, i, j) for i in range(self.k) for j in range(self.k)]
        return self._apply(self._matrices()[1], np.array(entries)).reshape(self.k, self.k, -1)

    def _noise(self, seed: bytes, polys: int) -> list[Ints]:
        data = self._noise_bytes(seed, polys * self.n * self.half // 4)
        return np.split(binomial(data, self.half).reshape(-1, self.n), [self.k, 2 * self.k])

    def _times(self, rows: Ints, s: Ints) -> Ints:
        return np.array([sum(map(ring_product, row, s)) for row in rows])

    def pke_keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        rho, (s, e, _) = randomness[:32], self._noise(randomness[32:], 2 * self.k)
        return rho + self._encode_key(self._times(self._matrix(rho), s) + e), self._encode_key(s)

    def encrypt(self, pk: bytes, message: bytes, coins: bytes) -> bytes:
        y, e1, e2 = self._noise(coins, 2 * self.k + 1)
        u = self._times(self._matrix(pk[:32]).swapaxes(0, 1), y) + e1
        v = self._times(self._decode_key(pk[32:])[None], y) + e2
        return pack(np.append(u, v + from_message(message, self.n, self.q)) % self.q, self.bits)

    def decrypt(self, sk: bytes, ct: bytes) -> bytes:
        polys = unpack(ct, self.bits).reshape(-1, self.n)
        return to_message(self._times(polys[None, :-1], self._decode_key(sk)) - polys[-1], self.q)


def model(scheme: str, options: Mapping[str, int | str]) -> Study:
    n, k, q, half, size = SETS[scheme]
    prng, steps = str(options.get("prng", "shake")), int(options.get("rejection_steps", 1))
    return (Plain if n == 1 else Structured)(
        n, k, int(options.get("q", q)), half, size, prng, steps
    )
