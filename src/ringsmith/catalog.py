"""The schemes on offer: from a name and options to a compiled design."""

import warnings
from collections.abc import Iterable

from ringsmith.design import Config, Design
from ringsmith.errors import ConfigError, WeakOptionWarning
from ringsmith.options import Family
from ringsmith.schemes import (
    dilithium,
    frodo,
    kyber,
    ml_dsa,
    ml_kem,
    ml_kem_dsa,
    newhope,
    ntru,
    ntt,
    saber,
    study,
)
from ringsmith.spelling import fold, hint

FAMILIES: list[Family] = [
    *(one.FAMILY for one in (ml_kem, kyber, ml_dsa, dilithium, ml_kem_dsa)),
    *(one.FAMILY for one in (saber, ntru, frodo, newhope)),
    *(study.LWE, study.RLWE, study.MLWE, ntt.FAMILY),
]


def register(family: Family) -> None:
    """Offer a further family, for as long as this process runs."""
    known = {fold(scheme) for other in FAMILIES for scheme in other.schemes}
    if taken := [scheme for scheme in family.schemes if fold(scheme) in known]:
        raise ConfigError(f"there is already a scheme named {taken[0]}")
    FAMILIES.append(family)


def family_of(config: Config) -> Family:
    return find_scheme(config.scheme)[0]


def find_scheme(name: str) -> tuple[Family, str]:
    """Return the family and the proper spelling of a scheme's name."""
    for family in FAMILIES:
        for scheme in family.schemes:
            if fold(scheme) == fold(str(name)):
                return family, scheme
    known = [scheme for family in FAMILIES for scheme in family.schemes]
    advice = hint(name, known) or f"; the schemes are {', '.join(known)}"
    raise ConfigError(f"unknown scheme {name!r}{advice}")


def configure(name: str, /, **options: object) -> Config:
    """Resolve a scheme's name and options. Values may be given as text."""
    family, scheme = find_scheme(name)
    known = {fold(option.name): option for option in family.options}
    given, wanted = {}, []
    for key, value in options.items():
        if fold(key) == "operations":
            wanted.append(value)
        elif option := known.get(fold(key)):
            given[option.name] = option.parse(value)
        else:
            names = [*(option.name for option in family.options), "operations"]
            raise ConfigError(
                f"option {key!r} does not apply to {scheme}{hint(key, names)}; "
                f"it takes {', '.join(names)}"
            )
    chosen = family.complete(given)
    operations = offered = family.offered(chosen) if family.offered else family.operations
    for value in wanted:
        operations = _parse_operations(offered, scheme, value)
    return Config(scheme, family.name, chosen, operations, given, picked=bool(wanted))


def cautions(config: Config) -> list[str]:
    """Return what an export must say: its scheme's standing, unless that is a standard; and what
    its options weaken."""
    family = family_of(config)
    standing = "" if family.fit_for_use else family.standard
    return [text for text in (standing, family.caution(config.options)) if text]


def warn(config: Config) -> None:
    if caution := family_of(config).caution(config.options):
        warnings.warn(caution, WeakOptionWarning, stacklevel=3)


def compile_design(config: Config) -> Design:
    """Return the RTL of a configuration."""
    return family_of(config).core(config).compile(config)


def _parse_operations(offered: tuple[str, ...], scheme: str, value: object) -> tuple[str, ...]:
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    names = [str(v) for v in value] if listed else str(value).split(",")  # type: ignore[attr-defined]
    for name in names or [""]:
        if fold(name) not in map(fold, offered):
            raise ConfigError(
                f"operations: {scheme} has no {name.strip()!r}{hint(name, offered)}; "
                f"it has {', '.join(offered)}"
            )
    return tuple(op for op in offered if fold(op) in map(fold, names))
