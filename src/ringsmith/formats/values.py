"""Keys, ciphertexts and secrets in files: written in a chosen form, read in any."""

import os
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


def read(path: Path, size: int, what: str) -> bytes:
    """Return a value of a known size, which tells raw from hex."""
    data = files.read_bytes(path, LIMIT)
    decoded = from_hex(files.decode_text(data))
    # Half a value in hex is as long as a whole one raw. No real value is all hex digits, but a
    # test pattern may repeat one byte.
    if len(data) == size and (decoded is None or len(set(data)) == 1):
        return data
    if decoded is not None and len(decoded) == size:
        return decoded
    if b"-----BEGIN " in data:
        raise InputError(f"{path} is PEM, which this version cannot read; give raw or hex")
    found = f"{len(data)} bytes" if decoded is None else f"{len(decoded)} bytes in hex"
    raise InputError(f"{path} holds {found}, but {what} is {size} bytes, raw or in hex")


def holds_secret_key(path: Path, size: int) -> bool:
    """Return whether a file that is about to be replaced looks like a secret key."""
    if files.is_stream(path) or not os.path.isfile(path):
        return False
    try:
        data = files.read_bytes(path, LIMIT)
    except InputError:
        return False
    return b"PRIVATE KEY-----" in data or len(from_hex(files.decode_text(data)) or data) == size
