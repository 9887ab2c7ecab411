"""The random source behind NIST's .rsp files: CTR_DRBG with AES-256 and no derivation function
(SP 800-90A, 10.2.1). It only replays test inputs."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

SEED_BYTES = 48


class Drbg:
    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        """Return one call's bytes. Two short calls do not give what one long call does."""
        output = self._blocks(-(-size // 16))[:size]
        self._update(bytes(SEED_BYTES))
        return output

    def _blocks(self, count: int) -> bytes:
        first = ((self._counter + 1) % 2**128).to_bytes(16)
        self._counter += count
        cipher = Cipher(algorithms.AES(self._key), modes.CTR(first))
        return cipher.encryptor().update(bytes(16 * count))

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._blocks(3), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:])
