"""Follows data through a core's flattened netlist, bit by bit, to see what control it can reach."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ringsmith.check.case import require
from ringsmith.design import Design
from ringsmith.flow import yosys
from ringsmith.flow.netlist import Cell

Bit = int | str  # a wire's number; a constant, such as "0"; or the name of a whole cell

_SCRIPT = "proc\nflatten\nopt_expr -fine\nopt_clean\nmemory_collect\nwrite_json netlist.json"
# Bit i of the output depends on bit i of these ports, and on every bit of any other.
_BITWISE = {
    **dict.fromkeys(("$not", "$pos", "$buf"), "A"),
    **dict.fromkeys(("$and", "$or", "$xor", "$xnor", "$mux", "$pmux", "$bmux"), "AB"),
    **dict.fromkeys(("$dff", "$dffe", "$sdff", "$sdffe", "$sdffce"), "D"),
}
HANDSHAKE = re.compile(r".*(valid|ready)(_[ioq]\d?)?|busy|(busy|done)_o|m_axis_t(keep|last)")


def elaborate(sources: Mapping[str, str], top: str, flags: Sequence[str] = ()) -> Path:
    """Return the flat netlist before any mapping. It has the source's registers and nets."""
    return yosys.run(sources, top, _SCRIPT, "reading the netlist", flags=flags) / "netlist.json"


class Netlist:
    def __init__(self, design: Design) -> None:
        path = elaborate(design.sources, design.top)
        module = json.loads(path.read_bytes())["modules"][design.top]
        self.nets = {name: _wires(net["bits"]) for name, net in module["netnames"].items()}
        self._after: dict[Bit, list[Bit]] = defaultdict(list)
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
        for name, cell in module["cells"].items():
            if cell["type"] == "$mem_v2":
                self._add_memory(name, cell)
            elif cell["type"] != "$scopeinfo":
                self._add_cell(name, cell)

    def _join(self, sources: Iterable[Bit], sinks: Sequence[Bit]) -> None:
        for bit in sources:
            if not isinstance(bit, str) or len(bit) > 1:  # not a constant
                self._after[bit] += sinks

    def _add_cell(self, name: str, cell: Cell) -> None:
        ports = cell["connections"]
        (out,) = (ports[p] for p, way in cell["port_directions"].items() if way == "output")
        for port in (p for p, way in cell["port_directions"].items() if way == "input"):
            aligned = len(port) == 1 and port in _BITWISE.get(cell["type"], "")
            if aligned and len(ports[port]) % len(out) == 0:
                for at, bit in enumerate(ports[port]):
                    self._join([bit], [out[at % len(out)]])
            else:
                self._join(ports[port], [f"all of {name}"])
        self._join([f"all of {name}"], out)

    def _add_memory(self, name: str, cell: Cell) -> None:
        ports, width = cell["connections"], int(cell["parameters"]["WIDTH"], 2)
        steering = [bit for p in ("RD_ADDR", "RD_EN", "WR_ADDR", "WR_EN") for bit in ports[p]]
        self._join(steering, [f"all of {name}"])
        self._join([f"all of {name}"], ports["RD_DATA"])
        for at, bit in enumerate(ports["WR_DATA"]):
            self._join([bit], ports["RD_DATA"][at % width :: width])
        if ports["WR_DATA"]:  # else it is a table, which is plain logic
            self.control[f"the address or enable of {name}"] = _wires(steering)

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
            for bit in self._after.get(queue.pop(), ()):
                if bit not in seen and bit not in stop:
                    seen.add(bit)
                    queue.append(bit)
        self.tainted = seen
        return sorted(name for name, bits in self.control.items() if seen.intersection(bits))


def _wires(bits: Iterable[Bit]) -> list[int]:
    return [bit for bit in bits if isinstance(bit, int)]
