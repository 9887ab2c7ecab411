"""The machine of ML-KEM with first-order masking. docs/masking.md has the design."""

from dataclasses import replace

from ringsmith.compiler.fabric import Memory
from ringsmith.compiler.machine import Machine
from ringsmith.design import Config, OptionValue
from ringsmith.machines import kem, masked, options
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.masked_codec import MaskedCodecSteps, MaskedCompress, MaskedDecompress
from ringsmith.units.masked_words import MaskedChoice, MaskedWordSteps
from ringsmith.units.shares import SharingSteps

PROFILES: options.Profiles = {
    **kem.PROFILES,
    "masked": {
        **kem.PROFILES["fast"],
        "lanes": 2,
        "candidates": 4,
        "read_ports": 1,
        "overlap": "no",
    },
}
OPTIONS = (replace(kem.OPTIONS[0], choices=tuple(PROFILES)), *kem.OPTIONS[1:])


class MaskedKemSteps(SharingSteps, MaskedWordSteps, MaskedCodecSteps, kem.KemSteps):
    """All that a description of ML-KEM can say, on shares."""


def complete(defaults: options.Options, given: options.Options) -> dict[str, OptionValue]:
    return masked.checked(kem.complete(defaults, given, PROFILES), PROFILES["masked"])


def machine(config: Config, k: int) -> Machine:
    """Return the plain machine, with a masked unit for each that is not linear."""
    plain = kem.machine(masked.without_slots(config), k)
    ring, lanes = kem.RING, config.number("lanes")
    units = (
        Unpacker("unpack", MaskedDecompress(ring=ring, lanes=lanes)),
        Packer("pack", MaskedCompress(ring=ring, lanes=lanes), y_from=("unpack", "mac")),
        MaskedChoice("choice"),
    )
    memory = Memory(
        "memory",
        writers=("sponge", "pack", "choice"),
        readers=("sponge", "unpack", "choice", "words"),
        copies=config.number("read_ports"),
    )
    rows = {**dict(plain.timeline), "words": ("words", "choice")}
    whole = replace(plain.replacing(*units), memory=memory, timeline=tuple(rows.items()))
    return masked.machine(whole, (), config.slots)
