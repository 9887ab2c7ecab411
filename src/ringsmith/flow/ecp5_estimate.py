"""An estimate of the ECP5 clock from the netlist alone, for use while designing.

A cell has a fixed delay, and a wire one that grows with its loads. Nothing is placed, so nothing
is congested: the figure is that of a good seed. It is never recorded, or quoted as a clock.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from ringsmith import toolchain
from ringsmith.design import Design
from ringsmith.errors import ToolError
from ringsmith.flow import ecp5
from ringsmith.flow.netlist import Cell, Netlist, unit_of

LISTED_PATHS = 10


class Arc(NamedTuple):
    """A way through a cell, or into its register. Ports are regular expressions."""

    inputs: str
    ns: float
    outputs: str = ""  # none, if the path ends here
    routed: bool = True  # if not, the input has a wire of its own within the slice


@dataclass(frozen=True)
class Timing:
    """Of a cell type, at speed grade 8."""

    arcs: Sequence[Arc]
    launch_ns: float = 0.0  # from the clock to an output that no arc leads to
    lut4: int = 0
    block: str = ""  # the name of a hard block; these lie in a few rows, far from most logic


_TO_A_CHAIN_NS = 0.35  # a carry chain is placed whole, so no bit of it lies beside its driver
_BLOCK_RAM = Timing([Arc("(?!CLK).*", 0.2)], launch_ns=4.2, block="block RAM")
_TIMINGS = {
    "LUT4": Timing([Arc("[ABCD]", 0.18, "Z")], lut4=1),
    "PFUMX": Timing([Arc("[AB]LUT", 0.12, "Z", routed=False), Arc("C0", 0.2, "Z")]),
    "L6MUX21": Timing([Arc("D[01]", 0.18, "Z", routed=False), Arc("SD", 0.2, "Z")]),
    "CCU2C": Timing(
        [
            Arc("[ABCD]0", _TO_A_CHAIN_NS + 0.35, "S0|S1|COUT"),
            Arc("[ABCD]1", _TO_A_CHAIN_NS + 0.35, "S1|COUT"),
            Arc("CIN", 0.33, "S0|S1", routed=False),
            Arc("CIN", 0.055, "COUT", routed=False),
        ],
        lut4=2,
    ),
    "TRELLIS_FF": Timing([Arc("DI", 0.1), Arc("CE|LSR", 0.2)], launch_ns=0.4),
    "TRELLIS_DPR16X4": Timing([Arc("RAD", 0.18, "DO"), Arc("DI|WAD|WRE", 0.2)], lut4=6),
    # Yosys leaves a multiplier's own registers unused.
    "MULT18X18D": Timing([Arc(r"[AB]\d+", 3.0, r"P\d+")], block="multiplier"),
    "DP16KD": _BLOCK_RAM,
    "PDPW16KD": _BLOCK_RAM,
    "$scopeinfo": Timing([]),
}
_TO_A_BLOCK_NS = 1.25


def wire_ns(loads: int) -> float:
    """A tree gets deeper with the logarithm of its loads, and wider with their root."""
    return 0.35 + 0.09 * math.log2(loads) + 0.05 * math.sqrt(loads)


@dataclass(frozen=True)
class Path:
    """The longest way to one register or memory."""

    ns: float
    signals: tuple[str, ...]  # those on it that have kept a name, from its start to its end
    block: str  # the kind of hard block that it starts in or passes, if any

    @property
    def unit(self) -> str:
        return unit_of(self.signals[-1])


class _Step(NamedTuple):
    ns: float
    source: int | None = None  # the net before


class Analysis:
    """The latest arrival at every net. A net is a bit's number in the netlist."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist = netlist
        self.timings = {name: _timing(cell) for name, cell in netlist.cells.items()}
        self.drivers: dict[int, str] = {}
        self.loads: Counter[int] = Counter()
        for name, cell in netlist.cells.items():
            self.drivers.update(dict.fromkeys(_nets(cell, ".*", "output"), name))
            self.loads.update(set(_nets(cell, "(?!W?CLK).*", "input")))

        ways: dict[int, list[_Step]] = {net: [] for net in self.drivers}
        self._ends: dict[str, list[_Step]] = {}
        for name, cell in netlist.cells.items():
            for arc in self.timings[name].arcs:
                steps = list(self._steps(name, arc))
                if not arc.outputs:
                    self._ends.setdefault(name, []).extend(steps)
                for net in _nets(cell, arc.outputs, "output"):
                    ways[net] += steps

        before = {net: [s.source for s in ways[net] if s.source is not None] for net in ways}
        self._arrivals: dict[int, _Step] = {}
        try:
            for net in TopologicalSorter(before).static_order():
                launch = _Step(self.timings[self.drivers[net]].launch_ns)
                self._arrivals[net] = self._latest(ways[net]) if ways[net] else launch
        except CycleError as error:
            names = sorted({self._name(self.drivers[net]) for net in error.args[1]})
            raise ToolError(f"the netlist has a combinational loop: {', '.join(names)}") from None

    def paths(self) -> list[Path]:
        """Return the longest path to each register and memory, slowest first. The bits of a
        register, and its copies in an array, count as one if the same kind of block feeds them."""
        longest: dict[tuple[str, str], Path] = {}
        for cell, steps in self._ends.items():
            if steps:
                path = self._trace(cell, self._latest(steps))
                key = re.sub(r"\[\d+\]|\.\d+", "", path.signals[-1]), path.block
                if key not in longest or path.ns > longest[key].ns:
                    longest[key] = path
        return sorted(longest.values(), key=lambda path: (-path.ns, path.signals))

    def widest_nets(self) -> Iterator[tuple[str, int]]:
        """Yield each net's name and loads, most first. The clock is not among them."""
        for net, loads in self.loads.most_common():
            if net in self.drivers:
                yield self._name(self.drivers[net]), loads

    def _steps(self, name: str, arc: Arc) -> Iterator[_Step]:
        cell = self.netlist.cells[name]
        for net in _nets(cell, arc.inputs, "input"):
            if net not in self.drivers:  # a pin
                continue
            driver = self.timings[self.drivers[net]]
            # A flip-flop shares a slice with the logic that feeds nothing else.
            data = cell["type"] == "TRELLIS_FF" and arc.inputs == "DI"
            packed = data and self.loads[net] == 1 and not driver.launch_ns and not driver.block
            wire = wire_ns(self.loads[net]) if arc.routed and not packed else 0.0
            blocks = bool(driver.block) + bool(self.timings[name].block)
            yield _Step(wire + blocks * _TO_A_BLOCK_NS + arc.ns, net)

    def _latest(self, steps: Sequence[_Step]) -> _Step:
        return max(_Step(self._arrivals[s].ns + ns, s) for ns, s in steps if s is not None)

    def _trace(self, end: str, last: _Step) -> Path:
        signals, block, net = [self._name(end)], "", last.source
        while net is not None:
            cell, net = self.drivers[net], self._arrivals[net].source
            block = block or self.timings[cell].block
            if net is None or self.netlist.signal_of_cell(cell):
                signals.append(self._name(cell))
        return Path(round(last.ns, 2), (*dict.fromkeys(reversed(signals[1:])), signals[0]), block)

    def _name(self, cell: str) -> str:
        """A memory keeps its own name. Other cells go by what they drive."""
        is_memory = self.netlist.cells[cell]["type"] in ("TRELLIS_DPR16X4", "DP16KD", "PDPW16KD")
        name = None if is_memory else self.netlist.signal_of_cell(cell)
        return (name or re.sub(r"_(LUT4|CCU2C|PFUMX|L6MUX|TRELLIS|MULT18).*", "", cell)).replace(
            "u_core.", ""
        )


def _timing(cell: Cell) -> Timing:
    if cell["type"] not in _TIMINGS:
        raise ToolError(f"the netlist has a {cell['type']} cell, whose delay is not known")
    return _TIMINGS[cell["type"]]


def _nets(cell: Cell, ports: str, direction: str) -> Iterator[int]:
    for port, bits in cell["connections"].items():
        if cell["port_directions"][port] == direction and re.fullmatch(ports, port):
            yield from (bit for bit in bits if isinstance(bit, int))


def analyse(design: Design) -> Analysis:
    return Analysis(Netlist(ecp5.synthesize(design) / "netlist.json"))


def estimate(design: Design) -> dict[str, Any]:
    """Return the estimated clock, the longest paths, and the area before packing."""
    analysis = analyse(design)
    paths, (net, loads) = analysis.paths(), next(analysis.widest_nets())
    cells = Counter(cell["type"] for cell in analysis.netlist.cells.values())
    return {
        "estimate_mhz": round(1000 / paths[0].ns, 1),
        "device": ecp5.DEVICE,
        "lut4": sum(timing.lut4 for timing in analysis.timings.values()),
        "ff": cells["TRELLIS_FF"],
        "mult18": cells["MULT18X18D"],
        "bram18": cells["DP16KD"] + cells["PDPW16KD"],
        "paths": [
            {"delay_ns": path.ns, "through": path.block or "logic", "signals": list(path.signals)}
            for path in paths[:LISTED_PATHS]
        ],
        "widest_net": {"signal": net, "loads": loads},
        "tools": {"yosys": toolchain.yosys().version},
        "logs": str(ecp5.synthesize(design)),
    }
