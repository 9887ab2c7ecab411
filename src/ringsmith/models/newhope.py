"""NewHope-CCA, version 1.1."""

from dataclasses import dataclass

import numpy as np

from ringsmith.models.common import Ints, binomial, pack, shake128, shake256, unpack
from ringsmith.models.evaluation import matrices, reversed_indices

Q = 12289


def from_message(message: bytes, n: int, q: int) -> Ints:
    return np.tile(unpack(message, 1), n // 256) * (q // 2)


def to_message(v: Ints, q: int) -> bytes:
    distances = np.abs(v % q - q // 2).reshape(-1, 256)
    return pack((distances.sum(axis=0) < len(distances) * q // 4).astype(np.int64), 1)


@dataclass(frozen=True)
class NewHope:
    n: int
    psi: int

    draws = ((32, 32), (32,))

    def _uniform(self, seed: bytes) -> Ints:
        blocks = (unpack(shake128(seed + bytes([b]), 840), 16) for b in range(self.n // 64))
        return np.concatenate([words[words < 5 * Q][:64] for words in blocks])

    def _noise(self, seed: bytes, nonce: int) -> Ints:
        blocks = (shake256(seed + bytes([nonce, b]), 128) for b in range(self.n // 64))
        return binomial(b"".join(blocks), 8)

    def _transformed_noise(self, seed: bytes, nonce: int) -> Ints:
        forward, _ = matrices(Q, self.n, self.psi)
        return forward @ self._noise(seed, nonce)[reversed_indices(self.n)] % Q

    def _sample(self, a_seed: bytes, seed: bytes) -> tuple[Ints, bytes]:
        s, e = (self._transformed_noise(seed, nonce) for nonce in range(2))
        return s, pack((self._uniform(a_seed) * s + e) % Q, 14)

    def _product(self, packed: bytes, s: Ints) -> Ints:
        return matrices(Q, self.n, self.psi)[1] @ (unpack(packed, 14) * s % Q)

    def _encrypt(self, pk: bytes, pk_hash: bytes, message: bytes) -> tuple[bytes, bytes]:
        derived = shake256(b"\x08" + message + pk_hash, 96)
        t, u = self._sample(pk[-32:], coins := derived[32:64])
        v = self._product(pk[:-32], t) + self._noise(coins, 2) + from_message(message, self.n, Q)
        return u + pack((8 * (v % Q) + Q // 2) // Q, 3) + derived[64:], derived[:32]

    def keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        seeds = shake256(b"\x01" + randomness[:32], 64)
        s, b = self._sample(seeds[:32], seeds[32:])
        pk = b + seeds[:32]
        return pk, pack(s, 14) + pk + shake256(pk, 32) + randomness[32:]

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        ct, key = self._encrypt(pk, shake256(pk, 32), shake256(b"\x04" + randomness, 32))
        return ct, shake256(key + shake256(ct, 32), 32)

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        size = 14 * self.n // 8
        v = (unpack(ct[size:-32], 3) * Q + 4) >> 3
        message = to_message(self._product(ct[:size], unpack(sk[:size], 14)) - v, Q)
        again, key = self._encrypt(sk[size:-64], sk[-64:-32], message)
        return shake256((key if again == ct else sk[-32:]) + shake256(ct, 32), 32)


MODELS = {"newhope-512": NewHope(512, 10968), "newhope-1024": NewHope(1024, 7)}
