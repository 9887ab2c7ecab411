"""What a description of a ring or module LWE scheme may say."""

from dataclasses import dataclass
from typing import Protocol

from ringsmith.schemes.language import Bytes, Generator, Poly, Sum, XofMachine


@dataclass(frozen=True)
class Ring:
    """Z_q[X] / (X^n + 1), vectors of k, and binomial noise with parameter ``spread``."""

    n: int
    k: int
    q: int
    spread: int
    root: int = 0  # if given, transforms use this root of unity and NewHope's order

    @property
    def poly_bytes(self) -> int:
        return self.n * self.q.bit_length() // 8


class RingMachine(XofMachine, Protocol):
    def uniform(self, name: str, function: Generator, seed: Bytes, suffix: bytes) -> Poly:
        """With a fixed number of candidates for each coefficient."""

    def uniform_blocks(self, name: str, seed: Bytes) -> Poly:
        """By rejection, from SHAKE128 of the seed and the number of each block of 64."""

    def binomial(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        """Plus floor(q / 2) times the copies of ``message``, if given."""

    def decode(self, name: str, data: Bytes) -> Poly:
        """Residues; or, from three bits a coefficient, eighths of q."""

    def encode(self, name: str, value: Poly | Sum, bits: int = 0) -> Bytes:
        """As residues; or, with ``bits`` of 3 or 1, as eighths of q or as a message."""
