"""Reads a flat Yosys netlist back in the terms of the source: signals, files and units."""

import json
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Bit = int | str  # a wire's number, or a constant such as "0"

# Instances that only hold a family's units, which are then listed one by one.
_CONTAINERS = ("u_core", "u_datapath")
# Yosys names the nets that it makes after a neighbour and a cell type.
_DERIVED = re.compile(r"\$|_(LUT4|CCU2C|PFUMX|L6MUX21|TRELLIS|DP16KD|PDPW16KD|MULT18X18D)")


def unit_of(name: str) -> str:
    """Return the unit that a hierarchical name lies in. Instances are named ``u_*``, and a
    codec's lane module counts with its shell."""
    instances = [re.sub(r"\[.*", "", part) for part in name.split(".")[:-1] if part[:2] == "u_"]
    inner = [instance for instance in instances if instance not in _CONTAINERS]
    return inner[0].removeprefix("u_").removesuffix("_lanes") if inner else "top"


def _likely_driver(name: str) -> tuple[bool, bool, bool, int]:
    """A net has a name in every module that it passes; the style marks where it is driven."""
    register = re.search(r"_q\d*(\[.*)?$", name) is not None
    return register, name.endswith("_o"), not name.endswith("_i"), name.count(".")


class Netlist:
    def __init__(self, path: Path) -> None:
        modules = json.loads(path.read_bytes())["modules"].values()
        (module,) = (m for m in modules if int(m["attributes"].get("top", "0"), 2))
        self.cells: dict[str, Cell] = module["cells"]
        self._nets: dict[str, Any] = module["netnames"]
        self.inputs: dict[str, list[Bit]] = {}
        self.outputs: dict[str, list[Bit]] = {}
        for name, port in module["ports"].items():
            (self.inputs if port["direction"] == "input" else self.outputs)[name] = port["bits"]
        self._signals: dict[Bit, str] = {}
        self.names = {name for name in self._nets if not _DERIVED.search(name)}
        for name in sorted((name for name in self._nets if name in self.names), key=_likely_driver):
            bits = self._nets[name]["bits"]
            self._signals.update((bit, name) for bit in bits if isinstance(bit, int))

    def nets(self) -> dict[str, list[int]]:
        """Return the wires of every net, without its constant bits."""
        return {
            name: [bit for bit in net["bits"] if isinstance(bit, int)]
            for name, net in self._nets.items()
        }

    def bits(self, name: str) -> list[Bit]:
        """Return the bits of a net, or none if the netlist lacks it."""
        return list(self._nets[name]["bits"]) if name in self._nets else []

    def signal_of_bit(self, bit: Bit) -> str:
        return self._signals.get(bit, f"wire {bit}")

    def source_of_cell(self, name: str) -> str:
        """Return the file and line that a cell came from, if mapping has kept them."""
        places = self.cells[name]["attributes"].get("src", "") if name in self.cells else ""
        place = re.search(r"[^|]*\.sv:\d+", places)
        return place[0] if place else ""

    def signal_of_net(self, net: str) -> str | None:
        """Return the source's name for a net as nextpnr spells it, ``name`` or ``name[bit]``."""
        indexed = re.fullmatch(r"(.*)\[(\d+)\]", net)
        if indexed and indexed[1] in self._nets:
            wire = self._nets[indexed[1]]
            at = int(indexed[2]) - wire.get("offset", 0)
            return self._signals.get(wire["bits"][at]) if 0 <= at < len(wire["bits"]) else None
        return self._signals.get(self._nets[net]["bits"][0]) if net in self._nets else None

    def signal_of_cell(self, name: str) -> str | None:
        """Return the source's name for what a cell drives."""
        bits = _bits(self.cells[name], "output") if name in self.cells else ()
        return next((self._signals[bit] for bit in bits if bit in self._signals), None)

    def units(
        self, holds_state: Callable[[str], bool], name_unit: Callable[[str], str] = unit_of
    ) -> dict[str, str]:
        """Return cell -> unit. Logic belongs to the unit whose registers are nearest after it."""
        owner = {}
        for name, cell in self.cells.items():
            if not holds_state(cell["type"]):
                continue
            if not name.startswith("$") and "." in name:  # a memory keeps its own name
                owner[name] = name_unit(name)
            elif votes := Counter(
                name_unit(self._signals[bit])
                for bit in _bits(cell, "output")
                if bit in self._signals
            ):
                owner[name] = votes.most_common(1)[0][0]
        drivers = {bit: name for name, cell in self.cells.items() for bit in _bits(cell, "output")}
        queue = deque(owner)
        while queue:
            name = queue.popleft()
            for bit in _bits(self.cells[name], "input"):
                if bit in drivers and drivers[bit] not in owner:
                    owner[drivers[bit]] = owner[name]
                    queue.append(drivers[bit])
        return {name: owner.get(name, "top") for name in self.cells}


def pins(cell: Cell, direction: str) -> list[Bit]:
    """Return the bits of its ports of one direction, in the order of the ports' names."""
    ports = sorted(p for p, way in cell.get("port_directions", {}).items() if way == direction)
    return [bit for port in ports for bit in cell["connections"].get(port, ())]


def _bits(cell: Cell, direction: str) -> Iterator[int]:
    for port, bits in cell["connections"].items():
        if cell.get("port_directions", {}).get(port) == direction:
            yield from (bit for bit in bits if isinstance(bit, int))
