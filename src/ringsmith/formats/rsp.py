"""NIST's .rsp files: count, seed, pk and sk, then ct and ss for a KEM, or msg and sm."""

import re
from collections.abc import Iterator, Mapping

from ringsmith import models
from ringsmith.design import fold
from ringsmith.errors import InputError
from ringsmith.formats.cases import (
    Case,
    Record,
    decaps_step,
    encaps_step,
    keygen_step,
    sign_step,
    verify_step,
)
from ringsmith.formats.drbg import SEED_BYTES, Drbg
from ringsmith.formats.keys import SIZES
from ringsmith.formats.values import from_hex

# Start of a scheme's name -> the calls that its reference code makes to the random source, in
# keygen and then in encaps or sign.
_DRAWS: Mapping[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    "kyber": ((32, 32), (32,)),
    "mlkem": ((64,), (32,)),
    "dilithium": ((32,), ()),
}
# The submitters' name -> ours, and those calls. AES variants and NewHope-CPA are other schemes.
_MODELLED = {
    fold(name + variant): (name, model.draws)
    for name, model in models.REAL.items()
    for variant in ("", "-SHAKE" if "frodo" in name else "-CCA" if "newhope" in name else "")
}


def recognizes(text: str) -> bool:
    return re.search(r"^[ \t]*count\s*=", text, re.MULTILINE | re.IGNORECASE) is not None


def read(text: str, file: str, assumed_scheme: str) -> Iterator[Case]:
    """A file names its scheme in a first line such as ``# Kyber768``, or is taken on trust."""
    heading = re.match(r"\s*#[ \t]*([A-Za-z][\w-]*)[ \t]*[\r\n]", text)
    scheme = heading[1] if heading else assumed_scheme
    draws = next((d for start, d in _DRAWS.items() if fold(scheme).startswith(start)), None)
    if known := _MODELLED.get(fold(scheme)):
        scheme, draws = known
    for record in _records(text, file):
        if draws is None:
            yield Case(record.place, scheme, skip=f"no core reads {scheme} records")
            continue
        if len(record["seed"]) != SEED_BYTES:
            raise InputError(f"{record.place}: seed must be {SEED_BYTES} bytes")
        source = Drbg(record["seed"])
        for_keygen, for_encaps = (b"".join(map(source.draw, calls)) for calls in draws)
        public_key, secret_key = record["pk"], record["sk"]
        steps = [keygen_step(for_keygen, public_key, secret_key)]
        if fold(scheme).startswith("dilithium"):
            message, signed = record.maybe_empty("msg"), record["sm"]
            if not signed.endswith(message):
                raise InputError(f"{record.place}: sm must be the signature and then msg")
            signature = signed.removesuffix(message)
            steps.append(sign_step(secret_key, message, signature))
            steps.append(verify_step(public_key, message, signature))
        else:
            steps.append(encaps_step(public_key, for_encaps, record["ct"], record["ss"]))
            steps.append(decaps_step(secret_key, record["ct"], record["ss"]))
        yield Case(record.place, _level(scheme, public_key), tuple(steps))


def _level(scheme: str, public_key: bytes) -> str:
    """Where only the family is named, the key's size tells the level."""
    fitting = (name for name, sizes in SIZES.items() if sizes["public_key"] == len(public_key))
    return next((name for name in fitting if fold(name.rpartition("-")[0]) == fold(scheme)), scheme)


def _records(text: str, file: str) -> list[Record]:
    records: list[dict[str, list[str]]] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith(("#", "[")):
            continue
        if records and len(records[-1]) > 1 and "=" not in line and from_hex(line * 2):
            records[-1][next(reversed(records[-1]))].append(line)  # a value that was wrapped
            continue
        name, equals, value = (part.strip().lower() for part in line.partition("="))
        if name == "count":
            records.append({})
        if not equals or not records:
            raise InputError(f"{file}, line {number}: expected 'name = value' after a count")
        if name in records[-1]:
            raise InputError(f"{file}, line {number}: a second {name[:20]} for one count")
        records[-1][name] = [value]
    joined = ({name: "".join(parts) for name, parts in record.items()} for record in records)
    return [Record(f"{file}, count {values['count'][:20]}", values) for values in joined]
