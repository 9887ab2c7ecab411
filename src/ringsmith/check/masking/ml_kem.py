"""The leakage campaigns of ML-KEM."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from ringsmith.check.masking.campaign import Campaign, Classes, Trace, draws
from ringsmith.design import Design
from ringsmith.key_forms import Slot
from ringsmith.measure.reference import Reference
from ringsmith.schemes.ml_kem import Q


def campaigns(level: Design) -> Iterator[Campaign]:
    one = Exchange(level.config.scheme)
    no_key = ("choice", "keyring", "operands")
    yield Campaign("decaps", *one.keys(one.decaps), idle=("keyring",), is_main=True)
    yield Campaign(
        "encaps",
        *draws(partial(one.encaps, one.ek), one.m),
        idle=no_key,
        forced=("word_gate",),  # the ciphertext
        is_main=True,
    )
    yield Campaign(
        "keygen_store",
        *draws(one.keygen, one.seed),
        idle=("choice", "operands"),
        forced=("matrix_gate", "word_gate"),  # the matrix, and the public key
        is_main=True,
    )
    yield Campaign(
        "decaps_slot",
        *one.keys(one.decaps_slot),
        idle=("sharer",),
        load="load_secret_key",
        is_main=True,
    )
    yield Campaign(
        "decaps_seed",
        *draws(one.decaps_seed, one.seed),
        idle=("keyring",),
        forced=("matrix_gate", "unpack"),  # the matrix, and t
        # `keygen` takes no shares, so without a slot this is the one way to generate a key.
        is_main="keygen_store" not in level.commands,
    )
    yield Campaign(
        "encaps_slot",
        *draws(partial(one.encaps, Slot(0)), one.m),
        idle=no_key,
        forced=("word_gate",),
        load="load_public_key",
    )
    arithmetic = ("sponge", "unpack", "ntt", "operands", "mac", "pack", "choice")
    yield Campaign("load_secret_key", *one.keys(one.load), idle=arithmetic)


class Exchange:
    """One key pair and ciphertext, and traces that have their public parts but other secrets."""

    def __init__(self, scheme: str) -> None:
        reference, random = Reference(scheme), Random(0)
        self.seed, self.m = random.randbytes(64), random.randbytes(32)
        keys = reference.keygen(self.seed).expected
        self.ek: bytes = keys["public_key"]
        self.dk: bytes = keys["secret_key"]
        sent = reference.encaps(self.ek, self.m).expected
        self.c: bytes = sent["ciphertext"]
        self.h, self._secret = reference.key_hash(self.ek), sent["shared_secret"]

    def keys(self, trace: Callable[[bytes], Trace]) -> Classes:
        """Vary s and z. The sound key accepts the ciphertext, and all others reject it."""
        size, public = len(self.ek) - 32, self.ek + self.h

        def draw(random: Random) -> Trace:
            return trace(_residues(random, size) + public + random.randbytes(32))

        return (trace(self.dk), trace(bytes(size) + public + bytes(32))), draw

    def _answer(self, key: bytes) -> dict[str, bytes]:
        """Both a key and a seed end with z (FIPS 203, Algorithm 18, line 7)."""
        rejection = hashlib.shake_256(key[-32:] + self.c).digest(32)
        return {"shared_secret": self._secret if key in (self.dk, self.seed) else rejection}

    def decaps(self, key: bytes) -> Trace:
        return Trace({"secret_key": key, "ciphertext": self.c}, self._answer(key))

    def decaps_seed(self, seed: bytes) -> Trace:
        return Trace({"seed": seed, "ciphertext": self.c}, self._answer(seed))

    def decaps_slot(self, key: bytes) -> Trace:
        inputs = {"secret_key": Slot(0), "ciphertext": self.c}
        return Trace(inputs, self._answer(key), self.load(key).inputs)

    def load(self, key: bytes) -> Trace:
        return Trace({"secret_key": key, "slot": 0}, {"key_hash": self.h})

    def keygen(self, seed: bytes) -> Trace:
        return Trace({"randomness": seed, "slot": 0}, {"public_key": self.ek})

    def encaps(self, key: bytes | Slot, m: bytes) -> Trace:
        answer = {"ciphertext": self.c, "shared_secret": hashlib.sha3_512(m + self.h).digest()[:32]}
        return Trace(
            {"public_key": key, "randomness": m}, answer, {"public_key": self.ek, "slot": 0}
        )


def _residues(random: Random, size: int) -> bytes:
    """Return so many bytes of ByteEncode_12 of uniform residues."""
    pairs = (random.randrange(Q * Q) for _ in range(size // 3))
    return b"".join((pair % Q | pair // Q << 12).to_bytes(3, "little") for pair in pairs)
