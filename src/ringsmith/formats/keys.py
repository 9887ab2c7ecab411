"""Keys in files: SubjectPublicKeyInfo and PKCS#8 as PEM or DER, or the bare key, raw or in hex."""

import base64
import re
import textwrap
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from ringsmith.errors import InputError
from ringsmith.formats import files, values

_NIST = "2.16.840.1.101.3.4"
OIDS = {
    **{f"ml-kem-{n}": f"{_NIST}.4.{arc}" for arc, n in enumerate((512, 768, 1024), start=1)},
    **{f"ml-dsa-{n}": f"{_NIST}.3.{arc}" for arc, n in enumerate((44, 65, 87), start=17)},
}
_LABELS = {"public_key": "PUBLIC KEY", "secret_key": "PRIVATE KEY"}
_PEM = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----([^-]*)-----END \1-----")


class KeyFormat(StrEnum):
    PEM = "pem"
    DER = "der"
    RAW = "raw"
    HEX = "hex"


@dataclass(frozen=True)
class Key:
    """What a file holds: a key as the core takes it, the seed of a secret key, or both."""

    value: bytes | None = field(default=None, repr=False)
    seed: bytes | None = field(default=None, repr=False)


def _types(optional: tuple[str, ...] = (), **members: Any) -> Any:
    kinds = (namedtype.NamedType, namedtype.OptionalNamedType)
    return namedtype.NamedTypes(*(kinds[n in optional](n, spec) for n, spec in members.items()))


def _implicit(number: int, spec: Any) -> Any:
    return spec.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = univ.Sequence(
    componentType=_types(("parameters",), oid=univ.ObjectIdentifier(), parameters=univ.Any())
)
_WRAPPERS = {
    "public_key": univ.Sequence(componentType=_types(algorithm=_ALGORITHM, key=univ.BitString())),
    "secret_key": univ.Sequence(
        componentType=_types(
            ("attributes", "public"),
            version=univ.Integer(),
            algorithm=_ALGORITHM,
            key=univ.OctetString(),
            attributes=_implicit(0, univ.SetOf(componentType=univ.Any())),
            public=_implicit(1, univ.BitString()),
        )
    ),
}
_PRIVATE_FORMS = univ.Choice(
    componentType=_types(
        seed=_implicit(0, univ.OctetString()),
        value=univ.OctetString(),
        both=univ.Sequence(componentType=_types(seed=univ.OctetString(), value=univ.OctetString())),
    )
)


def choose_format(scheme: str, form: KeyFormat | None) -> KeyFormat:
    if scheme in OIDS:
        return form or KeyFormat.PEM
    if form in (KeyFormat.PEM, KeyFormat.DER):
        raise InputError(f"{scheme} has no OID, so its keys cannot be {form}; use raw or hex")
    return form or KeyFormat.RAW


def encode(scheme: str, name: str, value: bytes, seed: bytes, form: KeyFormat) -> bytes:
    """Return the file of a ``public_key`` or ``secret_key``. PKCS#8 holds the seed alone."""
    if form in (KeyFormat.RAW, KeyFormat.HEX):
        return values.encode(value, values.Format(form))
    wrapper = _WRAPPERS[name].clone()
    wrapper["algorithm"]["oid"] = OIDS[scheme]
    if name == "public_key":
        wrapper["key"] = univ.BitString.fromOctetString(value)
    else:
        private = _PRIVATE_FORMS.clone()
        private["seed"] = seed
        wrapper["version"], wrapper["key"] = 0, encoder.encode(private)
    der: bytes = encoder.encode(wrapper)
    if form is KeyFormat.DER:
        return der
    body = textwrap.fill(base64.b64encode(der).decode(), 64)
    return f"-----BEGIN {_LABELS[name]}-----\n{body}\n-----END {_LABELS[name]}-----\n".encode()


def read(path: Path, scheme: str, name: str, size: int) -> Key:
    """Return the ``public_key`` or ``secret_key`` in a file of any format."""
    data = files.read_bytes(path, values.LIMIT)
    text, what = files.decode_text(data), f"the {name.replace('_', ' ')} of {scheme}"
    if "-----BEGIN " in text:
        data = _from_pem(text, _LABELS[name], path)
    elif (bare := values.decode(data, size)) is not None:
        return Key(bare)
    elif not data.startswith(b"\x30") or values.from_hex(text):
        raise values.wrong_size(path, data, size, what)
    wrapper = _parse(data, _WRAPPERS[name])
    if wrapper is None:
        kind = "SubjectPublicKeyInfo" if name == "public_key" else "unencrypted PKCS#8"
        raise InputError(f"{path} is not {what}: not {kind} in DER or PEM, nor {size} bytes")
    oid = str(wrapper["algorithm"]["oid"])
    if oid != OIDS.get(scheme):
        owner = next((other for other in OIDS if OIDS[other] == oid), f"algorithm {oid[:60]}")
        raise InputError(f"{path} holds a key of {owner}, not of {scheme}")
    if wrapper["algorithm"]["parameters"].isValue:
        raise InputError(f"{path} has algorithm parameters, which {scheme} forbids")
    if name == "secret_key":
        key = _private(wrapper, path)
    elif len(wrapper["key"]) % 8:
        raise InputError(f"{path} holds a key that is not whole bytes")
    else:
        key = Key(wrapper["key"].asOctets())
    if key.value is not None and len(key.value) != size:
        raise InputError(f"{path} wraps {len(key.value)} bytes, but {what} is {size} bytes")
    return key


def _from_pem(text: str, label: str, path: Path) -> bytes:
    blocks = _PEM.findall(text)
    bodies = [body for found, body in blocks if found == label]
    if len(bodies) != 1:
        found = ", ".join(found for found, _ in blocks[:4]) or "no whole block"
        raise InputError(f"{path} must hold one {label} in PEM, but holds {found}")
    try:
        return base64.b64decode("".join(bodies[0].split()), validate=True)
    except ValueError:
        raise InputError(f"{path}: its PEM block is not valid base64") from None


def _parse(der: bytes, spec: Any) -> Any:
    """Return None unless all of ``der`` is the one encoding of a value."""
    try:
        value, _ = decoder.decode(der, asn1Spec=spec)
        return value if encoder.encode(value) == der else None
    except (PyAsn1Error, ValueError, TypeError, OverflowError, RecursionError):
        return None


def _private(wrapper: Any, path: Path) -> Key:
    choice = _parse(bytes(wrapper["key"]), _PRIVATE_FORMS)
    if choice is None or wrapper["version"] not in (0, 1):
        raise InputError(f"{path} is PKCS#8, but not in the seed, expanded or both form")
    parts = choice["both"] if choice.getName() == "both" else choice
    return Key(**{name: bytes(part) for name, part in parts.items()})


def holds_secret_key(path: Path, size: int) -> bool:
    """Return whether a file that is about to be replaced looks like a secret key."""
    if files.is_stream(path) or not path.is_file():
        return False
    try:
        data = files.read_bytes(path, values.LIMIT)
    except InputError:
        return False
    text = files.decode_text(data)
    wrapped = "PRIVATE KEY-----" in text or _parse(data, _WRAPPERS["secret_key"]) is not None
    return wrapped or len(values.from_hex(text) or data) == size
