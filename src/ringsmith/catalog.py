"""The schemes on offer: from a name and options to a compiled design."""

from collections.abc import Iterable

from ringsmith.compiler import dsa, kem, saber
from ringsmith.design import Config, Design
from ringsmith.errors import ConfigError
from ringsmith.options import Family, fold
from ringsmith.schemes import ntt

FAMILIES: tuple[Family, ...] = (
    kem.ML_KEM,
    kem.KYBER,
    dsa.ML_DSA,
    dsa.DILITHIUM,
    saber.SABER,
    ntt.FAMILY,
)


def find_scheme(name: str) -> tuple[Family, str]:
    """Return the family and the proper spelling of a scheme's name."""
    for family in FAMILIES:
        for scheme in family.schemes:
            if fold(scheme) == fold(str(name)):
                return family, scheme
    known = ", ".join(scheme for family in FAMILIES for scheme in family.schemes)
    raise ConfigError(f"unknown scheme {name!r}; the schemes are {known}")


def configure(name: str, /, **options: object) -> Config:
    """Resolve a scheme's name and options. Values may be given as text."""
    family, scheme = find_scheme(name)
    known = {fold(option.name): option for option in family.options}
    operations = family.operations
    given = {}
    for key, value in options.items():
        if fold(key) == "operations":
            operations = _parse_operations(family, scheme, value)
        elif option := known.get(fold(key)):
            given[option.name] = option.parse(value)
        else:
            names = ", ".join([*(option.name for option in family.options), "operations"])
            raise ConfigError(f"option {key!r} does not apply to {scheme}; it takes {names}")
    return Config(scheme, family.name, family.complete(given), operations)


def compile_design(config: Config) -> Design:
    """Return the RTL of a configuration."""
    return find_scheme(config.scheme)[0].compile(config)


def _parse_operations(family: Family, scheme: str, value: object) -> tuple[str, ...]:
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    names = [str(v) for v in value] if listed else str(value).split(",")  # type: ignore[attr-defined]
    offered = ", ".join(family.operations)
    for name in names or [""]:
        if fold(name) not in map(fold, family.operations):
            raise ConfigError(f"operations: {scheme} has no {name.strip()!r}; it has {offered}")
    return tuple(op for op in family.operations if fold(op) in map(fold, names))
