"""Commands and their right answers, from the independent implementations. No simulator runs."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from ringsmith import protocol
from ringsmith.design import Command, Design, Field, OptionValue
from ringsmith.flow.bundle import rejections
from ringsmith.measure.reference import Reference, reference_for
from ringsmith.protocol import ENTROPY_BYTES, HASHES, WORD_BYTES, Form, KeySource, Operation, Status
from ringsmith.sim import sharing

Values = Mapping[str, bytes]

_LARGE_T0 = "with a large t0"
_OF_NO_LEVEL = (Operation.ERASE, Operation.RESEED, *HASHES)
_PUBLIC_USES, _SECRET_USES = ("encaps_slot", "verify_slot"), ("decaps_slot", "sign_slot")
# Each way to fill a slot, and what the slot is then good for.
_SLOT_USES = {
    "keygen_store": _PUBLIC_USES + _SECRET_USES,
    "load_secret_key": _SECRET_USES,
    "load_public_key": _PUBLIC_USES,
}


@dataclass(frozen=True)
class Vector:
    title: str
    parameter_set: int
    command: Command
    inputs: Values
    outputs: Values
    message: bytes = b""
    context: bytes = b""
    status: Status = Status.OK
    shared: bool = False
    asks: tuple[str, ...] = ()  # bits of the header, for the side ports or a lock

    @property
    def sides(self) -> Values:
        """Return what crosses each side port."""
        crossing = {
            "chip_random": ("entropy", self.inputs, self.command.from_entropy_port),
            "secret_in": ("seed", self.inputs, self.command.from_secret_port),
            "secret_out": ("secret", self.outputs, "shared_secret"),
        }
        return {port: own[name] for bit, (port, own, name) in crossing.items() if bit in self.asks}

    @property
    def form(self) -> Form:
        return Form(min(self.command.message_forms, default=0))

    def request(self, tag: int) -> bytes:
        command = self.command
        header = protocol.pack_word(
            protocol.FULL_HEADER,
            slot=command.sized * command.response_bytes // WORD_BYTES,
            operation=self.command.code,
            parameter_set=self.parameter_set,
            key_source=self.command.key_source,
            store=self.command.store,
            shared=self.shared,
            message_form=self.form,
            context_bytes=len(self.context),
            tag=tag,
            **dict.fromkeys(self.asks, 1),
        )
        brought = {"chip_random": command.from_entropy_port, "secret_in": command.from_secret_port}
        left_out = {brought.get(bit) for bit in self.asks}
        fields = b"".join(
            _padded(self.inputs[f.name]) for f in command.request if f.name not in left_out
        )
        if self.shared:
            fields = sharing.split(self.command.request, fields, Random(tag).randbytes)
        return header.to_bytes(WORD_BYTES, "little") + fields + _padded(self.context) + self.message

    @property
    def share_words(self) -> list[int]:
        """Return which words of the payload are a share. Their masks end it, in that order."""
        fields = self.command.response if self.shared and self.outputs else ()
        return [
            (field.offset + at) // WORD_BYTES
            for field in fields
            for start, size in field.secret
            for at in range(start, start + size, WORD_BYTES)
        ]

    def response(self, tag: int) -> bytes:
        """The core picks a secret's first share. Here that is zero, and the mask is the secret."""
        shown = {**self.outputs, **({"shared_secret": bytes(32)} if "secret" in self.sides else {})}
        payload = bytearray(_lay_out(self.command.response, shown) if shown else b"")
        for word in self.share_words:
            share = slice(WORD_BYTES * word, WORD_BYTES * (word + 1))
            payload += payload[share]
            payload[share] = bytes(WORD_BYTES)
        status = protocol.pack_word(
            protocol.RESPONSE,
            status=self.status,
            operation=self.command.code,
            payload_bytes=len(payload),
            tag=tag,
        )
        return status.to_bytes(WORD_BYTES, "little") + payload


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % WORD_BYTES)


def _lay_out(fields: tuple[Field, ...], values: Values) -> bytes:
    payload = bytearray(max((f.offset + f.size for f in fields), default=0))
    for field in fields:
        payload[field.offset : field.offset + field.size] = values[field.name]
    return _padded(bytes(payload))


@cache
def _values(scheme: str, options: tuple[tuple[str, OptionValue], ...]) -> dict[str, Values]:
    """Return method -> every value that goes into it or comes out, all of one key pair."""
    reference, random = reference_for(scheme, dict(options)), Random(scheme)
    if isinstance(reference, Reference):
        steps = reference.exchange(random)
        secret_key, ciphertext = (steps[2].inputs[name] for name in ("secret_key", "ciphertext"))
        if steps[2].method == "decaps":
            wrong = reference.decaps(secret_key, ciphertext[:-1] + bytes([ciphertext[-1] ^ 1]))
            steps.append(replace(wrong, method="rejection"))
        derived = {"key_hash": hashlib.sha3_256(steps[0].expected["public_key"]).digest()}
    else:
        keys = reference.keygen(random.randbytes(32))
        how = {} if reference.round_3 else {"context": b"known answer"}
        hedge, text = random.randbytes(32), rejections.message(rejections.COUNTERS[scheme])
        steps = [keys, *reference.signing(keys, text, hedge, **how)]
        if scheme in rejections.LARGE_T0_COUNTERS:
            text = rejections.message(rejections.LARGE_T0_COUNTERS[scheme])
            unusual = {"secret_key": rejections.large_t0(keys.expected["secret_key"])}
            keys_with_it = replace(keys, expected={**keys.expected, **unusual})
            signed, _ = reference.signing(keys_with_it, text, hedge, **how)
            steps.append(replace(signed, method=_LARGE_T0))
        derived = {
            "key_hash": hashlib.shake_256(keys.expected["public_key"]).digest(64),
            "commitment_hash": steps[1].expected["signature"],
        }
    key = {"seed": steps[0].inputs["randomness"], **steps[0].expected, **derived}
    return {"": key} | {step.method: {**key, **step.inputs, **step.expected} for step in steps}


def _vector(level: Design, name: str, case: str = "") -> Vector:
    scheme, command = level.config.scheme, level.commands[name]
    known = _values(scheme, tuple(level.config.options.items()))
    values = known.get(case or command.method, known[""])
    message = {n: values.get(n, b"") for n in ("message", "context") if command.message_forms}
    return Vector(
        f"{scheme} {name} {case}".strip(),
        level.parameter_set,
        command,
        {field.name: values[field.name] for field in command.request},
        # The two hashes of a signature scheme are as long as the level makes them.
        {field.name: values[field.name][: field.size] for field in command.response},
        message.get("message", b""),
        message.get("context", b""),
    )


def without_slots(design: Design) -> Iterator[Vector]:
    """Yield every command that leaves the slots alone, and each level's way of saying no."""
    for level in design.levels.values():
        for name, c in level.commands.items():
            if not (c.store or c.key_source == KeySource.SLOT or c.code in _OF_NO_LEVEL):
                yield _vector(level, name)
        if "decaps" in level.commands:
            yield _vector(level, "decaps", "rejection")
        if "sign" in level.commands and level.config.scheme in rejections.LARGE_T0_COUNTERS:
            yield _vector(level, "sign", _LARGE_T0)
        if "verify" in level.commands:
            good = _vector(level, "verify")
            yield replace(
                good,
                title=f"{good.title} of another message",
                message=good.message[:-1],
                outputs={},
                status=Status.INVALID_SIGNATURE,
            )
    yield from _hashes(design)


def _hashes(design: Design) -> Iterator[Vector]:
    """The message, and a SHAKE's output, are each more than one block."""
    text = bytes(range(181))
    for name, command in design.commands.items():
        if command.code in HASHES:
            state = hashlib.new(name.replace("shake", "shake_"), text)
            digest = state.digest(*[176] * command.sized)
            sized = replace(command, response=(Field("digest", 0, len(digest)),))
            yield Vector(name, 0, sized, {}, {"digest": digest}, text)


def seeding(design: Design) -> Iterator[Vector]:
    """Yield a command that a masked core refuses at first, one that it serves even so, and the
    `reseed` that it lacks; each if it has one."""
    if not design.masked:
        return
    cold = list(without_slots(design))
    if first := next((one for one in cold if one.command.needs_masks), None):
        yield replace(first, title=f"{first.title}, too soon", outputs={}, status=Status.NOT_SEEDED)
    if public := next((one for one in cold if not one.command.needs_masks), None):
        yield replace(public, title=f"{public.title}, with no seed")
    entropy = {"entropy": bytes(range(ENTROPY_BYTES))}
    yield Vector("reseed", design.parameter_set, design.commands["reseed"], entropy, {})


def in_shares(some: Iterable[Vector]) -> Iterator[Vector]:
    """Yield the same commands, with the secrets in shares wherever they can be."""
    for one in some:
        shared = replace(one, title=f"{one.title}, in shares", shared=True)
        yield shared if one.command.shareable else one


def by_side_ports(some: Iterable[Vector]) -> Iterator[Vector]:
    """Yield the same commands, with every side port that each can use."""
    for one in some:
        c = one.command
        # A key for a slot has one field, which comes from one port.
        random = c.from_entropy_port and c.from_entropy_port != c.from_secret_port
        able = {
            "chip_random": random,
            "secret_in": c.from_secret_port,
            "secret_out": c.to_secret_port,
        }
        asks = tuple(bit for bit, can in able.items() if can)
        yield replace(one, title=one.title + ", by the side ports" * bool(asks), asks=asks)


def locking(design: Design) -> Iterator[Vector]:
    """Yield a key that is locked in slot 0, and the `erase` that is refused. They come last."""
    fills = (one for one in with_slots(design) if one.command.lockable)
    if fill := next(fills, None):
        erase = next(one for one in with_slots(design) if one.command.code == Operation.ERASE)
        yield replace(fill, title=f"{fill.title}, locked", asks=("lock",))
        yield replace(erase, status=Status.SLOT_LOCKED)


def with_slots(design: Design) -> Iterator[Vector]:
    """Yield commands that fill slot 0 in every way, use it, and erase it."""
    for level in design.levels.values():
        for fill, uses in _SLOT_USES.items():
            if fill in level.commands:
                names = (fill, *uses, "erase")
                yield from (_vector(level, name) for name in names if name in level.commands)
