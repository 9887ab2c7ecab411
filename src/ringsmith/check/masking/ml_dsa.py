"""The leakage campaigns of ML-DSA."""

from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from ringsmith.check import signers
from ringsmith.check.masking.campaign import Campaign, Classes, Trace, draws
from ringsmith.design import Design
from ringsmith.key_forms import Seed, Slot
from ringsmith.schemes.ml_dsa import LEVELS, N

# The units whose gates open: the matrix, the secret sampler's rejections, t, and rho and tr;
_KEY = ("matrix_gate", "secrets", "summand_gate", "word_gate")
# and each challenge and verdict, z and w - cs2, and c~.
_SIGNATURE = ("challenge_gate", "masked_round", "summand_gate", "word_gate")


def campaigns(level: Design) -> Iterator[Campaign]:
    one = Signing(level.config.scheme)
    yield Campaign(
        "sign", *one.keys(one.sign), idle=("secrets", "keyring"), forced=_SIGNATURE, is_main=True
    )
    no_signing = ("operands", "pack", "pack_lanes")
    yield Campaign(
        "keygen", *draws(one.keygen, one.seed), (*no_signing, "keyring"), _KEY, is_main=True
    )
    yield Campaign("keygen_store", *draws(one.keygen_store, one.seed), no_signing, _KEY)
    yield Campaign(
        "sign_seed", *draws(one.sign_seed, one.seed + one.rnd), ("keyring",), _KEY + _SIGNATURE
    )
    yield Campaign(
        "sign_slot", *one.keys(one.sign_slot), ("secrets",), _SIGNATURE, load="load_secret_key"
    )
    yield Campaign("load_secret_key", *one.keys(one.load), ("secrets", "sponge", *no_signing), _KEY)


class Signing:
    """One key and signature, and traces that have their public parts but other secrets. The
    signature takes two attempts, of which the bounds reject the first."""

    def __init__(self, scheme: str) -> None:
        level, random = signers.level_of(scheme), Random(0)
        self.p, dsa = LEVELS[level], signers.library(level)
        self.seed, self.rnd = random.randbytes(32), random.randbytes(32)
        self.pk, self.sk = dsa._keygen_internal(self.seed)
        for number in count():
            self.message = number.to_bytes(32, "little")
            formatted = b"\0\0" + self.message
            found = signers.rejections_of(dsa, self.sk, formatted, self.rnd, most=2)
            if len(found) == 1 and found[0].startswith(("z", "r0")):
                break
        self.signature: bytes = dsa._sign_internal(self.sk, formatted, self.rnd)

    def keys(self, trace: Callable[[bytes, bytes], Trace]) -> Classes:
        """Vary K, s1, s2 and rnd. In the second fixed key, their bytes are zero."""
        p, sk = self.p, bytes(self.sk)
        size, values = (p.ell + p.k) * p.s_bytes, range(2 * p.eta + 1)

        def key(k: bytes, s: bytes) -> bytes:
            return sk[:32] + k + sk[64:128] + s + sk[128 + size :]

        def draw(random: Random) -> Trace:
            fields = random.choices(values, k=(p.ell + p.k) * N)
            s = signers.pack(fields, values[-1].bit_length())
            return trace(key(random.randbytes(32), s), random.randbytes(32))

        return (trace(sk, self.rnd), trace(key(bytes(32), bytes(size)), bytes(32))), draw

    def sign(self, key: bytes | Seed | Slot, rnd: bytes) -> Trace:
        inputs = {"secret_key": key, "randomness": rnd, "message": self.message}
        return Trace(inputs, {"signature": self.signature})

    def sign_seed(self, both: bytes) -> Trace:
        return self.sign(Seed(both[:32]), both[32:])

    def sign_slot(self, key: bytes, rnd: bytes) -> Trace:
        return self.sign(Slot(0), rnd)._replace(load=self.load(key, rnd).inputs)

    def load(self, key: bytes, _: bytes) -> Trace:
        return Trace({"secret_key": key, "slot": 0}, {"key_hash": self.sk[64:128]})

    def keygen(self, seed: bytes) -> Trace:
        secret = {"secret_key": self.sk} if seed == self.seed else {}
        return Trace({"randomness": seed}, {"public_key": self.pk, **secret})

    def keygen_store(self, seed: bytes) -> Trace:
        return Trace({"randomness": seed, "slot": 0}, {"public_key": self.pk})
