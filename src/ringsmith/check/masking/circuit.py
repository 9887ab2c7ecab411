"""A flat Yosys netlist as gates, registers and RAMs, all on one clock."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ringsmith.check.masking import cells
from ringsmith.check.masking.logic import ONE, ZERO, Kind, Logic, Node, Word
from ringsmith.errors import ToolError
from ringsmith.flow.netlist import Bit, Cell, Netlist, pins

_FLIP_FLOPS = ("$dff", "FDRE", "FDSE")
_SHIFTERS = {"SRL16E": 16, "SRLC32E": 32}


class Register(NamedTuple):
    signal: str  # the source's name for the word that it is a bit of
    now: Node
    next: Node


@dataclass(frozen=True)
class Ram:
    """It has one write port. Its read ports have no register."""

    name: str
    rows: int
    write_address: Word
    enables: Word
    data: Word
    reads: list[tuple[Word, Word]]  # the address and the data of each port


class Circuit:
    """Logic is lowered as it is asked for, so a net may be altered until then."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist, self.logic = netlist, Logic()
        self.columns: dict[Node, tuple[str, int]] = {}  # of each read: its RAM and bit
        self.signals: dict[Node, str] = {}  # of each register and input
        self._nodes: dict[Bit, Node] = {"0": ZERO, "1": ONE}
        self._drivers: dict[Bit, tuple[str, int]] = {}
        self._outputs: dict[str, cells.Output] = {}
        self._changes: dict[Bit, Callable[[Node], Node]] = {}
        self._stages: dict[str, list[Node]] = {}
        for name, cell in netlist.cells.items():
            outputs = pins(cell, "output")
            self._drivers.update((bit, (name, at)) for at, bit in enumerate(outputs))
            if cell["type"] in _FLIP_FLOPS:
                self._stages[name] = [self._source(netlist.signal_of_bit(b)) for b in outputs]
            elif cell["type"] in _SHIFTERS:
                self._stages[name] = [self._source(name) for _ in range(_SHIFTERS[cell["type"]])]
        self.inputs = {name: [self._source(name) for _ in b] for name, b in netlist.inputs.items()}
        for name, bits in netlist.inputs.items():
            self._nodes.update(zip(bits, self.inputs[name], strict=True))

    def _source(self, signal: str) -> Node:
        self.signals[node := self.logic.source()] = signal
        return node

    def add_input(self, name: str) -> Node:
        """Return a further input of one bit, for the logic of `alter`."""
        self.inputs[name] = [self._source(name)]
        return self.inputs[name][0]

    def alter(self, net: str, change: Callable[[Node], Node]) -> None:
        """Put logic between each bit of a net and all that reads it."""
        for bit in self.netlist.bits(net):
            if isinstance(bit, int):
                assert bit not in self._nodes, f"{net} has been read already"
                self._changes[bit] = change

    def node(self, bit: Bit) -> Node:
        if bit in self._nodes:
            return self._nodes[bit]
        if bit not in self._drivers:  # undefined or undriven
            return ZERO
        name, at = self._drivers[bit]
        if name not in self._outputs:
            self._outputs[name] = self._lower(name, self.netlist.cells[name])
        node = self._outputs[name](at)
        self._nodes[bit] = self._changes[bit](node) if bit in self._changes else node
        return self._nodes[bit]

    def net(self, name: str) -> list[Node]:
        return [self.node(bit) for bit in self.netlist.bits(name)]

    def _port(self, cell: Cell, port: str) -> list[Node]:
        return [self.node(bit) for bit in cell["connections"].get(port, ())]

    def _lower(self, name: str, cell: Cell) -> cells.Output:
        if cell["type"] in _FLIP_FLOPS:
            return self._stages[name].__getitem__
        if cell["type"] in _SHIFTERS:
            stages = self._stages[name]
            index = [n for port in ("A", "A0", "A1", "A2", "A3") for n in self._port(cell, port)]
            tap = cells.indexer(self.logic, stages.__getitem__, len(stages), index)(0)
            return [tap, stages[-1]].__getitem__
        if cell["type"] == "$mem_v2":
            return partial(self._read_bit, name, cell)
        return cells.Lowering(self.logic, cell, self.node).output()

    def _read_address(self, cell: Cell, port: int) -> list[Node]:
        bits = cells.number(cell, "ABITS")
        return [self.node(bit) for bit in cell["connections"]["RD_ADDR"][bits * port :][:bits]]

    def _read_bit(self, name: str, cell: Cell, at: int) -> Node:
        number = partial(cells.number, cell)
        if number("RD_CLK_ENABLE") or number("OFFSET"):
            raise ToolError(f"{name} is a kind of RAM that the masking checks cannot run")
        port, column = divmod(at, number("WIDTH"))
        address = self._read_address(cell, port)
        if number("WR_PORTS"):
            return self.read(name, column, address)
        rows = cells.table(cell)[column :: number("WIDTH")]
        return cells.indexer(self.logic, rows.__getitem__, len(rows), address)(0)

    def read(self, ram: str, column: int, address: Word) -> Node:
        node = self.logic.add(Kind.READ, self.logic.address(address))
        self.columns[node] = ram, column
        return node

    def registers(self) -> list[Register]:
        return [
            Register(self.signals[now], now, after)
            for name, stages in self._stages.items()
            for now, after in zip(stages, self._next(self.netlist.cells[name], stages), strict=True)
        ]

    def _next(self, cell: Cell, stages: Word) -> Word:
        logic, data = self.logic, self._port(cell, "D")
        if cell["type"] == "$dff":
            return data
        (enable,) = self._port(cell, "CE")
        moved = [logic.mux(enable, *pair) for pair in zip(stages, [*data, *stages], strict=False)]
        for port, value in (("R", ZERO), ("S", ONE)):
            for reset in self._port(cell, port):
                moved = [logic.mux(reset, moved[0], value)]
        return moved

    def rams(self) -> Mapping[str, Ram]:
        found = {}
        for name, cell in self.netlist.cells.items():
            if cell["type"] == "$mem_v2" and cells.number(cell, "WR_PORTS"):
                width, words = cells.number(cell, "WIDTH"), self._port(cell, "RD_DATA")
                reads: list[tuple[Word, Word]] = [
                    (self._read_address(cell, at // width), words[at : at + width])
                    for at in range(0, len(words), width)
                ]
                address, enables, data = self._write_port(name, cell)
                found[name] = Ram(name, 1 << len(address), address, enables, data, reads)
        return found

    def _write_port(self, name: str, cell: Cell) -> tuple[Word, Word, Word]:
        """Yosys gives each lane of a word its own port. Join them, if they have one address."""
        logic, width, bits = self.logic, cells.number(cell, "WIDTH"), cells.number(cell, "ABITS")
        addresses = self._port(cell, "WR_ADDR")
        if addresses != addresses[:bits] * cells.number(cell, "WR_PORTS"):
            raise ToolError(f"{name} is a kind of RAM that the masking checks cannot run")
        enables, data = self._port(cell, "WR_EN"), self._port(cell, "WR_DATA")
        for at in range(width, len(data)):
            enable, column = enables[at], at % width
            is_first = enables[column] == ZERO
            data[column] = data[at] if is_first else logic.mux(enable, data[column], data[at])
            enables[column] = logic.either(enables[column], enable)
        return addresses[:bits], enables[:width], data[:width]
