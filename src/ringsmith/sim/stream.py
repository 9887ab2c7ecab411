"""The two streams of a simulated core, beat by beat; cpp/stream.cpp is the other half."""

import ctypes
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from ringsmith.design import PATIENCE, Design
from ringsmith.protocol import ENTROPY_BYTES, WORD_BYTES
from ringsmith.sim import framing
from ringsmith.sim.build import CPP_DIR, build_library
from ringsmith.sim.model import Model, Settings

_BEAT = struct.Struct("=QiB?2x")
_CHANGE = struct.Struct("=2Q")
_SECRET_BYTES = 32
_PLAN = struct.Struct("=2d8i")


class _Outcome(ctypes.Structure):
    _fields_ = (
        ("received", ctypes.c_void_p),
        ("changes", ctypes.c_void_p),
        ("secrets", ctypes.c_void_p),
        ("received_count", ctypes.c_int32),
        ("change_count", ctypes.c_int32),
        ("secret_count", ctypes.c_int32),
        ("entropy_left", ctypes.c_int32),
        ("seed_left", ctypes.c_int32),
        ("cycles", ctypes.c_int32),
        ("idle_at", ctypes.c_int32),
        ("kappa", ctypes.c_int32),
    )


class Beat(NamedTuple):
    data: int
    keep: int = 0xFF
    last: bool = False


def to_beats(packet: bytes) -> list[Beat]:
    """Return a packet as full words and a last one that may be partial, or empty."""
    words = [packet[at : at + WORD_BYTES] for at in range(0, len(packet) or 1, WORD_BYTES)]
    return [
        Beat(int.from_bytes(word, "little"), (1 << len(word)) - 1, number == len(words))
        for number, word in enumerate(words, start=1)
    ]


@dataclass(frozen=True)
class Exchange:
    """What crossed the streams. Cycle 0 is the first in which the host could offer a word."""

    sent_at: tuple[int, ...]  # for each beat given; -1 if it was never taken
    received: tuple[Beat, ...]
    received_at: tuple[int, ...]
    idle_at: int  # from when `busy` stayed low
    changes: bytes  # of the core's `activity`, if asked for; see `busy`
    cycles: int
    kappa: int  # the highest value of the core's mask counter
    secrets: tuple[bytes, ...] = ()  # that left through the secret port
    entropy_left: int = 0  # words that are still on offer to the entropy port,
    seed_left: int = 0  # and to the secret port

    def attempts(self, design: Design) -> int:
        """Return the passes of the longest signing loop, which was of this design's level."""
        return self.kappa // design.counter_steps[design.config.scheme] + 1

    def busy(self, bit: int) -> Iterator[range]:
        """Yield each run of cycles in which a unit worked. Design.units names the bits."""
        since = None
        for cycle, bits in chain(_CHANGE.iter_unpack(self.changes), [(self.cycles, 0)]):
            if since is None and bits >> bit & 1:
                since = cycle
            elif since is not None and not bits >> bit & 1:
                yield range(since, cycle)
                since = None

    @property
    def packets(self) -> list[bytes]:
        """Return the kept bytes of each response that ended with ``tlast``."""
        packets, packet = [], bytearray()
        for beat in self.received:
            word = beat.data.to_bytes(WORD_BYTES, "little")
            if beat.keep != 0xFF:
                word = bytes(byte for lane, byte in enumerate(word) if beat.keep >> lane & 1)
            packet += word
            if beat.last:
                packets.append(bytes(packet))
                packet.clear()
        return packets


class Streams:
    """A core that has been powered up and reset, and has finished its first wipe."""

    def __init__(self, design: Design, settings: Settings, library: Path | None = None) -> None:
        library = library or build_library(
            {"probes.vlt": (CPP_DIR / "probes.vlt").read_text(encoding="utf-8"), **design.sources},
            design.top,
            CPP_DIR / "stream.cpp",
            trace=settings.vcd is not None,
            title=design.config.scheme,
        )
        self.model = Model(library, settings)
        self._design, self._stall = design, settings.stall
        self._slowness = design.patience / PATIENCE
        self.exchange([])

    def seed_masks(self, seed: int = 0) -> None:
        """Reseed a masked core, repeatably, for a measurement or a check. Others need nothing."""
        if self._design.masked:
            entropy = Random(f"masks {seed}").randbytes(ENTROPY_BYTES)
            request = framing.frame(self._design, "reseed", {"entropy": entropy})
            framing.payload_of(request, b"".join(self.exchange(to_beats(request)).packets), 0)

    def offer(
        self,
        entropy: bytes = b"",
        seeds: Sequence[bytes] = (),
        *,
        failed: bool = False,
        bound: bool = False,
        takes_secrets: bool = True,
    ) -> None:
        """Set what stands behind the side ports from now on, in place of all that was left there:
        a generator, which may say that it has ``failed``; a vault with a packet for each seed; and
        a cipher. Only whole words are offered. They stall as the host's streams do."""

        def packed(packets: Sequence[bytes]) -> tuple[bytes, int]:
            beats = [b for p in packets for b in to_beats(p[: len(p) - len(p) % WORD_BYTES])]
            words = [_BEAT.pack(data, -1, keep, last) for data, keep, last in beats if keep]
            return b"".join(words), len(words)

        flags = map(int, (failed, bound, takes_secrets))
        self.model.call("rs_offer", *packed([entropy]), *packed(seeds), *flags)

    def exchange(
        self,
        beats: Sequence[Beat],
        *,
        zeroize_at: int | None = None,
        reset_at: int | None = None,
        stop_at: int | None = None,
        until_sent: bool = False,
        read_from: int = 0,
        write_first: bool = False,
        stall: tuple[float, float] | None = None,
        activity: bool = False,
    ) -> Exchange:
        """Send the beats of any number of packets, and collect output until the core is idle.

        ``zeroize_at`` and ``reset_at`` pulse those inputs for one cycle; reset also drops the rest
        of a packet that is partly sent. ``stop_at`` runs exactly that many cycles instead, idle or
        not, and ``until_sent`` stops once the last beat is taken. Reading waits for cycle
        ``read_from`` and, with ``write_first``, for the last beat to be taken. ``stall`` replaces
        the stall rates of input and output.
        """
        packed = b"".join([_BEAT.pack(data, -1, keep, last) for data, keep, last in beats])
        sent = ctypes.create_string_buffer(packed, len(packed))
        moments = (-1 if cycle is None else cycle for cycle in (zeroize_at, reset_at, stop_at))
        rates = stall or (self._stall, self._stall)
        patience = round(PATIENCE * self._slowness)
        plan = _PLAN.pack(*rates, *moments, read_from, write_first, patience, activity, until_sent)
        outcome = _Outcome()
        with self.model.lock:  # the outcome points into the harness until the next call
            self.model.call("rs_exchange", sent, len(beats), plan, ctypes.byref(outcome))
            raw = ctypes.string_at(outcome.received, outcome.received_count * _BEAT.size)
            changes = ctypes.string_at(outcome.changes, outcome.change_count * _CHANGE.size)
            secrets = ctypes.string_at(outcome.secrets, outcome.secret_count * _SECRET_BYTES)
        received = list(_BEAT.iter_unpack(raw))
        return Exchange(
            sent_at=tuple(cycle for _, cycle, _, _ in _BEAT.iter_unpack(sent.raw)),
            received=tuple(Beat(data, keep, last) for data, _, keep, last in received),
            received_at=tuple(cycle for _, cycle, _, _ in received),
            idle_at=outcome.idle_at,
            changes=changes,
            cycles=outcome.cycles,
            kappa=outcome.kappa,
            secrets=tuple(secret for (secret,) in struct.iter_unpack(f"{_SECRET_BYTES}s", secrets)),
            entropy_left=outcome.entropy_left,
            seed_left=outcome.seed_left,
        )
