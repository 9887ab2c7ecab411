"""The independent implementation, kyber-py. It makes inputs and judges outputs; no answer of
its own is ever passed off as the core's."""

import copy
import io
from random import Random
from typing import Any

from kyber_py import kyber, ml_kem

from ringsmith.formats.cases import Step, decaps_step, encaps_step, keygen_step


class Reference:
    def __init__(self, scheme: str) -> None:
        family, _, level = scheme.rpartition("-")
        self.has_pke = family == "kyber"
        module, name = (kyber, "Kyber") if self.has_pke else (ml_kem, "ML_KEM_")
        self._kem = copy.copy(getattr(module, name + level))

    def _drawing(self, randomness: bytes) -> Any:
        self._kem.random_bytes = io.BytesIO(randomness).read
        return self._kem

    def keygen(self, randomness: bytes) -> Step:
        return keygen_step(randomness, *self._drawing(randomness).keygen())

    def encaps(self, public_key: bytes, randomness: bytes) -> Step:
        secret, ciphertext = self._drawing(randomness).encaps(public_key)
        return encaps_step(public_key, randomness, ciphertext, secret)

    def decaps(self, secret_key: bytes, ciphertext: bytes) -> Step:
        return decaps_step(secret_key, ciphertext, self._kem.decaps(secret_key, ciphertext))

    def pke_keygen(self, randomness: bytes) -> Step:
        public_key, secret_key = self._drawing(randomness)._cpapke_keygen()
        expected = {"public_key": public_key, "secret_key": secret_key}
        return Step("pke_keygen", {"randomness": randomness}, expected)

    def encrypt(self, public_key: bytes, message: bytes, randomness: bytes) -> Step:
        inputs = {"public_key": public_key, "message": message, "randomness": randomness}
        ciphertext = self._kem._cpapke_enc(public_key, message, randomness)
        return Step("encrypt", inputs, {"ciphertext": ciphertext})

    def decrypt(self, secret_key: bytes, ciphertext: bytes) -> Step:
        inputs = {"secret_key": secret_key, "ciphertext": ciphertext}
        return Step("decrypt", inputs, {"message": self._kem._cpapke_dec(secret_key, ciphertext)})

    def exchange(self, random: Random) -> list[Step]:
        """Return every operation once, each on the outputs of those before it."""
        keys = self.keygen(random.randbytes(64))
        sent = self.encaps(keys.expected["public_key"], random.randbytes(32))
        steps = [keys, sent, self.decaps(keys.expected["secret_key"], sent.expected["ciphertext"])]
        if self.has_pke:
            keys = self.pke_keygen(random.randbytes(32))
            message, coins = random.randbytes(32), random.randbytes(32)
            sent = self.encrypt(keys.expected["public_key"], message, coins)
            got = self.decrypt(keys.expected["secret_key"], sent.expected["ciphertext"])
            steps += [keys, sent, got]
        return steps
