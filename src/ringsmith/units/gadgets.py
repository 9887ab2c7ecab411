"""The modules in which the two domains of a masked core meet, or share a random bit.

Everywhere else a wire belongs to one domain, or is public. The `shares` check holds a netlist to
this list, and an export's manifest carries it.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Gadget:
    """A share port is an array whose first index is the domain."""

    module: str
    about: str
    shares_in: tuple[str, ...]
    shares_out: tuple[str, ...]
    opened: tuple[str, ...] = ()  # outputs that are the sum of both shares
    random: tuple[str, ...] = ("random_i",)
    latency: int = 1  # cycles


GADGETS = (
    Gadget("rs_masked_and", "w ^ (x & y), by HPC3", ("x_i", "y_i", "w_i"), ("z_o",)),
    Gadget("rs_masked_chi", "chi of one plane, domain-oriented", ("x_i", "w_i"), ("z_o",)),
    Gadget("rs_refresh", "adds one mask to both shares", ("in_i",), ("out_o",)),
    Gadget("rs_gate", "recombines the shares, behind registers", ("in_i",), (), ("out_o",)),
)


def among(sources: Mapping[str, str]) -> list[Gadget]:
    """Return the gadgets that a design's files hold."""
    return [one for one in GADGETS if any(path.endswith(f"/{one.module}.sv") for path in sources)]
