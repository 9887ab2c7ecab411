"""Simulated key-encapsulation cores. Secrets are left out of every result's ``repr``."""

from dataclasses import dataclass, field

from ringsmith.key_forms import Level, PublicKey, Randomness, SecretKey
from ringsmith.sim.core import KeyedCore, KeyPair
from ringsmith.sim.session import operation


@dataclass(frozen=True, kw_only=True)
class Encapsulated:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Decapsulated:
    shared_secret: bytes = field(repr=False)
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Encrypted:
    ciphertext: bytes
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Decrypted:
    message: bytes = field(repr=False)
    cycles: int


class KemCore(KeyedCore):
    """With ``secret_port``, the shared secret is what left there; the host gets zeros."""

    @operation
    def encaps(
        self,
        public_key: PublicKey,
        *,
        randomness: Randomness = None,
        secret_port: bool = False,
        level: Level = None,
    ) -> Encapsulated:
        """Make a shared secret and its ciphertext from m, 32 bytes."""
        fields = self._command(
            "encaps", level, public_key=public_key, randomness=randomness, secret_port=secret_port
        )
        return Encapsulated(**fields)

    @operation
    def decaps(
        self,
        secret_key: SecretKey,
        ciphertext: bytes,
        *,
        secret_port: bool = False,
        level: Level = None,
    ) -> Decapsulated:
        """Recover the shared secret; a wrong ciphertext gives the implicit-rejection secret."""
        fields = self._command(
            "decaps", level, secret_key=secret_key, ciphertext=ciphertext, secret_port=secret_port
        )
        return Decapsulated(**fields)


class PkeKemCore(KemCore):
    """A core that also offers the bare encryption scheme, which is only CPA-secure."""

    @operation
    def pke_keygen(self, *, randomness: bytes | None = None) -> KeyPair:
        """Make a key pair for ``encrypt`` and ``decrypt`` from d, 32 bytes."""
        return KeyPair(**self._command("pke_keygen", randomness=randomness))

    @operation
    def encrypt(
        self, public_key: bytes, message: bytes, *, randomness: bytes | None = None
    ) -> Encrypted:
        """Encrypt a 32-byte message with 32 bytes of coins."""
        return Encrypted(
            **self._command(
                "encrypt", public_key=public_key, message=message, randomness=randomness
            )
        )

    @operation
    def decrypt(self, secret_key: bytes, ciphertext: bytes) -> Decrypted:
        """Decrypt with a secret key from ``pke_keygen``."""
        return Decrypted(**self._command("decrypt", secret_key=secret_key, ciphertext=ciphertext))
