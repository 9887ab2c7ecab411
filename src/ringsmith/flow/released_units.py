"""The units that release 0.1.0 listed in the area of an ML-KEM or ML-DSA core.

Programs read them as JSON keys. A core now leaves out the units that it has no use for, so those
are listed with no area. **Never take a name out of these tables.**
"""

from collections.abc import Mapping

_BOTH = (
    *("mac", "memory", "ntt", "ntt_merge", "ntt_split", "operand_merge", "operands", "pack"),
    *("pack_merge", "phases", "port", "sampler", "sequencer", "sponge", "top", "unpack"),
    *("unpack_split", "words"),
)
_KEM = (*_BOTH, "mac_split")
_DSA = (
    *_BOTH,
    *("addends", "challenge", "digests", "hint_decoder", "hint_encoder", "message", "narrow"),
    *("round", "secrets", "widen"),
)

BY_FAMILY: Mapping[str, tuple[str, ...]] = {
    "ml-kem": _KEM,
    "kyber": _KEM,
    "ml-dsa": _DSA,
    "dilithium": _DSA,
}
