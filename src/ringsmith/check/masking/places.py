"""Where a design has its gadgets, and what their registers may hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyslang.ast import InstanceSymbol, Symbol, VisitAction

from ringsmith.flow.bundle.elaboration import Elaboration

GATE, GENERATOR = "rs_gate", "rs_mask_generator"


@dataclass(frozen=True)
class Instance:
    path: str  # from the top, with a dot at its end; the top's is empty
    module: str
    parameters: Mapping[str, int]  # those that its parent can set, if they are numbers
    parent: "Instance | None"

    def ancestry(self) -> Iterator["Instance"]:
        """Yield itself, and all that it lies in."""
        yield self
        yield from self.parent.ancestry() if self.parent else ()


class Opener(NamedTuple):
    domain: int | None = None  # of what it opens, if that is itself a share
    refreshes: bool = True


# The modules that may hold a gate. docs/masking.md says what each opens, and why.
OPENERS = {
    "rs_digest_gate": Opener(refreshes=False),
    "rs_word_gate": Opener(),
    "rs_masked_unpack_kem": Opener(),
    "rs_masked_unpack_dsa": Opener(refreshes=False),
    "rs_to_summands": Opener(domain=1),
    "rs_masked_sampler": Opener(),
    "rs_masked_verdict": Opener(),
    "rs_summand_gate": Opener(refreshes=False),
}


class Role(NamedTuple):
    """Of a register in which masks are used up. The colours of all others follow from these."""

    net: str
    holds: int | None  # its domain; None behind a gate that opens a public value
    takes: tuple[int, ...]  # the domains that may reach it
    user: str  # each of its bits belongs to that bit of this user of masks,
    masks: int  # which takes so many
    whole: bool = False  # the user is not split into bits
    optional: bool = False  # synthesis may find that nothing reads it


def instances(
    sources: Mapping[str, str], top: str, overrides: Mapping[str, int] | None = None
) -> list[Instance]:
    """Return the top, with any of its parameters overridden, and all that it holds."""
    given = ", ".join(f".{name}({value})" for name, value in (overrides or {}).items())
    holder = {"holder.sv": f"module holder; {top} #({given}) u_top (); endmodule"}
    elaboration, found = Elaboration({**sources, **holder}, ["holder"]), []

    def enter(symbol: Any, parent: Instance | None) -> None:
        free: list[Any] = [one for one in symbol.body.parameters if not one.isLocalParam]
        is_masking = re.match(r"rs_(mask|.*summands)", symbol.definition.name)
        parameters = {one.name: int(one.value.value) for one in free if is_masking}
        path = f"{symbol.hierarchicalPath}.".removeprefix("holder.u_top.")
        found.append(own := Instance(path, symbol.definition.name, parameters, parent))

        def visit(member: Any) -> VisitAction:
            if isinstance(member, InstanceSymbol):
                enter(member, own)
            elif isinstance(member, Symbol) and not getattr(member, "isUninstantiated", False):
                return VisitAction.Advance
            return VisitAction.Skip

        symbol.body.visit(visit)

    enter(elaboration["holder"].body.find("u_top"), None)
    return found


def opener_of(gate: Instance) -> Opener | None:
    return OPENERS.get(gate.parent.module) if gate.parent else None


def roles(every: Sequence[Instance]) -> Iterator[Role]:
    for one in every:
        if one.module == "rs_mask_below":  # its mask becomes domain 0's summand
            for register in ("carried_q", "random_q"):
                yield Role(one.path + register, 0, (), one.path, one.parameters["Bits"], True)
        for domain in (0, 1):
            yield from _in_gadget(one, f"{one.path}gen_domain[{domain}].", domain)


def _in_gadget(one: Instance, scope: str, domain: int) -> Iterator[Role]:
    if one.module == "rs_masked_and":
        yield Role(f"{scope}own_q", domain, (domain,), one.path, 2)
        # It is dropped where a share of x is always zero. Were it only renamed, the other domain's
        # colour would pass it, and the two would be found to meet.
        yield Role(f"{scope}crossed_q", domain, (1 - domain,), one.path, 2, optional=True)
    elif one.module == "rs_masked_chi":
        for lane in (f"gen_lane[{x}]." for x in range(5)):
            yield Role(f"{scope}{lane}crossed_q", domain, (0, 1), one.path + lane, 1)
    elif one.module == "rs_refresh":
        # A gate that is not listed opens nothing, so the domains are found to meet behind it.
        is_gate = one.parent and one.parent.module == GATE
        opener = (opener_of(one.parent) if one.parent and is_gate else None) or Opener(domain)
        yield Role(f"{scope}share_q", opener.domain, (domain,), one.path, int(opener.refreshes))
