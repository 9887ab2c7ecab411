"""A payload's secrets as XOR shares: each field that has some is followed by their mask."""

from collections.abc import Callable, Iterator, Sequence

from ringsmith.compiler.language import padded
from ringsmith.design import Field


def _places(field: Field) -> Iterator[int]:
    """Yield where in the payload each byte of a field's mask belongs."""
    for offset, size in field.secret:
        yield from range(field.offset + offset, field.offset + offset + size)


def _end(field: Field) -> int:
    return padded(field.offset + field.size)


def _add(payload: bytearray, field: Field, mask: bytes | bytearray) -> None:
    for at, byte in zip(_places(field), mask, strict=True):
        payload[at] ^= byte


def split(
    fields: Sequence[Field], payload: bytes | bytearray, entropy: Callable[[int], bytes]
) -> bytes:
    shares = bytearray(payload)
    for field in reversed(fields):  # so that a mask moves no field that is still to come
        if field.secret:
            _add(shares, field, mask := entropy(field.mask_bytes))
            shares[_end(field) : _end(field)] = mask
    return bytes(shares)


def join(fields: Sequence[Field], shares: bytes) -> bytes:
    payload = bytearray(shares)
    for field in fields:
        mask = slice(_end(field), _end(field) + field.mask_bytes)
        _add(payload, field, payload[mask])
        del payload[mask]
    return bytes(payload)
