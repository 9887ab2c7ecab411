"""What a scheme description may say: byte strings, polynomials, and the steps between them.

A description is ordinary Python that calls a `Machine`. Nothing is computed; each call records a
job. A unit runs its jobs in the order in which they were recorded, and all units run at once.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES


class Hash(Enum):
    """The functions of FIPS 202; the value is the name in RTL and the rate in words."""

    SHA3_256 = ("Sha3_256", 17)
    SHA3_512 = ("Sha3_512", 9)
    SHAKE128 = ("Shake128", 21)
    SHAKE256 = ("Shake256", 17)


def words_in(size: int) -> int:
    """Return the number of words in ``size`` bytes, which must be whole words."""
    if size % WORD_BYTES:
        raise CompileError(f"byte strings are cut at multiples of {WORD_BYTES}, not at {size}")
    return size // WORD_BYTES


@dataclass(frozen=True)
class Bytes:
    """A byte string that the core will hold. ``+`` joins two without moving any data."""

    words: tuple[Hashable, ...] = ()

    def __len__(self) -> int:
        return WORD_BYTES * len(self.words)

    def __add__(self, other: "Bytes") -> "Bytes":
        return Bytes(self.words + other.words)

    def split(self, *sizes: int) -> list["Bytes"]:
        """Cut into parts of these sizes, which must add up to the whole."""
        if sum(sizes) != len(self):
            raise CompileError(f"cannot cut {len(self)} bytes into {sizes}")
        parts, at = [], 0
        for size in map(words_in, sizes):
            parts.append(Bytes(self.words[at : at + size]))
            at += size
        return parts


def join(parts: Sequence[Bytes]) -> Bytes:
    return sum(parts, Bytes())


@dataclass(frozen=True)
class Poly:
    """A polynomial on its way between two units."""

    source: Hashable

    def __add__(self, other: "Poly") -> "Sum":
        return Sum(self, other, subtract=False)

    def __sub__(self, other: "Poly") -> "Sum":
        return Sum(self, other, subtract=True)


@dataclass(frozen=True)
class Sum:
    """A sum or difference, formed as it is encoded."""

    left: Poly
    right: Poly
    subtract: bool


class Machine(Protocol):
    """The steps on offer. ``name`` labels a job in the generated programs."""

    def receive(self, name: str, size: int) -> Bytes:
        """The next field of the command."""

    def send(self, name: str, value: Bytes, **parts: Bytes) -> None:
        """The next field of the response; ``parts`` names runs within it."""

    def hash(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes = b"") -> Bytes:
        """``size`` bytes of ``function(data + suffix)``."""

    def require_equal(self, name: str, a: Bytes, b: Bytes) -> None:
        """Refuse the key unless ``a == b``."""

    def select(self, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes) -> Bytes:
        """``equal if a == b else otherwise``, in constant time. Once a command."""

    def sample_ntt(self, name: str, seed: Bytes, suffix: bytes) -> Poly:
        """FIPS 203, Algorithm 7, on a public seed."""

    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """FIPS 203, Algorithm 8, on 64 eta bytes; plus Decompress_1 of ``message``, if given."""

    def decode(self, name: str, data: Bytes, *, check: bool = False) -> Poly:
        """ByteDecode_12. With ``check``, refuse the key if a value was not reduced."""

    def decompress(self, name: str, data: Bytes) -> Poly:
        """Decompress_d(ByteDecode_d(data)), on 32 d bytes."""

    def ntt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 9."""

    def intt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 10."""

    def dot(self, streamed: Sequence[Poly], kept: Sequence[Poly]) -> Poly:
        """The sum of products in the NTT domain. ``kept`` may be used again; ``streamed`` not."""

    def encode(self, name: str, value: Poly | Sum) -> Bytes:
        """ByteEncode_12."""

    def compress(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        """ByteEncode_d(Compress_d(value))."""


@dataclass(frozen=True)
class Scheme:
    """A parameter set: its ring, its code on the wire, and a description of each operation."""

    code: int
    q: int
    n: int
    zeta: int
    rank: int
    operations: Mapping[str, Callable[[Machine], None]]
