"""Commands that check and time a core: run, kat and bench."""

import shutil
import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from random import Random, SystemRandom
from typing import Annotated

import typer

from ringsmith.cli import common
from ringsmith.design import Design
from ringsmith.errors import InputError
from ringsmith.formats import cctv, vectors
from ringsmith.measure import bench, published, timeline
from ringsmith.measure import kat as known_answers
from ringsmith.sim.model import Settings

Vcd = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a waveform.")]

_FAILURES_SHOWN = 20
_RUNS = f"{bench.DEFAULT_RUNS}; {bench.SIGNING_RUNS} for a core that signs; 1 with --vcd"


def run(
    scheme: common.Scheme,
    profile: common.Profile = None,
    options: common.Set = None,
    stall: common.Stall = 0.0,
    seed: Annotated[int | None, typer.Option(help="Fix the inputs, else random.")] = None,
    vcd: Vcd = None,
) -> None:
    """Run every operation on the RTL and check it against an independent implementation."""
    design = common.compile_design(scheme, profile, options)
    random = SystemRandom() if seed is None else Random(seed)
    trials = bench.run_trials(design, Settings(stall, seed or 0, vcd), 1, random)
    common.print_title(design)
    rows = [[t.method, t.cycles, "ok" if t.agrees else "MISMATCH"] for t in trials]
    common.print_table([["operation", "cycles", f"against {bench.reference_name(design)}"], *rows])
    for trial in trials:
        if trial.attempts:
            print(f"\nSigning attempts: {trial.attempts}. The number varies; bench gives the mean.")
    if not all(trial.agrees for trial in trials):
        raise typer.Exit(1)
    if not stall:
        _print_published(design, {trial.method: trial.cycles for trial in trials})


def kat(
    scheme: common.Scheme,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    profile: common.Profile = None,
    options: common.Set = None,
    stall: common.Stall = 0.0,
    as_json: common.Json = False,
) -> None:
    """Run known-answer tests: ACVP JSON, NIST .rsp or CCTV files."""
    design = common.compile_design(scheme, profile, options)
    tally = known_answers.run(design, vectors.load(paths, design.config.scheme), Settings(stall))
    counts = {"passed": tally.passed, "failed": len(tally.failures), "skipped": tally.skips.total()}
    if as_json:
        common.print_json(design, {**counts, "failures": tally.failures, "skips": tally.skips})
    else:
        for failure in tally.failures[:_FAILURES_SHOWN]:
            print(f"FAIL {failure}")
        print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
        for reason, count in tally.skips.items():
            print(f"  {count} not run: {reason}")
    if not tally.passed and not tally.failures:
        print(f"ringsmith: error: no case was run for {design.config.scheme}", file=sys.stderr)
    if tally.failures or not tally.passed:
        raise typer.Exit(1)


def bench_(
    scheme: common.Scheme,
    profile: common.Profile = None,
    options: common.Set = None,
    runs: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help=f"[default: {_RUNS}]"),
    ] = None,
    messages: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Sign these instead: a CCTV ML-DSA benchmark file."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the inputs.")] = 0,
    draw: Annotated[bool, typer.Option("--timeline", help="Show when each unit is busy.")] = False,
    vcd: Vcd = None,
    as_json: common.Json = False,
) -> None:
    """Count the cycles of every operation, on seeded inputs and without stalls."""
    design = common.compile_design(scheme, profile, options)
    settings = Settings(0.0, seed, vcd)
    if messages is None:
        runs = runs or (1 if vcd else bench.default_runs(design))
        trials = bench.run_trials(design, settings, runs, Random(seed))
    elif runs:
        raise InputError("give --runs or --messages, not both")
    else:
        texts = cctv.read_messages(messages)
        runs, trials = len(texts), bench.run_messages(design, settings, texts)
    summary = bench.summarize(design, trials)
    traced = {t.method: t for t in reversed(trials) if draw and t.activity}
    drawn = [traced[method] for method in summary["cycles"] if method in traced]
    if as_json:
        summary["published"] = [asdict(other) for other in published.comparable(design.config)]
        if draw:
            summary["timeline"] = {
                t.method: {unit: timeline.spans(busy) for unit, busy in t.activity.items()}
                for t in drawn
            }
        common.print_json(design, {"runs": runs, "seed": seed, **summary})
        return
    common.print_title(design)
    rows = [
        [method, *row.values(), summary["command_to_command"].get(method, {}).get("mean")]
        for method, row in summary["cycles"].items()
    ]
    common.print_table(
        [[f"cycles, {runs} runs", "mean", "min", "max", "command to command"], *rows]
    )
    if attempts := summary.get("attempts"):
        print("\nSigning attempts: mean {mean}, min {min}, max {max}".format_map(attempts))
    _print_published(
        design, {method: round(row["mean"]) for method, row in summary["cycles"].items()}
    )
    shades = " ░▒▓█" if sys.stdout.encoding.lower().startswith("utf") else " .:+#"
    for trial in drawn:
        print("\n" + timeline.draw(trial, shutil.get_terminal_size((120, 24)).columns, shades))


def _print_published(design: Design, cycles: Mapping[str, int]) -> None:
    others = published.comparable(design.config)
    if not others:
        return
    rows: list[list[object]] = [["cycles", *cycles], ["this core, measured", *cycles.values()]]
    for other in others:
        name = f"{other.source}, {other.design}, published"
        rows.append([name, *(other.cycles.get(method) for method in cycles)])
    print()
    common.print_table(rows)
    if design.commands:
        print("\nOur counts include moving the keys in and out; the papers load keys beforehand.")
