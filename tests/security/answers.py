"""What a well-framed command must compute from any bytes at all, by kyber-py, dilithium-py or
the scheme's plain model."""

import copy
import hashlib
from functools import lru_cache, partial

from dilithium_py import ml_dsa
from kyber_py import ml_kem

from ringsmith import models
from ringsmith.models.common import unpack


def at(level):
    """Return `of` for one level of a design."""
    return partial(of, level.config.scheme, options=tuple(level.config.options.items()))


@lru_cache(maxsize=4096)
def of(scheme, method, options=(), **values):
    """Return the response's fields and any key that is stored; None if a check must fail."""
    family, _, level = scheme.rpartition("-")
    model = models.find_model(scheme, dict(options))
    answers = Modelled(model, dict(options)) if model else FAMILIES[family](level)
    if "seed" in values:
        values["secret_key"] = of(scheme, "keygen", randomness=values.pop("seed"))["secret_key"]
    return getattr(answers, method)(**values)


def _all_below(data, bits, bound):
    number = int.from_bytes(data, "little")
    return all(number >> at & (1 << bits) - 1 < bound for at in range(0, 8 * len(data), bits))


class Kem:
    def __init__(self, level):
        self.kem = getattr(ml_kem, f"ML_KEM_{level}")

    def keygen(self, randomness):
        public_key, secret_key = self.kem.key_derive(randomness)
        return {"public_key": public_key, "secret_key": secret_key}

    def load_public_key(self, public_key):
        if not _all_below(public_key[:-32], 12, 3329):
            return None
        return {"public_key": public_key, "key_hash": hashlib.sha3_256(public_key).digest()}

    def _public_key(self, secret_key):
        public_key = secret_key[384 * self.kem.k : -64]
        return public_key if hashlib.sha3_256(public_key).digest() == secret_key[-64:-32] else None

    def load_secret_key(self, secret_key):
        public_key = self._public_key(secret_key)
        loaded = public_key and self.load_public_key(public_key)
        return loaded and {**loaded, "secret_key": secret_key}

    def encaps(self, public_key, randomness, **_):
        if not self.load_public_key(public_key):
            return None
        secret, ciphertext = self.kem._encaps_internal(public_key, randomness)
        return {"ciphertext": ciphertext, "shared_secret": secret}

    def decaps(self, secret_key, ciphertext, **_):
        if not self._public_key(secret_key):
            return None
        return {"shared_secret": self.kem.decaps(secret_key, ciphertext)}


class Dsa:
    def __init__(self, level):
        self.dsa = getattr(ml_dsa, f"ML_DSA_{level}")

    def keygen(self, randomness):
        public_key, secret_key = self.dsa.key_derive(randomness)
        return {"public_key": public_key, "secret_key": secret_key}

    def load_public_key(self, public_key):
        return {"public_key": public_key, "key_hash": hashlib.shake_256(public_key).digest(64)}

    def _in_range(self, secret_key):
        span = 2 * self.dsa.eta
        return _all_below(secret_key[128 : -416 * self.dsa.k], span.bit_length(), span + 1)

    def load_secret_key(self, secret_key):
        if not self._in_range(secret_key):
            return None
        rho, _, tr, s1, s2, _ = self.dsa._unpack_sk(secret_key)
        t = (self.dsa._expand_matrix_from_seed(rho) @ s1.to_ntt()).from_ntt() + s2
        t1, t0 = t.power_2_round(self.dsa.d)
        loaded = self.load_public_key(self.dsa._pack_pk(rho, t1))
        sound = loaded["key_hash"] == tr and secret_key.endswith(t0.bit_pack_t0())
        return {**loaded, "secret_key": secret_key} if sound else None

    def sign(self, secret_key, randomness, message=None, mu=None, **_):
        if not self._in_range(secret_key):
            return None
        signature = self.dsa._sign_internal(secret_key, mu or message, randomness, bool(mu))
        return {"signature": signature}

    def verify(self, public_key, signature, message=b"", mu=None, **_):
        dsa, tr = copy.copy(self.dsa), self.dsa._h(public_key, 64)
        if mu:  # the library takes none, so it stands in for the hash of an empty message
            dsa._h = lambda data, size: mu if data == tr else self.dsa._h(data, size)
        valid = dsa._verify_internal(public_key, message, signature)
        return {"commitment_hash": signature[: dsa.c_tilde_bytes]} if valid else None


class Modelled:
    def __init__(self, model, options):
        self.model, self.bare = model, options.get("security") == "cpa"

    def keygen(self, randomness):
        keys = (self.model.pke_keygen if self.bare else self.model.keygen)(randomness)
        return dict(zip(("public_key", "secret_key"), keys, strict=True))

    def _in_range(self, secret_key):
        model = self.model
        if isinstance(model, models.saber.Saber):
            data, bits, most = secret_key[: 416 * model.rank], 13, model.mu // 2
        elif isinstance(model, models.frodo.Frodo):
            data, bits, most = secret_key[: -8 * model.b][-16 * model.n :], 16, len(model.table) - 1
        elif isinstance(model, models.study.Plain):
            data, bits, most = secret_key[: 16 * model.k], 16, model.half
        else:
            return True
        return ((unpack(data, bits) + most) % 2**bits <= 2 * most).all()

    def encaps(self, public_key, randomness):
        ciphertext, secret = self.model.encaps(public_key, randomness)
        return {"ciphertext": ciphertext, "shared_secret": secret}

    def decaps(self, secret_key, ciphertext):
        if not self._in_range(secret_key):
            return None
        return {"shared_secret": self.model.decaps(secret_key, ciphertext)}

    def encrypt(self, public_key, message, randomness):
        return {"ciphertext": self.model.encrypt(public_key, message, randomness)}

    def decrypt(self, secret_key, ciphertext):
        if not self._in_range(secret_key):
            return None
        return {"message": self.model.decrypt(secret_key, ciphertext)}


FAMILIES = {"ml-kem": Kem, "ml-dsa": Dsa}
