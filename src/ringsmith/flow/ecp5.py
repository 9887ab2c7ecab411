"""Clock on a Lattice ECP5-85, speed grade 8, as nextpnr places and routes it."""

import inspect
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ringsmith import cache, catalog, progress, toolchain
from ringsmith.design import Config, Design
from ringsmith.flow import ecp5_anchors, ecp5_rewrites, routing, yosys
from ringsmith.flow.netlist import Netlist
from ringsmith.options import Density

MOST_SEEDS = routing.MOST_SEEDS
median_mhz = routing.median_mhz
_PART = ("--85k", "--speed", "8", "--package", "CABGA381")
_GOAL = ("--freq", "150", "--timing-allow-fail")
_GOALS = {
    Density.ORDINARY: _GOAL,
    # The default placer leaves some multiplier a row away from its registers, which sets the clock.
    Density.SCATTERED: (*_GOAL, "--placer", "static"),
    Density.ANCHORED: (*_GOAL, "--placer", "static"),
    # The default router crawls through dense arrays. The second one reroutes what misses the goal
    # until it is met, or for 1,500 rounds, so its goal must be within reach. Nor does it converge
    # on what the default placer leaves.
    Density.CROWDED: (
        *("--freq", "100", "--timing-allow-fail"),
        *("--router", "router2", "--tmg-ripup", "--placer", "static"),
    ),
}
# That placer takes some 600 steps. But it waits for the block RAMs to spread, and where several
# have the same neighbours they may never do so.
_STALLED = b"iter=1000 steplen="  # the second router counts its rounds by "iter=" too
_STALLED_LOG = "static.log"
MACROS = ("MULTIPLIERS_18X18",)  # see rs_mul
DEVICE = "LFE5U-85F-8"
_USE = {"lut4": "TRELLIS_COMB", "ff": "TRELLIS_FF", "mult18": "MULT18X18D", "bram18": "DP16KD"}


def synthesize(design: Design) -> Path:
    """Return the directory with ``netlist.json``: the design, with a register on every port."""
    sources, title = routing.wrapped(design, wrapper), f"synthesizing {design.config.scheme}"
    script = synthesis_script(routing.WRAPPER)
    return yosys.run(sources, routing.WRAPPER, script, f"{title} for ecp5", MACROS)


def clock(design: Design, seeds: int = 1) -> dict[str, Any]:
    """Return the best and the median clock of placer seeds 1 to ``seeds``, and the best run's
    area and critical path."""
    routing.check_seeds(seeds)
    synthesis = synthesize(design)
    runs = routing.each_seed(partial(_route, synthesis, design.config), seeds)
    clocks, best = routing.clocks(runs)
    use, netlist = routing.report(best)["utilization"], Netlist(synthesis / "netlist.json")
    return {
        **clocks,
        "stalled_seeds": [n for n, run in enumerate(runs, 1) if (run / _STALLED_LOG).exists()],
        "device": DEVICE,
        **{name: use[bel]["used"] for name, bel in _USE.items()},
        "critical_path": routing.critical_path(best, netlist, _unpacked),
        "tools": {"yosys": toolchain.yosys().version, "nextpnr": toolchain.nextpnr().version},
        "logs": str(best),
    }


def synthesis_script(top: str) -> str:
    """Return synth_ecp5, with no reset pin on the registers marked ``reset_in_logic``."""
    return (
        f"synth_ecp5 -top {top} -run :map_ffs\n"
        "dffunmap -srst-only a:reset_in_logic %a %ci1:+[Q]\n"
        f"synth_ecp5 -top {top} -run map_ffs: -json netlist.json"
    )


def wrapper(top: str, port_list: str) -> str:
    """Return a module with three pins that puts a register on every port of ``top``."""
    wiring = routing.wire(top, port_list)
    return f"""\
// Each input has its own register in a chain, and each output its own, folded into a second chain.
// The XOR in the first keeps synthesis from merging a link with a register of the core.
module {routing.WRAPPER} (input logic clock_pin, input logic in_pin, output logic out_pin);
  logic [{wiring.inputs}:0] drive_q;
  logic [{wiring.outputs - 1}:0] out, out_q, fold_q;

  always_ff @(posedge clock_pin) begin
    drive_q <= drive_q ^ $bits(drive_q)'({{drive_q, in_pin}});
    out_q   <= out;
    fold_q  <= out_q ^ (fold_q >> 1);
  end
  assign out_pin = fold_q[0];

  {wiring.instance}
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
        title = f"placing and routing {config.scheme}, seed {seed}"
        with progress.step(title), routing.borrowed_netlist(source, directory):
            _run(arguments, directory)

    return cache.entry("route", [tool.version, source.name, arguments], fill)


def _run(arguments: Sequence[str], directory: Path) -> None:
    """Run nextpnr, and again with its default placer if the static one does not converge."""
    tool, log = toolchain.nextpnr(), directory / "nextpnr.log"
    if not tool.run_unless(_STALLED, arguments, log):
        log.replace(directory / _STALLED_LOG)
        tool.run(["heap" if word == "static" else word for word in arguments], log)


def _anchored(synthesis: Path, config: Config) -> Path:
    """Return a directory with the netlist rewritten, and its multipliers and block RAMs fixed at
    the sites that a placement without timing suggests."""
    arguments = [*_PART, "--placer", "static", "--no-tmdriv", "--no-route", "--seed", "1"]
    arguments += ["--timing-allow-fail", "--json", "netlist.json", "--write", "placed.json"]

    def fill(directory: Path) -> None:
        netlist_path, placed_path = directory / "netlist.json", directory / "placed.json"
        netlist = json.loads((synthesis / "netlist.json").read_bytes())
        module = netlist["modules"][routing.WRAPPER]
        cells = module["cells"]
        ecp5_rewrites.take_in_registers(cells)
        module["cells"] = cells | ecp5_anchors.spare_rams(cells)
        with progress.step(f"choosing sites for the multipliers and RAMs of {config.scheme}"):
            netlist_path.write_text(json.dumps(netlist))
            _run(arguments, directory)
        (placed,) = json.loads(placed_path.read_bytes())["modules"].values()
        for name, bel in ecp5_anchors.choose(cells, placed["cells"]).items():
            cells[name]["attributes"]["BEL"] = bel
        ecp5_rewrites.copy_shared_gates(cells)
        module["cells"] = cells
        netlist_path.write_text(json.dumps(netlist))
        placed_path.unlink()

    method = [inspect.getsource(module) for module in (ecp5_anchors, ecp5_rewrites)]
    inputs = [toolchain.nextpnr().version, synthesis.name, arguments, method]
    return cache.entry("route", inputs, fill)


def _unpacked(cell: str, _endpoint: bool) -> str:
    """Packing splits some cells, and adds a suffix."""
    return cell.partition("$")[0]
