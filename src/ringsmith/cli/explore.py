"""The command that measures a sweep of configurations: explore."""

import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ringsmith import progress
from ringsmith.cli import common
from ringsmith.errors import InputError
from ringsmith.explore import choice, runner, tables
from ringsmith.explore import sweep as sweeps
from ringsmith.explore.cluster import Cluster
from ringsmith.explore.local import Local
from ringsmith.explore.results import Result, Results, Status
from ringsmith.explore.sweep import Sweep

# A sweep with more than either of these asks first.
MANY_POINTS = 100
MANY_ROUTES = 10


class Measure(StrEnum):
    CYCLES = "cycles"
    AREA = "area"
    CLOCK = "clock"


def explore(
    path: Annotated[Path, typer.Argument(metavar="SWEEP.toml", help="What to measure.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="For the report.")
    ] = None,
    max_lut: Annotated[int | None, typer.Option(min=0, help="A budget of LUTs.")] = None,
    max_dsp: Annotated[int | None, typer.Option(min=0, help="A budget of DSPs.")] = None,
    max_bram: Annotated[float | None, typer.Option(min=0, help="A budget of 36 kb RAMs.")] = None,
    groups: Annotated[
        list[str] | None, typer.Option("--group", metavar="NAME", help="Only this; repeatable.")
    ] = None,
    measure: Annotated[
        list[Measure] | None, typer.Option(help="In place of the sweep's own; repeatable.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Local processes. [default: one a CPU]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the points.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Run a huge sweep without asking.")] = False,
) -> None:
    """Check and measure every point of a sweep, and write tables, plots and a report."""
    from ringsmith.explore import report  # only this command waits for matplotlib to load

    sweep = sweeps.load(path, groups or (), [str(kind) for kind in measure or ()])
    if dry_run:
        _print_plan(sweep)
        return
    if output is None:
        raise InputError("name a directory for the report with -o DIR")
    if jobs and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both")
    limits = {"lut": max_lut, "dsp": max_dsp, "bram36": max_bram}
    budget = {name: most for name, most in limits.items() if most is not None}
    if budget and not any(point.measure >= {"cycles", "area"} for point in sweep.points):
        raise InputError(f'a budget needs measure = ["cycles", "area"] in {path}')
    report.check_directory(output)
    _announce(sweep, yes)

    results = runner.run(sweep, Local(jobs) if scheduler is None else Cluster(scheduler))
    picks = choice.fastest(results.points, budget) if budget else []
    with progress.step("writing the report"):
        report.write(results, output, picks)
    _print_results(results)
    print(f"Report: {output / 'report.html'}")
    if budget:
        _print_picks(picks, budget)
    statuses = {point.status for point in results.points} - {Status.REFUSED}
    if statuses != {Status.OK} or (budget and not picks):
        raise typer.Exit(1)


def _count(sweep: Sweep, kind: str) -> int:
    return sum(kind in point.measure for point in sweep.points if point.config)


def _size(sweep: Sweep) -> str:
    buildable = sum(point.config is not None for point in sweep.points)
    points = "1 point" if len(sweep.points) == 1 else f"{len(sweep.points):,} points"
    return (
        f"{points}: {buildable:,} to simulate, {_count(sweep, 'area'):,} to "
        f"synthesize, {_count(sweep, 'clock'):,} to place and route"
    )


def _announce(sweep: Sweep, yes: bool) -> None:
    routes = _count(sweep, "clock") * sweep.placer_seeds
    if yes or (len(sweep.points) <= MANY_POINTS and routes <= MANY_ROUTES):
        progress.say(_size(sweep))
    elif not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"the sweep is huge, with {_size(sweep)}; pass --yes to run it")
    else:
        typer.confirm(f"The sweep has {_size(sweep)}. Go on?", abort=True, err=True)


def _print_plan(sweep: Sweep) -> None:
    rows = []
    for point in sweep.points:
        kinds = ", ".join(kind for kind in Measure if kind in point.measure)
        rows.append([point.label, kinds if point.config else f"refused: {point.refusal}"])
    common.print_table(rows)
    print(f"\n{_size(sweep)}")


def _print_results(results: Results) -> None:
    problems = tables.problems(results)
    for table in (*(tables.designs(results, group) for group in results.groups), problems):
        if table.rows:
            print(table.title)
            common.print_table([table.head, *table.rows])
            print()


def _print_picks(picks: Sequence[Result], budget: Mapping[str, float]) -> None:
    within = ", ".join(f"{most:,} {name.upper()}" for name, most in budget.items())
    if not picks:
        print(f"\nNo measured point fits within {within}.")
    for point in picks:
        area = ", ".join(f"{point.area[name]:,} {name.upper()}" for name in budget)
        print(f"\nFastest at {', '.join(point.means)} within {within}: {point.label} ({area})")
        print(choice.export_command(point))
