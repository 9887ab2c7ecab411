"""What a root of trust needs beside a standard: hashing, side ports and locks for the slots.

docs/root-of-trust.md describes them. Only hashing touches the machine; the rest is in the port.
"""

from collections.abc import Mapping
from dataclasses import replace

from ringsmith.compiler.core import Core
from ringsmith.compiler.language import by_name
from ringsmith.compiler.machine import Link, Machine
from ringsmith.design import EXTRAS, Config, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Option
from ringsmith.units.answers import AnswerSteps, DigestAnswer
from ringsmith.units.hash import Hash, HashUnit, MessageUnit

OPTIONS = tuple(Option(name, about, ("no", "yes")) for name, about in EXTRAS.items())
DEFAULTS: Mapping[str, OptionValue] = dict.fromkeys(EXTRAS, "no")
_NOT_MASKED = {
    "hashing": "no gate leads from its sponge to the host",
    "entropy_port": "that port carries secrets whole",
    "secret_port": "that port carries secrets whole",
}


def checked(options: Mapping[str, OptionValue]) -> Mapping[str, OptionValue]:
    """Return a family's options, with these filled in, unless they cannot be built together."""
    options = {**options, **{name: options.get(name, off) for name, off in DEFAULTS.items()}}
    if options["slot_lock"] == "yes" and not options["slots"]:
        raise ConfigError("slot_lock=yes needs slots")
    for name, why in _NOT_MASKED.items() if options["profile"] == "masked" else ():
        if options[name] == "yes":
            raise ConfigError(f"profile=masked needs {name}=no: {why}")
    return options


def sha3_256(hw: AnswerSteps, _: None) -> None:
    hw.answer_hash(Hash.SHA3_256, 32)


def sha3_512(hw: AnswerSteps, _: None) -> None:
    hw.answer_hash(Hash.SHA3_512, 64)


def shake128(hw: AnswerSteps, _: None) -> None:
    hw.answer_hash(Hash.SHAKE128)


def shake256(hw: AnswerSteps, _: None) -> None:
    hw.answer_hash(Hash.SHAKE256)


def added(core: Core, config: Config) -> Core:
    """Return a core with the hash functions too, if they are asked for."""
    if not config.has("hashing"):
        return core
    functions = by_name(sha3_256, sha3_512, shake128, shake256)
    return replace(core, machine=_hashing(core.machine), services=(AnswerSteps, functions))


def _hashing(machine: Machine) -> Machine:
    sponge, answer = machine.unit("sponge"), DigestAnswer("answer")
    assert isinstance(sponge, HashUnit)
    sponge = replace(sponge, feeds=(*sponge.feeds, answer.name))
    links = (*machine.links, Link((answer,), before="host.payload"))
    return replace(machine.replacing(sponge, MessageUnit("message")), links=links)
