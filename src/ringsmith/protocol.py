"""The wire protocol of the stream-port cores (docs/protocol.md): the source for RTL and host."""

from collections.abc import Mapping
from enum import IntEnum

VERSION = 1
WORD_BYTES = 8
ENTROPY_BYTES = 32  # that `reseed` takes
MOST_DIGEST_BYTES = WORD_BYTES * (2**16 - 1)  # of a SHAKE, whose header counts them in words
# Among the `features` of `identify`:
FEATURE_ENTROPY_PORT, FEATURE_MASKED, FEATURE_SECRET_PORT, FEATURE_SLOT_LOCK = 1, 2, 4, 8
IDENTIFY_MAGIC = int.from_bytes(b"ring", "little")


class Operation(IntEnum):
    """Header codes. The lower-case name is the operation's Python method."""

    IDENTIFY = 0x01
    KEYGEN = 0x02
    ENCAPS = 0x03
    DECAPS = 0x04
    SIGN = 0x05
    VERIFY = 0x06
    PKE_KEYGEN = 0x07
    ENCRYPT = 0x08
    DECRYPT = 0x09
    LOAD_SECRET_KEY = 0x0A
    LOAD_PUBLIC_KEY = 0x0B
    ERASE = 0x0C
    RESEED = 0x0D  # only a masked core knows it
    # Only a core with hashing=yes knows these:
    SHA3_256 = 0x10
    SHA3_512 = 0x11
    SHAKE128 = 0x12
    SHAKE256 = 0x13


HASHES = (Operation.SHA3_256, Operation.SHA3_512, Operation.SHAKE128, Operation.SHAKE256)


class KeySource(IntEnum):
    """Where a command's key comes from."""

    EXPANDED = 0
    SEED = 1
    SLOT = 2


class Status(IntEnum):
    """Response codes. Every error differs from OK in at least eight bits."""

    OK = 0xA5C3
    UNKNOWN_OPERATION = 0x5A01
    UNSUPPORTED = 0x5A02
    RESERVED_BITS = 0x5A03
    TOO_SHORT = 0x5A04
    TOO_LONG = 0x5A05
    BAD_KEEP = 0x5A06
    INVALID_KEY = 0x5A07
    ZEROIZED = 0x5A08
    INVALID_SIGNATURE = 0x5A09
    ATTEMPT_CAP = 0x5A0A
    EMPTY_SLOT = 0x5A0B
    BAD_CONTINUATION = 0x5A0C
    SLOT_IN_USE = 0x5A0D
    FAULT = 0x5A0E
    NOT_SEEDED = 0x5A0F
    NO_ENTROPY = 0x5A10
    NO_SEED = 0x5A11
    BOUND = 0x5A12
    SLOT_LOCKED = 0x5A13


_CAUSES: Mapping[Status, str] = {
    Status.OK: "the only success; compare all 16 bits",
    Status.UNKNOWN_OPERATION: "the protocol has no operation with this code",
    Status.UNSUPPORTED: "this build lacks the operation, the parameter set or a header feature",
    Status.RESERVED_BITS: "a reserved bit is set",
    Status.TOO_SHORT: "`tlast` came early. With no whole header, the echoes are zero",
    Status.TOO_LONG: "bytes follow the last field",
    Status.BAD_KEEP: (
        "a partial word is not the packet's last, or its bytes are not in the low lanes"
    ),
    Status.INVALID_KEY: (
        "the modulus check or the hash check of FIPS 203, 7.2 and 7.3, failed; s1 or s2 of a "
        "signing key, or the secret of a Saber or plain-LWE key, is out of range; or a key to "
        "be loaded is inconsistent"
    ),
    Status.ZEROIZED: "`zeroize` came before the status word",
    Status.INVALID_SIGNATURE: "`verify` does not accept the signature",
    Status.ATTEMPT_CAP: (
        "1,000 signing attempts in a row were rejected (FIPS 204, Appendix C, with NIST's "
        "errata, allows 821 or more)"
    ),
    Status.EMPTY_SLOT: (
        "the slot holds no key, one of another level, or only a public one where a secret one "
        "is needed"
    ),
    Status.BAD_CONTINUATION: "the packet after one with `more` did not repeat its header",
    Status.SLOT_IN_USE: "`store` names a slot that holds a key",
    Status.FAULT: "the core's redundant state disagreed; a sound device never answers this",
    Status.NOT_SEEDED: (
        "the command has a secret, and the masked core has had no `reseed` since reset or `zeroize`"
    ),
    Status.NO_ENTROPY: "the entropy port's source is starved, stuck, or says that it has failed",
    Status.NO_SEED: "no seed came through the secret port in time, or one of the wrong length",
    Status.BOUND: "the key may answer on the secret port only, and `secret_out` is not set",
    Status.SLOT_LOCKED: "`erase` names a slot that is locked",
}


def statuses_markdown() -> str:
    """Return the statuses as a table, for the manual and the data sheet."""
    rows = (f"| 0x{status:04X} | `{status.name}` | {_CAUSES[status]} |" for status in Status)
    return "\n".join(["| status | name | cause |", "|---|---|---|", *rows])


class Form(IntEnum):
    """How a signature core turns the message into mu: the four interfaces of FIPS 204."""

    PURE = 0
    PRE_HASH = 1
    INTERNAL = 2
    EXTERNAL_MU = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


# A layout lists (field, bits) from bit 0 upwards, and fills one word.
Layout = tuple[tuple[str, int], ...]

HEADER: Layout = (
    ("operation", 8),
    ("parameter_set", 8),
    ("key_source", 2),
    ("message_form", 2),
    ("chip_random", 1),
    ("more", 1),
    ("store", 1),
    ("reserved0", 1),
    ("slot", 8),
    ("context_bytes", 8),
    ("reserved1", 8),
    ("tag", 16),
)
# A masked core gives the first reserved bit a meaning.
MASKED_HEADER: Layout = tuple((n.replace("reserved0", "shared"), bits) for n, bits in HEADER)
# Every bit that some core knows. To the others, these three are reserved.
_EXTRA_BITS: Layout = (("secret_in", 1), ("secret_out", 1), ("lock", 1), ("reserved1", 5))
FULL_HEADER: Layout = tuple(
    own for field in MASKED_HEADER for own in (_EXTRA_BITS if field[0] == "reserved1" else [field])
)
RESPONSE: Layout = (("status", 16), ("operation", 8), ("payload_bytes", 24), ("tag", 16))
# The three payload words of the answer to IDENTIFY.
IDENTITY: tuple[Layout, ...] = (
    (("magic", 32), ("version", 8), ("key_sources", 8), ("slots", 8), ("features", 8)),
    (("operations", 32), ("largest_response", 32)),
    (("parameter_sets", 64),),
)


def pack_word(layout: Layout, **fields: int) -> int:
    """Return the word with these fields set and the others zero."""
    word = shift = 0
    for name, bits in layout:
        value = fields.pop(name, 0)
        if not 0 <= value < 1 << bits:
            raise ValueError(f"{name} must fit in {bits} bits, got {value}")
        word |= value << shift
        shift += bits
    if fields:
        raise ValueError(f"no such field: {', '.join(fields)}")
    return word


def unpack_word(layout: Layout, word: int) -> Mapping[str, int]:
    """Return every field of a word."""
    fields = {}
    for name, bits in layout:
        fields[name] = word & ((1 << bits) - 1)
        word >>= bits
    return fields
