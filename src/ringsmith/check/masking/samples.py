"""Groups all that toggles in a core into the samples of a trace."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ringsmith.check.masking.circuit import Circuit, Register
from ringsmith.check.masking.logic import ZERO, Node
from ringsmith.check.masking.places import Instance
from ringsmith.check.masking.simulator import SAMPLE_BITS
from ringsmith.compiler.emit.domains import SECOND
from ringsmith.flow.netlist import unit_of

PAIRS = "both domains"  # in place of a unit, for the samples of the second-order test


@dataclass(frozen=True)
class Sample:
    unit: str
    signals: tuple[str, ...]


def unit_of_both(signal: str) -> str:
    """Return a signal's unit, where the two copies of a linear unit count as one."""
    return unit_of(signal).removesuffix(SECOND)


def arrange(circuit: Circuit, every: Sequence[Instance]) -> tuple[list[Register], list[Sample]]:
    """Return the registers to simulate, in the order of their samples. To the circuit's own they
    add one for all else that toggles. No sample spans two units, and those of PAIRS are last."""
    by_unit: dict[str, list[Register]] = defaultdict(list)
    for register in sorted([*circuit.registers(), *_ports(circuit)], key=lambda one: one.signal):
        by_unit[unit_of_both(register.signal)].append(register)
    by_unit[PAIRS] = list(_pairs(circuit, every))
    registers, samples = [], []
    for unit, own in by_unit.items():
        for at in range(0, len(own), SAMPLE_BITS):
            part = own[at : at + SAMPLE_BITS]
            samples.append(Sample(unit, tuple(dict.fromkeys(one.signal for one in part))))
            registers += part + [
                _follower(circuit, "", ZERO) for _ in range(len(part), SAMPLE_BITS)
            ]
    return registers, samples


def _follower(circuit: Circuit, signal: str, wire: Node) -> Register:
    """Return a register that toggles when a wire does."""
    return Register(signal, circuit.logic.source(), wire)


def _ports(circuit: Circuit) -> Iterator[Register]:
    """Yield the core's pins, each RAM's ports, and the cells that a write overwrites."""
    logic = circuit.logic
    for name in (*circuit.netlist.inputs, *circuit.netlist.outputs):
        yield from (_follower(circuit, name, wire) for wire in circuit.net(name))
    for name, ram in circuit.rams().items():
        ports = {
            "written": ram.data,
            "read": [wire for _, data in ram.reads for wire in data],
            "address": [*ram.write_address, *(wire for at, _ in ram.reads for wire in at)],
            "enable": list(dict.fromkeys(ram.enables)),
        }
        for port, wires in ports.items():
            yield from (_follower(circuit, f"{name} ({port})", wire) for wire in wires)
        for column, (enable, new) in enumerate(zip(ram.enables, ram.data, strict=True)):
            old, now = circuit.read(name, column, ram.write_address), logic.source()
            flips = logic.both(enable, logic.xor(old, new))
            yield Register(f"{name} (cells)", now, logic.xor(now, flips))


def _pairs(circuit: Circuit, every: Sequence[Instance]) -> Iterator[Register]:
    """Yield a register that toggles when just one of two partners does. Up to its sign and scale,
    that is the centred product of their leakages, which a second-order attack would use."""
    for one in every:
        if one.module == "rs_refresh" and one.parent and one.parent.module != "rs_gate":
            shares = (circuit.net(f"{one.path}gen_domain[{d}].share_q") for d in (0, 1))
            for pair in zip(*shares, strict=True):
                yield _follower(circuit, one.path[:-1], circuit.logic.xor(*pair))
