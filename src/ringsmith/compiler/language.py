"""The values of a scheme's description: byte strings and polynomials, and their types.

A description is ordinary Python that calls the steps of a `Tracer`. Nothing is computed; each call
records a job. A unit runs its jobs in the order in which they were recorded, and all units run at
once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Generic, TypeVar

from ringsmith.compiler.jobs import End, Job, Word
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES

P = TypeVar("P")


def words_in(size: int) -> int:
    """Return the number of words in ``size`` bytes, which must be whole words."""
    if size % WORD_BYTES:
        raise CompileError(f"byte strings are cut at multiples of {WORD_BYTES}, not at {size}")
    return size // WORD_BYTES


def padded(size: int) -> int:
    return size + -size % WORD_BYTES


@dataclass(frozen=True)
class Bytes:
    """A byte string that the core will hold. ``+`` joins two without moving any data.

    Each word is public or secret, and whatever is made from a secret is secret.
    """

    words: tuple[Word, ...] = ()

    def __len__(self) -> int:
        return WORD_BYTES * len(self.words)

    def __add__(self, other: "Bytes") -> "Bytes":
        return Bytes(self.words + other.words)

    @property
    def secret(self) -> bool:
        return any(word.secret for word in self.words)

    def declassified(self) -> "Bytes":
        """Return the same bytes as public: the scheme holds that they give nothing away."""
        return Bytes(tuple(replace(word, secret=False) for word in self.words))

    def classified(self) -> "Bytes":
        return Bytes(tuple(replace(word, secret=True) for word in self.words))

    def require_public(self, what: str) -> None:
        if self.secret:
            raise CompileError(f"{what} must be public, but is made from a secret")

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


def join(parts: Sequence[Bytes]) -> Bytes:
    return sum(parts, Bytes())


@dataclass(frozen=True)
class Ring:
    """Z_q[X] / (X^n + 1). With n = 1 it is the integers modulo q."""

    q: int
    n: int

    def __str__(self) -> str:
        return f"Z_{self.q}[X] / (X^{self.n} + 1)"

    @property
    def bits(self) -> int:
        """Of a residue."""
        return (self.q - 1).bit_length()


class Domain(Enum):
    COEFFICIENTS = "the coefficient domain"
    NTT = "the NTT domain"


@dataclass(frozen=True)
class Poly:
    """A polynomial on its way out of a port."""

    maker: Job
    port: End
    ring: Ring
    domain: Domain
    secret: bool

    @property
    def name(self) -> str:
        return self.maker.name

    def require(self, ring: Ring, domain: Domain | None, step: str) -> None:
        """Raise CompileError unless it has the type that a step takes."""
        if self.ring != ring:
            raise CompileError(f"{step} works in {ring}, but {self.name} is in {self.ring}")
        if domain and self.domain is not domain:
            raise CompileError(
                f"{step} takes {domain.value}, but {self.name} is in {self.domain.value}"
            )

    def __add__(self, other: "Poly") -> "Sum":
        other.require(self.ring, self.domain, f"a sum with {self.name}")
        return Sum(self, other, subtract=False)

    def __sub__(self, other: "Poly") -> "Sum":
        other.require(self.ring, self.domain, f"a difference from {self.name}")
        return Sum(self, other, subtract=True)


@dataclass(frozen=True)
class Sum:
    """A sum or difference, formed by the step that takes it."""

    left: Poly
    right: Poly
    subtract: bool


def terms(value: Poly | Sum) -> tuple[Poly, ...]:
    return (value,) if isinstance(value, Poly) else (value.left, value.right)


# A description of one command. It takes the machine's steps, and the parameters.
Operation = Callable[[Any, P], None]


@dataclass(frozen=True)
class Scheme(Generic[P]):
    """A parameter set: its code on the wire, and a description of each command."""

    code: int
    parameters: P
    operations: Mapping[str, Operation[P]]
    counter_step: int = 0  # that each pass of `attempts` adds to the core's counter


def by_name(*operations: Operation[P]) -> dict[str, Operation[P]]:
    """Return descriptions as `Scheme` takes them, each named as its function."""
    return {operation.__name__: operation for operation in operations}
