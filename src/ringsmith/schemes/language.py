"""What a scheme description may say: byte strings, polynomials, and the steps between them.

A description is ordinary Python that calls a `Machine`. Nothing is computed; each call records a
job. A unit runs its jobs in the order in which they were recorded, and all units run at once.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from enum import Enum
from typing import Generic, Protocol, TypeVar

from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES

M = TypeVar("M", bound="Machine")
P = TypeVar("P")


class Hash(Enum):
    """The functions of FIPS 202; the value is the name in RTL and the rate in words."""

    SHA3_256 = ("Sha3_256", 17)
    SHA3_512 = ("Sha3_512", 9)
    SHAKE128 = ("Shake128", 21)
    SHAKE256 = ("Shake256", 17)


class Trivium:
    """The stream cipher, as a generator. Its key is the first ten bytes of its seed."""

    SEED_BYTES = 16


Generator = Hash | Trivium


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

    def part(self, offset: int, size: int) -> "Bytes":
        if not 0 <= offset <= len(self) - size:
            raise CompileError(f"{len(self)} bytes have no {size} at {offset}")
        return self.split(offset, size, len(self) - offset - size)[1]

    def parts(self, count: int) -> list["Bytes"]:
        """Cut into so many parts of one size."""
        return self.split(*[len(self) // count] * count)

    def split(self, *sizes: int) -> list["Bytes"]:
        """Cut into parts of these sizes, which must add up to the whole."""
        if sum(sizes) != len(self):
            raise CompileError(f"cannot cut {len(self)} bytes into {sizes}")
        parts, at = [], 0
        for size in map(words_in, sizes):
            parts.append(Bytes(self.words[at : at + size]))
            at += size
        return parts


def padded(size: int) -> int:
    return size + -size % WORD_BYTES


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
    """The steps that every datapath has. ``name`` labels a job in the generated programs."""

    def receive(self, name: str, size: int) -> Bytes:
        """The next field of the command, with its padding."""

    def send(self, name: str, value: Bytes, size: int | None = None, **parts: Bytes) -> None:
        """The next field of the response: ``size`` bytes and padding. ``parts`` are runs in it."""

    def hash(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes = b"") -> Bytes:
        """``size`` bytes of ``function(data + suffix)``."""

    def require_equal(self, name: str, a: Bytes, b: Bytes) -> None:
        """Fail the command unless ``a == b``."""

    def select(self, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes) -> Bytes:
        """``equal if a == b else otherwise``, in constant time. Once a command."""

    def sample_ntt(self, name: str, seed: Bytes, suffix: bytes) -> Poly:
        """FIPS 203, Algorithm 7, or FIPS 204, Algorithm 30, on a public seed."""

    def ntt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 9, or FIPS 204, Algorithm 41."""

    def intt(self, poly: Poly) -> Poly:
        """FIPS 203, Algorithm 10, or FIPS 204, Algorithm 42."""

    def dot(self, streamed: Sequence[Poly], kept: Sequence[Poly]) -> Poly:
        """The sum of products in the NTT domain. ``kept`` may be used again; ``streamed`` not."""

    def then(self, name: str) -> None:
        """Let every step so far finish. Byte strings and kept polynomials last; streams do not."""

    def store(self, polys: Sequence[Poly], data: Bytes) -> None:
        """Put a key into the command's slot. The first polynomial and word must be public."""

    def recall(self, name: str, index: int) -> Poly:
        """Polynomial number ``index`` of the command's slot, to stream into ``dot``."""

    def recall_bytes(self, size: int) -> Bytes:
        """The bytes of the command's slot, with zeros after them. Before any hash."""


class KemMachine(Machine, Protocol):
    """The further steps of FIPS 203."""

    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """Algorithm 8, on 64 eta bytes; plus Decompress_1 of ``message``, if given."""

    def decode(self, name: str, data: Bytes, *, check: bool = False) -> Poly:
        """ByteDecode_12. With ``check``, refuse the key if a value was not reduced."""

    def decompress(self, name: str, data: Bytes) -> Poly:
        """Decompress_d(ByteDecode_d(data)), on 32 d bytes."""

    def encode(self, name: str, value: Poly | Sum) -> Bytes:
        """ByteEncode_12."""

    def compress(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        """ByteEncode_d(Compress_d(value))."""


class XofMachine(Machine, Protocol):
    """The further hashing of the schemes that came before the standards."""

    def digest(
        self,
        name: str,
        function: Generator,
        data: Bytes,
        size: int,
        *,
        prefix: bytes = b"",
        suffix: bytes = b"",
        length: int | None = None,
        times: int = 1,
    ) -> Bytes:
        """``size`` bytes of ``function(prefix + data[:length] + suffix)``, with at most one of the
        three; for Trivium the suffix is the IV. ``times`` such follow each other, while the last
        byte of the suffix counts up."""


class DsaMachine(Machine, Protocol):
    """The further steps of FIPS 204. Steps that round give their result already encoded."""

    def hash_message(self, tr: Bytes) -> Bytes:
        """mu = H(tr || M', 64) of the host's message, or the mu that the host gave."""

    def attempts(self) -> AbstractContextManager[None]:
        """Repeat the block until no step in it rejects."""

    def keep(self, poly: Poly) -> Poly:
        """Hold a transformed polynomial, so that every attempt can stream it into ``dot``."""

    def sample_bounded(self, name: str, seed: Bytes, index: int) -> Bytes:
        """BitPack(RejBoundedPoly(seed || index), eta, eta): Algorithms 31 and 17."""

    def expand_mask(self, name: str, seed: Bytes, index: int, size: int) -> Bytes:
        """H(seed || kappa + index, size): Algorithm 34, line 4. An attempt adds l to kappa."""

    def sample_in_ball(self, seed: Bytes) -> Poly:
        """Algorithm 29. Once an attempt."""

    def unpack(self, name: str, data: Bytes, b: int, below: int | None = None) -> Poly:
        """BitUnpack (Algorithm 19) with upper end b. Fail unless the norm is under ``below``."""

    def unpack_t1(self, name: str, data: Bytes) -> Poly:
        """-t1 * 2^d."""

    def unpack_hints(self, data: Bytes) -> None:
        """Algorithm 21, for ``use_hint``. Fail if the encoding is malformed."""

    def power2round(self, row: int, t: Sum) -> tuple[Bytes, Bytes]:
        """t1 and t0: Algorithm 35."""

    def high_bits(self, row: int, w: Poly) -> Bytes:
        """Algorithm 37. w is kept for ``make_hint``."""

    def use_hint(self, row: int, w: Poly) -> Bytes:
        """Algorithm 40."""

    def response(self, index: int, z: Sum) -> Bytes:
        """z; reject unless its norm is under gamma1 - beta."""

    def make_hint(self, row: int, cs2: Poly, ct0: Poly) -> None:
        """Algorithm 7, lines 21 to 28, for a row of w: the hints, and the bounds on r0, ct0, h."""

    def pack_hints(self) -> Bytes:
        """Algorithm 20, of the accepted attempt."""


@dataclass(frozen=True)
class Scheme(Generic[M, P]):
    """A parameter set: its code on the wire, and a description of each operation."""

    code: int
    parameters: P
    operations: Mapping[str, Callable[[M, P], None]]

    def extended(self, *commands: Callable[[M, P], None]) -> "Scheme[M, P]":
        """Return it with further commands, each named as its function."""
        return replace(self, operations={**self.operations, **{c.__name__: c for c in commands}})
