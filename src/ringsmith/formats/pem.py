"""PEM blocks (RFC 7468), among any other text."""

import base64
import re
import textwrap
from collections.abc import Collection
from pathlib import Path

from ringsmith.errors import InputError

_MARK = re.compile(r"-----(BEGIN|END) ([A-Z0-9 #-]{1,40}?)-----")


def encode(label: str, der: bytes) -> bytes:
    body = textwrap.fill(base64.b64encode(der).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


def recognizes(text: str) -> bool:
    return "-----BEGIN" in text or "-----END" in text


def labels(text: str) -> list[str]:
    return list(dict.fromkeys(mark[2] for mark in _MARK.finditer(text)))


def decode(text: str, wanted: Collection[str], path: Path) -> list[bytes]:
    """Return the blocks with these labels. Half of one is an error: it may be the one meant."""
    marks = [mark for mark in _MARK.finditer(text) if mark[2] in wanted]
    blocks = []
    for begin, end in zip(marks[::2], [*marks[1::2], None], strict=False):
        if begin[1] != "BEGIN" or end is None or end.groups() != ("END", begin[2]):
            missing = "END" if begin[1] == "BEGIN" else "BEGIN"
            raise InputError(f"{path} is truncated: its PEM {begin[2]} has no {missing} line")
        # A key out of JSON or an environment variable has its line breaks spelled out.
        body = re.sub(r"\s|\\[rn]", "", text[begin.end() : end.start()])
        try:
            blocks.append(base64.b64decode(body, validate=True))
        except ValueError:
            raise InputError(f"{path}: its PEM {begin[2]} is truncated or not base64") from None
    return blocks
