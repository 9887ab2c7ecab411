"""What each combinational cell of Yosys computes: its word-level cells, and those of 7-series."""

from collections.abc import Callable, Sequence
from functools import cache

from ringsmith.check.masking.logic import ONE, ZERO, Logic, Node
from ringsmith.errors import ToolError
from ringsmith.flow.netlist import Bit, Cell, pins

Output = Callable[[int], Node]  # from a bit's place in the cell's outputs
_ORDERS = {"$ge": (0, 0), "$lt": (0, 1), "$le": (1, 0), "$gt": (1, 1)}  # swapped, inverted


def number(cell: Cell, parameter: str) -> int:
    return int(cell["parameters"].get(parameter, "0").replace("x", "0"), 2)


def table(cell: Cell) -> list[Node]:
    """Return a cell's INIT as constants."""
    return [ONE if digit == "1" else ZERO for digit in reversed(cell["parameters"]["INIT"])]


def indexer(
    logic: Logic, item: Output, size: int, index: Sequence[Node], fill: Node = ZERO
) -> Output:
    """Return a function from i to item(i + index), or ``fill`` outside [0, size). Its answers
    share their multiplexers, as in a barrel shifter."""

    @cache
    def pick(at: int, bits: int) -> Node:
        if at >= size or at + (1 << bits) <= 0:
            return fill
        if not bits:
            return item(at)
        select, far = index[bits - 1], at + (1 << bits - 1)
        if select <= ONE:
            return pick(far if select == ONE else at, bits - 1)
        return logic.mux(select, pick(at, bits - 1), pick(far, bits - 1))

    return lambda at: pick(at, len(index))


class Lowering:
    """One cell. It asks for an input only when an output needs it, since a word may feed itself."""

    def __init__(self, logic: Logic, cell: Cell, node: Callable[[Bit], Node]) -> None:
        self._logic, self._cell, self._node = logic, cell, node
        self._kind: str = cell["type"]
        self._width = len(pins(cell, "output"))

    def _size(self, port: str) -> int:
        return len(self._cell["connections"].get(port, ()))

    def _bit(self, port: str, at: int = 0) -> Node:
        bits = self._cell["connections"].get(port, ())
        if at < len(bits):
            return self._node(bits[at])
        return self._node(bits[-1]) if number(self._cell, f"{port}_SIGNED") else ZERO

    def _word(self, port: str, width: int = 0) -> list[Node]:
        return [self._bit(port, at) for at in range(width or self._size(port))]

    def output(self) -> Output:
        if found := self._bitwise() or self._selection():
            return found
        word = self._arithmetic() or self._seven_series() or [self._verdict()]
        return lambda at: word[at] if at < len(word) else ZERO

    def _bitwise(self) -> Output | None:
        logic, bit = self._logic, self._bit
        rules: dict[str, Output] = {
            "$pos": lambda at: bit("A", at),
            "$buf": lambda at: bit("A", at),
            "$not": lambda at: logic.invert(bit("A", at)),
            "$and": lambda at: logic.both(bit("A", at), bit("B", at)),
            "$or": lambda at: logic.either(bit("A", at), bit("B", at)),
            "$xor": lambda at: logic.xor(bit("A", at), bit("B", at)),
            "$xnor": lambda at: logic.invert(logic.xor(bit("A", at), bit("B", at))),
            "$mux": lambda at: logic.mux(bit("S"), bit("A", at), bit("B", at)),
            "$bwmux": lambda at: logic.mux(bit("S", at), bit("A", at), bit("B", at)),
            "$pmux": self._one_of_cases,
        }
        return rules.get(self._kind)

    def _one_of_cases(self, at: int) -> Node:
        chosen = self._bit("A", at)
        for case, select in enumerate(self._word("S")):
            chosen = self._logic.mux(select, chosen, self._bit("B", case * self._width + at))
        return chosen

    def _selection(self) -> Output | None:
        logic, kind, width, size = self._logic, self._kind, self._width, self._size("A")
        if kind == "$bmux":
            index = self._word("S")
            return lambda at: indexer(
                logic, lambda row: self._bit("A", row * width + at), size // width, index
            )(0)
        if kind == "$demux":
            index = self._word("S")
            return lambda at: logic.both(
                self._bit("A", at % size),
                logic.all([logic.xor(s, ~(at // size) >> n & 1) for n, s in enumerate(index)]),
            )
        if kind not in ("$shr", "$sshr", "$shl", "$sshl", "$shift", "$shiftx"):
            return None
        index, start = self._word("B"), 0
        if kind.endswith("shl"):  # -B is ~B - (2^n - 1)
            index, start = [logic.invert(b) for b in index], 1 - (1 << len(index))
        elif kind.startswith("$shift") and number(self._cell, "B_SIGNED"):
            index, start = [*index[:-1], logic.invert(index[-1])], -(1 << len(index) - 1)
        fill = self._bit("A", size) if kind == "$sshr" else ZERO
        shifted = indexer(logic, lambda at: self._bit("A", at), max(size, width), index, fill)
        return lambda at: shifted(start + at)

    def _arithmetic(self) -> list[Node] | None:
        logic, width = self._logic, self._width
        if self._kind == "$neg":
            return logic.difference([ZERO] * width, self._word("A", width))
        rule = {"$add": logic.sum, "$sub": logic.difference, "$mul": logic.product}.get(self._kind)
        return rule(self._word("A", width), self._word("B", width)) if rule else None

    def _verdict(self) -> Node:
        logic, kind = self._logic, self._kind
        width = max(self._size("A"), self._size("B"))
        a, b = self._word("A", width), self._word("B", width)
        match kind:
            case "$reduce_or" | "$reduce_bool" | "$logic_not":
                return logic.xor(logic.any(a), int(kind == "$logic_not"))
            case "$reduce_and":
                return logic.all(a)
            case "$reduce_xor" | "$reduce_xnor":
                return logic.xor(logic.parity(a), int(kind == "$reduce_xnor"))
            case "$logic_and":
                return logic.both(logic.any(a), logic.any(b))
            case "$logic_or":
                return logic.any([*a, *b])
            case "$eq" | "$eqx" | "$ne" | "$nex":
                differs = logic.any([logic.xor(x, y) for x, y in zip(a, b, strict=True)])
                return logic.xor(differs, int(kind.startswith("$eq")))
        if kind not in _ORDERS:
            raise ToolError(f"the netlist has a {kind} cell, which the masking checks cannot run")
        if number(self._cell, "A_SIGNED"):
            a[-1], b[-1] = logic.invert(a[-1]), logic.invert(b[-1])
        swapped, inverted = _ORDERS[kind]
        return logic.xor(logic.difference(*((b, a) if swapped else (a, b)))[-1], inverted)

    def _seven_series(self) -> list[Node] | None:
        logic, kind, bit = self._logic, self._kind, self._bit
        if kind.startswith("LUT"):
            rows, index = table(self._cell), [bit(f"I{n}") for n in range(int(kind[3:]))]
            return [indexer(logic, rows.__getitem__, len(rows), index)(0)]
        if kind == "INV":
            return [logic.invert(bit("I"))]
        if kind.startswith("MUXF"):
            return [logic.mux(bit("S"), bit("I0"), bit("I1"))]
        if kind != "CARRY4":
            return None
        carries, sums = [logic.either(bit("CI"), bit("CYINIT"))], []
        for at in range(4):
            sums.append(logic.xor(bit("S", at), carries[-1]))
            carries.append(logic.mux(bit("S", at), bit("DI", at), carries[-1]))
        return [*carries[1:], *sums]
