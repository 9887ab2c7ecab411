"""No bit of a command's data can reach control in the netlist, except through its releases."""

from collections.abc import Iterator
from functools import partial

from ringsmith import toolchain
from ringsmith.check.case import Case, Counts, Effort, require, some_of
from ringsmith.check.taint import Netlist
from ringsmith.design import Design

_BLOCK_PORTS = ("write_data_i", "read_data_o")  # of the NTT block
_SIDE_PORTS = {"entropy_port": "s_axis_entropy_tdata", "secret_port": "s_axis_seed_tdata"}


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    """It is exhaustive at any effort."""
    yield Case(f"every path, by Yosys {toolchain.yosys().version}", partial(_follow, design))


def _follow(design: Design) -> Counts:
    source, sink = ("s_axis_tdata", "m_axis_tdata") if design.commands else _BLOCK_PORTS
    netlist = Netlist(design)
    for option, port in _SIDE_PORTS.items():
        if design.config.has(option):
            reached = netlist.reached(port, design.releases.values())
            require(not reached, f"{port} reaches {some_of(reached)}")
            require(netlist.tainted >= netlist.bits([sink]), f"{port} does not reach all of {sink}")
    reached = netlist.reached(source, design.releases.values())
    require(not reached, f"data reaches {some_of(reached)}")
    # Were the data lost on its way, or no RAM found, there would be nothing to see.
    require(netlist.tainted >= netlist.bits([sink]), f"the data does not reach all of {sink}")
    memories = sum(name.startswith("the address") for name in netlist.control)
    require(memories, "the netlist has no RAM")
    return {
        "control nets": len(netlist.control),
        "RAMs": memories,
        "releases": len(design.releases),
    }
