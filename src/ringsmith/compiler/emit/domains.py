"""Gives a masked datapath its second domain, and each of its gadgets random bits of its own.

Signal X of domain 0 has the partner X_d1. Shares start at the `shared_pins` of the masked units.
Each linear unit that they reach is built a second time. Both copies take the same control, so they
stay in step, and only the first one's handshakes are used. A public signal goes to both.
"""

import re
from collections.abc import Mapping, Sequence

from ringsmith.compiler.unit import Unit
from ringsmith.errors import CompileError

SECOND = "_d1"  # after the name of an instance or a signal

Inputs = dict[str, dict[str, str]]  # by instance and pin: the expression
Outputs = dict[str, dict[str, tuple[str, str]]]  # the signal, and its type


def _data_pins(unit: Unit) -> set[str]:
    streams = (port.pins["data"] for port in unit.ports.values() if port.is_output)
    return {*streams, *unit.data_outputs}


def _shares(units: Sequence[Unit], inputs: Inputs, outputs: Outputs) -> tuple[set[str], set[str]]:
    """Return the signals that are shares, and the linear units that they reach."""
    signals = {
        signal
        for unit in units
        for pin, (signal, _) in outputs.get(unit.name, {}).items()
        if pin in unit.shared_pins
    }
    doubled: set[str] = set()
    for _ in units:
        for unit in units:
            for pin, expression in inputs[unit.name].items():
                if pin in unit.shared_pins or signals.isdisjoint(re.findall(r"\w+", expression)):
                    continue
                if not unit.linear:
                    raise CompileError(f"{expression} is a share, and {unit.name} is not masked")
                doubled.add(unit.name)
                signals |= {outputs[unit.name][own][0] for own in _data_pins(unit)}
    return signals, doubled


def add_second(units: Sequence[Unit], inputs: Inputs, outputs: Outputs) -> None:
    """Add the second copies, and widen each shared pin to both domains."""
    signals, doubled = _shares(units, inputs, outputs)

    def partner(expression: str) -> str:
        return re.sub(r"\w+", lambda name: name[0] + SECOND * (name[0] in signals), expression)

    for unit in units:
        taken, given = inputs[unit.name], outputs.get(unit.name, {})
        if unit.name in doubled:
            inputs[unit.name + SECOND] = {pin: partner(own) for pin, own in taken.items()}
            outputs[unit.name + SECOND] = {p: (n + SECOND, kind) for p, (n, kind) in given.items()}
        for pin in unit.shared_pins:
            if pin in taken:
                first = taken.pop(pin)
                taken |= {f"{pin}[0]": first, f"{pin}[1]": partner(first)}
            else:
                name, kind = given.pop(pin)
                given |= {f"{pin}[0]": (name, kind), f"{pin}[1]": (name + SECOND, kind)}


def hand_out_masks(units: Sequence[Unit], inputs: Inputs, outputs: Outputs) -> list[str]:
    """Connect each `random_i`. Return the generator's signal, of which some bits may be left."""
    users: Mapping[str, int] = {unit.name: unit.random_bits for unit in units if unit.random_bits}
    if not users:
        return []
    makers = [unit for unit in units if unit.masks_made >= sum(users.values())]
    if not makers:
        raise CompileError(f"no unit makes the {sum(users.values())} random bits that are needed")
    signal, first = outputs[makers[0].name]["random_o"][0], 0
    for name, bits in users.items():
        inputs[name]["random_i"] = f"{signal}[{first}+:{bits}]"
        first += bits
    return [signal]
