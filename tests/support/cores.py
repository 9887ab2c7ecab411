"""Which cores each tier of tests builds, and which go through the security checks.

Building a core takes longer than most tests of it. So a test that can run on many cores takes its
tier from here, through `cores` or `on`; and a scheme joins with a line or two.
"""

from dataclasses import replace
from functools import cache

import pytest

from ringsmith import catalog
from ringsmith.measure import records
from ringsmith.measure.labels import identity

# The marks of the three tiers: `make test`, `.ci/run` and `make test-all`.
QUICK, CI, SLOW = (), (pytest.mark.ci,), (pytest.mark.slow,)

_EXTRAS = "slots=2 hashing=yes entropy_port=yes secret_port=yes slot_lock=yes"
TRUSTED_KEM, TRUSTED_DSA = f"ml-kem-512 {_EXTRAS}", f"ml-dsa-44 profile=compact {_EXTRAS}"

# The cores that the first two tiers build, largest first. Any other is left to the third.
BUILT = {
    "ml-kem-dsa": QUICK,
    "ml-dsa slots=2": QUICK,
    "ml-kem-768 profile=masked": QUICK,
    "dilithium-3": QUICK,
    "ml-dsa-44": QUICK,
    "ml-kem slots=2": QUICK,
    "ml-kem": QUICK,
    "ml-kem-768": QUICK,
    "kyber-768": QUICK,
    "ntru-hps-2048-509": QUICK,
    "ml-kem-768 profile=compact": QUICK,
    "ml-kem-768 profile=tiny": QUICK,
    "newhope-512": QUICK,
    "frodokem-640": QUICK,
    "saber": QUICK,
    "ntt": QUICK,
    "ntt arrangement=2x2 reduction=k2red": QUICK,
    "ntt n=64 butterflies=1 layers=5 reduction=barrett": QUICK,
    "ntt operations=inverse": QUICK,
    "ntt q=257 n=64 butterflies=1": QUICK,
    "ntt q=257 n=64 butterflies=1 operations=forward": QUICK,
    "ntt q=257 n=64 butterflies=2 operations=forward": QUICK,
    "ml-dsa-44 profile=masked slots=1": CI,
    "ml-kem-768 profile=masked slots=1": CI,
    TRUSTED_KEM: CI,
    TRUSTED_DSA: CI,
    "ml-dsa-44 profile=turbo": CI,
    "ml-kem-768 profile=turbo": CI,
    "kyber-768 arrangement=2x2 reduction=k2red": CI,
    "ml-kem-512": CI,
    "ml-kem-512 lanes=2": CI,
    "ml-kem-512 operations=decaps": CI,
    "ml-kem-1024": CI,
    "ml-dsa-44 profile=compact": CI,
    "ml-dsa-65": CI,
    "ml-dsa-87": CI,
    "ml-dsa-87 profile=compact operations=verify": CI,
    "ml-dsa-44 profile=tiny": CI,
    "ml-kem-768 profile=tiny keccak=lanes": CI,
    "saber multiplier=ntt": CI,
    "ntru-hrss-701": CI,
    "lwe-640 security=cpa prng=trivium": CI,
    "lwe-640 security=cpa prng=trivium multipliers=1 operations=keygen": CI,
    "lwe-640 security=cpa prng=trivium multipliers=64": CI,
    "mlwe-512 security=cpa prng=trivium parallel=yes": CI,
    "rlwe-1024 security=cpa prng=trivium": CI,
    "mlwe-1024 prng=hybrid": CI,
    "ntt q=7681 n=64 butterflies=16 arrangement=merged": CI,
    "ntt q=7681 n=512 butterflies=8 reduction=shift-add": CI,
    "ntt q=12289 n=1024": CI,
    "ntt q=8380417 butterflies=2 reduction=montgomery": CI,
    "ntt q=33550337 butterflies=1 reduction=k2red": CI,
    "ntt q=4293918721 n=128 butterflies=2 arrangement=merged": CI,
}

# The cores of the security checks. Most of those need a second build, with probes.
STANDARD = {
    "ml-kem-768": QUICK,
    "ml-dsa-44": CI,
    "ml-kem-768 profile=compact": SLOW,
    "ml-dsa-44 profile=compact": SLOW,
    "ml-kem-512 slots=1": SLOW,
    "ml-kem-512 profile=turbo": SLOW,
    "ml-kem-512 arrangement=2x2 reduction=k2red": SLOW,
    "ml-dsa-44 slots=1": SLOW,
    "ml-dsa-44 profile=turbo": SLOW,
    "ml-kem-768 profile=tiny": SLOW,
    "ml-kem-512 profile=tiny keccak=lanes": SLOW,
    "ml-kem-512 keccak=slices32": SLOW,
    "ml-dsa-44 profile=tiny": SLOW,
}
# Likewise, the cores that are judged by a model.
MODELLED = {
    "saber": CI,
    "saber multiplier=ntt": SLOW,
    "ntru-hps-2048-509": CI,
    "ntru-hrss-701": SLOW,
    "ntru-hps-2048-509 multiplier=toom seeding=shake": SLOW,
    "frodokem-640": CI,
    "newhope-512": CI,
    "lwe-640 security=cpa prng=trivium": SLOW,
    "lwe-640 security=cpa prng=trivium multipliers=128": SLOW,
    "rlwe-1024 security=cpa prng=trivium": SLOW,
    "mlwe-1024 prng=hybrid": SLOW,
    "mlwe-512 prng=hybrid parallel=yes butterflies=2": SLOW,
}

_TIERS = {identity(label): marks for label, marks in BUILT.items()}


def tier(label, **options):
    """Return the marks of the first tier that builds a core, however it is spelt."""
    spelt = " ".join([label, *(f"{name}={value}" for name, value in options.items())])
    return _TIERS.get(identity(spelt), SLOW)


def on(label, *values):
    """Return a case of a test that runs on this core."""
    return pytest.param(*values, marks=tier(label))


def cores(labels):
    """Return a case for each core, with its label as the value."""
    return [on(label, label) for label in labels]


def labels(family=""):
    """Return cases for a security check: the standards' cores, or those of one family."""
    return [
        pytest.param(label, marks=marks)
        for label, marks in STANDARD.items()
        if label.startswith(family)
    ]


def modelled():
    """Return cases for a security check: the cores that are judged by a model."""
    return [pytest.param(label, marks=marks) for label, marks in MODELLED.items()]


@cache
def design_of(label):
    return catalog.compile_design(records.config_of(label))


def round_3():
    """Return cases for a security check: the forerunners of the standards."""
    return [pytest.param(label, marks=SLOW) for label in ("kyber-768", "dilithium-2")]


def planted(design, path, old, new):
    """Return the design with a fault in it."""
    assert old in design.sources[path], f"{path} no longer has {old!r}"
    return replace(design, sources={**design.sources, path: design.sources[path].replace(old, new)})
