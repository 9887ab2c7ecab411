"""Draws the figures of the `leakage` check."""

from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ringsmith.explore.plots import as_svg

_TOP = 100  # of the axis; a higher |t| is drawn there
_CURVES = {
    "masks off": ("masks off (control)", "0.65"),
    "second order": ("second order (control)", "C1"),
    "first order": ("first order", "C0"),
}


@as_svg
def draw(cases: Iterable[Mapping[str, Any]]) -> Figure:
    """A panel for each campaign, with its run without masks behind it."""
    panels: dict[tuple[str, str, bool], dict[str, Any]] = {}
    for case in cases:
        panel = panels.setdefault((case["scheme"], case["command"], case["stalls"]), {"curves": {}})
        panel |= {**case, "curves": panel["curves"] | case["curves"]}
    figure = Figure((9, 1.75 * len(panels) + 0.7), layout="constrained")
    lines: dict[str, Artist] = {}
    for number, panel in enumerate(panels.values(), start=1):
        axes = figure.add_subplot(len(panels), 1, number)
        _panel(axes, panel)
        lines |= {str(line.get_label()): line for line in axes.get_lines()}
    axes.set_xlabel("clock cycle, from the command's first word to the end of its wipe")
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=4, frameon=False)
    return figure


def _panel(axes: Axes, panel: Mapping[str, Any]) -> None:
    step = panel["cycles_a_point"]
    for name, (label, colour) in _CURVES.items():
        if curve := panel["curves"].get(name):
            cycles = [step * (at + 0.5) for at in range(len(curve))]
            shown = [min(max(t, 1), _TOP) for t in curve]
            axes.plot(cycles, shown, color=colour, linewidth=1, label=label)
    axes.axhline(panel["threshold"], color="C3", linestyle="--", linewidth=1, label="threshold")
    title = f"{panel['scheme']} {panel['command']}{', with stalls' * panel['stalls']}"
    title += f": {panel['traces']:,} traces, threshold {panel['threshold']:.1f}"
    axes.set_title(title, loc="left", fontsize=9)
    axes.set(xlim=(0, panel["cycles"]), yscale="log", ylim=(0.9, 1.2 * _TOP), ylabel="highest |t|")
    axes.set_yticks([1, 3, 10, 30, _TOP], ["≤ 1", "3", "10", "30", f"≥ {_TOP}"])
    axes.yaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
