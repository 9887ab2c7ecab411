"""Trivium, with the byte order of eSTREAM's vectors."""

_WORD = 2**64 - 1


def key_stream(key: bytes, iv: int, size: int) -> bytes:
    """Each register is a number with its oldest bit lowest. No tap lies within the newest 64 bits,
    so 64 steps are taken at once."""
    a, b, c = int.from_bytes(key[:10], "little") << 13, iv << 4, 7
    words = []
    for _ in range(18 + (size + 7) // 8):
        t1, t2, t3 = a >> 27 ^ a, b >> 15 ^ b, c >> 45 ^ c
        words.append(((t1 ^ t2 ^ t3) & _WORD).to_bytes(8, "little"))
        a, b, c = (
            a >> 64 | ((t3 ^ c >> 2 & c >> 1 ^ a >> 24) & _WORD) << 29,
            b >> 64 | ((t1 ^ a >> 2 & a >> 1 ^ b >> 6) & _WORD) << 20,
            c >> 64 | ((t2 ^ b >> 2 & b >> 1 ^ c >> 24) & _WORD) << 47,
        )
    return b"".join(words[18:])[:size]
