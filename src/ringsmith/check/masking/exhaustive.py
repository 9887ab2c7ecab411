"""Probes a gadget of one bit under every value of its shares, masks and control.

A probe watches the last two of three cycles, the first of which fills the registers. What it sees
must be distributed alike for all inputs that agree in one domain. That is the property by which
gadgets compose (Cassiers and Standaert's PINI). Chi lacks it, and needs a uniform sharing; there
the probe must learn nothing of the secrets.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringsmith.check.case import Counts, Measured, require
from ringsmith.check.masking.logic import ONE, Kind, Node
from ringsmith.check.masking.probes import Probe, Probed, widest
from ringsmith.design import Design
from ringsmith.units.gadgets import Gadget

_NEEDS_UNIFORM_SHARES = ("rs_masked_chi",)
_CYCLES = 3
_MOST_BITS = 24

Table = NDArray[np.uint8]  # of a bit, with an axis of 1 or 2 for each variable
_LOW: Table = np.zeros((), np.uint8)


class Variable(NamedTuple):
    port: str
    at: int  # within a domain's half, for a share
    domain: int | None
    cycle: int


def check(design: Design, gadget: Gadget) -> Counts:
    probed = Probed(design, gadget.module, {"Width": 1}, gadget.shares_in)
    probes, cases = widest(probed.probes()), 0
    is_uniform = gadget.module in _NEEDS_UNIFORM_SHARES
    # In a stall the shares stay as they are. Where they may be anything, that is no new case.
    stalls = product((False, True), repeat=_CYCLES - 1) if is_uniform else [(False, False)]
    for held in stalls:
        unrolled = _Unrolled(probed, gadget, held)
        for probe in probes:
            is_safe, tried = unrolled.uniform(probe) if is_uniform else unrolled.isolated(probe)
            require(is_safe, f"{probed.describe(probe)} depends on both domains")
            cases += tried
    figures = {"module": gadget.module, "parameters": {}, "probes": len(probes), "wide": 0}
    return Measured({"gadget probes": len(probes), "gadget inputs": cases}, figures)


class _Unrolled:
    def __init__(self, probed: Probed, gadget: Gadget, held: Sequence[bool]) -> None:
        self._probed, self._gadget, self._held = probed, gadget, held
        circuit = probed.circuit
        self._next = {register.now: register.next for register in circuit.registers()}
        self._inputs = {
            node: (port, at)
            for port, nodes in circuit.inputs.items()
            for at, node in enumerate(nodes)
        }

    def _variable(self, node: Node, cycle: int) -> Variable:
        port, at = self._inputs[node]
        if port not in self._gadget.shares_in:
            return Variable(port, at, None, cycle)
        while cycle and self._held[cycle - 1]:
            cycle -= 1
        domain, at = divmod(at, len(self._probed.circuit.inputs[port]) // 2)
        return Variable(port, at, domain, cycle)

    def _seen(self, probe: Probe) -> list[tuple[Node, int]]:
        nodes = sorted(map(self._probed.circuit.node, probe))
        return [(node, cycle) for node in nodes for cycle in (_CYCLES - 2, _CYCLES - 1)]

    def _support(self, node: Node, cycle: int) -> set[Variable]:
        if node in self._inputs:
            return {self._variable(node, cycle)}
        if node in self._next:
            return self._support(self._next[node], cycle - 1) if cycle else set()
        operands = self._probed.circuit.logic.operands[node]
        return {variable for operand in operands for variable in self._support(operand, cycle)}

    def _distributions(
        self, probe: Probe, values: Mapping[Variable, Table], given: int, free: int
    ) -> NDArray[np.uint32]:
        """Return a row for each value of the first ``given`` axes: all that is seen, sorted."""
        require(given + free <= _MOST_BITS, f"{self._probed.describe(probe)} is too wide")
        logic = self._probed.circuit.logic

        @cache
        def value(node: Node, cycle: int) -> Table:
            if node in self._inputs:
                return values[self._variable(node, cycle)]
            if node in self._next and cycle:
                return value(self._next[node], cycle - 1)
            if logic.kinds[node] is Kind.SOURCE:
                return np.array(node == ONE, np.uint8)
            a, b = (value(operand, cycle) for operand in logic.operands[node])
            return a ^ b if logic.kinds[node] is Kind.XOR else a & b

        seen = np.zeros((2,) * (given + free), np.uint32)
        for at, wire in enumerate(self._seen(probe)):
            seen |= value(*wire).astype(np.uint32) << at
        return np.sort(seen.reshape(1 << given, -1), axis=1)

    def _variables(self, probe: Probe) -> tuple[list[Variable], list[Variable], list[Variable]]:
        """Return the control, the shares and the masks that a probe depends on."""
        every = sorted({one for wire in self._seen(probe) for one in self._support(*wire)})
        masks = [one for one in every if one.port in self._gadget.random]
        shares = [one for one in every if one.domain is not None]
        return [one for one in every if one not in masks + shares], shares, masks

    def isolated(self, probe: Probe) -> tuple[bool, int]:
        control, shares, masks = self._variables(probe)
        given = control + shares
        values = _axes(given + masks)
        rows = self._distributions(probe, values, len(given), len(masks))
        known = [values[one] for one in control]
        if self._gadget.opened:  # a gate may also show the sum, if all of its control is high
            for one in (one for one in shares if one.domain and one._replace(domain=0) in values):
                opened = values[one] ^ values[one._replace(domain=0)]
                for port in ("step_i", "pass_i"):
                    for at in range(len(self._probed.circuit.inputs[port])):
                        opened = opened & values.get(Variable(port, at, None, one.cycle), _LOW)
                known.append(opened)

        def follows_from(domain: int) -> bool:
            keys = np.zeros((2,) * len(given) + (1,) * len(masks), np.uint32)
            for at, bit in enumerate(known + [values[v] for v in shares if v.domain == domain]):
                keys |= bit.astype(np.uint32) << at
            _, first, group = np.unique(keys.ravel(), return_index=True, return_inverse=True)
            return bool((rows == rows[first[group]]).all())

        return follows_from(0) or follows_from(1), rows.size

    def uniform(self, probe: Probe) -> tuple[bool, int]:
        """A share without its partner is a mask. Of a pair, domain 1's axis stands for the sum."""
        control, shares, masks = self._variables(probe)
        secrets = [one for one in shares if one.domain and one._replace(domain=0) in shares]
        masks += [one for one in shares if one not in secrets]
        values = _axes(control + secrets + masks)
        values |= {one: values[one] ^ values[one._replace(domain=0)] for one in secrets}
        rows = self._distributions(probe, values, len(control + secrets), len(masks))
        rows = rows.reshape(1 << len(control), 1 << len(secrets), -1)
        return bool((rows == rows[:, :1]).all()), rows.size


def _axes(variables: Sequence[Variable]) -> dict[Variable, Table]:
    bit = np.arange(2, dtype=np.uint8)
    return {
        one: bit.reshape([2 if other is one else 1 for other in variables]) for one in variables
    }
