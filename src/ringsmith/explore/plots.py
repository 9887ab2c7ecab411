"""The figures of a report, as SVG."""

import io
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from math import ceil
from typing import NamedTuple, ParamSpec

import matplotlib
import numpy as np
import textalloc
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from ringsmith.explore import choice, tables
from ringsmith.explore.results import Result
from ringsmith.measure.published import SECOND_HAND, Published

P = ParamSpec("P")

_WIDTH = 10  # inches
_COLOURS = [f"C{number}" for number in range(10)]
_MARKERS = "^sDvP<>X"
_LOGARITHMIC_FROM = 6.5  # the ratio of an axis's greatest value to its least
# A longer line finds no room between the marks.
_NAMES = textwrap.TextWrapper(24, break_long_words=False, break_on_hyphens=False)
_THOUSANDS = "{x:,.0f}"


class Mark(NamedTuple):
    name: str
    x: float
    y: float


def as_svg(draw: Callable[P, Figure]) -> Callable[P, str]:
    """Text stays text, a dollar sign included, and the same figures give the same file."""

    @wraps(draw)
    def write(*arguments: P.args, **keywords: P.kwargs) -> str:
        with matplotlib.rc_context():
            matplotlib.rcdefaults()
            matplotlib.rc("svg", fonttype="none", hashsalt="ringsmith")
            matplotlib.rc("text", parse_math=False)
            matplotlib.rc("font", size=9)
            buffer = io.StringIO()
            unstamped = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            draw(*arguments, **keywords).savefig(buffer, format="svg", metadata=unstamped)
        text = buffer.getvalue()
        return text[text.index("<svg") :]

    return write


def _panels(count: int, height: float, below: float = 0) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, 3)
    rows = ceil(count / columns)
    figure = Figure((_WIDTH, rows * height + below), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def _add_legend(figure: Figure, entries: Mapping[str, Artist]) -> None:
    """Make the figure taller by a legend, in two columns if they fit side by side."""
    for columns in (2, 1):
        figure.legends.clear()
        legend = figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
        )
        box = legend.get_window_extent()
        if box.width <= figure.bbox.width:
            break
    figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)


def _write_names(figure: Figure, panels: Mapping[Axes, Sequence[tuple[Mark, str]]]) -> None:
    """Put each mark's name beside it, in its colour, and clear of the other marks and the lines."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the names would move the panels under themselves
    for axes, marks in panels.items():
        axes.autoscale(False)
        lines: list[Line2D] = list(axes.lines)
        corners = [line.get_path().vertices for line in lines if line.get_linestyle() != "None"]
        if named := [(mark, colour) for mark, colour in marks if mark.name]:
            textalloc.allocate(
                axes,
                [mark.x for mark, _ in named],
                [mark.y for mark, _ in named],
                [_NAMES.fill(mark.name) for mark, _ in named],
                x_scatter=[x for line in lines for x in np.ravel(line.get_xdata())],
                y_scatter=[y for line in lines for y in np.ravel(line.get_ydata())],
                x_lines=[np.asarray(path)[:, 0] for path in corners],
                y_lines=[np.asarray(path)[:, 1] for path in corners],
                textcolor=[colour for _, colour in named],
                textsize=8,
                min_distance=0.025,
                margin=0.01,
                max_distance=0.3,
                avoid_label_lines_overlap=True,
                avoid_crossing_label_lines=True,
                linecolor="0.6",
                linewidth=0.5,
            )


def _short_names(labels: Sequence[str]) -> dict[str, str]:
    """Return what tells each label from the others."""
    common = set.intersection(*(set(label.split()) for label in labels))
    own = {label: [word for word in label.split() if word not in common] for label in labels}
    return {label: " ".join(words).replace("profile=", "") or label for label, words in own.items()}


@as_svg
def pareto(points: Sequence[Result], others: Sequence[Published]) -> Figure:
    """A panel for each operation. Every point must have cycles and area. Of many points, only
    those on the front are named."""
    methods, short = tables.methods_of(points), _short_names([point.label for point in points])
    few = len(points) <= len(_COLOURS)
    figure, panels = _panels(len(methods), 3.6)
    ours: dict[str, Artist] = {}
    theirs: dict[str, Artist] = {}
    names: dict[Axes, list[tuple[Mark, str]]] = {axes: [] for axes in panels}
    for method, axes in zip(methods, panels, strict=True):
        places = {p.label: (p.area["lut"], p.means[method]) for p in points if method in p.means}
        best = choice.front(places.values())
        (line,) = axes.step(*zip(*best, strict=True), where="post", color="0.8", linewidth=1)
        for number, point in enumerate(points):
            if place := places.get(point.label):
                name = f"{point.label if few else 'ringsmith'} ({tables.MEASURED})"
                colour = _COLOURS[number if few else 0]
                (ours[name],) = axes.plot(*place, "o", color=colour, markersize=6)
                if few or place in best:
                    names[axes].append((Mark(short[point.label], *place), colour))
        for number, other in enumerate(others):
            if (lut := other.lut_of(method)) and method in other.cycles:
                mark = Mark(other.source.split()[0], lut, other.cycles[method])
                colour = ("black", "C3", "C0")[number // len(_MARKERS) % 3]
                marker = _MARKERS[number % len(_MARKERS)]
                (theirs[_legend_of(other)],) = axes.plot(
                    mark.x, mark.y, marker, color=colour, fillstyle="none", markersize=6
                )
                names[axes].append((mark, colour))
        axes.set(title=method, xlabel="LUT (ours: Yosys, 7-series)", ylabel="cycles (ours: cold)")
    _scale(panels, margins=(0.05, 0.05))
    _add_legend(figure, {**ours, "Pareto front of ours": line, **theirs})
    _write_names(figure, names)
    return figure


def _legend_of(other: Published) -> str:
    notes = [tables.PUBLISHED, *["area of all levels"] * other.all_levels]
    notes += [SECOND_HAND] * (other.evidence == SECOND_HAND)
    return f"{other.name} ({'; '.join(notes)})"


def _scale(panels: Sequence[Axes], margins: tuple[float, float]) -> None:
    """An axis is logarithmic in every panel or in none, so that their shapes can be compared.
    The margins leave room for the names."""
    for name in "xy":
        spans = [getattr(axes.dataLim, f"interval{name}") for axes in panels]
        ratios = [most / max(least, 1) for least, most in spans]
        for axes, ratio in zip(panels, ratios, strict=True):
            axis = getattr(axes, f"{name}axis")
            if max(ratios) > _LOGARITHMIC_FROM:
                axes.set(**{f"{name}scale": "log"})
                axis.set_major_locator(LogLocator(subs=_ticks_in_a_decade(name, ratio)))
                axis.set_minor_formatter(NullFormatter())
            else:
                axis.set_major_locator(MaxNLocator(4 if name == "x" else 7, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
    for axes in panels:
        axes.margins(*margins)
        axes.grid(color="0.92")
        if axes.get_yscale() == "linear":
            axes.set_ylim(bottom=0)


def _ticks_in_a_decade(name: str, ratio: float) -> tuple[int, ...]:
    if ratio >= 100:
        return (1,)
    if name == "x":  # numbers side by side need more room than those one above another
        return (1, 3)
    return (1, 2, 3, 5, 7) if ratio < 15 else (1, 2, 5)


@as_svg
def paths(panels: Mapping[str, Mapping[str, Sequence[Mark]]], x: str, y: str) -> Figure:
    """A panel for each title, and in it a line for each series, through its named points.
    A series has one colour in all panels, and a published one is dashed."""
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    figure, drawn = _panels(len(panels), 3.2)
    legend: dict[str, Artist] = {}
    named: dict[Axes, list[tuple[Mark, str]]] = {axes: [] for axes in drawn}
    for (title, series), axes in zip(panels.items(), drawn, strict=True):
        for name, marks in series.items():
            colour, is_theirs = _COLOURS[names.index(name)], tables.PUBLISHED in name
            (legend[name],) = axes.plot(
                [mark.x for mark in marks],
                [mark.y for mark in marks],
                "^--" if is_theirs else "o-",
                color=colour,
                fillstyle="none" if is_theirs else "full",
                linewidth=1,
            )
            named[axes] += [(mark, colour) for mark in marks]
        axes.set(title=title, xlabel=x, ylabel=y)
    _scale(drawn, margins=(0.25, 0.12))
    _add_legend(figure, legend)
    _write_names(figure, named)
    return figure


@as_svg
def area_by_unit(points: Sequence[Result]) -> Figure:
    totals: Counter[str] = Counter()
    for point in points:
        totals.update({unit: area["lut"] for unit, area in point.area["units"].items()})
    figure, (axes,) = _panels(1, 0.3 * len(points), 1.2)
    labels, used = [point.label for point in points], [0.0] * len(points)
    for colour, (unit, _) in zip(_COLOURS, totals.most_common(), strict=False):
        widths = [point.area["units"].get(unit, {}).get("lut", 0) for point in points]
        axes.barh(labels, widths, left=used, color=colour, label=unit)
        used = [left + width for left, width in zip(used, widths, strict=True)]
    rest = [point.area["lut"] - left for point, left in zip(points, used, strict=True)]
    if any(rest):
        axes.barh(labels, rest, left=used, color="0.85", label="the rest")
    axes.set(xlabel="LUT (Yosys)", xlim=(0, 1.03 * max(point.area["lut"] for point in points)))
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return figure


@as_svg
def timelines(point: Result) -> Figure:
    """A row for each unit, darker where it is busier."""
    drawn = point.cycles["timelines"]
    most_units = max(len(timeline["units"]) for timeline in drawn.values())
    figure, panels = _panels(len(drawn), 1.05 + 0.18 * most_units)
    for (method, timeline), axes in zip(drawn.items(), panels, strict=True):
        units = timeline["units"]
        shades = [[int(digit) for digit in row] for row in units.values()]
        extent = (0, len(shades[0]) * timeline["step"], len(units) - 0.5, -0.5)
        axes.imshow(
            shades, "Blues", vmin=0, vmax=9, extent=extent, aspect="auto", interpolation="none"
        )
        axes.set(title=f"{method}: {timeline['cycles']:,} cycles", xlim=(0, timeline["cycles"]))
        axes.set(xlabel="cycle")
        axes.set_yticks(range(len(units)), list(units))
        axes.locator_params("x", nbins=4)
        axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
    return figure
