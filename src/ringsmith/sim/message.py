"""A command with a message, as packets (docs/protocol.md, Messages), in constant memory."""

import hashlib
import io
import os
from collections.abc import Callable, Collection, Iterator, Mapping

from ringsmith.design import Design
from ringsmith.errors import InputError, NoSuchKeywordError
from ringsmith.protocol import WORD_BYTES, Form
from ringsmith.sim import framing
from ringsmith.spelling import fold, hint

PART_BYTES = 1 << 16  # of the message, in each packet but the last
CONTEXT_LIMIT = 255
MU_BYTES = 64

# ACVP's name -> hashlib's, in the order of their OIDs: 2.16.840.1.101.3.4.2.1 and up.
PREHASHES = {
    "SHA2-256": "sha256",
    "SHA2-384": "sha384",
    "SHA2-512": "sha512",
    "SHA2-224": "sha224",
    "SHA2-512/224": "sha512_224",
    "SHA2-512/256": "sha512_256",
    "SHA3-224": "sha3_224",
    "SHA3-256": "sha3_256",
    "SHA3-384": "sha3_384",
    "SHA3-512": "sha3_512",
    "SHAKE-128": "shake_128",
    "SHAKE-256": "shake_256",
}
_XOF_BYTES = {"shake_128": 32, "shake_256": 64}
_OID_STEM = bytes.fromhex("06096086480165030402")


def packets(
    design: Design,
    method: str,
    values: Mapping[str, object],
    tag: int = 0,
    part: int = PART_BYTES,
    *,
    shared: bool = False,
    entropy: Callable[[int], bytes] = os.urandom,
) -> Iterator[bytes]:
    """Return the packets of any command. Arguments are checked at once; a file is read later.

    Beside the fields, ``values`` may hold ``message``, ``context``, ``prehash`` and ``interface``.
    """
    method = framing.command_name(method, values)
    first = framing.frame(design, method, values, tag, shared, entropy)
    if not design.commands[method].message_forms:
        return iter([first])
    context = framing.as_bytes("context", values.get("context", b""))
    prehash = values.get("prehash")
    form = _form(design, method, values.get("interface"), prehash, context)
    data = values["message"]
    if form is Form.PRE_HASH:
        data = _oid_and_digest(prehash, _reader(data))
    elif form is Form.EXTERNAL_MU:
        data, part = _reader(data)(MU_BYTES + 1), PART_BYTES
        if len(data) != MU_BYTES:
            raise InputError(f"the message of interface external-mu is mu, {MU_BYTES} bytes")
    own = {"message_form": form, "context_bytes": len(context)}
    header = framing.header(**{**framing.full_header_of(first), **own})
    fields = first[WORD_BYTES:] + context + bytes(-len(context) % WORD_BYTES)
    return in_parts(header, fields, data, part)


def in_parts(header: bytes, fields: bytes, message: object, part: int) -> Iterator[bytes]:
    """Return packets that each repeat the header, and have ``part`` bytes of the message."""
    read, bits = _reader(message), framing.full_header_of(header)

    def parts() -> Iterator[bytes]:
        lead = fields
        for piece in _pieces(read, part):
            yield framing.header(**{**bits, "more": len(piece) == part}) + lead + piece
            lead = b""

    return parts()


def _form(design: Design, method: str, interface: object, prehash: object, context: bytes) -> Form:
    if Form.PURE not in design.commands[method].message_forms:
        for name, value in (("context", context), ("prehash", prehash), ("interface", interface)):
            if framing.is_given(value):
                raise NoSuchKeywordError(f"{name} does not apply to {design.config.scheme}")
        return Form.INTERNAL
    forms = {fold(form.label): form for form in Form}
    implied = Form.PURE if prehash is None else Form.PRE_HASH
    form = implied if interface is None else forms.get(fold(str(interface)))
    if form is None:
        raise _unknown("interface", interface, [form.label for form in Form])
    if (form is Form.PRE_HASH) != (prehash is not None):
        verb = "needs" if prehash is None else "takes no"
        raise InputError(f"interface {form.label} {verb} prehash")
    if context and form not in (Form.PURE, Form.PRE_HASH):
        raise InputError(f"interface {form.label} takes no context")
    if len(context) > CONTEXT_LIMIT:
        raise InputError(f"context must be at most {CONTEXT_LIMIT} bytes, got {len(context)}")
    return form


def _reader(message: object) -> Callable[[int], bytes]:
    """Return a function that gives as many bytes as it is asked for, unless the message ends."""
    if isinstance(message, bytes | bytearray | memoryview):
        return io.BytesIO(bytes(message)).read
    if isinstance(message, io.TextIOBase) or not hasattr(message, "read"):
        raise InputError(f"message must be bytes or a binary file, got {type(message).__name__}")

    def read(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:  # a pipe may give less than it will have
            try:
                piece = message.read(size - len(data))
            except (OSError, ValueError) as error:
                raise InputError(f"cannot read the message: {error}") from error
            # None, from a file that does not block, must not pass for the end.
            if not framing.as_bytes("what the message file reads", piece):
                break
            data += piece
        return bytes(data)

    return read


def _pieces(read: Callable[[int], bytes], size: int) -> Iterator[bytes]:
    """Yield full pieces, then one that is shorter or empty."""
    while len(piece := read(size)) == size:
        yield piece
    yield piece


def _oid_and_digest(prehash: object, read: Callable[[int], bytes]) -> bytes:
    """FIPS 204, Algorithm 4, lines 10 to 22: the one hash that is the host's job."""
    for arc, (name, function) in enumerate(PREHASHES.items(), start=1):
        if fold(str(prehash)) in (fold(name), fold(function)):
            state = hashlib.new(function)
            for piece in _pieces(read, PART_BYTES):
                state.update(piece)
            size = [_XOF_BYTES[function]] if function in _XOF_BYTES else []
            return _OID_STEM + bytes([arc]) + state.digest(*size)
    raise _unknown("prehash", prehash, PREHASHES)


def _unknown(keyword: str, value: object, names: Collection[str]) -> InputError:
    near = hint(value, names)
    return InputError(f"{keyword} cannot be {value!r}{near}; it takes {', '.join(names)}")
