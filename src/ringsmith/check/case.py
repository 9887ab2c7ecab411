"""What every check is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from ringsmith import parts
from ringsmith.design import Design
from ringsmith.errors import RingsmithError

T = TypeVar("T")
Counts = Mapping[str, int]


class Effort(StrEnum):
    QUICK = "quick"
    NORMAL = "normal"
    FULL = "full"

    def pick(self, quick: T, normal: T, full: T) -> T:
        return {Effort.QUICK: quick, Effort.NORMAL: normal, Effort.FULL: full}[self]

    def levels(self, design: Design) -> list[Design]:
        """Return the levels to try, of each standard: the lowest; that and the highest; or all."""
        chosen: list[Design] = []
        for part in parts.of(design):
            every = list(part.levels.values())
            chosen += self.pick(every[:1], every[:1] + every[1:][-1:], every)
        return chosen


@dataclass(frozen=True)
class Case:
    """The part of a check that is never repeated once it has passed. Its name must say all that
    tells it from the check's other cases, at any effort."""

    name: str
    run: Callable[[], Counts]  # returns how much it tried, or raises CheckFailure


class Measured(dict[str, int]):
    """Counts, and figures of one case that the report keeps under its name. Any JSON will do."""

    def __init__(self, counts: Counts, figures: Mapping[str, Any]) -> None:
        super().__init__(counts)
        self.figures = figures


class CheckFailure(RingsmithError, AssertionError):
    """A core has broken a promise."""

    figures: Mapping[str, Any] = {}  # as in Measured


class NotApplicable(RingsmithError):
    """A core makes no promise of this kind. The message says why."""


def require(holds: object, failure: str) -> None:
    if not holds:
        raise CheckFailure(failure)


def some_of(names: list[str]) -> str:
    """Return a few names for a message."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
