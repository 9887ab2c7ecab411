"""The host's half of a command that uses the side ports or a lock (docs/root-of-trust.md)."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ringsmith.design import Command, Design
from ringsmith.errors import BadArgumentError, ConfigError, InputError, InvalidKeyError
from ringsmith.key_forms import FromEntropyPort, VaultSeed
from ringsmith.protocol import WORD_BYTES

if TYPE_CHECKING:
    from ringsmith.sim.stream import Streams


@dataclass(frozen=True)
class Sides:
    """What a command asks of them, and what stands behind them meanwhile."""

    header: Mapping[str, bool] = field(default_factory=dict)  # its bits that are set
    left_out: tuple[str, ...] = ()  # the fields that the ports bring
    entropy: FromEntropyPort | None = None
    seed: VaultSeed | None = None


def asked(design: Design, command: Command, values: Mapping[str, object]) -> Sides:
    """Return what a call's arguments ask for, or say why this command cannot do it."""
    randomness, key = values.get("randomness"), values.get("secret_key")
    entropy = randomness if isinstance(randomness, FromEntropyPort) else None
    seed = next((value for value in (key, randomness) if isinstance(value, VaultSeed)), None)
    wishes = (
        ("chip_random", entropy, "entropy_port", command.from_entropy_port),
        ("secret_in", seed, "secret_port", command.from_secret_port),
        ("secret_out", _flag(values, "secret_port"), "secret_port", command.to_secret_port),
        ("lock", _flag(values, "lock"), "slot_lock", command.lockable),
    )
    for bit, wish, option, able in wishes:
        if wish and not design.config.has(option):
            raise ConfigError(f"this {design.config.scheme} core is not built with {option}=yes")
        if wish and not able:
            needs = " without a slot" * (command.method == "keygen")
            raise InputError(f"{command.method}{needs} cannot use the header's {bit}")
    if isinstance(randomness, VaultSeed) and not command.store:
        raise BadArgumentError("a VaultSeed is a key, and cannot be this command's randomness")
    left_out = (command.from_entropy_port,) * bool(entropy)
    left_out += (command.from_secret_port,) * bool(seed)
    return Sides({bit: True for bit, wish, *_ in wishes if wish}, left_out, entropy, seed)


def _flag(values: Mapping[str, object], name: str) -> bool:
    if not isinstance(value := values.get(name, False), bool):
        raise BadArgumentError(f"{name} must be True or False, got {value!r}")
    return value


def offer(streams: "Streams", command: Command, sides: Sides) -> None:
    """Put the simulated generator and vault behind their ports."""
    entropy = b""
    if sides.entropy:
        (size,) = (f.size for f in command.request if f.name == command.from_entropy_port)
        entropy = os.urandom(size) if sides.entropy.data is None else sides.entropy.data
    seeds = [sides.seed.data] if sides.seed else []
    if not all(isinstance(data, bytes | bytearray | memoryview) for data in (entropy, *seeds)):
        raise BadArgumentError("what a side port is offered must be bytes")
    if any(len(seed) % WORD_BYTES for seed in seeds):
        raise InvalidKeyError(f"a seed is whole words of {WORD_BYTES} bytes")
    failed = bool(sides.entropy and sides.entropy.failed)
    streams.offer(entropy, seeds, failed=failed, bound=bool(sides.seed and sides.seed.bound))
