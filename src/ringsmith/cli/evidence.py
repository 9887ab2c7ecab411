"""The command that runs the security checks: check."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ringsmith import progress
from ringsmith.check import report, runner
from ringsmith.check.case import Effort
from ringsmith.cli import common
from ringsmith.errors import InputError
from ringsmith.formats import files
from ringsmith.spelling import hint

_NAMES = ", ".join(runner.CHECKS)
_DEFAULT = f"{_NAMES}; the last three only on a masked core"


def check(
    scheme: common.Scheme,
    profile: common.Profile = None,
    options: common.Set = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"Repeatable. [default: {_DEFAULT}]")
    ] = None,
    effort: Annotated[
        Effort, typer.Option(help="normal takes minutes, and full up to hours.")
    ] = Effort.NORMAL,
    path: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", help="Write the report, for export --checks."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the leakage test, as SVG.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Run again what has passed on this RTL before.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Run the security checks on one configuration, in simulation.

    If it is stopped, it goes on from where it was the next time.
    """
    for name in only or ():
        if name not in runner.CHECKS:
            raise InputError(f"no check {name!r}{hint(name, runner.CHECKS)}; there are {_NAMES}")
    files.check_outputs([files.Output(one) for one in (path, plot) if one])
    design = common.compile_design(scheme, profile, options)
    for name in [*(only or ()), *(["leakage"] if plot else [])]:
        runner.require_present(design, name)
    chosen = [name for name in runner.names(design) if not only or name in only]
    if plot and "leakage" not in chosen:
        raise InputError("--plot draws the leakage check, which --only leaves out")
    checks = {name: runner.run(design, name, effort, fresh=fresh) for name in chosen}
    written = report.of(design, effort, checks)
    text = json.dumps(written, indent=2) + "\n"
    outputs = [(files.Output(path), text.encode())] if path else []
    if plot:
        outputs += [(files.Output(plot), svg.encode()) for svg in _drawn(checks["leakage"])]
    files.write_all(outputs)
    if as_json:
        print(text, end="")
    else:
        common.print_title(design)
        common.print_table([[name, *_verdict(entry)] for name, entry in checks.items()])
        print(f"\nIn simulation, at {effort} effort, on the RTL with the hash {written['rtl']}.")
    if not written["passed"]:
        raise typer.Exit(1)


def _drawn(leakage: Mapping[str, Any]) -> list[str]:
    """Return the plot, unless the check ended before it had a curve."""
    from ringsmith.check.masking import plot

    if "figures" not in leakage:
        progress.say("no leakage test was run, so there is no plot")
        return []
    return [plot.draw(leakage["figures"].values())]


def _verdict(entry: Mapping[str, Any]) -> tuple[str, str]:
    if "why" in entry:
        return "FAILED" if entry["applies"] else "does not apply", entry["why"]
    # Upper case is for the abuse campaign's count of each status, which the report has.
    counts = (f"{name}: {count:,}" for name, count in entry["counts"].items() if not name.isupper())
    return "passed", "; ".join(counts)
