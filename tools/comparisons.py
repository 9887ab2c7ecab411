"""The tables and the plot of docs/results.md. They show what follows from the recorded figures,
which themselves stand on other pages."""

from collections.abc import Sequence
from dataclasses import replace

from ringsmith.errors import InputError
from ringsmith.explore import markup, plots, tables
from ringsmith.explore.results import Group, Result, Results
from ringsmith.flow import ecp5
from ringsmith.measure import published, records
from ringsmith.measure.records import Kind, Records
from tools import store
from tools.rows import STALE, Core

_PLOTTED = [
    f"ml-kem-768 profile={profile}"
    for profile in ("tiny", "compact keccak=slices32", "compact", "fast", "turbo", "masked")
]


def marked(table: markup.Table, known: Records, kinds: Sequence[Kind]) -> markup.Table:
    """Mark each row that rests on a stale figure of a core which it names."""

    def is_stale(label: str) -> bool:
        return any(known.is_stale(label, kind) for kind in kinds if kind in known[label])

    rows = []
    for row in table.rows:
        stale = any(is_stale(cell) for cell in row if isinstance(cell, markup.Code))
        rows.append([_with_mark(cell) if stale else cell for cell in row])
    return replace(table, rows=rows)


def _with_mark(cell: markup.Cell) -> markup.Cell:
    return markup.text(cell) + STALE if isinstance(cell, int | float) else cell


def _rank(known: Records, results: Results, groups: Sequence[Group]) -> markup.Table:
    """A place in a ranking rests on every core of the group."""
    full = tables.rank(results, *groups)
    stale = {
        group.name: any(known.is_stale(label, Kind.CYCLES) for label in group.labels)
        for group in groups
    }
    rows = []
    for row in full.rows:
        group, method, core, _, ours, *theirs = row
        rows.append([group, method, core, _with_mark(ours) if stale[str(group)] else ours])
        rows[-1] += theirs[1:]
    return replace(full, head=[*full.head[:3], full.head[4], *full.head[6:]], rows=rows)


def of_a_sweep(name: str, known: Records, sweep: str, wanted: Sequence[str]) -> str:
    results = store.results_of(known, sweep)
    if results is None:
        return "Not run yet."
    stored = {group.name: group for group in results.groups}
    groups = [stored[group] for group in wanted or stored if group in stored]
    parts = []
    if groups and name == "rank":
        parts.append(markup.markdown(_rank(known, results, groups)))
    elif groups:
        table = tables.baseline(results, *groups)
        parts.append(markup.markdown(marked(table, known, (Kind.CYCLES, Kind.XC7))))
    if missing := [group for group in wanted if group not in stored]:
        parts.append(f"Not run yet: {markup.markdown_text(', '.join(missing))}.")
    return "\n\n".join(parts)


def published_named(name: str) -> published.Published:
    for other in published.everything():
        if other.name.removesuffix(" (time x clock)") == name:
            return other
    raise InputError(f"no published design is named {name!r}")


def against(known: Records, pairs: Sequence[str]) -> str:
    """Each pair is ``LABEL: PUBLISHED DESIGN``. Return our figures as multiples of theirs."""
    rows: list[list[markup.Cell]] = []
    for label, _, name in (pair.partition(": ") for pair in pairs):
        core, other = Core(known, label), published_named(name)
        methods, area = [one for one in other.cycles if one in core.means], core.figures(Kind.XC7)
        cycles = ", ".join(f"{m} {core.means[m] / other.cycles[m]:.2f}" for m in methods)
        lut = max(other.lut_of(method) or 0 for method in methods)
        dsp = f"{area['dsp']} : {markup.text(other.dsp)}" if other.dsp is not None else None
        ratio = core.mark(f"{area['lut'] / lut:.2f}", Kind.XC7)
        rows.append([markup.Code(label), other.design, core.mark(cycles, Kind.CYCLES), ratio, dsp])
    head = ["ours", "theirs", "our cycles over theirs", "our LUTs over theirs", "DSPs"]
    return markup.markdown(markup.Table("", head, rows))


def by_time(known: Records, pairs: Sequence[str]) -> str:
    """Each pair is as for `against`. For each operation that the paper times, return how many
    times the fastest core's cycles and time each takes; and the same of their times."""
    parts = [pair.partition(": ") for pair in pairs]
    cores = [Core(known, label) for label, _, _ in parts]
    clocks = [ecp5.median_mhz(core.figures(Kind.ECP5)) for core in cores]
    others = [published_named(name) for _, _, name in parts]
    rows: list[list[markup.Cell]] = []
    for method in (one for one in cores[0].means if one in others[0].microseconds):
        cycles = [core.means[method] for core in cores]
        times = [count / mhz for count, mhz in zip(cycles, clocks, strict=True)]
        theirs = [other.microseconds[method] for other in others]
        for at, core in sorted(enumerate(cores), key=lambda one: times[one[0]]):
            by_cycles, ours, paper = (f"{of[at] / min(of):.2f}" for of in (cycles, times, theirs))
            cells = (by_cycles, f"{times[at]:.1f}", ours)
            marked = (core.mark(cell, Kind.CYCLES, Kind.ECP5) for cell in cells)
            rows.append([method, markup.Code(core.label), *marked, paper])
    head = ["operation", "core", "cycles, against our fastest", "µs at its ECP5 clock"]
    head += ["time, against our fastest", "published: time on an Artix-7, against their fastest"]
    return markup.markdown(markup.Table("", head, rows))


def plot(known: Records) -> str:
    points = []
    for label in _PLOTTED:
        core = Core(known, label)
        name = core.mark(label, Kind.CYCLES, Kind.XC7)
        cycles, area = dict(core.figures(Kind.CYCLES)), dict(core.figures(Kind.XC7))
        points.append(Result(str(name), cycles=cycles, area=area))
    return plots.pareto(points, published.comparable(records.config_of(_PLOTTED[0])))
