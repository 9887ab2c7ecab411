"""The forms that a key or randomness can take, other than its bytes."""

from dataclasses import dataclass, field
from typing import Any

from ringsmith.errors import InputError


@dataclass(frozen=True)
class Seed:
    """A secret key as the randomness that made it: d and z, or xi. The core expands it."""

    data: bytes = field(repr=False)


@dataclass(frozen=True)
class VaultSeed(Seed):
    """A seed that a simulated key vault offers on the secret port. If it is ``bound``, its shared
    secrets may leave only there."""

    bound: bool = False


@dataclass(frozen=True)
class FromEntropyPort:
    """Stands for ``randomness``, which the core then takes from a simulated generator. That gives
    ``data``, or by default the operating system's bytes; or says that it has ``failed``."""

    data: bytes | None = field(default=None, repr=False)
    failed: bool = False


@dataclass(frozen=True)
class Slot:
    """The key that is resident in this slot of the core."""

    number: int

    def __post_init__(self) -> None:
        if type(self.number) is not int or not 0 <= self.number <= 255:
            raise InputError(f"a slot is a whole number from 0 to 255, got {self.number!r}")


def as_slot(slot: Any) -> Slot:
    """A slot may be named by its number, or by the `Slot` that an earlier result gave."""
    return slot if isinstance(slot, Slot) else Slot(slot)


PublicKey = bytes | Slot
SecretKey = bytes | Seed | Slot
Randomness = bytes | FromEntropyPort | None
Level = int | str | None
