"""The constraints that keep a vendor's tool from mixing the two domains of a masked core."""

from pyslang.ast import InstanceSymbol

from ringsmith.compiler.emit.domains import SECOND
from ringsmith.design import Design
from ringsmith.flow.bundle.template import render
from ringsmith.units import gadgets

PATHS = {
    "synthesis": "constraints/rs_masking.xdc",
    "placement": "constraints/rs_masking_place.xdc",
}


def _instances(parent: InstanceSymbol) -> list[InstanceSymbol]:
    return [member for member in parent.body if isinstance(member, InstanceSymbol)]


def files(design: Design, core: InstanceSymbol) -> dict[str, str]:
    units = (unit for part in _instances(core) for unit in _instances(part))
    doubled = sorted({unit.definition.name for unit in units if unit.name.endswith(SECOND)})
    meeting = [gadget.module for gadget in gadgets.among(design.sources)]
    return {
        PATHS["synthesis"]: render("masking.xdc", doubled=doubled, gadgets=meeting),
        PATHS["placement"]: render("masking_place.xdc"),
    }
