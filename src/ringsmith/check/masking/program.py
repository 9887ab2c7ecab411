"""Orders a circuit's gates into the steps that sliced.cpp runs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ringsmith.check.masking.logic import ONE, ZERO, Kind, Logic, Node

WIRE_BYTES = 64
_WRITE = 6  # kWrite in sliced.cpp

Cells = tuple[int, int]  # where a RAM's column starts, and the length of its rows


class Write(NamedTuple):
    address: Node
    value: Node
    cells: Cells


class Program:
    """``fixed`` gives the wire of each source, and ``results`` the node that each of some wires is
    to show. All other values pass through scratch wires, which follow ``wires``; the one freed
    last is used first, so that they stay in the processor's cache."""

    def __init__(
        self,
        logic: Logic,
        fixed: Mapping[Node, int],
        results: Mapping[int, Node],
        wires: int,
        reads: Mapping[Node, Cells],
        writes: Sequence[Write],
    ) -> None:
        self._logic, self.wires = logic, wires
        stored = [node for write in writes for node in (write.address, write.value)]
        roots = [*results.values(), *stored]
        self._uses = _uses(logic, roots)
        order = self._order(roots)
        left = Counter(node for operands in order.values() for node in operands)
        left.update(roots)  # never freed
        place, own = dict(fixed), {node: wire for wire, node in results.items()}
        free: list[int] = []
        self.steps: list[tuple[int, ...]] = []
        self.nodes = list(order)  # of the first steps
        for node, operands in order.items():
            offsets = [place[operand] * WIRE_BYTES for operand in operands]
            for operand in operands:
                left[operand] -= 1
                if not left[operand] and operand not in fixed:
                    free.append(place[operand])
            place[node] = own[node] if node in own else free.pop() if free else self._new_wire()
            if (kind := logic.kinds[node]) > Kind.AND:
                offsets = [*[*offsets, 0][:2], *reads.get(node, (0, 0)), -kind]
            self.steps.append((place[node] * WIRE_BYTES, *offsets))
        zero = place[ZERO] * WIRE_BYTES
        for wire, node in results.items():
            if place[node] != wire:
                self.steps.append((wire * WIRE_BYTES, place[node] * WIRE_BYTES, *[zero] * 4))
        for address, value, cells in writes:
            at, data = place[address] * WIRE_BYTES, place[value] * WIRE_BYTES
            self.steps.append((0, at, data, *cells, -_WRITE))

    def _new_wire(self) -> int:
        self.wires += 1
        return self.wires - 1

    def _is_private(self, node: Node, kind: Kind) -> bool:
        return self._logic.kinds[node] is kind and self._uses[node] == 1

    def _terms(self, node: Node) -> tuple[Node, ...]:
        """Return two nodes whose XOR is this one."""
        operands = self._logic.operands[node]
        is_inverse = self._logic.kinds[node] is Kind.XOR and operands[0] == ONE
        return operands if is_inverse or self._is_private(node, Kind.XOR) else (node, ZERO)

    def _operands(self, node: Node) -> tuple[Node, ...]:
        """A step of a gate takes in the gates before it that nothing else uses."""
        kind, operands = self._logic.kinds[node], self._logic.operands[node]
        if kind is Kind.AND:
            return ZERO, *self._terms(operands[0]), *self._terms(operands[1])
        if kind is not Kind.XOR:
            return operands
        for inner in (Kind.AND, Kind.XOR):
            for a, b in (operands, operands[::-1]):
                if self._is_private(b, inner):
                    rest = self._operands(b)[1:] if inner is Kind.AND else self._terms(b)
                    return (a, *rest, ONE, ZERO)[:5]
        return *operands, ZERO, ONE, ZERO

    def _order(self, roots: Sequence[Node]) -> dict[Node, tuple[Node, ...]]:
        """Return each step's operands, depth first."""
        order: dict[Node, tuple[Node, ...]] = {}
        opened: dict[Node, tuple[Node, ...]] = {}
        stack = list(reversed(roots))
        while stack:
            node = stack[-1]
            if node in order or self._logic.kinds[node] is Kind.SOURCE:
                stack.pop()
            elif node in opened:
                order[stack.pop()] = opened.pop(node)
            else:
                opened[node] = self._operands(node)
                stack += opened[node]
        return order


def _uses(logic: Logic, roots: Iterable[Node]) -> list[int]:
    uses = [0] * len(logic.kinds)
    for root in roots:
        uses[root] += 2
    for node in reversed(range(len(uses))):
        if uses[node]:
            for operand in logic.operands[node]:
                uses[operand] += 1
    return uses
