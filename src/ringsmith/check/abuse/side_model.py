"""What stands behind the side ports, and what docs/root-of-trust.md says a core makes of it."""

from dataclasses import dataclass, field
from itertools import pairwise

from ringsmith.design import Command

NO_ENTROPY, NO_SEED, BOUND = range(0x5A10, 0x5A13)


@dataclass
class Sides:
    """A generator and a vault, each with what it offers the commands to come; and a cipher."""

    entropy: bytes = b""
    failed: bool = False  # the generator says so
    seeds: list[bytes] = field(default_factory=list)
    bound: bool = False
    secrets: list[bytes] = field(default_factory=list)  # that the cipher is due

    def fault(self, seed_bytes: int, random_bytes: int, reveals: bool) -> int | None:
        """Return the status of a command that wants so much of each, if they fail it."""
        if seed_bytes and self.seeds and self.bound and reveals:
            return BOUND
        if seed_bytes and [len(seed) for seed in self.seeds[:1]] != [seed_bytes]:
            return NO_SEED
        words = [bytes(8), *(self.entropy[at : at + 8] for at in range(0, random_bytes, 8))]
        starved, stuck = len(self.entropy) < random_bytes, any(a == b for a, b in pairwise(words))
        return NO_ENTROPY if random_bytes and (self.failed or starved or stuck) else None

    def take(self, seed_bytes: int, random_bytes: int) -> tuple[bytes, bytes]:
        random, self.entropy = self.entropy[:random_bytes], self.entropy[random_bytes:]
        return self.seeds.pop(0) if seed_bytes else b"", random


def size_of(command: Command, name: str) -> int:
    return sum(one.size for one in command.request if one.name == name)
