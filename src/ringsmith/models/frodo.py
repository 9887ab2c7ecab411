"""FrodoKEM with SHAKE: salted, and the unsalted eFrodoKEM of round 3."""

from dataclasses import dataclass, replace

import numpy as np

from ringsmith.models.common import Ints, pack, shake128, shake256, unpack


@dataclass(frozen=True)
class Frodo:
    n: int
    d: int
    b: int
    table: tuple[int, ...]
    salted: bool = True

    @property
    def _length(self) -> int:
        return 8 * self.b

    @property
    def _seed_bytes(self) -> int:
        return self._length * (1 + self.salted)

    @property
    def draws(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return (self._length + self._seed_bytes + 16,), (self._length * (1 + 2 * self.salted),)

    def _xof(self, data: bytes, size: int) -> bytes:
        return (shake128 if self.n == 640 else shake256)(data, size)

    def _matrix(self, seed: bytes) -> Ints:
        rows = (shake128(i.to_bytes(2, "little") + seed, 2 * self.n) for i in range(self.n))
        return unpack(b"".join(rows), 16).reshape(self.n, self.n)

    def _noise(self, seed: bytes, count: int) -> list[Ints]:
        words = unpack(self._xof(seed, 2 * count), 16)
        samples = np.searchsorted(self.table, words >> 1) * (1 - 2 * (words & 1))
        return np.split(samples, [8 * self.n, 16 * self.n])

    def keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        s, seed = randomness[: self._length], self._xof(randomness[-16:], 16)
        st, e, _ = self._noise(b"\x5f" + randomness[self._length : -16], 16 * self.n)
        b = self._matrix(seed) @ st.reshape(8, -1).T + e.reshape(-1, 8)
        pk = seed + pack(b, self.d, "big")
        return pk, s + pk + pack(st, 16) + self._xof(pk, self._length)

    def _encrypt(self, pk: bytes, pkh: bytes, mu: bytes, salt: bytes) -> tuple[bytes, bytes]:
        derived = self._xof(pkh + mu + salt, self._seed_bytes + self._length)
        s, e1, e2 = self._noise(b"\x96" + derived[: self._seed_bytes], 16 * self.n + 64)
        s, b = s.reshape(8, -1), unpack(pk[16:], self.d, "big").reshape(-1, 8)
        c1 = (s @ self._matrix(pk[:16])).ravel() + e1
        c2 = (s @ b).ravel() + e2 + (unpack(mu, self.b) << (self.d - self.b))
        return pack(np.append(c1, c2), self.d, "big") + salt, derived[self._seed_bytes :]

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        mu, salt = randomness[: self._length], randomness[self._length :]
        ct, k = self._encrypt(pk, self._xof(pk, self._length), mu, salt)
        return ct, self._xof(ct + k, self._length)

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        size, cut = self._length, self._length + 16 + self.n * self.d
        body, salt = ct[: (self.n + 8) * self.d], ct[(self.n + 8) * self.d :]
        c1, c2 = np.split(unpack(body, self.d, "big"), [8 * self.n])
        m = c2 - (c1.reshape(8, -1) @ unpack(sk[cut:-size], 16).reshape(8, -1).T).ravel()
        mu = pack((m + (1 << (self.d - self.b - 1))) >> (self.d - self.b), self.b)
        again, k = self._encrypt(sk[size:cut], sk[-size:], mu, salt)
        return self._xof(ct + (k if again == ct else sk[:size]), size)


_SALTED = (
    Frodo(
        640,
        15,
        2,
        (4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766, 32767),
    ),
    Frodo(976, 16, 3, (5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766, 32767)),
    Frodo(1344, 16, 4, (9142, 23462, 30338, 32361, 32725, 32765, 32767)),
)
MODELS = {
    **{f"frodokem-{model.n}": model for model in _SALTED},
    **{f"efrodokem-{model.n}": replace(model, salted=False) for model in _SALTED},
}
