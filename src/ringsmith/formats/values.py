"""Bare values in files: written in a chosen form, read in any."""

import re
from enum import StrEnum
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.formats import files

LIMIT = 1 << 20


class Format(StrEnum):
    RAW = "raw"
    HEX = "hex"


def encode(value: bytes, form: Format) -> bytes:
    return value if form is Format.RAW else value.hex().encode() + b"\n"


def from_hex(text: str) -> bytes | None:
    """Return the bytes of hex digits, which may have 0x in front and spaces or colons between."""
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    return bytes.fromhex(digits) if re.fullmatch(r"(?:[0-9a-f]{2})+", digits) else None


def decode(data: bytes, size: int) -> bytes | None:
    """Return a value of a known size, which tells raw from hex."""
    decoded = from_hex(files.decode_text(data))
    # Half a value in hex is as long as a whole one raw. No real value is all hex digits, but a
    # test pattern may repeat one byte.
    if len(data) == size and (decoded is None or len(set(data)) == 1):
        return data
    return decoded if decoded is not None and len(decoded) == size else None


def wrong_size(path: Path, data: bytes, size: int, what: str) -> InputError:
    decoded = from_hex(files.decode_text(data))
    found = f"{len(data)} bytes" if decoded is None else f"{len(decoded)} bytes in hex"
    return InputError(f"{path} holds {found}, but {what} is {size} bytes, raw or in hex")


def read(path: Path, size: int, what: str) -> bytes:
    data = files.read_bytes(path, LIMIT)
    if (value := decode(data, size)) is None:
        raise wrong_size(path, data, size, what)
    return value
