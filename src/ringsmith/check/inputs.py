"""Commands with their right answers, as beats, and ways to change them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ringsmith.design import Command, Design
from ringsmith.formats.cases import Step
from ringsmith.measure import commands
from ringsmith.measure.reference import reference_for
from ringsmith.protocol import HASHES, KeySource
from ringsmith.sim import framing, hashing, message
from ringsmith.sim.stream import Beat, to_beats

HASHED_BYTES, _SHAKE_BYTES = 400, 200  # each more than a block of any of the hashes


def exchange_of(level: Design, seed: int) -> Sequence[Step]:
    """Return the scheme's operations on one key, keygen first, whether or not they are built."""
    return reference_for(level.config.scheme, level.config.options).exchange(Random(seed))


def steps_of(level: Design, seed: int) -> list[Step]:
    """Return every command of a core on one key, in an order that works, with its right answer."""
    named = (
        replace(step, method=framing.command_name(step.method, step.inputs))
        for step in commands.with_other_keys(level, exchange_of(level, seed))
    )
    return [step for step in named if step.method in level.commands]


def is_cold(command: Command) -> bool:
    """Return whether a command has nothing to do with the slots."""
    return command.key_source != KeySource.SLOT and not command.store and command.method != "erase"


def hashes(level: Design) -> list[str]:
    return [name for name, command in level.commands.items() if command.code in HASHES]


def sharings(level: Design, name: str = "") -> Mapping[str, bool]:
    """Return the ways in which a command's secrets can cross the port, or any command's: by what
    it adds to the name of a case, whether they are in shares."""
    shareable = level.commands[name].shareable if name else level.masked
    return {", in shares": True, "": False} if shareable else {"": False}


def beats_of(
    level: Design, method: str, inputs: Mapping[str, object], shared: bool = False
) -> list[Beat]:
    """Any masks follow from the inputs, so that a failure can be repeated."""
    if method in hashes(level):
        size = _SHAKE_BYTES if level.commands[method].sized else None
        packets = hashing.request(level, method, inputs["message"], size).packets
    else:
        masks = Random(repr(inputs)).randbytes
        packets = message.packets(level, method, inputs, shared=shared, entropy=masks)
    return [beat for packet in packets for beat in to_beats(packet)]


def flipped(data: bytes, bit: int = 0) -> bytes:
    """Return the bytes with one bit inverted. A negative ``bit`` counts from the end."""
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def fillings(size: int, random: Random) -> list[bytes]:
    return [random.randbytes(size), bytes(size), b"\xff" * size, random.randbytes(size)]
