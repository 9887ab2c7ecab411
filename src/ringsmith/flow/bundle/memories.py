"""The list of an export's RAMs, for people who must put macros in their place."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Any

from pyslang.ast import GenerateBlockArraySymbol, GenerateBlockSymbol, InstanceSymbol

from ringsmith.flow.bundle.elaboration import Elaboration

PATH = "memories.csv"


@dataclass(frozen=True)
class _Kind:
    array: str
    read_ports: int
    read_latency: int  # in cycles; 0 for a combinational read
    lanes: str | None = None  # the parameter that counts the write enables, if there are several


# Every module that holds a RAM. Other arrays are only ever indexed by constants.
_KINDS = {
    "rs_ram": _Kind("mem", read_ports=1, read_latency=1),
    "rs_single_port_ram": _Kind("mem", read_ports=1, read_latency=1),
    "rs_keccak_slices": _Kind("mem", read_ports=1, read_latency=0),
    "rs_ntt_engine_ram": _Kind("mem", read_ports=1, read_latency=1, lanes="Lanes"),
    "rs_commutator": _Kind("mem", read_ports=1, read_latency=0),
    "rs_ball_sampler": _Kind("mem", read_ports=1, read_latency=0),
    "rs_cdc_queue": _Kind("mem", read_ports=1, read_latency=0),
    "rs_hint_decoder": _Kind("list", read_ports=1, read_latency=0),
}


@dataclass(frozen=True)
class Memory:
    """A row of the list."""

    instance: str  # the path of the array, from its top
    module: str
    width: int
    depth: int
    write_ports: int
    write_enables: int  # each for an equal share of the width
    read_ports: int
    read_latency: int


def table(design: Elaboration, tops: Sequence[str]) -> str:
    """Return the list as CSV. The first top is the core, whose RAMs no wrapper lists again."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(field.name for field in fields(Memory))
    for top in tops:
        writer.writerows(map(astuple, _within(design[top], core=tops[0])))
    return text.getvalue()


def _within(instance: InstanceSymbol, core: str) -> Iterator[Memory]:
    module = instance.definition.name
    kind = _KINDS.get(module)
    for member in _members(instance.body):
        if isinstance(member, InstanceSymbol):
            if member.definition.name != core:
                yield from _within(member, core)
        elif kind and member.name == kind.array:
            values = {parameter.name: parameter for parameter in instance.body.parameters}
            yield Memory(
                instance=member.hierarchicalPath,
                module=module,
                width=member.type.elementType.bitWidth,
                depth=member.type.range.width,
                write_ports=1,
                write_enables=int(values[kind.lanes].value.value) if kind.lanes else 1,
                read_ports=kind.read_ports,
                read_latency=kind.read_latency,
            )


def _members(scope: Iterable[Any]) -> Iterator[Any]:
    """Yield what a module declares, through the generate blocks that are built."""
    for member in scope:
        if not isinstance(member, GenerateBlockSymbol | GenerateBlockArraySymbol):
            yield member
        elif not (isinstance(member, GenerateBlockSymbol) and member.isUninstantiated):
            yield from _members(member)
