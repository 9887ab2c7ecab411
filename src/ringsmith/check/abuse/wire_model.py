"""docs/protocol.md and docs/root-of-trust.md as a program:
which beats make a command, and what the response to it is.

It shares no code with the RTL's generator or the host. From a design it takes only what
`manifest.json` lists: the commands that the build has, and where their fields lie.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ringsmith.check.abuse import oracle
from ringsmith.check.abuse.side_model import BOUND, Sides, size_of
from ringsmith.check.case import require
from ringsmith.design import Command, Design, Field
from ringsmith.sim.stream import Beat

OK = 0xA5C3
UNKNOWN_OPERATION, UNSUPPORTED, RESERVED_BITS, TOO_SHORT, TOO_LONG, BAD_KEEP = range(0x5A01, 0x5A07)
INVALID_KEY, ZEROIZED, INVALID_SIGNATURE = range(0x5A07, 0x5A0A)
EMPTY_SLOT, BAD_CONTINUATION, SLOT_IN_USE = range(0x5A0B, 0x5A0E)
NOT_SEEDED, SLOT_LOCKED = 0x5A0F, 0x5A13
IDENTIFY, ERASE, RESEED, MORE = 0x01, 0x0C, 0x0D, 1 << 21
HASHES = {0x10: "sha3_256", 0x11: "sha3_512", 0x12: "shake_128", 0x13: "shake_256"}
_OF_THE_HEADER = (RESERVED_BITS, UNKNOWN_OPERATION, UNSUPPORTED)


class Header:
    def __init__(self, word: int = 0) -> None:
        self.word = word
        self.operation, self.parameter_set = self.bits(7, 0), self.bits(15, 8)
        self.key_source, self.form = self.bits(17, 16), self.bits(19, 18)
        self.chip_random, self.more, self.store = (self.bits(at, at) for at in (20, 21, 22))
        self.shared = self.bits(23, 23)
        self.slot, self.context_bytes = self.bits(31, 24), self.bits(39, 32)
        self.secret_in, self.secret_out, self.lock = (self.bits(at, at) for at in (40, 41, 42))
        self.output_words = self.bits(39, 24)  # of a SHAKE
        self.tag = self.bits(63, 48)

    def bits(self, high: int, low: int) -> int:
        return self.word >> low & (2 << high - low) - 1

    def response(self, status: int, payload: bytes = b"") -> bytes:
        word = status | self.operation << 16 | len(payload) << 24 | self.tag << 48
        return word.to_bytes(8, "little") + payload


@dataclass
class Request:
    """One command, of one packet or more. Places are indices of beats."""

    first: int
    level: Design  # the core, until the header names a command of one of its levels
    last: int  # the last beat that there is, while the core waits for more
    is_whole: bool = False
    header: Header = field(default_factory=Header)
    header_at: int = 0
    command: Command | None = None
    body: bytearray = field(default_factory=bytearray)
    fault: tuple[int, int] | None = None  # the first: its place and its status

    def fail(self, at: int, status: int) -> None:
        self.fault = self.fault or (at, status)

    @property
    def fixed_bytes(self) -> int:
        if self.command is None or self.command.code in HASHES:
            return 0
        extra = 64 if self.header.form == 3 else -(-self.header.context_bytes // 8) * 8
        masks = sum(len(secret_places(f)) for f in self.command.request) * self.header.shared
        return self.command.request_bytes - sum(self.brought) + masks + extra

    @property
    def brought(self) -> tuple[int, int]:
        """Return how many bytes it wants from the secret port, and from the entropy port."""
        h, c = self.header, self.command
        if c is None:
            return 0, 0
        return h.secret_in * size_of(c, c.from_secret_port), h.chip_random * size_of(
            c, c.from_entropy_port
        )

    @property
    def reveals(self) -> bool:
        """Whether it would give the host the shared secret of a secret key."""
        return bool(self.command and self.command.method == "decaps" and not self.header.secret_out)


class Resident(NamedTuple):
    level: str = ""
    public_key: bytes = b""
    secret_key: bytes = b""  # if it has one
    locked: bool = False
    bound: bool = False


def secret_places(one: Field) -> list[int]:
    """Return where a field's secret bytes lie in a payload without masks."""
    return [one.offset + start + at for start, size in one.secret for at in range(size)]


def _opened(fields: Sequence[Field], shares: bytes) -> bytes:
    """Return a request's payload, with each mask taken out and added to its field."""
    body = bytearray(shares)
    for one in fields:
        for place in secret_places(one):
            body[place] ^= body.pop(one.offset + one.size)
    return bytes(body)


def _in_shares(fields: Sequence[Field], payload: bytes, seen: bytes) -> bytes:
    """Return a response's payload with masks. They are the core's to choose, so the first shares
    are taken from what was ``seen``, and only the masks that complete them are predicted."""
    shares, moved = bytearray(payload), 0
    for one in fields:
        mask = bytearray()
        for place in secret_places(one):
            shares[moved + place] = seen[moved + place] if moved + place < len(seen) else 0
            mask.append(shares[moved + place] ^ payload[place])
        require(bytes(8) not in mask, f"a word of {one.name} came out with no mask")
        end = moved + one.offset + one.size
        shares[end:end] = mask
        moved += len(mask)
    return bytes(shares)


class Device:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.slots: dict[int, Resident] = {}
        self.seeded, self.sides = False, Sides()

    def forget(self) -> None:
        """Do what reset and zeroize do."""
        self.slots.clear()
        self.seeded = False

    def requests(self, beats: Sequence[Beat]) -> list[Request]:
        """Split a stream into commands. What the slots hold has no say in that."""
        found, at = [], 0
        while at < len(beats):
            found.append(request := self._read(beats, at))
            at = request.last + 1
        return found

    def _read(self, beats: Sequence[Beat], first: int) -> Request:
        request = Request(first, self.design, len(beats) - 1)
        headed = between = more = free = False
        for at in range(first, len(beats)):
            data, keep, last = beats[at]
            partial = keep not in (0, 0xFF)
            if partial and (not last or keep & keep + 1 or (more and not between)):
                request.fail(at, BAD_KEEP)
            if keep == 0xFF and not headed:
                headed, request.header, request.header_at = True, Header(data), at
                if status := self._decode(request):
                    request.fail(at, status)
                elif request.command and request.command.message_forms:
                    more, free = bool(request.header.more), request.header.form != 3
            elif keep == 0xFF and between:
                between, repeats = False, data | MORE == request.header.word
                more = repeats and bool(Header(data).more)
                if not repeats:
                    request.fail(at, BAD_CONTINUATION)
            elif keep and headed and not between:
                if len(request.body) >= request.fixed_bytes and not free:
                    request.fail(at, TOO_LONG)
                request.body += data.to_bytes(8, "little")[: keep.bit_count()]
            if last:
                if between:
                    request.fail(at, BAD_CONTINUATION)
                if not headed or len(request.body) < request.fixed_bytes:
                    request.fail(at, TOO_SHORT)
                if between or not more:
                    request.last, request.is_whole = at, True
                    break
                between = True
        return request

    def _decode(self, request: Request) -> int | None:
        """Find the header's command; return the status that refuses it, if one does."""
        h, masked = request.header, self.design.masked
        has = self.design.config.has
        unknown_bits = (
            h.shared and not masked,
            (h.secret_in or h.secret_out) and not has("secret_port"),
            h.lock and not has("slot_lock"),
            h.bits(47, 43),
        )
        if any(unknown_bits):
            return RESERVED_BITS
        hashes = h.operation in HASHES and has("hashing")
        if not (0x01 <= h.operation <= (RESEED if masked else ERASE) or hashes):
            return UNKNOWN_OPERATION
        for level in self.design.levels.values():
            for c in level.commands.values():
                same = (c.code, c.key_source, c.store) == (h.operation, h.key_source, h.store)
                code = 0 if c.code in HASHES else level.parameter_set
                named = code == h.parameter_set or c.code in (ERASE, RESEED)
                if same and named and (c.shareable or not h.shared):
                    request.level, request.command = level, c
        identifies = (h.operation, h.key_source, h.store, h.shared) == (IDENTIFY, 0, 0, 0)
        forms = request.command.message_forms if request.command else ()
        names_slot = h.store or h.key_source == 2 or h.operation == ERASE
        able = request.command or Command(IDENTIFY, (), (), 0)
        refusals = [
            not (request.command or identifies),
            h.chip_random and not able.from_entropy_port,
            h.secret_in and (not able.from_secret_port or (h.chip_random and h.store)),
            h.secret_out and not able.to_secret_port,
            h.lock and not able.lockable,
        ]
        if hashes:
            sound = h.form == 2 and able.sized == bool(h.output_words)
            return UNSUPPORTED if any(refusals) or not sound else None
        refusals += (
            h.slot >= self.design.slots if names_slot else h.slot,
            h.form not in forms if forms else h.form or h.more or h.context_bytes,
            h.form >= 2 and h.context_bytes,
            h.form == 3 and h.more,
        )
        return UNSUPPORTED if any(refusals) else None

    def fault(self, request: Request) -> tuple[int, int] | None:
        """Return the place and status of the first fault that needs no arithmetic, if any."""
        h, command, fault = request.header, request.command, request.fault
        if command is None or (fault and fault[0] < request.header_at):
            return fault
        if fault and fault[1] in _OF_THE_HEADER:
            return fault
        if not self.seeded and any(f.secret for f in command.request + command.response):
            return request.header_at, NOT_SEEDED
        if h.store and h.slot in self.slots:
            return request.header_at, SLOT_IN_USE
        held = self.slots.get(h.slot, Resident())
        if h.key_source == 2:
            secret = command.method in ("decaps", "sign")
            if held.level != request.level.config.scheme or (secret and not held.secret_key):
                return request.header_at, EMPTY_SLOT
            if held.bound and request.reveals:
                return request.header_at, BOUND
        if h.operation == ERASE and held.locked:
            return request.header_at, SLOT_LOCKED
        return fault

    def source_fault(self, request: Request) -> int | None:
        """Return the status with which a side port fails a command whose header is accepted. It
        comes in the port's own time, and so may overtake an error of framing, or zeroize."""
        fault = self.fault(request)
        if fault and (fault != request.fault or fault[1] in _OF_THE_HEADER):
            return None
        return self.sides.fault(*request.brought, request.reveals)

    def serve(self, request: Request, seen: Sequence[Beat] = ()) -> bytes:
        """Return the response to a whole command, and change the slots as it does. One in shares
        has the masks of the response that was ``seen``."""
        h, command = request.header, request.command
        if fault := self.fault(request):
            return h.response(fault[1])
        if command is None:  # only identify gets this far without one
            return h.response(OK, self._identity())
        if h.operation == ERASE:
            self.slots.pop(h.slot, None)
            return h.response(OK)
        if h.operation == RESEED:
            self.seeded = True
            return h.response(OK)
        if status := self.source_fault(request):
            return h.response(status)
        if h.operation in HASHES:
            state = hashlib.new(HASHES[h.operation], request.body)
            return h.response(OK, state.digest(*[8 * h.output_words] * command.sized))
        body, scheme = bytes(request.body), request.level.config.scheme
        body = _opened(command.request, body) if h.shared else body
        seed, random = self.sides.take(*request.brought)
        for f in command.request:  # what the side ports bring takes its usual place
            own = seed * (f.name == command.from_secret_port) or random * (
                f.name == command.from_entropy_port
            )
            body = body[: f.offset] + own + body[f.offset :]
        values = {f.name: body[f.offset : f.offset + f.size] for f in command.request}
        if h.key_source == 2:
            _, values["public_key"], values["secret_key"], *_ = self.slots[h.slot]
        if command.message_forms:
            rest = body[command.request_bytes :]
            lead = bytes([h.form, h.context_bytes]) + rest[: h.context_bytes] if h.form < 2 else b""
            text = rest[h.context_bytes + -h.context_bytes % 8 :]
            values["mu" if h.form == 3 else "message"] = lead + text
        if (fields := oracle.at(request.level)(command.method, **values)) is None:
            return h.response(INVALID_SIGNATURE if command.method == "verify" else INVALID_KEY)
        if h.store:
            keys = fields["public_key"], fields.get("secret_key", b"")
            self.slots[h.slot] = Resident(
                scheme, *keys, bool(h.lock), bool(seed) and self.sides.bound
            )
        if h.secret_out:
            self.sides.secrets.append(fields["shared_secret"])
            fields = {**fields, "shared_secret": bytes(32)}
        payload = bytearray(command.response_bytes)
        for f in command.response:
            payload[f.offset : f.offset + f.size] = fields[f.name]
        if h.shared:
            came = b"".join(beat.data.to_bytes(8, "little") for beat in seen[1:])
            return h.response(OK, _in_shares(command.response, bytes(payload), came))
        return h.response(OK, bytes(payload))

    def _identity(self) -> bytes:
        levels = self.design.levels.values()
        commands = [c for level in levels for c in level.commands.values()]

        def bitmap(members: Iterable[int], size: int) -> bytes:
            return sum(1 << n for n in set(members)).to_bytes(size, "little")

        has = self.design.config.has
        features = (has("entropy_port"), self.design.masked, has("secret_port"), has("slot_lock"))
        largest = 8 + max(24, *(c.shared_response_bytes for c in commands))
        return b"".join(
            (
                b"ring\x01",
                bitmap((c.key_source for c in commands), 1),
                bytes([self.design.slots]),
                bitmap((bit for bit, built in enumerate(features) if built), 1),
                bitmap((IDENTIFY, *(c.code for c in commands)), 4),
                largest.to_bytes(4, "little"),
                bitmap((level.parameter_set for level in levels), 8),
            )
        )
