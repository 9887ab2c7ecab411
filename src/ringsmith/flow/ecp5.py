"""Clock on a Lattice ECP5-85, speed grade 8, as nextpnr places and routes it."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from ringsmith import cache, catalog, progress, toolchain
from ringsmith.design import Config, Design
from ringsmith.errors import InputError, ToolError
from ringsmith.flow import ecp5_anchors, export, yosys
from ringsmith.flow.netlist import Netlist
from ringsmith.options import Density

MOST_SEEDS = 3
_PART = ("--85k", "--speed", "8", "--package", "CABGA381")
_GOAL = ("--freq", "150", "--timing-allow-fail")
# The default router crawls through dense arrays. The second one reroutes what
# misses the goal until it is met, so its goal must be within reach.
_DENSE = ("--freq", "100", "--timing-allow-fail", "--router", "router2", "--tmg-ripup")
# A crowded core does not route as the default placer leaves it; this one needs a quarter less wire.
_GOALS = {
    Density.ORDINARY: _GOAL,
    # The default placer leaves some multiplier a row away from its registers, which sets the clock.
    Density.SCATTERED: (*_GOAL, "--placer", "static"),
    Density.ANCHORED: (*_GOAL, "--placer", "static"),
    Density.DENSE: _DENSE,
    Density.CROWDED: (*_DENSE, "--placer", "static"),
}
# That placer takes some 600 steps. But it waits for the block RAMs to spread, and where several
# have the same neighbours they may never do so.
_STALLED = b"iter=1000 "
_STALLED_LOG = "static.log"
_WRAPPER = "timing_wrapper"
_CLOCKS = ("aclk", "clk_i")
MACROS = ("MULTIPLIERS_18X18",)  # see rs_mul
DEVICE = "LFE5U-85F-8"
_USE = {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "mult18": "MULT18X18D", "bram18": "DP16KD"}


def synthesize(design: Design) -> Path:
    """Return the directory with ``netlist.json``: the design, with a register on every port."""
    scheme = design.config.scheme
    top, sources = export.renamed(design)
    listing = yosys.run(sources, top, "tee -q -o ports.txt portlist", f"reading {scheme}")
    sources[f"{_WRAPPER}.sv"] = wrapper(top, (listing / "ports.txt").read_text())
    script = synthesis_script(_WRAPPER)
    return yosys.run(sources, _WRAPPER, script, f"synthesizing {scheme} for ecp5", MACROS)


def clock(design: Design, seeds: int = 1) -> dict[str, Any]:
    """Return the best and the median clock of placer seeds 1 to ``seeds``, and the best run's
    area and critical path."""
    if not 1 <= seeds <= MOST_SEEDS:
        raise InputError(f"the number of seeds must be from 1 to {MOST_SEEDS}, got {seeds}")
    synthesis = synthesize(design)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(partial(_route, synthesis, design.config), range(1, seeds + 1)))
    reports = [json.loads((run / "report.json").read_bytes()) for run in runs]
    if not all(report["fmax"] for report in reports):
        raise ToolError(f"nextpnr found no clocked path (logs: {runs[0]})")
    clocks = [round(min(c["achieved"] for c in r["fmax"].values()), 2) for r in reports]
    best = clocks.index(max(clocks))
    return {
        "fmax_mhz": clocks[best],
        "median_mhz": round(median(clocks), 2),
        "seeds": {str(seed): mhz for seed, mhz in enumerate(clocks, start=1)},
        "stalled_seeds": [n for n, run in enumerate(runs, 1) if (run / _STALLED_LOG).exists()],
        "device": DEVICE,
        **{name: reports[best]["utilization"][bel]["used"] for name, bel in _USE.items()},
        "critical_path": _critical_path(reports[best], Netlist(synthesis / "netlist.json")),
        "tools": {"yosys": toolchain.yosys().version, "nextpnr": toolchain.nextpnr().version},
        "logs": str(runs[best]),
    }


def median_mhz(figures: Mapping[str, Any]) -> float:
    """Return the clock to quote, also from figures that were stored without their median."""
    return float(median(figures.get("seeds", {}).values() or [figures["fmax_mhz"]]))


def synthesis_script(top: str) -> str:
    """Return synth_ecp5, with no reset pin on the registers marked ``reset_in_logic``."""
    return (
        f"synth_ecp5 -top {top} -run :map_ffs\n"
        "dffunmap -srst-only a:reset_in_logic %a %ci1:+[Q]\n"
        f"synth_ecp5 -top {top} -run map_ffs: -json netlist.json"
    )


def wrapper(top: str, port_list: str) -> str:
    """Return a module with three pins that puts a register on every port of ``top``."""
    used = {"input": 0, "output": 0}
    connections = []
    for way, msb, lsb, name in re.findall(r"(input|output) \[(\d+):(\d+)\] (\w+)", port_list):
        if name in _CLOCKS:
            connections.append(f".{name}(clock_pin)")
            continue
        bits = abs(int(msb) - int(lsb)) + 1
        connections.append(
            f".{name}({'drive_q' if way == 'input' else 'out'}[{used[way]}+:{bits}])"
        )
        used[way] += bits
    ports = ",\n    ".join(connections)
    return f"""\
// Each input has its own register in a chain, and each output its own, folded into a second chain.
// The XOR in the first keeps synthesis from merging a link with a register of the core.
module {_WRAPPER} (input logic clock_pin, input logic in_pin, output logic out_pin);
  logic [{used["input"]}:0] drive_q;
  logic [{used["output"] - 1}:0] out, out_q, fold_q;

  always_ff @(posedge clock_pin) begin
    drive_q <= drive_q ^ $bits(drive_q)'({{drive_q, in_pin}});
    out_q   <= out;
    fold_q  <= out_q ^ (fold_q >> 1);
  end
  assign out_pin = fold_q[0];

  {top} u_core (
    {ports}
  );
endmodule
"""


def _route(synthesis: Path, config: Config, seed: int) -> Path:
    tool = toolchain.nextpnr()
    families = (family for family in catalog.FAMILIES if family.name == config.family)
    density = next((family.density for family in families), Density.ORDINARY)  # or a lone module
    arguments = [*_PART, *_GOALS[density], "--seed", str(seed)]
    arguments += ["--json", "netlist.json", "--report", "report.json"]
    source = _anchored(synthesis, config) if density is Density.ANCHORED else synthesis

    def fill(directory: Path) -> None:
        with progress.step(f"placing and routing {config.scheme}, seed {seed}"):
            # nextpnr runs in a sandbox, which is sure to see only its working directory.
            shutil.copyfile(source / "netlist.json", directory / "netlist.json")
            _run(arguments, directory)
            (directory / "netlist.json").unlink()

    return cache.entry("route", [tool.version, source.name, arguments], fill)


def _run(arguments: Sequence[str], directory: Path) -> None:
    """Run nextpnr, and again with its default placer if the static one does not converge."""
    tool, log = toolchain.nextpnr(), directory / "nextpnr.log"
    if not tool.run_unless(_STALLED, arguments, log):
        log.replace(directory / _STALLED_LOG)
        tool.run(["heap" if word == "static" else word for word in arguments], log)


def _anchored(synthesis: Path, config: Config) -> Path:
    """Return a directory with the netlist, its multipliers and block RAMs fixed at the sites that
    a placement without timing suggests."""
    arguments = [*_PART, "--placer", "static", "--no-tmdriv", "--no-route", "--seed", "1"]
    arguments += ["--timing-allow-fail", "--json", "netlist.json", "--write", "placed.json"]

    def fill(directory: Path) -> None:
        netlist_path, placed_path = directory / "netlist.json", directory / "placed.json"
        netlist = json.loads((synthesis / "netlist.json").read_bytes())
        module = netlist["modules"][_WRAPPER]
        cells = module["cells"]
        module["cells"] = cells | ecp5_anchors.spare_rams(cells)
        with progress.step(f"choosing sites for the multipliers and RAMs of {config.scheme}"):
            netlist_path.write_text(json.dumps(netlist))
            _run(arguments, directory)
        (placed,) = json.loads(placed_path.read_bytes())["modules"].values()
        for name, bel in ecp5_anchors.choose(cells, placed["cells"]).items():
            cells[name]["attributes"]["BEL"] = bel
        module["cells"] = cells
        netlist_path.write_text(json.dumps(netlist))
        placed_path.unlink()

    return cache.entry("route", [toolchain.nextpnr().version, synthesis.name, arguments], fill)


def _critical_path(report: Mapping[str, Any], netlist: Netlist) -> dict[str, Any]:
    """Return the slowest path between registers, as the named signals that lie on it."""
    clocked = (p for p in report["critical_paths"] if "<async>" not in (p["from"], p["to"]))
    steps = max((p["path"] for p in clocked), key=lambda path: sum(s["delay"] for s in path))
    points: list[dict[str, Any]] = []
    elapsed = 0.0

    def note(packed_cell: str, net: str = "", endpoint: bool = False) -> None:
        cell = packed_cell.partition("$")[0]  # packing splits some cells and adds a suffix
        source = netlist.source_of_cell(cell)
        signal = netlist.signal_of_net(net) if net else netlist.signal_of_cell(cell)
        if not signal and source:  # an adder or a multiplier within an expression
            signal = f"({netlist.cells[cell]['type']})"
        # A memory's own name is all there is to show for it.
        signal = (signal or (cell if endpoint else "")).removeprefix("u_core.")
        if signal and (endpoint or signal != points[-1]["signal"]):
            points.append({"at_ns": round(elapsed, 2), "signal": signal, "source": source})

    for step in steps:
        if step["type"] == "routing":
            note(step["from"]["cell"], step.get("net", ""), endpoint=not points)
        elapsed += step["delay"]
    note(steps[-1]["to"]["cell"], endpoint=True)
    return {
        "delay_ns": round(elapsed, 2),
        "routing_ns": round(sum(s["delay"] for s in steps if s["type"] == "routing"), 2),
        "logic_levels": sum(step["type"] == "logic" for step in steps),
        "signals": points,
    }
