"""Area on Xilinx 7-series, as Yosys maps it. docs/measuring.md gives the counting rules."""

import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ringsmith import cache, progress, toolchain
from ringsmith.design import Design
from ringsmith.errors import ToolError
from ringsmith.flow import export, released_units, yosys
from ringsmith.flow.netlist import Netlist, unit_of

RESOURCES = ("lut", "ff", "dsp", "bram36")

# Cell type -> the resource it takes and how much; the first match counts.
_COSTS: tuple[tuple[str, str, float], ...] = (
    (r"LUT[1-6]|INV|SRL.*", "lut", 1),
    (r"RAM(32M|64M|128X1D|256X1S)", "lut", 4),
    (r"RAM(32X1D|64X1D|128X1S)", "lut", 2),
    (r"RAM\d+X1S", "lut", 1),
    (r"FD[RSCP]E(_1)?|LD[CP]E", "ff", 1),
    (r"DSP48E1", "dsp", 1),
    (r"RAMB36E1", "bram36", 1),
    (r"RAMB18E1", "bram36", 0.5),
    (r"CARRY4|MUXF[78]|GND|VCC|\$scopeinfo", "lut", 0),
)


def cost(cell_type: str) -> tuple[str, float]:
    for pattern, resource, amount in _COSTS:
        if re.fullmatch(pattern, cell_type):
            return resource, amount
    raise ToolError(f"the netlist has a {cell_type} cell, which no counting rule covers")


def script(top: str) -> str:
    return f"synth_xilinx -flatten -noiopad -noclkbuf -top {top}\nwrite_json netlist.json"


def synthesize(design: Design) -> Path:
    """Return the directory with ``netlist.json``, of the exported core."""
    top, sources = export.renamed(design)
    return yosys.run(sources, top, script(top), f"synthesizing {design.config.scheme} for xc7")


def area(design: Design) -> dict[str, Any]:
    """Return the resources of the exported core, in all and by unit."""
    figures = count(synthesize(design))
    for unit in released_units.BY_FAMILY.get(design.config.family, ()):
        figures["units"].setdefault(unit, dict.fromkeys(RESOURCES, 0))
    return figures


def used_units(figures: Mapping[str, Any]) -> dict[str, Mapping[str, float]]:
    """Return the units that take any resource, which are those worth showing."""
    return {unit: used for unit, used in figures.get("units", {}).items() if any(used.values())}


def count(directory: Path, name_unit: Callable[[str], str] = unit_of) -> dict[str, Any]:
    """Return the resources of a netlist. ``name_unit`` tells a signal's unit from its name."""
    netlist = Netlist(directory / "netlist.json")
    owners = netlist.units(lambda kind: kind.startswith(("FD", "RAM", "SRL", "DSP")), name_unit)
    units: dict[str, dict[str, float]] = {}
    for name, cell in netlist.cells.items():
        resource, amount = cost(cell["type"])
        if amount:
            units.setdefault(owners[name], dict.fromkeys(RESOURCES, 0))[resource] += amount
    return {
        **{resource: sum(unit[resource] for unit in units.values()) for resource in RESOURCES},
        "units": dict(sorted(units.items(), key=lambda item: (-item[1]["lut"], item[0]))),
        "tools": {"yosys": toolchain.yosys().version},
        "logs": str(directory),
    }


def logic_ns(directory: Path) -> float:
    """Return the longest delay through a netlist's cells, by Yosys's `sta`. It counts no wires."""
    tool = toolchain.yosys()
    # The netlist has lost the cells' delays. Without them, sta skips carry chains.
    commands = "read_json netlist.json; read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v"
    commands += "; hierarchy; sta"

    def fill(own: Path) -> None:
        with progress.step("timing the netlist"):
            netlist = Path(shutil.copy(directory / "netlist.json", own))
            tool.run(["-p", commands], own / "yosys.log")
            netlist.unlink()

    log = cache.entry("synth", [tool.version, directory.name, commands], fill) / "yosys.log"
    latest = re.search(r"Latest arrival time in '.*' is (\d+):", log.read_text(encoding="utf-8"))
    if latest is None:
        raise ToolError(f"Yosys found no path to time (log: {log})")
    return round(int(latest[1]) / 1000, 2)
