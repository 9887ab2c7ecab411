"""docs/protocol.md as a program: which beats make a command, and what the response to it is.

It shares no code with the RTL's generator or the host. From a design it takes only what
`manifest.json` lists: the commands that the build has, and where their fields lie.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import answers

OK = 0xA5C3
UNKNOWN_OPERATION, UNSUPPORTED, RESERVED_BITS, TOO_SHORT, TOO_LONG, BAD_KEEP = range(0x5A01, 0x5A07)
INVALID_KEY, ZEROIZED, INVALID_SIGNATURE = range(0x5A07, 0x5A0A)
EMPTY_SLOT, BAD_CONTINUATION, SLOT_IN_USE = range(0x5A0B, 0x5A0E)
IDENTIFY, ERASE, MORE = 0x01, 0x0C, 1 << 21


class Header(NamedTuple):
    word: int = 0

    def bits(self, high, low):
        return self.word >> low & (2 << high - low) - 1

    operation = property(lambda self: self.bits(7, 0))
    parameter_set = property(lambda self: self.bits(15, 8))
    key_source = property(lambda self: self.bits(17, 16))
    form = property(lambda self: self.bits(19, 18))
    chip_random = property(lambda self: self.bits(20, 20))
    more = property(lambda self: self.bits(21, 21))
    store = property(lambda self: self.bits(22, 22))
    slot = property(lambda self: self.bits(31, 24))
    context_bytes = property(lambda self: self.bits(39, 32))
    tag = property(lambda self: self.bits(63, 48))

    def response(self, status, payload=b""):
        word = status | self.operation << 16 | len(payload) << 24 | self.tag << 48
        return word.to_bytes(8, "little") + payload


@dataclass
class Request:
    """One command, of one packet or more. Places are indices of beats."""

    first: int
    last: int | None = None  # None while the core waits for more
    header: Header = field(default_factory=Header)
    header_at: int = 0
    level: object = None
    command: object = None
    body: bytearray = field(default_factory=bytearray)
    fault: tuple[int, int] | None = None  # the first: its place and its status

    def fail(self, at, status):
        self.fault = self.fault or (at, status)

    @property
    def fixed_bytes(self):
        if self.command is None:
            return 0
        extra = 64 if self.header.form == 3 else -(-self.header.context_bytes // 8) * 8
        return self.command.request_bytes + extra


class Device:
    def __init__(self, design):
        self.design, self.slots = design, {}  # number -> (level's name, public key, secret key)

    def requests(self, beats):
        """Split a stream into commands. What the slots hold has no say in that."""
        found, at = [], 0
        while at < len(beats):
            found.append(request := self._read(beats, at))
            at = len(beats) if request.last is None else request.last + 1
        return found

    def _read(self, beats, first):
        request = Request(first)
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
                    more, free = request.header.more, request.header.form != 3
            elif keep == 0xFF and between:
                between, repeats = False, data | MORE == request.header.word
                more = repeats and Header(data).more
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
                    request.last = at
                    break
                between = True
        return request

    def _decode(self, request):
        """Find the header's command; return the status that refuses it, if one does."""
        h = request.header
        if h.bits(23, 23) or h.bits(47, 40):
            return RESERVED_BITS
        if not 0x01 <= h.operation <= 0x0C:
            return UNKNOWN_OPERATION
        for level in self.design.levels.values():
            for c in level.commands.values():
                same = (c.code, c.key_source, c.store) == (h.operation, h.key_source, h.store)
                if same and (level.parameter_set == h.parameter_set or c.code == ERASE):
                    request.level, request.command = level, c
        identifies = (h.operation, h.key_source, h.store) == (IDENTIFY, 0, 0)
        forms = request.command.message_forms if request.command else ()
        names_slot = h.store or h.key_source == 2 or h.operation == ERASE
        refusals = (
            not (request.command or identifies),
            h.chip_random,
            h.slot >= self.design.slots if names_slot else h.slot,
            h.form not in forms if forms else h.form or h.more or h.context_bytes,
            h.form >= 2 and h.context_bytes,
            h.form == 3 and h.more,
        )
        return UNSUPPORTED if any(refusals) else None

    def fault(self, request):
        """Return the place and status of the first fault that needs no arithmetic, if any."""
        h, command, fault = request.header, request.command, request.fault
        if command is None or (fault and fault[0] < request.header_at):
            return fault
        if fault and fault[1] in (RESERVED_BITS, UNKNOWN_OPERATION, UNSUPPORTED):
            return fault
        if h.store and h.slot in self.slots:
            return request.header_at, SLOT_IN_USE
        if h.key_source == 2:
            level, _, secret_key = self.slots.get(h.slot, (None, None, None))
            secret = command.method in ("decaps", "sign")
            if level != request.level.config.scheme or (secret and not secret_key):
                return request.header_at, EMPTY_SLOT
        return fault

    def serve(self, request):
        """Return the response to a whole command, and change the slots as it does."""
        h, command = request.header, request.command
        if fault := self.fault(request):
            return h.response(fault[1])
        if h.operation == IDENTIFY:
            return h.response(OK, self._identity())
        if h.operation == ERASE:
            self.slots.pop(h.slot, None)
            return h.response(OK)
        body, scheme = bytes(request.body), request.level.config.scheme
        values = {f.name: body[f.offset : f.offset + f.size] for f in command.request}
        if h.key_source == 2:
            _, values["public_key"], values["secret_key"] = self.slots[h.slot]
        if command.message_forms:
            rest = body[command.request_bytes :]
            lead = bytes([h.form, h.context_bytes]) + rest[: h.context_bytes] if h.form < 2 else b""
            values["mu" if h.form == 3 else "message"] = (
                rest if h.form == 3 else lead + body[request.fixed_bytes :]
            )
        if (fields := answers.at(request.level)(command.method, **values)) is None:
            return h.response(INVALID_SIGNATURE if command.method == "verify" else INVALID_KEY)
        if h.store:
            self.slots[h.slot] = (scheme, fields["public_key"], fields.get("secret_key"))
        payload = bytearray(command.response_bytes)
        for f in command.response:
            payload[f.offset : f.offset + f.size] = fields[f.name]
        return h.response(OK, bytes(payload))

    def _identity(self):
        levels = self.design.levels.values()
        commands = [c for level in levels for c in level.commands.values()]

        def bitmap(members, size):
            return sum(1 << n for n in set(members)).to_bytes(size, "little")

        largest = 8 + max(24, *(c.response_bytes for c in commands))
        return b"".join(
            (
                b"ring\x01",
                bitmap((c.key_source for c in commands), 1),
                bytes([self.design.slots, 0]),
                bitmap((IDENTIFY, *(c.code for c in commands)), 4),
                largest.to_bytes(4, "little"),
                bitmap((level.parameter_set for level in levels), 8),
            )
        )
