"""The one store of measured figures: for each configuration, its cycles, area and clock.

Each of those carries, as ``rtl``, the hash of the RTL that it was measured on. A figure without
one was measured on RTL that is not known.
"""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ringsmith.design import Config
from ringsmith.errors import InputError
from ringsmith.formats import files
from ringsmith.measure import fingerprint
from ringsmith.measure.kinds import DEFAULT_PATH, Kind
from ringsmith.measure.labels import config_of, design_of, identity

__all__ = [
    "DEFAULT_PATH",
    "Figures",
    "Kind",
    "Record",
    "Records",
    "compact",
    "config_of",
    "design_of",
    "judged",
    "load",
    "save",
    "select",
]

FORMAT_VERSION = 1

Figures = Mapping[str, Any]
Record = dict[str, Figures]  # by kind


class Records(Mapping[str, Record]):
    """Label -> kind -> figures. Any spelling finds a configuration; the first is kept as its label.

    ``sweeps`` says which labels each stored sweep compares. It holds no figures.
    """

    def __init__(self, records: Mapping[str, Mapping[str, Figures]] | None = None) -> None:
        self.sweeps: dict[str, Any] = {}
        self._records: dict[Hashable, tuple[str, Record]] = {}
        self._spellings: dict[str, Hashable] = {}
        self._hashes: dict[str, str] = {}
        for label, record in (records or {}).items():
            self.entry(label).update(record)

    def entry(self, label: str) -> Record:
        """Return a configuration's record to write in, which is empty if it is new."""
        key = self._spellings[label] = self._key(label)
        return self._records.setdefault(key, (label, {}))[1]

    def label_of(self, what: str | Config) -> str | None:
        """Return the label under which a configuration is on record."""
        found = self._records.get(self._key(what))
        return found[0] if found else None

    def matching(self, pattern: str) -> list[str]:
        """Return the labels that a shell pattern matches, or else the one that it spells."""
        keys = [key for label, key in self._spellings.items() if fnmatchcase(label, pattern)]
        keys = keys or [self._key(pattern)]
        return [self._records[key][0] for key in dict.fromkeys(keys) if key in self._records]

    def present_rtl(self, label: str) -> str:
        """Return the hash of the RTL that a label gives today."""
        if label not in self._hashes:
            self._hashes[label] = fingerprint.of(design_of(label))
        return self._hashes[label]

    def is_stale(self, label: str, kind: str) -> bool:
        """Return whether a recorded figure's RTL has changed since, or is not known."""
        measured_on = self[label][kind].get("rtl")
        return measured_on is None or measured_on != self.present_rtl(label)

    def _key(self, what: str | Config) -> Hashable:
        if isinstance(what, str) and what in self._spellings:
            return self._spellings[what]
        return identity(what)

    def __getitem__(self, label: str) -> Record:
        return self._records[self._key(label)][1]

    def __iter__(self) -> Iterator[str]:
        return (label for label, _ in self._records.values())

    def __len__(self) -> int:
        return len(self._records)


def select(records: Records, patterns: Sequence[str]) -> list[str]:
    """Return the labels that match any of these patterns, in the order of the patterns."""
    return list(dict.fromkeys(label for p in patterns or ["*"] for label in records.matching(p)))


def judged(kind: Kind, figures: Figures) -> dict[str, float]:
    """Return, by name, the numbers that a fresh measurement is held to."""
    if kind is Kind.XC7:
        return {name: float(figures[name]) for name in ("lut", "ff", "dsp", "bram36")}
    if kind is Kind.ECP5:
        return {"fmax_mhz": float(figures["fmax_mhz"])}
    if kind is Kind.ICE40:
        names = ("fmax_mhz", "cells", "bram4", "spram", "dsp")
        return {name: float(figures[name]) for name in names}
    counts = {"cycles": figures["cycles"]}
    counts |= {name: figures.get(name, {}) for name in ("command_to_command", "other_keys")}
    found = {
        f"{method} {count} {statistic}": float(row[statistic])
        for count, rows in counts.items()
        for method, row in rows.items()
        for statistic in ("mean", "max")
    }
    for method, cycles in figures.get("sustained", {}).items():
        found[f"{method} sustained"] = float(cycles)
    for level, own in figures.get("levels", {}).items():
        found |= {f"{level} {name}": number for name, number in judged(kind, own).items()}
    return found


def load(path: Path) -> Records:
    """Of two labels for one configuration, the later one's figures stand."""
    text = files.read_text(path, 16 << 20)
    try:
        document = json.loads(text)
        if document["version"] != FORMAT_VERSION:
            raise InputError(f"{path} has version {document['version']}, not {FORMAT_VERSION}")
        for record in document["records"].values():
            for kind, figures in record.items():
                judged(Kind(kind), figures)
        records = Records(document["records"])
        records.sweeps = dict(document.get("sweeps", {}))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a records file: {error!r}") from None
    return records


def save(path: Path, records: Records) -> None:
    document = {"version": FORMAT_VERSION, "records": dict(records)}
    if records.sweeps:
        document["sweeps"] = records.sweeps
    files.write_all([(files.Output(path), compact(document).encode() + b"\n")])


def compact(value: object, indent: str = "") -> str:
    """Return JSON with one line for each innermost table, which keeps the diffs short."""
    inner = indent + " "
    if isinstance(value, dict) and _holds_tables(value.values()):
        lines = [f"{inner}{json.dumps(key)}: {compact(one, inner)}" for key, one in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and _holds_tables(value):
        return "[\n" + ",\n".join(inner + compact(one, inner) for one in value) + f"\n{indent}]"
    return json.dumps(value)


def _holds_tables(values: Iterable[object]) -> bool:
    return any(
        isinstance(value, dict) or (isinstance(value, list) and _holds_tables(value))
        for value in values
    )
