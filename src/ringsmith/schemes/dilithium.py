"""Dilithium, round 3 (version 3.1, deterministic): ML-DSA with shorter hashes and no context."""

from dataclasses import replace

from ringsmith.schemes import ml_dsa
from ringsmith.schemes.language import Scheme

SCHEMES = {
    f"dilithium-{level}": Scheme(
        code, replace(p, challenge_bytes=32, tr_bytes=32, final=False), ml_dsa.OPERATIONS
    )
    for code, level, p in zip((10, 11, 12), (2, 3, 5), ml_dsa.LEVELS.values(), strict=True)
}
