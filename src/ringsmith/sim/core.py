"""What every simulated core with stream ports offers: commands, ``identify`` and closing."""

import os
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.protocol import IDENTIFY_MAGIC, IDENTITY, WORD_BYTES, Operation, unpack_word
from ringsmith.sim import framing
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats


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
        response, cycles = self._send(request)
        payload = framing.payload_of(request, response, WORD_BYTES * len(IDENTITY))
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
        request = framing.frame(self._design, method, values, self._tag())
        response, cycles = self._send(request)
        return {**framing.parse(self._design.commands[method], request, response), "cycles": cycles}

    def _send(self, request: bytes) -> tuple[bytes, int]:
        exchange = self._streams.exchange(to_beats(request))
        packets = exchange.packets
        if len(packets) != 1 or not exchange.received[-1].last:
            raise SimulationError(f"one command got {len(packets)} whole responses")
        return packets[0], exchange.received_at[-1] - exchange.sent_at[0] + 1

    def _tag(self) -> int:
        return next(self._tags) % 2**16
