"""The recorded figures of chosen configurations, and how fresh ones are held against them.

A record's label is a scheme and its options, ``ml-kem-768 profile=compact``, or an RTL module and
its parameters, ``rs_mod_mul Q=7681``.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ringsmith import catalog, sources, toolchain
from ringsmith.design import Config, Design, fold
from ringsmith.errors import ConfigError, InputError
from ringsmith.flow import ecp5, xc7
from ringsmith.formats import files
from ringsmith.measure import bench

FORMAT_VERSION = 1
DEFAULT_PATH = Path("benchmarks/records.json")

Figures = Mapping[str, Any]
Records = dict[str, dict[str, Figures]]  # label -> kind -> figures


class Kind(StrEnum):
    CYCLES = "cycles"
    XC7 = "xc7"
    ECP5 = "ecp5"


# Cycles are exact. Mapping and placement move by a few percent with any edit, even to a name.
_SLACK = {"lut": 0.03, "ff": 0.03, "fmax_mhz": 0.07}


def load(path: Path) -> Records:
    try:
        document = json.loads(files.decode_text(files.read_bytes(path, 16 << 20)))
        if document["version"] != FORMAT_VERSION:
            raise InputError(f"{path} has version {document['version']}, not {FORMAT_VERSION}")
        records: Records = document["records"]
        for record in records.values():
            for kind, figures in record.items():
                _judged(Kind(kind), figures)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a records file: {error!r}") from None
    return records


def save(path: Path, records: Records) -> None:
    text = json.dumps({"version": FORMAT_VERSION, "records": records}, indent=1)
    # One line for each innermost table keeps the file, and its diffs, short.
    text = re.sub(r"\{[^{}]*\}", lambda table: json.dumps(json.loads(table[0])), text)
    files.write_all([(files.Output(path), text.encode() + b"\n")])


def select(records: Records, patterns: Sequence[str]) -> list[str]:
    """Return the labels that match any of these shell patterns, in the order of the patterns."""
    matches = (label for p in patterns or ["*"] for label in records if fnmatchcase(label, p))
    return list(dict.fromkeys(matches))


def parse_options(assignments: Sequence[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise ConfigError(f"an option is written name=value, got {assignment!r}")
        if fold(name) in map(fold, options):
            raise ConfigError(f"option {name!r} is given twice")
        options[name] = value
    return options


def config_of(label: str) -> Config:
    name, *assignments = label.split() or [""]
    options = parse_options(assignments)
    if name.startswith("rs_"):
        return Config(name, "module", options, ())
    return catalog.configure(name, **options)


def design_of(label: str) -> Design:
    config = config_of(label)
    if config.family != "module":
        return catalog.compile_design(config)
    top = config.scheme
    path = next((path for path in sources.library() if Path(path).stem == top), None)
    if path is None:
        raise ConfigError(f"there is no module {top}")
    text = sources.library()[path]
    for name, value in config.options.items():
        if not re.fullmatch(r"\w+(::\w+)?", str(value), re.ASCII):
            raise ConfigError(f"parameter {name} takes a number or an enum member, got {value!r}")
        default = rf"(\bparameter\b[^=\n]*\b{re.escape(name)}\s*=\s*)[\w:]+"
        text, found = re.subn(default, rf"\g<1>{value}", text, count=1)
        if not found:
            raise ConfigError(f"{top} has no parameter {name}")
    return Design(config, top, sources.closure(top, {path: text}))


def measure(design: Design, kind: Kind, recorded: Figures, seeds: int | None = None) -> Figures:
    """Measure as the recorded figures were measured; they are empty the first time."""
    if kind is Kind.CYCLES:
        if design.config.family == "module":
            raise ConfigError(f"{design.top} is a module, which has area and clock but no cycles")
        runs = recorded.get("runs", bench.default_runs(design))
        tools = {"verilator": toolchain.verilator().version}
        return {"runs": runs, **bench.cycles(design, runs), "tools": tools}
    if kind is Kind.XC7:
        figures = xc7.area(design)
    else:
        figures = ecp5.clock(design, seeds or len(recorded.get("seeds", ())) or 1)
    return {name: value for name, value in figures.items() if name != "logs"}


def _judged(kind: Kind, figures: Figures) -> dict[str, float]:
    if kind is Kind.CYCLES:
        return {
            f"{method} {count} {statistic}": float(row[statistic])
            for count in ("cycles", "command_to_command", "other_keys")
            for method, row in (
                figures[count] if count == "cycles" else figures.get(count, {})
            ).items()
            for statistic in ("mean", "max")
        }
    return {n: float(figures[n]) for n in (xc7.RESOURCES if kind is Kind.XC7 else ["fmax_mhz"])}


def compare(kind: Kind, recorded: Figures, fresh: Figures) -> Iterator[tuple[str, bool]]:
    """Yield each change as a line of text, and whether it is a regression."""
    now = _judged(kind, fresh)
    for name, before in _judged(kind, recorded).items():
        if name not in now:
            yield f"{name} is no longer measured", True
        elif now[name] != before:
            loss = before - now[name] if name == "fmax_mhz" else now[name] - before
            yield f"{name} {before:g} -> {now[name]:g}", loss > before * _SLACK.get(name, 0)
    if recorded.get("tools") != fresh.get("tools"):
        yield f"tools {recorded.get('tools')} -> {fresh.get('tools')}", False
