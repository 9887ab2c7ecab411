"""What a fixed-against-random test of one command sends, and expects back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple


class Trace(NamedTuple):
    """One core's part in a campaign."""

    inputs: Mapping[str, object]
    expected: Mapping[str, bytes]  # fields of the answer
    load: Mapping[str, object] = {}  # the inputs of the campaign's `load`


@dataclass(frozen=True)
class Campaign:
    """All that is public must be the same in every trace. The first fixed one leads: where a gate
    is forced, the others show its values, and must expect them."""

    command: str
    fixed: tuple[Trace, Trace]
    draw: Callable[[Random], Trace]
    idle: tuple[str, ...]  # masked units that see no secret in this command
    forced: tuple[str, ...] = ()  # units whose gates open values that follow from the secret
    load: str | None = None  # a command that fills the slot, once for the whole campaign
    is_main: bool = False  # it stands for one of the scheme's operations


Classes = tuple[tuple[Trace, Trace], Callable[[Random], Trace]]  # `fixed` and `draw`


def draws(trace: Callable[[bytes], Trace], sound: bytes) -> Classes:
    """Return the classes of a secret that may be any bytes. The fixed ones are this, and zero."""
    size = len(sound)
    return (trace(sound), trace(bytes(size))), lambda random: trace(random.randbytes(size))
