"""The machine of ML-KEM and Kyber."""

from ringsmith.compiler.fabric import Memory
from ringsmith.compiler.language import Ring
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.unit import power_of_two
from ringsmith.design import Config
from ringsmith.machines import options
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.hash import HashUnit
from ringsmith.units.kem_codec import Compress, Decompress, KemCodecSteps
from ringsmith.units.ntt import NttSteps
from ringsmith.units.products import Mac, MacSteps, Operands
from ringsmith.units.samplers import SamplerSteps, UniformSampler
from ringsmith.units.words import Keyring, WordUnit

RING = Ring(3329, 256)
OPTIONS = (*options.profiled((2, 4, 6), RING.q), options.OVERLAP)
PROFILES: options.Profiles = {
    "fast": {
        "lanes": 4,
        "butterflies": "pipeline",
        "mac_rate": "double",
        "candidates": 6,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
        "overlap": "yes",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 4,
        "mac_rate": "half",
        "candidates": 2,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
        "overlap": "no",
    },
}
_ROWS = ("sponge", "sampler", "unpack", "ntt", "mac", "pack", "words")


class KemSteps(SamplerSteps, KemCodecSteps, NttSteps, MacSteps):
    """All that a description of ML-KEM can say."""


def machine(config: Config, k: int) -> Machine:
    """Return the machine for vectors of up to k polynomials."""
    lanes, slots = config.number("lanes"), config.slots
    ntt = options.ntt(config, RING)
    overlaps = options.overlaps(config)
    mac = Mac("mac", RING, power_of_two(k), lanes, options.mac_rate(config), sweeps=overlaps)
    if overlaps:
        # Recalled by number, operands can be made in whatever order keeps the sponge busy.
        polys = k * (k + 2)
        operands = Operands("operands", ntt.payload, mac.operand, polys, True, slots, sweeps=True)
    else:
        # A FIFO. It holds a whole key, and lets the matrix run ahead of the transforms.
        polys = power_of_two(k + 1) - 1
        operands = Operands("operands", ntt.payload, mac.operand, polys, False, slots)
    return Machine(
        units=(
            HashUnit(
                "sponge", feeds=("memory", "sampler"), buffers=config.number("sponge_buffers")
            ),
            UniformSampler(
                "sampler", RING, lanes, blocks=3, candidates=config.number("candidates"), stride=12
            ),
            Unpacker("unpack", Decompress(ring=RING, lanes=lanes)),
            ntt,
            operands,
            mac,
            Packer("pack", Compress(ring=RING, lanes=lanes), y_from=("unpack", "mac")),
            WordUnit("words"),
        ),
        memory=Memory(
            "memory",
            writers=("sponge", "pack", "words"),
            readers=("unpack", "sponge", "words"),
            copies=config.number("read_ports"),
            halves=2 if overlaps else 1,
        ),
        links=(Link((Keyring("keyring", slots=slots),), after="sponge.to_memory"),)
        if slots
        else (),
        timeline=tuple((name, (name,)) for name in _ROWS),
    )
