"""From named values to a command packet, and from a response packet to named values."""

from collections.abc import Mapping

from ringsmith.design import Command, Design
from ringsmith.errors import ConfigError, InputError, InvalidKeyError, SimulationError
from ringsmith.protocol import (
    HEADER,
    RESPONSE,
    WORD_BYTES,
    Operation,
    Status,
    pack_word,
    unpack_word,
)


def header(**fields: int) -> bytes:
    return pack_word(HEADER, **fields).to_bytes(WORD_BYTES, "little")


def find_command(design: Design, method: str) -> Command:
    if method not in design.commands:
        offered = ", ".join(design.config.operations)
        raise ConfigError(f"this {design.config.scheme} core has no {method}; it has {offered}")
    return design.commands[method]


def request_sizes(design: Design, method: str) -> dict[str, int]:
    return {field.name: field.size for field in find_command(design, method).request}


def frame(design: Design, method: str, values: Mapping[str, object], tag: int = 0) -> bytes:
    """Return the packet of a command, given a value for each of its fields."""
    command = find_command(design, method)
    payload = bytearray(command.request_bytes + -command.request_bytes % WORD_BYTES)
    for field in command.request:
        value = values[field.name]
        if not isinstance(value, bytes | bytearray | memoryview):
            raise InputError(f"{field.name} must be bytes, got {type(value).__name__}")
        if len(data := bytes(value)) != field.size:
            # FIPS 203, 7.2 and 7.3, count the length among a key's checks.
            kind = InvalidKeyError if field.name.endswith("_key") else InputError
            raise kind(
                f"{field.name} must be {field.size} bytes for {design.config.scheme} {method}, "
                f"got {len(data)}"
            )
        payload[field.offset : field.offset + field.size] = data
    return header(operation=command.code, parameter_set=design.parameter_set, tag=tag) + payload


def payload_of(request: bytes, response: bytes, size: int) -> bytes:
    """Return the payload of a successful response, which must answer this very request."""
    asked = unpack_word(HEADER, int.from_bytes(request[:WORD_BYTES], "little"))
    answer = unpack_word(RESPONSE, int.from_bytes(response[:WORD_BYTES], "little"))
    payload = response[WORD_BYTES:]
    if any(answer[name] != asked[name] for name in ("operation", "tag")):
        raise SimulationError(f"the response does not echo its command: {dict(answer)}")
    if answer["status"] == Status.INVALID_KEY:
        if asked["operation"] == Operation.ENCAPS:
            raise InvalidKeyError("the public key fails the modulus check of FIPS 203, 7.2")
        raise InvalidKeyError("the secret key fails the hash check of FIPS 203, 7.3")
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


def parse(command: Command, request: bytes, response: bytes) -> dict[str, bytes]:
    """Return every field of the response to a command."""
    payload = payload_of(request, response, command.response_bytes)
    return {f.name: payload[f.offset : f.offset + f.size] for f in command.response}
