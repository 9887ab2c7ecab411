"""Commands for the hardware itself: synth and export."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ringsmith.cli import common
from ringsmith.errors import FitError, InputError
from ringsmith.flow import ecp5, ecp5_estimate, export, ice40, recorded, routing, xc7


class Target(StrEnum):
    XC7 = "xc7"
    ECP5 = "ecp5"
    ICE40 = "ice40"


Seeds = Annotated[
    int | None,
    typer.Option(min=1, max=routing.MOST_SEEDS, help="Placer seeds to try, for ecp5 and ice40."),
]
Estimate = Annotated[
    bool, typer.Option("--estimate", help="For ecp5: estimate the clock, with no place and route.")
]


def synth(
    scheme: common.Scheme,
    target: Annotated[
        Target, typer.Option(help="xc7 gives area, ecp5 the routed clock, ice40 both.")
    ],
    profile: common.Profile = None,
    options: common.Set = None,
    seeds: Seeds = None,
    estimate: Estimate = False,
    as_json: common.Json = False,
) -> None:
    """Synthesize the exported core: area by unit, or clock and critical path."""
    if seeds and target is Target.XC7:
        raise InputError("--seeds applies only to --target ecp5 or ice40")
    if estimate and target is not Target.ECP5:
        raise InputError("--estimate applies only to --target ecp5")
    if estimate and seeds:
        raise InputError("--estimate places nothing, so it takes no --seeds")
    design = common.compile_design(scheme, profile, options)

    def report(figures: Mapping[str, Any], *parts: Callable[[Mapping[str, Any]], None]) -> None:
        if as_json:
            common.print_json(design, {"target": target, **figures})
            return
        common.print_title(design)
        for show in parts:
            show(figures)
            print()
        tools = ", ".join(f"{name} {version}" for name, version in figures["tools"].items())
        print(f"{'Synthesized' if estimate else 'Measured'} with {tools}. Logs: {figures['logs']}")

    if estimate:
        report(ecp5_estimate.estimate(design), _print_estimate)
    elif target is Target.XC7:
        report(xc7.area(design), _print_area)
    elif target is Target.ECP5:
        report(ecp5.clock(design, seeds or 1), _print_clock)
    else:
        try:
            report(ice40.clock(design, seeds or 1), _print_cells, _print_clock)
        except FitError as error:
            report(error.area, _print_cells)  # which shows what to cut
            raise


def _print_cells(figures: Mapping[str, Any]) -> None:
    parts = {**figures["units"], "total": figures, "available": figures["available"]}
    rows = [[unit, *(area[name] for name in ice40.RESOURCES)] for unit, area in parts.items()]
    common.print_table([["unit", "cells", "block RAM", "SPRAM", "DSP"], *rows])


def _print_area(figures: Mapping[str, Any]) -> None:
    parts = {**xc7.used_units(figures), "total": figures}
    rows = [[unit, *(area[name] for name in xc7.RESOURCES)] for unit, area in parts.items()]
    common.print_table([["unit", "LUT", "FF", "DSP", "BRAM36"], *rows])


def _print_clock(figures: Mapping[str, Any]) -> None:
    seeds = ", ".join(f"seed {seed}: {mhz}" for seed, mhz in figures["seeds"].items())
    path = figures["critical_path"]
    print(f"{figures['fmax_mhz']} MHz on {figures['device']} ({seeds})\n")
    for seed in figures.get("stalled_seeds", ()):
        print(f"Seed {seed} took the default placer: the static one did not converge.\n")
    if unclocked := figures.get("unclocked_dsp"):
        print(f"The clock leaves out the paths through DSPs that hold no register: {unclocked}.\n")
    print(
        f"Critical path: {path['delay_ns']} ns, {path['routing_ns']} of it routing, "
        f"through {path['logic_levels']} cells"
    )
    rows = [[point["at_ns"], point["signal"], point["source"]] for point in path["signals"]]
    common.print_table([["ns", "signal", "source"], *rows])


def _print_estimate(figures: Mapping[str, Any]) -> None:
    print(
        f"An estimate, with nothing placed or routed: about {figures['estimate_mhz']:.0f} MHz "
        f"on {figures['device']}\n"
    )
    rows = [
        [path["delay_ns"], path["through"], path["signals"][0], path["signals"][-1]]
        for path in figures["paths"]
    ]
    common.print_table([["ns", "through", "from", "to"], *rows])
    widest = figures["widest_net"]
    print(f"\nThe widest net is {widest['signal']}, with {widest['loads']:,} loads.")


def export_(
    scheme: common.Scheme,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="To write.")],
    name: Annotated[
        str | None, typer.Option(metavar="PREFIX", help="Of every module, package and file.")
    ] = None,
    profile: common.Profile = None,
    options: common.Set = None,
    verilog: Annotated[
        bool, typer.Option("--verilog", help="Also write Verilog-2005. This needs Yosys.")
    ] = False,
    checks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry this report of check --report.")
    ] = None,
) -> None:
    """Write the core as SystemVerilog that stands alone, with wrappers, driver and testbench."""
    design = common.compile_design(scheme, profile, options)
    figures, evidence = recorded.figures(design.config), None
    if checks:
        from ringsmith.check import report

        evidence = report.read(checks, design)
    manifest = export.export(design, output, name, figures, verilog, evidence)
    print(f"{output}: {len(manifest['sources'])} source files, top module {manifest['top']}")
