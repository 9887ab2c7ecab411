"""Simulated signature cores."""

from dataclasses import dataclass
from typing import BinaryIO

from ringsmith import parts
from ringsmith.errors import BadArgumentError, InputError, NoSuchKeywordError
from ringsmith.key_forms import Level, PublicKey, Randomness, SecretKey
from ringsmith.sim import framing
from ringsmith.sim.core import KeyedCore
from ringsmith.sim.message import packets
from ringsmith.sim.session import operation


@dataclass(frozen=True, kw_only=True)
class Signed:
    signature: bytes
    attempts: int  # passes of the signing loop, the accepted one included
    cycles: int


@dataclass(frozen=True, kw_only=True)
class Verified:
    valid: bool
    cycles: int

    def __bool__(self) -> bool:
        return self.valid


class DsaCore(KeyedCore):
    """A message is bytes, or a binary file that is read from where it stands to its end.

    ``prehash`` names the hash function of HashML-DSA. With ``interface="internal"`` the message is
    M', and with ``interface="external-mu"`` it is mu. Dilithium has neither, and no context.
    """

    @operation
    def sign(
        self,
        secret_key: SecretKey,
        message: bytes | BinaryIO,
        *,
        context: bytes = b"",
        prehash: str | None = None,
        interface: str | None = None,
        deterministic: bool = False,
        randomness: Randomness = None,
        level: Level = None,
    ) -> Signed:
        """Sign, hedged with rnd, 32 bytes, unless ``deterministic``. Dilithium is never hedged."""
        size = framing.request_sizes(parts.serving(self._design, "sign"), "sign").get(
            "randomness", 0
        )
        if framing.is_given(randomness) and not size:
            raise NoSuchKeywordError(
                f"randomness does not apply to signing in {self._design.config.scheme}"
            )
        try:
            deterministic = bool(deterministic)
        except ValueError as error:
            raise BadArgumentError(f"deterministic must be true or false: {error}") from None
        if deterministic and randomness is not None:
            raise InputError("give deterministic or randomness, not both")
        fields = self._command(
            "sign",
            level,
            secret_key=secret_key,
            randomness=bytes(size) if deterministic else randomness,
            message=message,
            context=context,
            prehash=prehash,
            interface=interface,
        )
        return Signed(**fields)

    @operation
    def verify(
        self,
        public_key: PublicKey,
        message: bytes | BinaryIO,
        signature: bytes,
        *,
        context: bytes = b"",
        prehash: str | None = None,
        interface: str | None = None,
        level: Level = None,
    ) -> Verified:
        """Check a signature. One of the wrong length is invalid, and takes no cycles."""
        values = {
            "public_key": public_key,
            "message": message,
            "context": context,
            "prehash": prehash,
            "interface": interface,
        }
        design = self._level("verify", values, level)
        size = framing.request_sizes(design, "verify")["signature"]
        if len(framing.as_bytes("signature", signature)) != size:
            # It cannot be framed, but a mistake in another argument is still an error.
            packets(design, "verify", {**values, "signature": bytes(size)})
            return Verified(valid=False, cycles=0)
        return Verified(**self._command("verify", level, signature=signature, **values))
