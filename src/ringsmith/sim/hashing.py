"""A hash for the host, as packets (docs/root-of-trust.md, Hashing)."""

from collections.abc import Iterator
from typing import NamedTuple

from ringsmith.design import Design
from ringsmith.errors import BadArgumentError, ConfigError, InputError
from ringsmith.protocol import HASHES, MOST_DIGEST_BYTES, WORD_BYTES, Form
from ringsmith.sim import framing, message
from ringsmith.spelling import fold, hint

FUNCTIONS = {op.name.lower().replace("_", "-"): op for op in HASHES}


class Request(NamedTuple):
    packets: Iterator[bytes]
    size: int  # of the digest,
    payload_bytes: int  # and with its padding


def request(
    design: Design,
    function: object,
    data: object,
    size: object = None,
    tag: int = 0,
    part: int = message.PART_BYTES,
) -> Request:
    """Arguments are checked at once; a file is read later."""
    if not design.config.has("hashing"):
        raise ConfigError(f"this {design.config.scheme} core is not built with hashing=yes")
    name = next((name for name in FUNCTIONS if fold(name) == fold(str(function))), None)
    if name is None:
        known = f"{hint(function, FUNCTIONS)}; it takes {', '.join(FUNCTIONS)}"
        raise InputError(f"function cannot be {function!r}{known}")
    command = design.commands[FUNCTIONS[name].name.lower()]
    if size is None and not command.sized:
        size = command.response_bytes
    if type(size) is not int:
        raise BadArgumentError(f"{name} needs a size, as a whole number of bytes; got {size!r}")
    if not command.sized and size != command.response_bytes:
        raise InputError(f"{name} gives {command.response_bytes} bytes, not {size}")
    if not 1 <= size <= MOST_DIGEST_BYTES:
        raise InputError(f"size must be from 1 to {MOST_DIGEST_BYTES} bytes, got {size}")
    words = -(-size // WORD_BYTES)
    high, low = divmod(words * command.sized, 256)
    lead = framing.header(
        operation=command.code, message_form=Form.INTERNAL, context_bytes=high, slot=low, tag=tag
    )
    return Request(message.in_parts(lead, b"", data, part), size, WORD_BYTES * words)
