"""What every simulated core with stream ports offers: commands, ``identify`` and closing."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.protocol import IDENTIFY_MAGIC, IDENTITY, WORD_BYTES, Operation, unpack_word
from ringsmith.sim import framing, message
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Exchange, Streams, to_beats


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What a core says about itself."""

    version: int
    operations: tuple[str, ...]
    parameter_sets: tuple[int, ...]
    key_sources: tuple[int, ...]
    slots: int
    largest_response: int
    cycles: int


@dataclass(frozen=True, kw_only=True)
class KeyPair:
    public_key: bytes
    secret_key: bytes = field(repr=False)
    cycles: int


class StreamCore:
    """Use it in a ``with`` block, or call ``close``."""

    def __init__(self, design: Design, settings: Settings) -> None:
        self._design = design
        self._streams = Streams(design, settings)
        self._tags = count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the simulator, and finish the waveform if there is one."""
        self._streams.model.close()

    def identify(self) -> Identity:
        """Ask the core for its protocol version and what it supports."""
        request = framing.header(operation=Operation.IDENTIFY, tag=self._tag())
        exchange, cycles = self._send(request, iter(()))
        payload = framing.payload_of(request, exchange.packets[0], WORD_BYTES * len(IDENTITY))
        fields = unpack_word(sum(IDENTITY, ()), int.from_bytes(payload, "little"))
        if fields["magic"] != IDENTIFY_MAGIC:
            raise SimulationError(f"identify returned the magic number {fields['magic']:#x}")

        def members(name: str) -> tuple[int, ...]:
            return tuple(bit for bit in range(64) if fields[name] >> bit & 1)

        return Identity(
            version=fields["version"],
            operations=tuple(op.name.lower() for op in Operation if op in members("operations")),
            parameter_sets=members("parameter_sets"),
            key_sources=members("key_sources"),
            slots=fields["slots"],
            largest_response=fields["largest_response"],
            cycles=cycles,
        )

    def _command(self, method: str, **values: object) -> dict[str, Any]:
        """Run a command; return its response fields and ``cycles``."""
        sizes = framing.request_sizes(self._design, method)
        if "randomness" in sizes and values["randomness"] is None:
            values["randomness"] = os.urandom(sizes["randomness"])
        packets = message.packets(self._design, method, values, self._tag())
        request = next(packets)
        exchange, cycles = self._send(request, packets)
        fields = framing.parse(self._design.commands[method], request, exchange.packets[0])
        counts = {"attempts": exchange.attempts} if method == "sign" else {}
        return {**fields, **counts, "cycles": cycles}

    def _send(self, packet: bytes, later: Iterator[bytes]) -> tuple[Exchange, int]:
        """Return the exchange of a command's last packet, and the cycles of the whole command."""
        with self._streams.model.lock:
            start, elapsed = None, 0
            try:
                while framing.header_of(packet)["more"]:
                    part = self._streams.exchange(to_beats(packet), until_sent=True)
                    if part.received:
                        raise SimulationError("the core answered before the message had ended")
                    start = part.sent_at[0] if start is None else start
                    elapsed += part.cycles
                    packet = next(later)
            except SimulationError:
                raise
            except BaseException:  # the file failed or the user broke off: end the command
                self._streams.exchange(to_beats(b""), zeroize_at=0)
                raise
            exchange = self._streams.exchange(to_beats(packet))
        if len(exchange.packets) != 1 or not exchange.received[-1].last:
            raise SimulationError(f"one command got {len(exchange.packets)} whole responses")
        start = exchange.sent_at[0] if start is None else start
        return exchange, elapsed + exchange.received_at[-1] + 1 - start

    def _tag(self) -> int:
        return next(self._tags) % 2**16


class KeyedCore(StreamCore):
    """``randomness`` defaults to the operating system's generator."""

    def keygen(self, *, randomness: bytes | None = None) -> KeyPair:
        """Make a key pair: from d and z, 64 bytes, in a KEM; from xi, 32 bytes, for signing."""
        return KeyPair(**self._command("keygen", randomness=randomness))
