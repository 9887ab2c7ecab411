"""Logic as a graph of two-input gates. A node is a number, and comes after its operands."""

from collections.abc import Sequence
from enum import IntEnum
from functools import reduce

Node = int
Word = Sequence[Node]  # lowest bit first

ZERO, ONE = 0, 1


class Kind(IntEnum):
    """sliced.cpp has the same numbers."""

    SOURCE = 0  # a constant, an input or a register
    XOR = 1
    AND = 2
    ADDRESS = 3  # twice its first operand plus its second, which all runs must agree on
    READ = 4  # a bit of a RAM, at the address that is its operand
    COPY = 5  # in every run, what its operand is in one chosen run


class Logic:
    """Folds constants, and never makes the same gate twice."""

    def __init__(self) -> None:
        self.kinds = [Kind.SOURCE, Kind.SOURCE]
        self.operands: list[tuple[Node, ...]] = [(), ()]
        self._known: dict[tuple[Kind, Node, Node], Node] = {}

    def add(self, kind: Kind, *operands: Node) -> Node:
        self.kinds.append(kind)
        self.operands.append(operands)
        return len(self.kinds) - 1

    def source(self) -> Node:
        return self.add(Kind.SOURCE)

    def _gate(self, kind: Kind, a: Node, b: Node) -> Node:
        if (kind, a, b) not in self._known:
            self._known[kind, a, b] = self.add(kind, a, b)
        return self._known[kind, a, b]

    def xor(self, a: Node, b: Node) -> Node:
        a, b = (a, b) if a < b else (b, a)
        if a in (b, ZERO):
            return ZERO if a == b else b
        if a == ONE and self.kinds[b] is Kind.XOR and self.operands[b][0] == ONE:
            return self.operands[b][1]
        return self._gate(Kind.XOR, a, b)

    def both(self, a: Node, b: Node) -> Node:
        a, b = (a, b) if a < b else (b, a)
        if a in (b, ZERO, ONE):
            return ZERO if a == ZERO else b
        return self._gate(Kind.AND, a, b)

    def invert(self, a: Node) -> Node:
        return self.xor(a, ONE)

    def either(self, a: Node, b: Node) -> Node:
        return self.mux(a, b, ONE)

    def mux(self, select: Node, low: Node, high: Node) -> Node:
        if select <= ONE or low == high:
            return high if select == ONE else low
        if high == ZERO:
            return self.both(self.invert(select), low)
        if low == ONE:
            return self.invert(self.both(select, self.invert(high)))
        return self.xor(low, self.both(select, self.xor(low, high)))

    def address(self, word: Word) -> Node:
        return reduce(lambda high, bit: self._gate(Kind.ADDRESS, high, bit), reversed(word), ZERO)

    def any(self, word: Word) -> Node:
        return reduce(self.either, word, ZERO)

    def all(self, word: Word) -> Node:
        return reduce(self.both, word, ONE)

    def parity(self, word: Word) -> Node:
        return reduce(self.xor, word, ZERO)

    def sum(self, a: Word, b: Word, carry: Node = ZERO) -> list[Node]:
        """Return a + b + carry, one bit wider than they are."""
        bits = []
        for x, y in zip(a, b, strict=True):
            differ = self.xor(x, y)
            bits.append(self.xor(differ, carry))
            carry = self.both(x, y) if carry == ZERO else self.mux(differ, x, carry)
        return [*bits, carry]

    def difference(self, a: Word, b: Word) -> list[Node]:
        """Return a - b, and above it whether a is at least b."""
        return self.sum(a, [self.invert(y) for y in b], ONE)

    def product(self, a: Word, b: Word) -> list[Node]:
        """Return as many bits of a * b as ``a`` has."""
        total = [ZERO] * len(a)
        for shift, y in enumerate(b[: len(a)]):
            row = [self.both(x, y) for x in a[: len(a) - shift]]
            total[shift:] = self.sum(total[shift:], row)[:-1]
        return total
