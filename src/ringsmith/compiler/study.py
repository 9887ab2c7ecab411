"""The study families lwe, rlwe and mlwe: their options, and their cores."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ringsmith.compiler import lwe, ring
from ringsmith.design import Config, Design, OptionValue
from ringsmith.options import Family, Option
from ringsmith.schemes import study, transform
from ringsmith.schemes.language import Scheme
from ringsmith.schemes.lwe import Shape
from ringsmith.schemes.ring import Ring

Options = Mapping[str, OptionValue]

STATUS = "for measurement, not for protecting data"
_MESSAGE_BITS = {640: 2, 976: 3, 1344: 4}  # as in FrodoKEM
_OPERATIONS: Mapping[OptionValue, Mapping[str, Callable[[Any, Any], None]]] = {
    "cca": {"keygen": transform.keygen, "encaps": transform.encaps, "decaps": transform.decaps},
    "cpa": {
        "keygen": transform.bare_keygen,
        "encrypt": transform.encrypt,
        "decrypt": transform.decrypt,
    },
}
_SHARED = (
    Option("security", "cca is a KEM; cpa has encrypt and decrypt", tuple(_OPERATIONS)),
    Option("prng", "hybrid takes Trivium for the public matrix only", tuple(study.GENERATORS)),
)
_STEPS = Option("rejection_steps", "further candidates for each uniform value", (0, 1, 2, 3, 4))
_Q = Option("q", "the modulus", (7681, 3329))


def _compile(config: Config) -> Design:
    row, code = study.SETS[config.scheme], study.CODES[config.scheme]
    operations = _OPERATIONS[config.options["security"]]
    generators = study.GENERATORS[str(config.options["prng"])]
    if row.n == 1:
        shape = Shape(row.k, row.q.bit_length() - 1, _MESSAGE_BITS[row.k], row.spread)
        plain = study.Plain(shape, *generators)
        return lwe.compile_lwe(config, Scheme(code, plain, operations), shape)
    module = Ring(row.n, row.k, int(config.options.get("q", row.q)), row.spread)
    structured = study.Structured(module, *generators)
    return ring.compile_ring(config, Scheme(code, structured, operations), module)


def _caution(options: Options) -> str:
    if options["prng"] != "trivium":
        return ""
    return "prng=trivium draws the secrets from an 80-bit key, which 2^80 guesses recover"


def _family(
    name: str, options: tuple[Option, ...], complete: Callable[[Options], Options], **defaults: int
) -> Family:
    return Family(
        name,
        STATUS,
        tuple(scheme for scheme in study.SETS if scheme.startswith(name)),
        ("keygen", "encaps", "decaps", "encrypt", "decrypt"),
        (*_SHARED, *options),
        lambda given: {"security": "cca", "prng": "shake", **defaults, **complete(given)},
        _compile,
        offered=lambda chosen: tuple(_OPERATIONS[chosen["security"]]),
        caution=_caution,
    )


LWE = _family("lwe", lwe.OPTIONS, lwe.complete)
RLWE = _family("rlwe", (_STEPS, *ring.OPTIONS), partial(ring.complete, 8), rejection_steps=1)
MLWE = _family(
    "mlwe",
    (_Q, _STEPS, *ring.OPTIONS),
    partial(ring.complete, "pipeline"),
    q=7681,
    rejection_steps=1,
)
