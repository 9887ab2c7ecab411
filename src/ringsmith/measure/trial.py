"""One operation, run on the RTL and checked: what `run` and `bench` are made of."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from ringsmith.design import Design
from ringsmith.sim.model import Settings


@dataclass(frozen=True)
class Trial:
    method: str
    cycles: int
    agrees: bool  # with the independent implementation
    command_to_command: int | None = None
    activity: Mapping[str, Sequence[bool]] = field(default_factory=dict)  # unit -> busy, by cycle
    attempts: int | None = None  # of signing


# Opens the core and, for each of a number of rounds, tries every operation on fresh inputs.
Trials = Callable[[Design, Settings, int, Random], Iterator[Trial]]
