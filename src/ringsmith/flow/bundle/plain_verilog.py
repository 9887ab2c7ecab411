"""The core and its wrappers as Verilog-2005, a file each, under the names that they have anyway.

Lowering fills in every parameter. So a wrapper that has any is a shell, which picks among copies
lowered at fixed values and does the rest itself.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from ringsmith import sources
from ringsmith.design import Design
from ringsmith.flow.bundle import interfaces, naming, wrappers
from ringsmith.flow.bundle.lowering import lower
from ringsmith.flow.bundle.ports import Module
from ringsmith.flow.bundle.template import render

# There is a copy for each of these values, and no other is possible. A parameter that is in none
# of the three tables can only have its default.
_CHOICES = {"HostBits": (8, 16, 32, 128), "MemoryBits": (32, 64)}
# The wrappers decode so many bits of an address, and take any that are missing as zero.
_DECODED = {"AddressBits": 12}
# These parameters do nothing but drive these ports.
_CONSTANTS = {
    "Cache": ("m_axi_awcache", "m_axi_arcache"),
    "Protection": ("m_axi_awprot", "m_axi_arprot"),
}


def paths(core: Module, around: Mapping[str, Module]) -> dict[str, Any]:
    """Return the manifest's entry. A wrapper's sources come on top of the core's."""

    def entry(module: Module) -> dict[str, Any]:
        return {"top": module.name, "sources": [_path(module)]}

    entries = {bus: entry(wrapper) for bus, wrapper in around.items()}
    return entry(core) | ({"wrappers": entries} if entries else {})


def files(design: Design, core: Module, around: Mapping[str, Module]) -> dict[str, str]:
    whole = lower(naming.core_sources(design), core.name, core.name)
    made = {_path(core): render("lowered.v", top=core.name, core=None, parts=[whole])}
    # A wrapper needs only the core's ports, so what Yosys made of it serves other cores too.
    rtl = {**design.sources, f"{core.name}.v": render("hollow.v", module=core)}
    for bus, own in wrappers.files(design).items():
        wrapper = around[bus]
        parts = _wrapper(wrapper, core, sources.closure(wrapper.name, rtl | own))
        made[_path(wrapper)] = render("lowered.v", top=wrapper.name, core=core.name, parts=parts)
    return made


def _path(module: Module) -> str:
    return f"verilog/{module.name}.v"


def _wrapper(wrapper: Module, core: Module, needed: Mapping[str, str]) -> list[str]:
    """Return its modules, which instantiate the core and do not hold it."""
    if not wrapper.parameters:
        return [lower(needed, wrapper.name, wrapper.name, without=core.name)]

    decoded = {name: bits for name, bits in _DECODED.items() if name in wrapper.parameters}
    choices = {
        name: _CHOICES.get(name, (default,))
        for name, default in wrapper.parameters.items()
        if name not in _DECODED and name not in _CONSTANTS
    }
    copies = {
        "_".join((wrapper.name, "fixed", *map(str, values))): dict(
            zip(choices, values, strict=True)
        )
        for values in product(*choices.values())
    }
    parts = [
        lower(needed, wrapper.name, name, decoded | values, without=core.name)
        for name, values in copies.items()
    ]
    shell = render(
        "shell.v",
        module=wrapper,
        choices=choices,
        copies=copies,
        fewest=max((r.offset.bit_length() for r in interfaces.register_map(wrapper)), default=0),
        addresses=[
            replace(port, msb=str(bits - 1))
            for name, bits in decoded.items()
            for port in wrapper.ports
            if name in port.msb
        ],
        constants={port: name for name in wrapper.parameters for port in _CONSTANTS.get(name, ())},
    )
    return [*parts, shell]
