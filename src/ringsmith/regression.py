"""Measures a configuration for the record, and holds fresh figures against recorded ones."""

from collections.abc import Iterator

from ringsmith import toolchain
from ringsmith.design import Design
from ringsmith.flow import ecp5, ice40, xc7
from ringsmith.measure import bench, fingerprint, modules, sustained
from ringsmith.measure.records import Figures, Kind, judged

# Cycles are exact. Mapping and placement move by a few percent with any edit, even to a name.
_SLACK = {"lut": 0.03, "ff": 0.03, "cells": 0.03, "fmax_mhz": 0.07}


def measure(
    design: Design, kind: Kind, recorded: Figures, seeds: int | None = None, runs: int | None = None
) -> Figures:
    """Measure as the recorded figures were measured; they are empty the first time."""
    if kind is Kind.CYCLES:
        figures = _cycles(design, runs or recorded.get("runs"), recorded.get("seed", 0))
    elif kind is Kind.XC7:
        figures = xc7.area(design)
    else:
        clock = ecp5.clock if kind is Kind.ECP5 else ice40.clock
        figures = clock(design, seeds or len(recorded.get("seeds", ())) or 1)
    kept = {name: value for name, value in figures.items() if name != "logs"}
    return {"rtl": fingerprint.of(design), **kept}


def _cycles(design: Design, runs: int | None, seed: int) -> Figures:
    """Of an all-level core, the top level's; those of the others are under ``levels``."""
    alone = design.config.family == "module"
    runs = runs or (modules.DEFAULT_RUNS if alone else bench.default_runs(design.config))

    def of_level(level: Design) -> Figures:
        if alone:
            return modules.cycles(level, runs, seed)
        cold = bench.cycles(level, runs, seed)
        return {**cold, "sustained": sustained.cycles(level, runs, seed)}

    *lower, top = design.levels.values()
    figures = {"runs": runs, "seed": seed, **of_level(top)}
    if lower:
        figures["levels"] = {level.config.scheme: of_level(level) for level in lower}
    return {**figures, "tools": {"verilator": toolchain.verilator().version}}


def compare(kind: Kind, recorded: Figures, fresh: Figures) -> Iterator[tuple[str, bool]]:
    """Yield each change as a line of text, and whether it is a regression."""
    now = judged(kind, fresh)
    for name, before in judged(kind, recorded).items():
        if name not in now:
            yield f"{name} is no longer measured", True
        elif now[name] != before:
            loss = before - now[name] if name == "fmax_mhz" else now[name] - before
            yield f"{name} {before:g} -> {now[name]:g}", loss > before * _SLACK.get(name, 0)
    if recorded.get("tools") != fresh.get("tools"):
        yield f"tools {recorded.get('tools')} -> {fresh.get('tools')}", False


def spot_check(design: Design, recorded: Figures) -> list[str]:
    """Run only the first input of a record of cycles again, and return what differs from it.

    ``design`` may be one level of an all-level core. Where the record has no ``first_run``, the
    count must lie between its least and its greatest, which are the same for most cores.
    """
    own = recorded.get("levels", {}).get(design.config.scheme, recorded)
    count = modules.cycles if design.config.family == "module" else bench.cycles
    fresh = count(design, 1, recorded.get("seed", 0))["first_run"]
    differences = []
    for command, row in {**own["cycles"], **own.get("other_keys", {})}.items():
        exact = own.get("first_run", {}).get(command)
        least, most = (row["min"], row["max"]) if exact is None else (exact, exact)
        if not least <= fresh.get(command, -1) <= most:
            due = least if least == most else f"{least} to {most}"
            differences.append(f"{command} takes {fresh.get(command)} cycles, not {due}")
    return differences
