"""What the tiny machines of ML-KEM and ML-DSA have in common.

Each is a hash unit, a sampler, two codecs of one lane, and one `PolyUnit` between them, around a
store with a single port.
"""

from dataclasses import replace

from ringsmith.compiler.fabric import Memory, reads
from ringsmith.compiler.language import Ring
from ringsmith.compiler.machine import Machine
from ringsmith.design import Config, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.machines import options
from ringsmith.units import reductions
from ringsmith.units.hash import HashUnit

OPTIONS: options.Options = {
    "lanes": 1,
    "butterflies": 1,
    "mac_rate": "full",
    "candidates": 1,
    "sponges": 1,
    "sponge_buffers": 1,
    "read_ports": 1,
    "reduction": "table",
    "keccak": "slices8",
}
_FIXED: options.Options = {**OPTIONS, "arrangement": "flat", "overlap": "no", "slots": 0}
_REASONS = {
    **dict.fromkeys(("lanes", "candidates", "sponges"), "it moves one coefficient at a time"),
    **dict.fromkeys(("butterflies", "arrangement", "mac_rate"), "it has one butterfly"),
    **dict.fromkeys(("read_ports", "overlap"), "its store has one port"),
    "slots": "a slot holds a key's transforms, which take more RAM than the whole core",
}


def is_chosen(config: Config) -> bool:
    return config.options["profile"] == "tiny"


def checked(chosen: dict[str, OptionValue], ring: Ring) -> dict[str, OptionValue]:
    """Return the options, unless they mix this machine's with those of a larger one."""
    if chosen["profile"] != "tiny":
        for name in ("lanes", "candidates"):
            if chosen[name] == 1:
                raise ConfigError(f"{name}=1 needs profile=tiny")
        return chosen
    options.require_fixed(chosen, _FIXED, _REASONS)
    if reductions.reduction_scale(str(chosen["reduction"]), ring.q) != 1:
        raise ConfigError(
            f"profile=tiny cannot take reduction={chosen['reduction']}: it leaves a factor on "
            "every product, and only a twiddle can cancel that"
        )
    return chosen


def sponge(config: Config, *samplers: str) -> HashUnit:
    buffers, keccak = config.number("sponge_buffers"), options.keccak(config)
    return HashUnit("sponge", ("memory", *samplers), buffers, keccak=keccak)


def memory(*writers: str) -> Memory:
    """The unpacker reads last, since it uses a word in parts."""
    readers = ("sponge", "words", "unpack")
    return Memory("memory", writers=("sponge", "pack", *writers), readers=readers, polled=True)


def with_tables_in_ram(machine: Machine, most_rows_in_logic: int) -> Machine:
    wide = ("sponge", "sponge_digest", "poly", "unpack", reads("sponge"), reads("unpack"))
    return replace(machine, tables_in_ram=wide, most_rows_in_logic=most_rows_in_logic)
