"""A known-answer test, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ringsmith.errors import InputError
from ringsmith.formats.values import from_hex


@dataclass(frozen=True)
class Step:
    """One command. An input that is left out does not matter, and is sent as zeros."""

    method: str
    inputs: Mapping[str, Any]
    expected: Mapping[str, Any] = field(default_factory=dict)
    refused: bool = False  # the key must fail its checks


@dataclass(frozen=True)
class Accumulation:
    """CCTV's ``keygen_sign``: one digest over many public keys and signatures."""

    rounds: int
    digest: bytes


@dataclass(frozen=True)
class Case:
    name: str
    scheme: str  # as the file spells it
    steps: tuple[Step, ...] = ()
    skip: str = ""  # why the case cannot be run
    accumulation: Accumulation | None = None  # in place of steps


@dataclass(frozen=True)
class Record:
    """Named values from a file, and where in it they stand."""

    place: str
    values: Mapping[str, object]

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __getitem__(self, name: str) -> bytes:
        text = self.values.get(name)
        if text in (None, ""):
            raise InputError(f"{self.place}: no value for {name}")
        value = from_hex(text) if isinstance(text, str) else None
        if value is None:
            raise InputError(f"{self.place}: {name} is not whole bytes in hex")
        return value

    def maybe_empty(self, name: str) -> bytes:
        return b"" if self.values.get(name) == "" else self[name]

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.values.get(name), bool):
            raise InputError(f"{self.place}: {name} must be true or false")
        return value


def keygen_step(randomness: bytes, public_key: bytes, secret_key: bytes) -> Step:
    expected = {"public_key": public_key, "secret_key": secret_key}
    return Step("keygen", {"randomness": randomness}, expected)


def encaps_step(public_key: bytes, randomness: bytes, ciphertext: bytes, secret: bytes) -> Step:
    inputs = {"public_key": public_key, "randomness": randomness}
    return Step("encaps", inputs, {"ciphertext": ciphertext, "shared_secret": secret})


def decaps_step(secret_key: bytes, ciphertext: bytes, secret: bytes) -> Step:
    inputs = {"secret_key": secret_key, "ciphertext": ciphertext}
    return Step("decaps", inputs, {"shared_secret": secret})


def sign_step(secret_key: bytes, message: bytes, signature: bytes, **how: object) -> Step:
    inputs = {"secret_key": secret_key, "message": message, **how}
    return Step("sign", inputs, {"signature": signature})


def verify_step(
    public_key: bytes, message: bytes, signature: bytes, valid: bool = True, **how: object
) -> Step:
    inputs = {"public_key": public_key, "message": message, "signature": signature, **how}
    return Step("verify", inputs, {"valid": valid})
