"""The Fujisaki-Okamoto transform with implicit rejection, as Saber and the study schemes use it."""

import hashlib
from abc import ABC, abstractmethod

from ringsmith.models.common import sha3


class Transformed(ABC):
    @abstractmethod
    def pke_keygen(self, randomness: bytes) -> tuple[bytes, bytes]: ...

    @abstractmethod
    def encrypt(self, pk: bytes, message: bytes, coins: bytes) -> bytes: ...

    @abstractmethod
    def decrypt(self, sk: bytes, ct: bytes) -> bytes: ...

    @property
    @abstractmethod
    def pk_bytes(self) -> int: ...

    def keygen(self, randomness: bytes) -> tuple[bytes, bytes]:
        pk, sk = self.pke_keygen(randomness[:64])
        return pk, sk + pk + sha3(pk) + randomness[64:]

    def encaps(self, pk: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        derived = hashlib.sha3_512(randomness + sha3(pk)).digest()
        ct = self.encrypt(pk, randomness, derived[32:])
        return ct, sha3(derived[:32] + sha3(ct))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        cut = -64 - self.pk_bytes
        message = self.decrypt(sk[:cut], ct)
        derived = hashlib.sha3_512(message + sk[-64:-32]).digest()
        same = self.encrypt(sk[cut:-64], message, derived[32:]) == ct
        return sha3((derived[:32] if same else sk[-32:]) + sha3(ct))
