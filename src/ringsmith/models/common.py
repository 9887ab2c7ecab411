"""What the models share: their interface, bit packing, hashes and polynomial products."""

import hashlib
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Order = Literal["little", "big"]


class Model(Protocol):
    @property
    def draws(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The sizes of the calls to the random source, in keygen and in encaps."""

    def keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        """Return the public and the secret key."""

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        """Return the ciphertext and the shared secret."""

    def decaps(self, sk: bytes, ct: bytes) -> bytes: ...


def _places(bits: int, order: Order) -> Ints:
    return np.arange(bits, dtype=np.int64)[:: 1 if order == "little" else -1]


def pack(values: Ints, bits: int, order: Order = "little") -> bytes:
    """Return the values mod 2^bits as one stream, padded with zeros to a whole byte."""
    stream = values.reshape(-1, 1) >> _places(bits, order) & 1
    return np.packbits(stream.astype(np.uint8), bitorder=order).tobytes()


def unpack(data: bytes, bits: int, order: Order = "little") -> Ints:
    if bits == 16 and order == "little":
        return np.frombuffer(data, "<u2").astype(np.int64)
    stream = np.unpackbits(np.frombuffer(data, np.uint8), bitorder=order).astype(np.int64)
    return stream[: len(stream) // bits * bits].reshape(-1, bits) @ (1 << _places(bits, order))


def ones(values: Ints, bits: int) -> Ints:
    """Return the number of ones in the low bits of each value."""
    return np.asarray((values[..., None] >> np.arange(bits) & 1).sum(axis=-1))


def binomial(data: bytes, half: int) -> Ints:
    """Return, for each field of 2 * half bits, the ones in its low half less those in its high."""
    fields = unpack(data, 2 * half)
    return ones(fields, half) - ones(fields >> half, half)


def ring_product(a: Ints, b: Ints, wrap: int = -1) -> Ints:
    """Return a * b over the integers, with x^n = wrap."""
    whole = np.append(np.convolve(a, b), 0)
    return np.asarray(whole[: len(a)] + wrap * whole[len(a) :])


def sha3(data: bytes) -> bytes:
    return hashlib.sha3_256(data).digest()


def shake128(data: bytes, size: int) -> bytes:
    return hashlib.shake_128(data).digest(size)


def shake256(data: bytes, size: int) -> bytes:
    return hashlib.shake_256(data).digest(size)
