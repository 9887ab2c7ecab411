"""Encryption from plain LWE with an 8 x n secret: the part that FrodoKEM and the study share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from ringsmith.schemes.language import Bytes, Generator, Poly, Sum, XofMachine

SIDE = 8  # the small dimension


@dataclass(frozen=True)
class Shape:
    """The noise is by ``table`` if there is one, and else binomial with parameter ``spread``."""

    n: int
    q_bits: int
    message_bits: int  # in each of 64 values
    spread: int = 0
    table: tuple[int, ...] = ()

    @property
    def packed_bytes(self) -> int:
        """Of an 8 x n matrix."""
        return self.n * self.q_bits

    @property
    def ciphertext_bytes(self) -> int:
        return (self.n + SIDE) * self.q_bits


class MatrixMachine(XofMachine, Protocol):
    """A `Poly` is here a matrix, row by row. The array holds one of 8 x (n + 8): its first n
    columns, and its ``corner``."""

    def noise(
        self, function: Generator, seed: Bytes, prefix: bytes = b"", **counts: int
    ) -> Iterator[Poly]:
        """So many samples under each name, in turn, from one run of the generator."""

    def expand(self, function: Generator, seed: Bytes) -> Poly:
        """The public n x n matrix: SHAKE of each row's number and the seed, or one key stream."""

    def unpack(self, name: str, data: Bytes, kind: str = "Packed") -> Poly:
        """``kind`` is Plain, Packed or Message, as rs_matrix_pkg::field_e."""

    def unpack_secret(self, name: str, data: Bytes) -> Poly:
        """Refuse the key if a value is larger than any sample."""

    def pack(self, name: str, value: Poly | Sum, kind: str = "Packed") -> Bytes: ...

    def hold(self, values: Poly, *, corner: bool = False) -> None: ...

    def hold_small(self, values: Poly) -> None: ...

    def held(self, *, corner: bool = False) -> Poly: ...

    def times_held(self, rows: Poly, *, add_small: bool = False) -> Poly:
        """rows * held^T."""

    def add_small_times(self, rows: Poly, *, corner: bool = False) -> None:
        """held += small * rows."""


def keygen(hw: MatrixMachine, noise: Iterator[Poly], a: Generator, seed: Bytes) -> list[Bytes]:
    """Return B = A S + E, and S^T."""
    hw.hold(next(noise))
    hw.hold_small(next(noise))
    b = hw.pack("B", hw.times_held(hw.expand(a, seed), add_small=True))
    return [b, hw.pack("S^T", hw.held(), "Plain")]


def encrypt(
    hw: MatrixMachine, noise: Iterator[Poly], a: Generator, seed: Bytes, b: Bytes, mu: Bytes
) -> Bytes:
    """Return S' A + E', and S' B + E'' + Encode(mu)."""
    hw.hold_small(next(noise))
    hw.hold(next(noise))
    hw.hold(next(noise), corner=True)
    hw.add_small_times(hw.expand(a, seed))
    c1 = hw.pack("B'", hw.held())
    hw.add_small_times(hw.unpack("B", b), corner=True)
    return c1 + hw.pack("C", hw.unpack("mu", mu, "Message") + hw.held(corner=True))


def decrypt(hw: MatrixMachine, shape: Shape, s: Bytes, c: Bytes) -> Bytes:
    c1, c2 = c.split(shape.packed_bytes, SIDE * shape.q_bits)
    hw.hold(hw.unpack_secret("S^T", s))
    product = hw.times_held(hw.unpack("B'", c1))
    return hw.pack("mu'", hw.unpack("C", c2) - product, "Message")
