"""The command hash."""

import hashlib
from pathlib import Path

import pytest

from support.cores import TRUSTED_KEM, tier

CORE = TRUSTED_KEM.replace(" ", " --set ")


@pytest.mark.parametrize(
    ("words", "due"),
    [
        pytest.param("sha3-256", hashlib.sha3_256(b"text").hexdigest(), marks=tier(TRUSTED_KEM)),
        pytest.param(
            "SHAKE128 --size 5", hashlib.shake_128(b"text").hexdigest(5), marks=tier(TRUSTED_KEM)
        ),
    ],
)
def test_it_prints_the_digest(cli, words, due):
    Path("text").write_bytes(b"text")
    assert cli(f"hash {CORE} --message text --function {words}")[:2] == (0, f"{due}\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ml-kem-768 --function sha3-256", "not built with hashing=yes"),
        (f"{CORE} --function md5", "function cannot be 'md5'"),
        (f"{CORE} --function shake256", "needs a size"),
        (f"{CORE} --function sha3-512", "cannot read absent"),
    ],
)
def test_refusals(cli, words, cause):
    assert cli(f"hash {words} --message absent").refused(cause)
