"""Hundreds of masked cores that run in step, each with its own host, secrets and masks.

They are the source's netlist with two kinds of switch put in, which exist only here: one that turns
the masks off, and one for each gate, which makes it show what it opens in a leading core.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ringsmith.check import taint
from ringsmith.check.case import CheckFailure, require
from ringsmith.check.masking import places, samples
from ringsmith.check.masking.circuit import Circuit, Register
from ringsmith.check.masking.logic import ZERO, Kind, Node, Word
from ringsmith.check.masking.simulator import (
    ALL,
    RUNS,
    SAMPLE_BITS,
    WORDS,
    Simulator,
    Wires,
    from_wires,
    to_wires,
)
from ringsmith.design import PATIENCE
from ringsmith.flow.netlist import Netlist
from ringsmith.protocol import WORD_BYTES

_HANDSHAKES = ("busy", "s_axis_tready", "m_axis_tvalid", "m_axis_tlast")
_MASKS_OFF = "masks off"

Sampler = Callable[[int], tuple[NDArray[np.uint8], NDArray[np.uint32]]]  # see sampled_cycle


class Bench:
    def __init__(self, sources: Mapping[str, str], top: str) -> None:
        self.instances = places.instances(sources, top)
        self.netlist = Netlist(taint.elaborate(sources, top))
        circuit = Circuit(self.netlist)
        self.gates = {one.path: one for one in self.instances if one.module == places.GATE}
        self._switch_masks(circuit)
        opening = {gate: self._switch_gate(circuit, gate) for gate in self.gates}
        registers, self.samples = samples.arrange(circuit, self.instances)
        self.bits = sum(bool(one.signal) for one in registers)
        # The switches' own registers are in no sample.
        own = [Register("", now, self._opens(circuit, g, now)) for g, now in opening.items()]
        own += [Register("", circuit.logic.source(), ZERO) for _ in range(-len(own) % SAMPLE_BITS)]
        self.width = (len(registers) + len(own)) // SAMPLE_BITS  # of a cycle's sums
        watched: dict[str, Word] = {n: circuit.net(n) for n in (*_HANDSHAKES, "m_axis_tdata")}
        for gate, now in opening.items():  # a word counts in the last cycle that it is held
            leaves = circuit.logic.all([now, *circuit.net(f"{gate}step_i")])
            watched[gate] = [leaves, *circuit.net(f"{gate}out_o")]
        self._simulator = Simulator(circuit, [*registers, *own], watched)
        self.cycles = 0  # of the last exchange, with its wipe

    def _switch_masks(self, circuit: Circuit) -> None:
        on = circuit.logic.invert(circuit.add_input(_MASKS_OFF))
        for one in (one for one in self.instances if one.module == places.GENERATOR):
            circuit.alter(f"{one.path}random_o", lambda bit: circuit.logic.both(on, bit))

    @staticmethod
    def _switch_gate(circuit: Circuit, gate: str) -> Node:
        """Return the register that says whether the gate holds both shares. One alone, on its way
        to the host, is never forced."""
        logic, opening = circuit.logic, circuit.logic.source()
        forced = logic.both(opening, circuit.add_input(gate))
        circuit.alter(f"{gate}out_o", lambda bit: logic.mux(forced, bit, logic.add(Kind.COPY, bit)))
        return opening

    @staticmethod
    def _opens(circuit: Circuit, gate: str, now: Node) -> Node:
        (step,), both = circuit.net(f"{gate}step_i"), circuit.net(f"{gate}pass_i")
        return circuit.logic.mux(step, now, circuit.logic.all(both))

    def _set(self, name: str, value: object) -> None:
        self._simulator.inputs[name][:] = ALL if value else 0

    def switch(self, *, masks: bool = True, forced: Collection[str] = (), leader: int = 0) -> None:
        """``forced`` names units. Their gates follow the first core of the word ``leader``, except
        those that open a share."""
        self._set(_MASKS_OFF, not masks)
        for path, gate in self.gates.items():
            is_public = (opener := places.opener_of(gate)) and opener.domain is None
            self._set(path, is_public and samples.unit_of_both(path) in forced)
        self._simulator.lead(leader)

    def reset(self) -> None:
        """Start afresh, so that nothing rests on what the bench did before."""
        self._simulator.clear()
        self._set("s_axis_tkeep", True)
        for _ in range(2):
            self._simulator.cycle()
        self._set("aresetn", True)
        self._simulator.cycle()
        self.exchange([b""] * RUNS)

    def _flag(self, name: str) -> bool:
        words = self._simulator.outputs[name][0, 0].tolist()
        require(words in ([0] * WORDS, [int(ALL)] * WORDS), f"{name} depends on secrets or masks")
        return bool(words[0])

    def exchange(
        self,
        packets: Sequence[bytes],
        sampler: Sampler | None = None,
        stall: float = 0.0,
        opened: dict[str, list[Wires]] | None = None,
    ) -> list[bytes]:
        """Send each core its packet, and return the responses once the wipe is over. The stalls
        are the same every time. ``opened`` gets each word that each gate opens."""
        rows = np.frombuffer(b"".join(packets), np.uint8).reshape(RUNS, -1)
        words = to_wires(rows).reshape(-1, 8 * WORD_BYTES, 1, WORDS)
        simulator, stalls = self._simulator, np.random.default_rng(0)
        sent, received, is_offered, is_answered = 0, [], False, not len(words)
        for cycle in count():
            is_offered = sent < len(words) and (is_offered or stalls.random() >= stall)
            is_reading = stalls.random() >= stall
            simulator.inputs["s_axis_tdata"][:] = words[sent] if is_offered else 0
            self._set("s_axis_tvalid", is_offered)
            self._set("s_axis_tlast", is_offered and sent == len(words) - 1)
            self._set("m_axis_tready", is_reading)
            if sampler:
                simulator.sampled_cycle(*sampler(cycle))
            else:
                simulator.cycle()
            if opened is not None:
                self._note_openings(opened)
            if self._flag("s_axis_tready") and is_offered:
                sent, is_offered = sent + 1, False
            if self._flag("m_axis_tvalid") and is_reading:
                received.append(simulator.outputs["m_axis_tdata"][:, 0].copy())
                is_answered = self._flag("m_axis_tlast")
            elif not self._flag("busy") and is_answered:
                break
            if cycle > PATIENCE:
                raise CheckFailure("the core hangs")
        self.cycles = cycle + 1
        return [bytes(row) for row in from_wires(np.concatenate(received))] if received else []

    def _note_openings(self, opened: dict[str, list[Wires]]) -> None:
        for gate in self.gates:
            opening, value = np.split(self._simulator.outputs[gate][:, 0], [1])
            if opening.any():
                opened.setdefault(gate, []).append(value.copy())
