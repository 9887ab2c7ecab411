"""What manifest.json says of the core itself, for hosts that frame commands on their own."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ringsmith import __version__, catalog, protocol, registers
from ringsmith.design import EXTRAS, Command, Design
from ringsmith.units import gadgets

FORMAT_VERSION = 1
# What a command says of itself only on a core that has one of EXTRAS.
_OF_EXTRAS = ("sized", "from_entropy_port", "from_secret_port", "to_secret_port", "lockable")


def largest_response(design: Design) -> int:
    commands = (c for level in design.levels.values() for c in level.commands.values())
    identity = len(protocol.IDENTITY) * protocol.WORD_BYTES
    return protocol.WORD_BYTES + max(identity, *(c.shared_response_bytes for c in commands))


def places(layout: protocol.Layout) -> dict[str, dict[str, int]]:
    """Return where each field of a word lies."""
    found, shift = {}, 0
    for name, bits in layout:
        found[name] = {"shift": shift, "bits": bits}
        shift += bits
    return found


def header(design: Design) -> dict[str, dict[str, int]]:
    """Return the header as this core reads it. What it does not know starts with `reserved`."""
    side, lock = design.config.has("secret_port"), design.config.has("slot_lock")
    if not (side or lock):
        return places(protocol.MASKED_HEADER if design.masked else protocol.HEADER)
    known = {"shared": design.masked, "secret_in": side, "secret_out": side, "lock": lock}
    every = places(protocol.FULL_HEADER).items()
    return {name if known.get(name, True) else f"reserved_{name}": at for name, at in every}


def describe(design: Design) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "generator": f"ringsmith {__version__}",
        "scheme": design.config.scheme,
        "options": dict(design.config.options),
        "operations": list(design.config.operations),
        "cautions": catalog.cautions(design.config),
    }
    if not design.commands:
        return facts
    if design.masked:
        facts["gadgets"] = {one.module: _gadget(one) for one in gadgets.among(design.sources)}
    named = {name: at for name, at in header(design).items() if not name.startswith("reserved")}
    return facts | {
        "protocol_version": protocol.VERSION,
        "largest_response": largest_response(design),
        "slots": design.slots,
        "masked": design.masked,
        **_level(design),
        "levels": {name: _level(level) for name, level in design.levels.items()},
        "header": places(protocol.HEADER) | named,  # the reserved fields are always the same
        "status_word": places(protocol.RESPONSE),
        "statuses": {status.name: status.value for status in protocol.Status},
        "registers": _registers(registers.REGISTERS),
        "dma_registers": _registers(registers.DMA_REGISTERS),
    }


def _gadget(gadget: gadgets.Gadget) -> dict[str, Any]:
    return asdict(gadget) | {"source": f"rtl/mask/{gadget.module}.sv"}


def _registers(some: Sequence[registers.Register]) -> dict[str, Any]:
    return {
        r.name: {"offset": r.offset, "masks": {bits.name: bits.mask for bits in r.fields}}
        for r in some
    }


def _level(level: Design) -> dict[str, Any]:
    commands = {name: _command(one, level) for name, one in level.commands.items()}
    return {"parameter_set": level.parameter_set, "commands": commands}


def _command(command: Command, level: Design) -> dict[str, Any]:
    forms = {protocol.Form(code).label: int(code) for code in command.message_forms}
    facts = asdict(command) | {"message_forms": forms}
    for key in () if any(map(level.config.has, EXTRAS)) else _OF_EXTRAS:
        del facts[key]
    if level.masked:
        return facts | {"needs_masks": command.needs_masks}
    # Hosts may compare a field as a whole, so only a masked core's have more than its place.
    for field in (*facts["request"], *facts["response"]):
        del field["secret"]
    del facts["shareable"]
    return facts
