"""Writes the tables of docs/results.md, and docs/pareto.svg, from the stored results.

    python -m ringsmith.explore.pages [DIR]...

at the top of the checkout first merges each directory that `ringsmith explore` has written.

    <!-- results: rank dang "Level 1" "Level 3" -->
    <!-- end results -->

The first word names a table. Those of a sweep take its name and any of its groups; ``software``
and ``projection`` take labels of benchmarks/records.json.
"""

import json
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ringsmith.errors import InputError, RingsmithError
from ringsmith.explore import context, host, markup, plots, report, store, tables
from ringsmith.explore.results import Result, Results, Status
from ringsmith.formats import files
from ringsmith.measure import published, records
from ringsmith.measure.records import Records

PAGE = Path("docs/results.md")
PLOT = Path("docs/pareto.svg")
_PLOTTED = ("ml-kem-768 profile=fast", "ml-kem-768 profile=compact")
_MARKED = re.compile(r"(<!-- results: (.*?) -->\n).*?(<!-- end results -->)", re.DOTALL)
_OF_A_SWEEP: Mapping[str, Callable[..., markup.Table]] = {
    "designs": tables.designs,
    "times": tables.times,
    **tables.COMPARISONS,
}


def _with_records(point: Result, known: Records) -> Result:
    """Take the area and clock that a sweep did not measure from the same core's record."""
    if point.status != Status.OK:
        return point
    config = records.config_of(point.label)
    for label, record in known.items():
        if label.split()[0] == point.scheme and records.config_of(label) == config:
            area, clock = dict(record.get("xc7", {})), dict(record.get("ecp5", {}))
            point = replace(point, area=point.area or area, clock=point.clock or clock)
    return point


def _of_a_sweep(name: str, results: Results | None, wanted: Sequence[str]) -> str:
    if results is None:
        return "Not run yet."
    stored = {group.name: group for group in results.groups}
    groups = [stored[group] for group in wanted or stored if group in stored]
    parts = [markup.markdown(_OF_A_SWEEP[name](results, *groups))] if groups else []
    if missing := [group for group in wanted if group not in stored]:
        parts.append(f"Not run yet: {markup.markdown_text(', '.join(missing))}.")
    return "\n\n".join(parts)


def render(text: str, root: Path) -> str:
    """Return a page with every marked table written afresh."""
    known = records.load(root / records.DEFAULT_PATH)
    sweeps = {
        name: replace(results, points=[_with_records(point, known) for point in results.points])
        for name, results in store.load(root / store.PATH).items()
    }

    def body(name: str, *arguments: str) -> str:
        if name in _OF_A_SWEEP:
            return _of_a_sweep(name, sweeps.get(arguments[0]), arguments[1:])
        chosen = {label: known[label] for label in records.select(known, arguments)}
        if name == "software":
            speeds = json.loads((root / host.PATH).read_bytes())
            return markup.markdown(context.software(chosen, speeds))
        if name == "projection":
            return markup.markdown(context.projection(chosen))
        raise InputError(f"unknown table {name!r}")

    if text.count("<!-- results: ") != len(_MARKED.findall(text)):
        raise InputError("a results marker has no <!-- end results --> of its own")
    return _MARKED.sub(lambda at: f"{at[1]}\n{body(*shlex.split(at[2]))}\n\n{at[3]}", text)


def plot(root: Path) -> str:
    known = records.load(root / records.DEFAULT_PATH)
    points = [
        Result(label, cycles=dict(known[label]["cycles"]), area=dict(known[label]["xc7"]))
        for label in _PLOTTED
    ]
    return plots.pareto(points, published.comparable(records.config_of(_PLOTTED[0])))


def update(root: Path, directories: Sequence[Path]) -> None:
    sweeps = store.load(root / store.PATH)
    for results in map(report.read, directories):
        sweeps[results.name] = store.merged(sweeps.get(results.name), results)
    if directories:
        store.save(root / store.PATH, sweeps)
    fresh = {PAGE: render((root / PAGE).read_text(encoding="utf-8"), root), PLOT: plot(root)}
    files.write_all([(files.Output(root / path), text.encode()) for path, text in fresh.items()])


if __name__ == "__main__":
    try:
        update(Path(), [Path(argument) for argument in sys.argv[1:]])
    except (RingsmithError, OSError) as error:
        print(f"ringsmith: error: {error}", file=sys.stderr)
        sys.exit(2)
    print(f"wrote {PAGE} and {PLOT}")
