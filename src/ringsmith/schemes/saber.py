"""Saber, round 3. ``ntt`` and ``intt`` do nothing on the schoolbook multiplier."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from ringsmith.schemes import transform
from ringsmith.schemes.language import Bytes, Hash, Poly, Scheme, Sum, XofMachine, join

N = 256
Q_BITS, P_BITS = 13, 10
H1 = 4
LIFTED_Q = 33550337  # 2^25 - 2^12 + 1


class SaberMachine(XofMachine, Protocol):
    """All arithmetic is mod q: a shorter field is scaled up to it, and rounded back down."""

    def unpack(self, name: str, data: Bytes) -> Poly: ...

    def checked(self, poly: Poly) -> Poly:
        """Refuse the key if an unpacked value is larger than any sample."""

    def binomial(self, name: str, data: Bytes) -> Poly: ...

    def expand(self, name: str, seed: Bytes, count: int) -> Iterator[Poly]:
        """The polynomials of SHAKE128(seed), in order and never stored."""

    def round(self, name: str, value: Poly | Sum, bias: int, bits: int) -> Bytes:
        """The top bits of value + bias."""

    def pack_secret(self, s: Poly) -> Bytes: ...


@dataclass(frozen=True)
class Saber:
    rank: int
    mu: int
    t: int

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        return 320 * self.rank + 32, 416 * self.rank, 320 * self.rank + 32 * self.t, 32

    def _secret(self, hw: SaberMachine, seed: Bytes) -> Iterator[Poly]:
        data = hw.digest("noise", Hash.SHAKE128, seed, 32 * self.mu * self.rank)
        return (hw.binomial(f"s[{i}]", part) for i, part in enumerate(data.parts(self.rank)))

    def _vector(self, hw: SaberMachine, name: str, data: Bytes) -> Iterator[Poly]:
        return (hw.unpack(f"{name}[{i}]", part) for i, part in enumerate(data.parts(self.rank)))

    def keygen(
        self, hw: SaberMachine, matrix_seed: Bytes, noise_seed: Bytes
    ) -> tuple[Bytes, Bytes]:
        """The matrix comes by rows and is used by columns, so here it goes through the store."""
        seed = hw.digest("seed of A", Hash.SHAKE128, matrix_seed, 32)
        s = list(self._secret(hw, noise_seed))
        s_hat = [hw.ntt(f) for f in s]
        a = hw.digest("A", Hash.SHAKE128, seed, 416 * self.rank**2).parts(self.rank**2)
        columns = (self._vector(hw, f"A^T[{i}]", join(a[i :: self.rank])) for i in range(self.rank))
        sums = [_dot(hw, column, s_hat) for column in columns]
        sk = join([hw.pack_secret(f) for f in s])
        return _rounded(hw, "b", sums) + seed, sk

    def encrypt(self, hw: SaberMachine, pk: Bytes, m: Bytes, coins: Bytes) -> Bytes:
        b, seed = pk.split(len(pk) - 32, 32)
        s_hat = [hw.ntt(f) for f in self._secret(hw, coins)]
        a = hw.expand("A", seed, self.rank**2)
        sums = [_dot(hw, [next(a) for _ in s_hat], s_hat) for _ in s_hat]
        v = _dot(hw, self._vector(hw, "b", b), s_hat)
        c1 = _rounded(hw, "b'", sums)
        return c1 + hw.round("c", hw.intt(v) - hw.unpack("m", m), H1 << Q_BITS - P_BITS, self.t)

    def decrypt(self, hw: SaberMachine, sk: Bytes, c: Bytes) -> Bytes:
        b, c2 = c.split(320 * self.rank, 32 * self.t)
        s_hat = [hw.ntt(hw.checked(f)) for f in self._vector(hw, "s", sk)]
        v = hw.intt(_dot(hw, self._vector(hw, "b'", b), s_hat))
        h2 = 256 - 2 ** (9 - self.t) + H1
        return hw.round("m'", v - hw.unpack("c", c2), h2 << Q_BITS - P_BITS, 1)


def _dot(hw: SaberMachine, row: Iterable[Poly], s_hat: Sequence[Poly]) -> Poly:
    return hw.dot([hw.ntt(f) for f in row], s_hat)


def _rounded(hw: SaberMachine, name: str, sums: Sequence[Poly]) -> Bytes:
    return join([hw.round(f"{name}[{i}]", hw.intt(f), H1, P_BITS) for i, f in enumerate(sums)])


_SETS = {"lightsaber": Saber(2, 10, 3), "saber": Saber(3, 8, 4), "firesaber": Saber(4, 6, 6)}
SCHEMES: dict[str, Scheme[SaberMachine, Saber]] = {
    name: Scheme(
        code,
        p,
        {
            "keygen": transform.keygen,
            "encaps": partial(transform.encaps, whiten=True),
            "decaps": transform.decaps,
        },
    )
    for code, (name, p) in enumerate(_SETS.items(), start=13)
}
