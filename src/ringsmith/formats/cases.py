"""A known-answer test, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ringsmith.errors import InputError
from ringsmith.formats.values import from_hex


@dataclass(frozen=True)
class Step:
    """One command. An input that is left out does not matter, and is sent as zeros."""

    method: str
    inputs: Mapping[str, bytes]
    expected: Mapping[str, bytes] = field(default_factory=dict)
    refused: bool = False  # the key must fail its checks


@dataclass(frozen=True)
class Case:
    name: str
    scheme: str  # as the file spells it
    steps: tuple[Step, ...] = ()
    skip: str = ""  # why the case cannot be run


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


def keygen_step(randomness: bytes, public_key: bytes, secret_key: bytes) -> Step:
    expected = {"public_key": public_key, "secret_key": secret_key}
    return Step("keygen", {"randomness": randomness}, expected)


def encaps_step(public_key: bytes, randomness: bytes, ciphertext: bytes, secret: bytes) -> Step:
    inputs = {"public_key": public_key, "randomness": randomness}
    return Step("encaps", inputs, {"ciphertext": ciphertext, "shared_secret": secret})


def decaps_step(secret_key: bytes, ciphertext: bytes, secret: bytes) -> Step:
    inputs = {"secret_key": secret_key, "ciphertext": ciphertext}
    return Step("decaps", inputs, {"shared_secret": secret})
