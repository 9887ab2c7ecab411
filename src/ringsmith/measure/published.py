"""Figures that others have published, for showing beside ours. They are in published.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ringsmith.design import Config, OptionValue


@dataclass(frozen=True)
class Published:
    source: str
    design: str
    cycles: Mapping[str, int]
    lut: int | None = None
    dsp: int | None = None
    bram36: float | None = None
    ff: int | None = None
    areas: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # if by operation
    microseconds: Mapping[str, float] = field(default_factory=dict)  # at its own clock
    paper: str = ""  # in which the figures were read
    table: str = ""
    device: str = ""
    counting: str = ""
    like: Mapping[str, OptionValue] = field(default_factory=dict)
    baseline: bool = False

    def lut_of(self, method: str) -> float | None:
        return self.areas.get(method, {}).get("lut", self.lut)


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def papers() -> Mapping[str, str]:
    """Return short name -> citation."""
    return dict(_document()["papers"])


def _read(table: Mapping[str, Any], entry: Mapping[str, Any]) -> Published:
    name, mhz = entry["name"], entry.get("mhz")
    cycles, times = entry.get("cycles", {}), entry.get("microseconds", {})
    if mhz and not cycles:
        name += " (time x clock)"
        cycles = {method: round(time * mhz) for method, time in times.items()}
    elif mhz:
        times = {method: round(count / mhz, 2) for method, count in cycles.items()}
    paper = papers()[table["paper"]]
    return Published(
        entry.get("source", paper),
        name,
        cycles,
        **entry.get("area", {}),
        areas=entry.get("areas", {}),
        microseconds=times,
        paper=paper,
        **{key: table[key] for key in ("table", "device", "counting")},
        like=entry.get("like", {}),
        baseline=entry.get("baseline", False),
    )


def everything() -> list[Published]:
    return [_read(table, entry) for table in _document()["table"] for entry in table["design"]]


def has_options(config: Config, options: Mapping[str, OptionValue]) -> bool:
    return all(config.options.get(name) == value for name, value in options.items())


def comparable(config: Config, paper: str | None = None) -> list[Published]:
    """Return the published designs that do the same job as a configuration.

    With one of ``papers``, return those of that paper's own comparison.
    """
    return [
        _read(table, entry)
        for table in _document()["table"]
        for entry in table["design"]
        if config.scheme in entry["schemes"] and has_options(config, entry.get("when", {}))
        if (
            paper in (table["paper"], *entry.get("also_in", ()))
            if paper
            else entry.get("bench", True)
        )
    ]
