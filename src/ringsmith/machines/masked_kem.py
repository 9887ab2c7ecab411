"""The machine of ML-KEM with first-order masking. docs/masking.md has the design."""

from dataclasses import replace

from ringsmith.compiler.fabric import Memory
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.unit import Unit
from ringsmith.design import Config, OptionValue
from ringsmith.machines import kem, options
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.hash import MaskedHashUnit
from ringsmith.units.masked_codec import MaskedCodecSteps, MaskedCompress, MaskedDecompress
from ringsmith.units.masked_words import MaskedChoice, MaskedKeyring, MaskedWordSteps
from ringsmith.units.shares import DigestGate, MaskGenerator, Sharer, SharingSteps, WordGate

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
_FIXED = {
    "sponges": "a second masked sponge is not built",
    "sponge_buffers": "its state is not held in a form that can be read",
    "keccak": "only a whole round is built in shares",
    "overlap": "a wipe ends with the masks turned off",
}


class MaskedKemSteps(SharingSteps, MaskedWordSteps, MaskedCodecSteps, kem.KemSteps):
    """All that a description of ML-KEM can say, on shares."""


def is_chosen(config: Config) -> bool:
    return config.options["profile"] == "masked"


def complete(defaults: options.Options, given: options.Options) -> dict[str, OptionValue]:
    chosen = kem.complete(defaults, given, PROFILES)
    if chosen["profile"] == "masked":
        options.require_fixed(chosen, PROFILES["masked"], _FIXED)
    return chosen


def machine(config: Config, k: int) -> Machine:
    """Return the plain machine, with a masked unit for each that is not linear, and a gate before
    each that stays public. A slot holds bytes, which are cheaper to refresh than polynomials."""
    plain = kem.machine(replace(config, options={**config.options, "slots": 0}), k)
    ring, lanes = kem.RING, config.number("lanes")
    keyrings = ("keyring",) * bool(config.slots)
    units: list[Unit] = [
        MaskedHashUnit("sponge", feeds=("memory", "sampler", "masks")),
        Unpacker("unpack", MaskedDecompress(ring=ring, lanes=lanes)),
        Packer("pack", MaskedCompress(ring=ring, lanes=lanes), y_from=("unpack", "mac")),
        MaskedChoice("choice"),
        *(MaskedKeyring(name, config.slots) for name in keyrings),
    ]
    links = (
        Link((Sharer("sharer"),), after="host.fields"),
        Link((DigestGate("matrix_gate"),), after="sponge.to_sampler"),
        Link((DigestGate("seed_gate"),), after="sponge.to_masks"),
        Link((WordGate("word_gate"),), before="words.in"),
    )
    masks = MaskGenerator.serving("masks", [*units, *(link.through[0] for link in links)])
    rows = {**dict(plain.timeline), "words": ("words", "choice")}
    return replace(
        plain.replacing(*units, masks),
        memory=Memory(
            "memory",
            writers=("sponge", "pack", "choice", *keyrings),
            readers=("sponge", "unpack", "choice", "words", *keyrings),
            copies=config.number("read_ports"),
        ),
        links=links,
        timeline=tuple(rows.items()),
    )
