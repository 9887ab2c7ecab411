"""From named values to a command packet, and from a response packet to named values."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from ringsmith.design import Command, Design
from ringsmith.errors import (
    AttemptCapError,
    BadArgumentError,
    ConfigError,
    InputError,
    InvalidKeyError,
    SimulationError,
    SlotError,
    SourceError,
)
from ringsmith.key_forms import Seed, Slot, as_slot
from ringsmith.protocol import (
    FULL_HEADER,
    HEADER,
    RESPONSE,
    WORD_BYTES,
    KeySource,
    Operation,
    Status,
    pack_word,
    unpack_word,
)
from ringsmith.sim import sharing, sides

_KEY_FAULTS: Mapping[int, str] = {
    Operation.ENCAPS: "the public key fails the modulus check of FIPS 203, 7.2",
    Operation.DECAPS: "the secret key fails the hash check of FIPS 203, 7.3",
    Operation.SIGN: "the secret key has a coefficient of s1 or s2 that is out of range",
    Operation.LOAD_SECRET_KEY: "the secret key fails its checks, and the slot is still empty",
    Operation.LOAD_PUBLIC_KEY: "the public key fails the modulus check of FIPS 203, 7.2",
}
_SLOT_FAULTS: Mapping[int, str] = {
    Status.EMPTY_SLOT: "holds no key of the kind and level that this command needs",
    Status.SLOT_IN_USE: "already holds a key; erase it first",
    Status.SLOT_LOCKED: "is locked until reset or zeroize",
}
_SOURCE_FAULTS: Mapping[int, str] = {
    Status.NO_ENTROPY: "the generator on the entropy port is starved, stuck or has failed",
    Status.NO_SEED: "the vault on the secret port gave no seed, or one of the wrong length",
}
_LAST_FIPS = 12  # parameter set of ML-KEM, ML-DSA and their forerunners
_KEYS = ("secret_key", "public_key")


def header(**fields: int) -> bytes:
    """The fields are those of HEADER, or of FULL_HEADER if any is only there."""
    layout = HEADER if fields.keys() <= dict(HEADER).keys() else FULL_HEADER
    return pack_word(layout, **fields).to_bytes(WORD_BYTES, "little")


def header_of(packet: bytes) -> Mapping[str, int]:
    return unpack_word(HEADER, int.from_bytes(packet[:WORD_BYTES], "little"))


def full_header_of(packet: bytes) -> Mapping[str, int]:
    return unpack_word(FULL_HEADER, int.from_bytes(packet[:WORD_BYTES], "little"))


def is_shared(packet: bytes) -> bool:
    return bool(full_header_of(packet)["shared"])


def as_bytes(name: str, value: object) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise BadArgumentError(f"{name} must be bytes, got {type(value).__name__}")
    return bytes(value)


def is_given(value: object) -> bool:
    """Return whether a keyword holds more than None or no bytes. Arrays cannot be compared."""
    return not (value is None or (isinstance(value, bytes | bytearray | memoryview) and not value))


def key_of(values: Mapping[str, object]) -> object:
    return next((values[name] for name in _KEYS if name in values), None)


def command_name(method: str, values: Mapping[str, object]) -> str:
    """Return the command that serves a method, given the form of its key and any ``slot``."""
    if isinstance(key := key_of(values), Seed | Slot) and not method.endswith(("_seed", "_slot")):
        return f"{method}_{'seed' if isinstance(key, Seed) else 'slot'}"
    return "keygen_store" if method == "keygen" and values.get("slot") is not None else method


def find_command(design: Design, name: str) -> Command:
    if name in design.commands:
        return design.commands[name]
    core, (method, _, form) = f"this {design.config.scheme} core", name.rpartition("_")
    if name == "reseed":
        raise ConfigError(f"{core} is not masked, so it has no masks to reseed")
    if method in design.commands and form == "seed":
        raise ConfigError(f"{core} cannot {method} from a seed")
    if not design.slots and (form in ("slot", "store", "erase") or name.startswith("load_")):
        raise ConfigError(f"{core} has no slots")
    wanted = method if form in ("seed", "slot", "store") else name
    raise ConfigError(f"{core} has no {wanted}; it has {', '.join(design.config.operations)}")


def request_sizes(design: Design, method: str) -> dict[str, int]:
    return {field.name: field.size for field in find_command(design, method).request}


def frame(
    design: Design,
    method: str,
    values: Mapping[str, object],
    tag: int = 0,
    shared: bool = False,
    entropy: Callable[[int], bytes] = os.urandom,
) -> bytes:
    """Return the packet of a command, given a value for each of its fields, and any ``slot``.
    With ``shared``, a command that can has its secrets in shares, with masks from ``entropy``."""
    command = find_command(design, command_name(method, values))
    key, slot, asked = key_of(values), 0, sides.asked(design, command, values)
    if isinstance(key, Seed):
        values = {**values, "seed": key.data}
    if command.store or command.key_source == KeySource.SLOT or command.code == Operation.ERASE:
        slot = as_slot(key if isinstance(key, Slot) else values["slot"]).number
        if slot >= design.slots:
            raise SlotError(f"there is no slot {slot}; this core has {design.slots}")
    payload = bytearray(command.request_bytes)
    for field in (field for field in command.request if field.name not in asked.left_out):
        if len(data := as_bytes(field.name, values[field.name])) != field.size:
            # FIPS 203, 7.2 and 7.3, count the length among a key's checks.
            kind = InvalidKeyError if field.name in (*_KEYS, "seed") else InputError
            raise kind(
                f"{field.name} must be {field.size} bytes for {design.config.scheme} {method}, "
                f"got {len(data)}"
            )
        payload[field.offset : field.offset + field.size] = data
    for field in reversed(command.request):
        if field.name in asked.left_out:
            del payload[field.offset : field.offset + field.size]
    shared = shared and command.shareable
    lead = header(
        operation=command.code,
        parameter_set=design.parameter_set,
        key_source=command.key_source,
        store=command.store,
        slot=slot,
        shared=shared,
        tag=tag,
        **asked.header,
    )
    return lead + (sharing.split(command.request, payload, entropy) if shared else payload)


def _answer(request: bytes, response: bytes) -> Mapping[str, int]:
    """Return the status word of a response, which must answer this very request."""
    answer = unpack_word(RESPONSE, int.from_bytes(response[:WORD_BYTES], "little"))
    if any(answer[name] != header_of(request)[name] for name in ("operation", "tag")):
        raise SimulationError(f"the response does not echo its command: {dict(answer)}")
    return answer


def payload_of(request: bytes, response: bytes, size: int) -> bytes:
    """Return the payload of a successful response."""
    answer, payload = _answer(request, response), response[WORD_BYTES:]
    if answer["status"] == Status.INVALID_KEY and header_of(request)["parameter_set"] > _LAST_FIPS:
        raise InvalidKeyError("the secret key has a coefficient that is out of range")
    if answer["status"] == Status.INVALID_KEY and answer["operation"] in _KEY_FAULTS:
        raise InvalidKeyError(_KEY_FAULTS[answer["operation"]])
    if answer["status"] in _SLOT_FAULTS:
        raise SlotError(f"slot {header_of(request)['slot']} {_SLOT_FAULTS[answer['status']]}")
    if answer["status"] in _SOURCE_FAULTS:
        raise SourceError(_SOURCE_FAULTS[answer["status"]])
    if answer["status"] == Status.BOUND:
        raise SlotError("the key is bound to the secret port, and needs secret_port=True")
    if answer["status"] == Status.ATTEMPT_CAP:
        raise AttemptCapError("signing reached the cap on attempts; the secret key is not sound")
    if answer["status"] != Status.OK:
        names = {status.value: status.name for status in Status}
        raise SimulationError(
            f"the core answered {names.get(answer['status'], hex(answer['status']))}"
        )
    if not len(payload) == answer["payload_bytes"] == size:
        raise SimulationError(
            f"the core announced {answer['payload_bytes']} bytes and sent {len(payload)}, "
            f"where {size} were due"
        )
    return payload


def parse(command: Command, request: bytes, response: bytes) -> dict[str, Any]:
    """Return every field of the response to a command; for ``verify``, just ``valid``."""
    verifies = command.code == Operation.VERIFY
    if verifies and _answer(request, response)["status"] == Status.INVALID_SIGNATURE:
        return {"valid": False}
    if is_shared(request):
        shares = payload_of(request, response, command.shared_response_bytes)
        payload = sharing.join(command.response, shares)
    else:
        payload = payload_of(request, response, command.response_bytes)
    fields = {f.name: payload[f.offset : f.offset + f.size] for f in command.response}
    if verifies:  # a status alone is not trusted
        (at,) = (WORD_BYTES + f.offset for f in command.request if f.name == "signature")
        return {"valid": request.startswith(fields["commitment_hash"], at)}
    return fields
