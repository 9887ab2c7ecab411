"""ML-KEM (FIPS 203) and ML-DSA (FIPS 204) in one core, from their own descriptions."""

from collections.abc import Mapping
from dataclasses import replace

from ringsmith.compiler import commands
from ringsmith.compiler.core import Core
from ringsmith.design import Config, OptionValue
from ringsmith.machines import kem_dsa, masked
from ringsmith.options import Density, Family, Host
from ringsmith.schemes import extras, ml_dsa, ml_kem

NAME = "ml-kem-dsa"


def complete(given: Mapping[str, OptionValue]) -> Mapping[str, OptionValue]:
    defaults = {"profile": "fast", "keccak": "round", **commands.KEY_DEFAULTS}
    return extras.checked(masked.checked({**defaults, **given}, defaults))


def _part(config: Config, family: Family, **changes: OptionValue) -> Config:
    """Return the configuration of one standard alone, at all its levels."""
    operations = tuple(name for name in family.operations if name in config.operations)
    options = family.complete({**config.options, **changes})
    return Config(family.name, family.name, options, operations)


def _plain(config: Config) -> Config:
    return replace(config, options={**config.options, **extras.DEFAULTS})


def core(config: Config) -> Core:
    """A standard with none of its operations is left out; `keygen` counts for both."""
    kem = _part(config, ml_kem.FAMILY, **kem_dsa.KEM_OPTIONS)
    dsa = _part(config, ml_dsa.FAMILY)
    kem_core = ml_kem.core(_plain(kem))
    dsa_core = ml_dsa.core(_plain(replace(dsa, operations=dsa.operations or ("verify",))))
    machines = kem_dsa.join(kem_core.machine, dsa_core.machine)
    parts = [
        (kem, replace(kem_core, machine=machines.kem)),
        (dsa, replace(dsa_core, machine=machines.dsa)),
    ]
    joined = Core.of_parts(machines.whole, [part for part in parts if part[0].operations])
    return extras.added(joined, config)


FAMILY = Family(
    NAME,
    "FIPS 203 and FIPS 204",
    (NAME,),
    tuple(dict.fromkeys(ml_kem.FAMILY.operations + ml_dsa.FAMILY.operations)),
    kem_dsa.OPTIONS + commands.KEY_OPTIONS + extras.OPTIONS,
    complete,
    core,
    fit_for_use=True,
    host=Host.KEM_AND_SIGNATURE,
    checked_against="kyber-py and dilithium-py",
    density=Density.ANCHORED,
)
