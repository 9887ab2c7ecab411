"""Draws which unit is busy in which cycle."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

from ringsmith.measure.trial import Trial

_TICK = 10  # columns between the numbers on the axis


def spans(busy: Sequence[bool]) -> list[tuple[int, int]]:
    """Return each run of busy cycles as (first, one past the last)."""
    found, at = [], 0
    for is_busy, run in groupby(busy):
        length = len(list(run))
        if is_busy:
            found.append((at, at + length))
        at += length
    return found


def draw(trial: Trial, width: int, shades: str = " .:+#") -> str:
    """Return a row for each unit. The first shade means idle throughout, the last always busy."""
    margin = max(map(len, trial.activity)) + 1
    step = ceil(trial.cycles / max(width - margin - 8, _TICK))
    starts = range(0, trial.cycles, step)
    lines = [
        f"{trial.method}: {trial.cycles:,} cycles, {step} a column",
        " " * (margin + 1) + "".join(f"{start:<{_TICK}}" for start in starts[::_TICK]).rstrip(),
    ]
    for unit, busy in trial.activity.items():
        cells = ""
        for column in (busy[start : start + step] for start in starts):
            cells += shades[-1 if all(column) else ceil(sum(column) / step * (len(shades) - 2))]
        lines.append(f"{unit:<{margin}}|{cells}| {sum(busy) / trial.cycles:4.0%}")
    return "\n".join(lines)
