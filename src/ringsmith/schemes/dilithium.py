"""Dilithium, round 3 (version 3.1, deterministic): ML-DSA with shorter hashes and no context."""

from dataclasses import replace
from functools import partial

from ringsmith.compiler.language import Scheme
from ringsmith.machines import dsa
from ringsmith.options import Density, Family, Host
from ringsmith.schemes import ml_dsa

SCHEMES = {
    f"dilithium-{level}": Scheme(
        code, replace(p, challenge_bytes=32, tr_bytes=32, final=False), ml_dsa.OPERATIONS, p.ell
    )
    for code, level, p in zip((10, 11, 12), (2, 3, 5), ml_dsa.LEVELS.values(), strict=True)
}
FAMILY = Family(
    "dilithium",
    "round 3.1, not standardised",
    tuple(SCHEMES),
    tuple(ml_dsa.OPERATIONS),
    dsa.OPTIONS,
    partial(dsa.complete, {}),
    partial(ml_dsa.core, schemes=SCHEMES),
    host=Host.SIGNATURE,
    checked_against="dilithium-py",
    density=Density.ANCHORED,
)
