"""Follows data through a core's flattened netlist, bit by bit, to see what control it can reach."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ringsmith.check.case import require
from ringsmith.design import Design
from ringsmith.flow import netlist, yosys
from ringsmith.flow.netlist import Cell

Bit = int | str  # a wire's number; a constant, such as "0"; or the name of a whole cell

_SCRIPT = "proc\nflatten\nopt_expr -fine\nopt_clean\nmemory_collect\nwrite_json netlist.json"
# Bit i of the output depends on bit i of these ports, and on every bit of any other.
_BITWISE = {
    **dict.fromkeys(("$not", "$pos", "$buf"), "A"),
    **dict.fromkeys(("$and", "$or", "$xor", "$xnor", "$mux", "$pmux", "$bmux"), "AB"),
    **dict.fromkeys(("$dff", "$dffe", "$sdff", "$sdffe", "$sdffce"), "D"),
}
_CLOCKED = re.compile(r"\$s?dff|FD|SRL|DSP")
HANDSHAKE = re.compile(r".*(valid|ready)(_[ioq]\d?)?|busy|(busy|done)_o|m_axis_t(keep|last)")


def elaborate(sources: Mapping[str, str], top: str, flags: Sequence[str] = ()) -> Path:
    """Return the flat netlist before any mapping. It has the source's registers and nets."""
    return yosys.run(sources, top, _SCRIPT, "reading the netlist", flags=flags) / "netlist.json"


class Graph:
    """Which wire can affect which, before mapping or in 7-series cells."""

    def __init__(self, flat: netlist.Netlist) -> None:
        self.flat, self.nets = flat, flat.nets()
        self.after: dict[Bit, list[Bit]] = defaultdict(list)
        self.state: set[Bit] = set()  # the outputs of registers, RAMs and DSP blocks
        self.rams: dict[str, list[Bit]] = {}  # what each is read as
        self.steering: dict[str, list[int]] = {}  # its addresses and enables
        for name, cell in flat.cells.items():
            if cell["type"] == "$mem_v2":
                self._add_memory(name, cell)
            elif cell["type"].startswith("RAM"):
                self._add_mapped_memory(name, cell)
            elif cell["type"] != "$scopeinfo":
                self._add_cell(name, cell)

    def _join(self, sources: Iterable[Bit], sinks: Sequence[Bit]) -> None:
        for bit in sources:
            if not isinstance(bit, str) or len(bit) > 1:  # not a constant
                self.after[bit] += sinks

    def _add_cell(self, name: str, cell: Cell) -> None:
        ports, out = cell["connections"], netlist.pins(cell, "output")
        for port in (p for p, way in cell["port_directions"].items() if way == "input"):
            aligned = len(port) == 1 and port in _BITWISE.get(cell["type"], "")
            if len(out) == 1 or (aligned and len(ports[port]) % len(out) == 0):
                for at, bit in enumerate(ports[port]):
                    self._join([bit], [out[at % len(out)]])
            else:
                self._join(ports[port], [f"all of {name}"])
        self._join([f"all of {name}"], out)
        if _CLOCKED.match(cell["type"]):
            self.state.update(out)

    def _add_ram(self, name: str, steering: Sequence[Bit], read: list[Bit]) -> None:
        self._join(steering, [f"all of {name}"])
        self._join([f"all of {name}"], read)
        self.rams[name], self.steering[name] = read, _wires(steering)
        self.state.update(read)

    def _add_memory(self, name: str, cell: Cell) -> None:
        ports, width = cell["connections"], int(cell["parameters"]["WIDTH"], 2)
        steering = [bit for p in ("RD_ADDR", "RD_EN", "WR_ADDR", "WR_EN") for bit in ports[p]]
        if not ports["WR_DATA"]:  # a table, which is plain logic
            self._join(steering, ports["RD_DATA"])
            return
        self._add_ram(name, steering, ports["RD_DATA"])
        for at, bit in enumerate(ports["WR_DATA"]):
            self._join([bit], ports["RD_DATA"][at % width :: width])

    def _add_mapped_memory(self, name: str, cell: Cell) -> None:
        """A word's flags share a cell with its data, so the columns are followed one by one."""
        ports = cell["connections"]
        inputs = [port for port in ports if cell["port_directions"][port] == "input"]
        written = [port for port in inputs if re.fullmatch(r"D|DI.*", port)]
        steering = [bit for port in inputs if port not in written for bit in ports[port]]
        self._add_ram(name, steering, netlist.pins(cell, "output"))
        for port in written:
            outputs = _read_back(cell, port)
            for at, bit in enumerate(ports[port]):
                column = [bit for output in outputs for bit in ports.get(output, ())[at : at + 1]]
                self._join([bit], column if outputs else self.rams[name])


def _read_back(cell: Cell, port: str) -> list[str]:
    """Return the ports of a mapped RAM that give back one port's bits in their places, if known."""
    same, given = port.replace("DI", "DO"), cell["parameters"]
    if cell["type"] in ("RAM32M", "RAM64M"):
        return [same]
    widths = {int(value, 2) for name, value in given.items() if "_WIDTH_" in name} - {0}
    if len(widths) != 1:
        return []
    return [same] if given["RAM_MODE"] == "SDP" else [re.sub("[AB]", side, same) for side in "AB"]


class Netlist(Graph):
    """A whole core; unless another is given, as the source has it."""

    def __init__(self, design: Design, flat: netlist.Netlist | None = None) -> None:
        super().__init__(flat or netlist.Netlist(elaborate(design.sources, design.top)))
        self.tainted: set[Bit] = set()  # by the last call of `reached`
        # name -> bits: handshakes, the sequencer, and every address and enable of a RAM.
        self.control = {n: bits for n, bits in self.nets.items() if HANDSHAKE.fullmatch(n)}
        # The NTT block has no sequencer: its control shows at its ports and its RAMs.
        require(
            design.controllers or not design.commands, "the design names no instance of control"
        )
        for instance in design.controllers:
            own = {n: bits for n, bits in self.nets.items() if n.startswith(f"{instance}.")}
            require(any(own.values()), f"the netlist has no {instance}")
            self.control |= own
        self.control |= {f"the address or enable of {n}": b for n, b in self.steering.items()}

    def bits(self, names: Collection[str]) -> set[int]:
        missing = [name for name in names if name not in self.nets]
        require(names and not missing, f"the netlist has no {', '.join(missing)}")
        return {bit for name in names for bit in self.nets[name]}

    def reached(self, source: str, released: Iterable[Collection[str]]) -> list[str]:
        """Return the control that a net can reach, other than through the nets released."""
        seen: set[Bit] = set(self.nets[source])
        stop = {bit for names in released for bit in self.bits(names)}
        queue = list(seen)
        while queue:
            for bit in self.after.get(queue.pop(), ()):
                if bit not in seen and bit not in stop:
                    seen.add(bit)
                    queue.append(bit)
        self.tainted = seen
        return sorted(name for name, bits in self.control.items() if seen.intersection(bits))


def _wires(bits: Iterable[Bit]) -> list[int]:
    return [bit for bit in bits if isinstance(bit, int)]
