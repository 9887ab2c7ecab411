"""The ports of an export's top modules, read from their own headers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ringsmith.design import Design

_PORT = re.compile(r"^ +(in|out)put +logic +(?:\[(.+?):0\] +)?(\w+)", re.MULTILINE)
_PARAMETER = re.compile(r"^ +parameter int unsigned (\w+) *= (\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Port:
    name: str
    direction: str  # in or out
    msb: str  # a number, or an expression that VHDL reads too; empty for a single wire


@dataclass(frozen=True)
class Module:
    name: str
    parameters: Mapping[str, str]
    ports: tuple[Port, ...]


def read(design: Design, top: str, files: Mapping[str, str]) -> Module:
    text = next(text for path, text in files.items() if Path(path).stem == top)
    header = text[text.index(f"\nmodule {top}") :].partition("\n);")[0]
    widths = {}
    if not design.commands:
        q, n = map(design.config.number, ("q", "n"))
        widths = {"Width": (q - 1).bit_length(), "LogN": (n - 1).bit_length()}
    numbers = {f"{name}-1": str(width - 1) for name, width in widths.items()}
    ports = (Port(name, way, numbers.get(msb, msb)) for way, msb, name in _PORT.findall(header))
    return Module(top, dict(_PARAMETER.findall(header)), tuple(ports))
