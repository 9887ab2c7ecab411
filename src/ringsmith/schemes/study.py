"""LWE, RLWE and MLWE encryption after Zijlstra, Bigou and Tisserand, in the format of
docs/study.md. They are for measurement, not for protecting data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ringsmith.schemes import lwe
from ringsmith.schemes.language import Bytes, Generator, Hash, Poly, Trivium, join
from ringsmith.schemes.lwe import SIDE, MatrixMachine, Shape
from ringsmith.schemes.ring import Ring, RingMachine


class Row(NamedTuple):
    """Of the paper's Table I: A is k x k and the secret k x m, over Z_q[X] / (X^n + 1)."""

    n: int
    m: int
    k: int
    q: int
    spread: int  # lambda


SETS = {
    "lwe-640": Row(1, SIDE, 640, 2**15, 15),
    "lwe-976": Row(1, SIDE, 976, 2**16, 10),
    "lwe-1344": Row(1, SIDE, 1344, 2**16, 4),
    "rlwe-512": Row(512, 1, 1, 12289, 8),
    "rlwe-1024": Row(1024, 1, 1, 12289, 8),
    "mlwe-512": Row(256, 1, 2, 7681, 5),
    "mlwe-768": Row(256, 1, 3, 7681, 4),
    "mlwe-1024": Row(256, 1, 4, 7681, 3),
}
CODES = {name: code for code, name in enumerate(SETS, start=32)}
# The generators of the public matrix, and of the noise.
GENERATORS: dict[str, tuple[Generator, Generator]] = {
    "shake": (Hash.SHAKE128, Hash.SHAKE256),
    "hybrid": (Trivium(), Hash.SHAKE256),
    "trivium": (Trivium(), Trivium()),
}


def _seed(function: Generator, seed: Bytes) -> Bytes:
    return seed.part(0, Trivium.SEED_BYTES) if isinstance(function, Trivium) else seed


@dataclass(frozen=True)
class Plain:
    shape: Shape
    matrix: Generator
    noise: Generator

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        shape = self.shape
        message = SIDE * shape.message_bits
        return 32 + shape.packed_bytes, 2 * SIDE * shape.n, shape.ciphertext_bytes, message

    def keygen(
        self, hw: MatrixMachine, matrix_seed: Bytes, noise_seed: Bytes
    ) -> tuple[Bytes, Bytes]:
        count = SIDE * self.shape.n
        noise = hw.noise(self.noise, _seed(self.noise, noise_seed), S=count, E=count)
        b, s = lwe.keygen(hw, noise, self.matrix, _seed(self.matrix, matrix_seed))
        return matrix_seed + b, s

    def encrypt(self, hw: MatrixMachine, pk: Bytes, m: Bytes, coins: Bytes) -> Bytes:
        (rho, b), count = pk.split(32, self.shape.packed_bytes), SIDE * self.shape.n
        noise = hw.noise(self.noise, _seed(self.noise, coins), Y=count, E1=count, E2=SIDE * SIDE)
        return lwe.encrypt(hw, noise, self.matrix, _seed(self.matrix, rho), b, m)

    def decrypt(self, hw: MatrixMachine, sk: Bytes, c: Bytes) -> Bytes:
        return lwe.decrypt(hw, self.shape, sk, c)


@dataclass(frozen=True)
class Structured:
    """RLWE is MLWE with k = 1. Keys are in the NTT domain."""

    ring: Ring
    matrix: Generator
    noise: Generator

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        vector = self.ring.k * self.ring.poly_bytes
        return 32 + vector, vector, vector + self.ring.poly_bytes, 32

    def _noise(self, hw: RingMachine, seed: Bytes, polys: int) -> Iterator[Bytes]:
        size = polys * self.ring.n * self.ring.spread // 4
        return iter(hw.digest("noise", self.noise, _seed(self.noise, seed), size).parts(polys))

    def _small(self, hw: RingMachine, name: str, noise: Iterator[Bytes]) -> list[Poly]:
        return [hw.ntt(hw.binomial(f"{name}[{i}]", next(noise))) for i in range(self.ring.k)]

    def _entry(self, hw: RingMachine, rho: Bytes, i: int, j: int) -> Poly:
        return hw.uniform(f"A[{i}][{j}]", self.matrix, _seed(self.matrix, rho), bytes([j, i]))

    def _vector(self, hw: RingMachine, name: str, data: Bytes) -> Iterator[Poly]:
        return (hw.decode(f"{name}[{i}]", x) for i, x in enumerate(data.parts(self.ring.k)))

    def keygen(self, hw: RingMachine, matrix_seed: Bytes, noise_seed: Bytes) -> tuple[Bytes, Bytes]:
        ks, noise = range(self.ring.k), self._noise(hw, noise_seed, 2 * self.ring.k)
        s, e = self._small(hw, "s", noise), self._small(hw, "e", noise)
        sk = join([hw.encode(f"s[{i}]", s[i]) for i in ks])
        rows = (hw.dot([self._entry(hw, matrix_seed, i, j) for j in ks], s) for i in ks)
        return matrix_seed + join(
            [hw.encode(f"b[{i}]", row + e[i]) for i, row in enumerate(rows)]
        ), sk

    def encrypt(self, hw: RingMachine, pk: Bytes, m: Bytes, coins: Bytes) -> Bytes:
        """v comes before u: it needs no matrix."""
        ks, noise = range(self.ring.k), self._noise(hw, coins, 2 * self.ring.k + 1)
        rho, b = pk.split(32, len(pk) - 32)
        y, b_hat = self._small(hw, "y", noise), list(self._vector(hw, "b", b))
        *e1, e2 = noise
        v = hw.encode("v", hw.intt(hw.dot(b_hat, y)) + hw.binomial("e2 + m", e2, m))
        u = []
        for i in ks:
            product = hw.intt(hw.dot([self._entry(hw, rho, j, i) for j in ks], y))
            u.append(hw.encode(f"u[{i}]", product + hw.binomial(f"e1[{i}]", e1[i])))
        return join(u) + v

    def decrypt(self, hw: RingMachine, sk: Bytes, c: Bytes) -> Bytes:
        u, v = c.split(len(sk), self.ring.poly_bytes)
        u_hat = [hw.ntt(f) for f in self._vector(hw, "u", u)]
        product = hw.intt(hw.dot(list(self._vector(hw, "s", sk)), u_hat))
        return hw.encode("m'", product - hw.decode("v", v), 1)
