"""What every simulated core with stream ports offers: commands, ``identify`` and closing."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, BinaryIO

from ringsmith import parts
from ringsmith.design import Design
from ringsmith.errors import InputError, InvalidKeyError, SimulationError, SlotError
from ringsmith.key_forms import Level, Randomness, Seed, Slot, VaultSeed, as_slot
from ringsmith.protocol import (
    ENTROPY_BYTES,
    FEATURE_ENTROPY_PORT,
    FEATURE_MASKED,
    FEATURE_SECRET_PORT,
    FEATURE_SLOT_LOCK,
    IDENTIFY_MAGIC,
    IDENTITY,
    WORD_BYTES,
    Operation,
    unpack_word,
)
from ringsmith.sim import framing, hashing, message, sides
from ringsmith.sim.model import Settings
from ringsmith.sim.session import Session, operation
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
    masked: bool = False
    entropy_port: bool = False
    secret_port: bool = False
    slot_lock: bool = False
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Hashed:
    digest: bytes = field(repr=False)
    cycles: int


@dataclass(frozen=True, kw_only=True)
class KeyPair:
    public_key: bytes
    secret_key: Any = field(repr=False)  # bytes, or the Slot that it never leaves
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Loaded:
    """The core answers a seed with the public key, and a key with its hash: H(ek), or tr."""

    key: Slot
    public_key: bytes | None = None
    key_hash: bytes | None = None
    cycles: int


class StreamCore(Session):
    def __init__(self, design: Design, settings: Settings) -> None:
        self._streams = Streams(design, settings)
        super().__init__(design, self._streams.model)
        self._tags = count(1)
        self._shared, self._seeded = settings.shared, False
        self._resident: dict[Slot, Design] = {}  # the level of what was last put into each slot

    @operation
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
            masked=bool(fields["features"] & FEATURE_MASKED),
            entropy_port=bool(fields["features"] & FEATURE_ENTROPY_PORT),
            secret_port=bool(fields["features"] & FEATURE_SECRET_PORT),
            slot_lock=bool(fields["features"] & FEATURE_SLOT_LOCK),
            cycles=cycles,
        )

    @operation
    def reseed(self, entropy: bytes | None = None) -> None:
        """Mix 32 bytes into a masked core's generator; by default the operating system's. That is
        done unasked before the first command on a secret."""
        entropy = os.urandom(ENTROPY_BYTES) if entropy is None else entropy
        self._command("reseed", entropy=entropy)
        self._seeded = True

    @operation
    def hash(self, function: str, message: bytes | BinaryIO, *, size: int | None = None) -> Hashed:
        """Compute sha3-256, sha3-512, or ``size`` bytes of shake128 or shake256, on a core with
        hashing=yes. A binary file is read from where it stands to its end."""
        asked = hashing.request(self._design, function, message, size, self._tag())
        request = next(asked.packets)
        exchange, cycles = self._send(request, asked.packets)
        payload = framing.payload_of(request, exchange.packets[0], asked.payload_bytes)
        return Hashed(digest=payload[: asked.size], cycles=cycles)

    def _level(self, method: str, values: Mapping[str, object], level: Level) -> Design:
        """Return the level that is named, or else the one that the key implies."""
        if level is not None:
            return parts.serving(self._design.at(level), method)
        design, key = parts.serving(self._design, method), framing.key_of(values)
        if len(design.levels) == 1 or method in ("erase", "reseed"):
            return design
        framing.find_command(design, method)
        if isinstance(key, Slot):
            resident = self._resident.get(key, design)
            if method not in resident.commands:
                scheme = resident.config.scheme
                raise SlotError(f"slot {key.number} holds a key of {scheme}, which has no {method}")
            return resident
        if key is not None and not isinstance(key, Seed):
            (name,) = (name for name in values if name.endswith("_key"))
            able = (v for v in design.levels.values() if method in v.commands)
            sizes = {framing.request_sizes(v, method)[name]: v for v in able}
            if (size := len(framing.as_bytes(name, key))) not in sizes:
                allowed = " or ".join(map(str, sizes))
                raise InvalidKeyError(f"{name} must be {allowed} bytes, got {size}")
            return sizes[size]
        if design.has_level:
            return design
        raise InputError(f"{method} needs a level: {', '.join(design.levels)}")

    def _command(self, method: str, level: Level = None, **values: object) -> dict[str, Any]:
        """Run a command; return its response fields and ``cycles``."""
        design, name = self._level(method, values, level), framing.command_name(method, values)
        sizes = framing.request_sizes(design, name)
        if "randomness" in sizes and values["randomness"] is None:
            values["randomness"] = os.urandom(sizes["randomness"])
        packets = message.packets(design, name, values, self._tag(), shared=self._shared)
        request = next(packets)
        if design.commands[name].needs_masks and not self._seeded:
            self.reseed()
        asked = sides.asked(design, design.commands[name], values)
        with self._model.lock:
            sides.offer(self._streams, design.commands[name], asked)
            exchange, cycles = self._send(request, packets)
        fields = framing.parse(design.commands[name], request, exchange.packets[0])
        if "secret_out" in asked.header:
            (fields["shared_secret"],) = exchange.secrets
        if design.commands[name].store:
            self._resident[Slot(framing.header_of(request)["slot"])] = design
        counts = {"attempts": exchange.attempts(design)} if method == "sign" else {}
        return {**fields, **counts, "cycles": cycles}

    def _send(self, packet: bytes, later: Iterator[bytes]) -> tuple[Exchange, int]:
        """Return the exchange of a command's last packet, and the cycles of the whole command."""
        with self._model.lock:
            start, elapsed = None, 0
            try:
                while framing.header_of(packet)["more"]:
                    part = self._streams.exchange(to_beats(packet), until_sent=True)
                    if part.received:
                        raise SimulationError("the core answered before the message had ended")
                    start = part.sent_at[0] if start is None else start
                    elapsed += part.cycles
                    packet = next(later)
                exchange = self._streams.exchange(to_beats(packet))
            except SimulationError:
                raise
            except BaseException:
                # The file failed, or the user broke off. An empty packet ends an open command
                # with an error and is refused otherwise. Unlike zeroize, it spares the slots.
                self._streams.exchange(to_beats(b""))
                raise
        if len(exchange.packets) != 1 or not exchange.received[-1].last:
            raise SimulationError(f"one command got {len(exchange.packets)} whole responses")
        start = exchange.sent_at[0] if start is None else start
        return exchange, elapsed + exchange.received_at[-1] + 1 - start

    def _tag(self) -> int:
        return next(self._tags) % 2**16


class KeyedCore(StreamCore):
    """``randomness`` defaults to the operating system's generator. ``level`` is for a core with
    several; a key's size or its slot implies it. A secret key may be a `Seed`, and any a `Slot`."""

    @operation
    def keygen(
        self,
        *,
        randomness: Randomness | VaultSeed = None,
        slot: int | Slot | None = None,
        lock: bool = False,
        level: Level = None,
    ) -> KeyPair:
        """Make a key pair: from d and z, 64 bytes, in a KEM; from xi, 32 bytes, for signing.

        With ``slot``, the secret key stays there; with ``lock``, until reset or zeroize.
        """
        if slot is None:
            return KeyPair(**self._command("keygen", level, randomness=randomness, lock=lock))
        slot = as_slot(slot)
        fields = self._command("keygen", level, randomness=randomness, slot=slot, lock=lock)
        return KeyPair(secret_key=slot, **fields)

    @operation
    def load(
        self,
        slot: int | Slot,
        *,
        secret_key: bytes | Seed | None = None,
        public_key: bytes | None = None,
        lock: bool = False,
        level: Level = None,
    ) -> Loaded:
        """Check a key and make it resident. A secret key brings its public key with it."""
        slot = as_slot(slot)
        if (secret_key is None) == (public_key is None):
            raise InputError("load takes either secret_key or public_key")
        if isinstance(secret_key, Seed):
            seed = framing.as_bytes("a seed", secret_key.data)  # None would mean a random key
            source = secret_key if isinstance(secret_key, VaultSeed) else seed
            made = self.keygen(randomness=source, slot=slot, lock=lock, level=level)
            return Loaded(key=slot, public_key=made.public_key, cycles=made.cycles)
        key = {"public_key": public_key} if secret_key is None else {"secret_key": secret_key}
        ((name, value),) = key.items()
        given = {name: framing.as_bytes(name, value), "slot": slot, "lock": lock}
        return Loaded(key=slot, **self._command(f"load_{name}", level, **given))

    @operation
    def erase(self, slot: int | Slot) -> None:
        """Wipe a slot, so that it can take another key."""
        self._command("erase", slot=slot)
        self._resident.pop(as_slot(slot), None)
