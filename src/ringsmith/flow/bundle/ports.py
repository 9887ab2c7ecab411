"""The parameters and ports of an export's top modules."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from pyslang.ast import InstanceSymbol


@dataclass(frozen=True)
class Port:
    name: str
    direction: str  # in or out
    msb: str  # a number, or an expression that VHDL reads too; empty for a single wire


@dataclass(frozen=True)
class Module:
    name: str
    parameters: Mapping[str, int]  # with their defaults
    ports: tuple[Port, ...]


def read(top: InstanceSymbol) -> Module:
    body: Any = top.body
    parameters = {p.name: int(p.value.value) for p in body.parameters if not p.isLocalParam}
    ports = (Port(p.name, p.direction.name.lower(), _msb(p, parameters)) for p in body.portList)
    return Module(top.name, parameters, tuple(ports))


def _msb(port: Any, parameters: Container[str]) -> str:
    """Return it as it is written if the user can change it, and else as a number."""
    if port.type.isScalar:
        return ""
    written = str(port.internalSymbol.declaredType.typeSyntax.dimensions[0].specifier.selector.left)
    if any(word in parameters for word in re.findall(r"\w+", written)):
        return written
    return str(port.type.bitWidth - 1)
