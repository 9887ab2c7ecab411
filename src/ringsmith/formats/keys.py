"""Keys in files: PKCS#8, SubjectPublicKeyInfo or X.509 as PEM or DER; JWK; COSE; or bare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from pyasn1.type import univ

from ringsmith.errors import InputError
from ringsmith.formats import algorithms, asn1, files, key_maps, pem, values
from ringsmith.formats.algorithms import HASH_OIDS, OIDS, SIZES, seed_size

_LABELS = {"public_key": ("PUBLIC KEY", "CERTIFICATE"), "secret_key": ("PRIVATE KEY",)}
_SPECS = {"public_key": asn1.PUBLIC_KEY, "secret_key": asn1.PRIVATE_KEY}
_NEEDED = {"public_key": "a public key", "secret_key": "a private key"}
_MOST_BLOCKS = 16
_SEVERAL = "several keys; put the one that is meant in a file alone"
_ENCRYPTED = "an encrypted key; decrypt it first, as with: openssl pkey -in FILE -out NEW"


class KeyFormat(StrEnum):
    PEM = "pem"
    DER = "der"
    RAW = "raw"
    HEX = "hex"


@dataclass(frozen=True)
class Key:
    """What a file holds: a key in the standard's encoding, the seed of a secret key, or both."""

    scheme: str | None  # None for a bare seed, if there are several to choose from
    value: bytes | None = field(default=None, repr=False)
    seed: bytes | None = field(default=None, repr=False)
    public: tuple[bytes, ...] = ()  # what a secret key's file gives as its public key
    prehash: str | None = None  # that the OID binds the key to
    form: KeyFormat = field(default=KeyFormat.PEM, compare=False)  # the nearest that can be written


def choose_format(scheme: str, form: KeyFormat | None) -> KeyFormat:
    if scheme in OIDS:
        return form or KeyFormat.PEM
    if form in (KeyFormat.PEM, KeyFormat.DER):
        raise InputError(f"{scheme} has no OID, so its keys cannot be {form}; use raw or hex")
    return form or KeyFormat.RAW


def encode(
    scheme: str, name: str, value: bytes, seed: bytes, form: KeyFormat, prehash: str | None = None
) -> bytes:
    """Return the file of a ``public_key`` or ``secret_key``. PKCS#8 holds the seed alone."""
    if form in (KeyFormat.RAW, KeyFormat.HEX):
        return values.encode(value, values.Format(form))
    wrapper = _SPECS[name].clone()
    wrapper["algorithm"]["oid"] = (HASH_OIDS if prehash else OIDS)[scheme]
    if name == "public_key":
        wrapper["key"] = univ.BitString.fromOctetString(value)
    else:
        private = asn1.PRIVATE_FORMS.clone()
        private["seed"] = seed
        wrapper["version"], wrapper["key"] = 0, asn1.encode(private)
    der = asn1.encode(wrapper)
    return der if form is KeyFormat.DER else pem.encode(_LABELS[name][0], der)


def read(path: Path, name: str, sizes: Mapping[str, int]) -> Key:
    """Return the ``public_key`` or ``secret_key`` in a file of any format.

    ``sizes`` has each scheme that will do, with the size of that key in it.
    """
    data = files.read_bytes(path, values.LIMIT)
    if pem.recognizes(data):
        if not (blocks := pem.decode(data, _LABELS[name], path)):
            raise InputError(f"{path} {_other_labels(pem.labels(data), name)}")
        return _unwrap(_choose(blocks, name, path), name, sizes, path)
    if asn1.recognizes(der := values.undressed(data)):
        return replace(_unwrap(_choose([der], name, path), name, sizes, path), form=KeyFormat.DER)
    if key := _bare(data, name, sizes):
        return replace(key, form=KeyFormat.RAW if data in (key.value, key.seed) else KeyFormat.HEX)
    if entries := key_maps.read(data, path):
        return _from_map(entries, name, sizes, path)
    raise _wrong_size(data, name, sizes, path)


def _bare(data: bytes, name: str, sizes: Mapping[str, int]) -> Key | None:
    for scheme, size in sizes.items():
        if value := values.decode(data, size):
            return Key(scheme, value)
    for seed_bytes in _seed_sizes(name, sizes):
        if seed := values.decode(data, seed_bytes):
            return Key(scheme if len(sizes) == 1 else None, seed=seed)
    return None


def _seed_sizes(name: str, sizes: Mapping[str, int]) -> list[int]:
    return sorted({*filter(None, map(seed_size, sizes))}) if name == "secret_key" else []


def _wrong_size(data: bytes, name: str, sizes: Mapping[str, int], path: Path) -> InputError:
    seed_bytes = _either([str(size) for size in _seed_sizes(name, sizes)] or [""])
    lookalikes = (
        f", as {_NEEDED[kind]} of {other} does"
        for other, row in SIZES.items()
        for kind, size in row.items()
        if values.decode(data, size)
    )
    return InputError(
        f"{path} holds {values.describe(data)}{next(lookalikes, '')}, but {_NEEDED[name]} of "
        f"{_either(list(sizes))} is {_either([str(size) for size in sizes.values()])} bytes"
        + (f", or a seed of {seed_bytes}" if seed_bytes else "")
    )


def _either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))


def _other_labels(labels: Sequence[str], name: str) -> str:
    if not labels:
        return "is truncated or damaged: it has no whole PEM line"
    if name == "secret_key" and "ENCRYPTED PRIVATE KEY" in labels:
        return f"holds {_ENCRYPTED}"
    return f"holds a PEM {', '.join(labels[:4])}, where {_NEEDED[name]} is needed"


def _choose(blocks: Sequence[bytes], name: str, path: Path) -> Any:
    """Return the one key in these DER structures. Of a chain it is the leaf's, in any order."""
    if len(blocks := list(dict.fromkeys(blocks))) > _MOST_BLOCKS:
        raise InputError(
            f"{path} holds {len(blocks)} PEM blocks, where the limit is {_MOST_BLOCKS}"
        )
    found, certificates = [], []
    for der in blocks:
        if (key := asn1.parse(der, _SPECS[name])) is not None:
            found.append(key)
        elif name == "public_key" and (whole := asn1.parse(der, asn1.CERTIFICATE)) is not None:
            certificates.append(whole["body"])
        else:
            raise InputError(f"{path} {_instead(der, name)}")
    for one in certificates:
        if not any(one["subject"] == c["issuer"] for c in certificates if c is not one):
            found.append(one["key"])
    if len({asn1.encode(key) for key in found}) != 1:
        raise InputError(f"{path} holds {_SEVERAL}")
    return found[0]


def _instead(der: bytes, name: str) -> str:
    """Say what DER is that is not the key wanted."""
    for spec, what in (
        (asn1.ENCRYPTED_KEY, _ENCRYPTED if name == "secret_key" else "an encrypted private key"),
        (asn1.PRIVATE_KEY, "a private key, where a public key is needed"),
        (asn1.PUBLIC_KEY, "a public key, where a private key is needed"),
        (asn1.CERTIFICATE, "a certificate, where a private key is needed"),
        (asn1.PKCS12, "a PKCS#12 bundle; take the key out first, as with: openssl pkcs12"),
    ):
        if asn1.parse(der, spec) is not None:
            return f"holds {what}"
    if len(der) > asn1.LIMIT:
        return f"holds DER that is larger than the limit of {asn1.LIMIT >> 10} KiB"
    kind = "SubjectPublicKeyInfo or a certificate" if name == "public_key" else "PKCS#8"
    return asn1.length_fault(der) or f"holds DER that is not {kind}"


def _unwrap(wrapper: Any, name: str, sizes: Mapping[str, int], path: Path) -> Key:
    oid = str(wrapper["algorithm"]["oid"])
    scheme = algorithms.OWNERS.get(oid, f"algorithm {oid[:60]}")
    if scheme not in sizes:
        raise InputError(f"{path} holds a key of {scheme}, not of {_either(list(sizes))}")
    if wrapper["algorithm"]["parameters"].isValue:
        raise InputError(f"{path} has algorithm parameters, which {scheme} forbids")
    if name == "secret_key":
        key = _private_key(wrapper, scheme, path)
    elif len(wrapper["key"]) % 8:
        raise InputError(f"{path} holds a key that is not whole bytes")
    else:
        key = Key(scheme, wrapper["key"].asOctets())
    prehash = algorithms.HASH_OID_PREHASH if oid in HASH_OIDS.values() else None
    return _sized(replace(key, prehash=prehash), scheme, name, path)


def _private_key(wrapper: Any, scheme: str, path: Path) -> Key:
    """RFC 9881 and RFC 9935, section 6, give three forms. Older writers left the tags out."""
    inner = bytes(wrapper["key"])
    # Sizes come first: no tagged key has the size of an untagged one, which may start like a tag.
    key = _untagged(inner, scheme)
    if key is None and (choice := asn1.parse(inner, asn1.PRIVATE_FORMS)) is not None:
        form, part = choice.getName(), choice.getComponent()
        if form == "both":
            key = Key(scheme, bytes(part["value"]), bytes(part["seed"]))
        elif form == "seed":
            key = Key(scheme, seed=bytes(part))
        else:
            key = _untagged(bytes(part), scheme) or Key(scheme, bytes(part))
    if key is None or wrapper["version"] not in (0, 1):
        raise InputError(f"{path} is PKCS#8, but not in the seed, expanded or both form")
    if wrapper["public"].isValue and len(wrapper["public"]):  # RFC 5958, section 2
        return replace(key, public=(*key.public, wrapper["public"].asOctets()))
    return key


def _untagged(data: bytes, scheme: str) -> Key | None:
    """Return a seed, an expanded key, or one with its public key behind it, as their size tells."""
    public, secret = SIZES[scheme]["public_key"], SIZES[scheme]["secret_key"]
    if len(data) == seed_size(scheme):
        return Key(scheme, seed=data)
    if len(data) == secret + public:
        return Key(scheme, data[:secret], public=(data[secret:],))
    return Key(scheme, data) if len(data) == secret else None


def _from_map(
    entries: Sequence[key_maps.Entry], name: str, sizes: Mapping[str, int], path: Path
) -> Key:
    """Of a set, the key is the one for these schemes."""
    if not (fitting := {entry for entry in entries if entry.owner in sizes}):
        first = entries[0]
        raise InputError(
            f"{path} holds a {first.form} of {first.owner}, not of {_either(list(sizes))}"
        )
    wanted = {entry for entry in fitting if (entry.private is None) == (name == "public_key")}
    if len(wanted) > 1:
        raise InputError(f"{path} holds {_SEVERAL}")
    entry = (wanted or fitting).pop()
    if entry.private is None and name == "public_key":
        key = Key(entry.owner, entry.public or b"")
    elif entry.private is not None and name == "secret_key":
        key = _untagged(entry.private, entry.owner) or Key(entry.owner, seed=entry.private)
        key = key if entry.public is None else replace(key, public=(*key.public, entry.public))
    else:
        kind = "public" if entry.private is None else "private"
        raise InputError(f"{path} holds a {kind} {entry.form}, where {_NEEDED[name]} is needed")
    return _sized(key, entry.owner, name, path)


def _sized(key: Key, scheme: str, name: str, path: Path) -> Key:
    for what, part, due in (
        ("key", key.value, SIZES[scheme][name]),
        ("seed", key.seed, seed_size(scheme)),
    ):
        if part is not None and len(part) != due:
            raise InputError(f"{path} wraps a {what} of {len(part)} bytes, where {due} are due")
    return key


def holds_secret_key(path: Path, sizes: Sequence[int]) -> bool:
    """Return whether a file that is about to be replaced looks like a secret key.

    It knows every form that `read` takes, and errs on the side of keeping a damaged one. A bare key
    is known by its size: that of an expanded key of either standard, or one of ``sizes``.
    """
    if files.is_stream(path) or not path.is_file():
        return False
    try:
        data = files.read_bytes(path, values.LIMIT)
    except InputError:
        return False
    plain = values.undressed(data)
    bare_sizes = {*sizes, *(row["secret_key"] for row in SIZES.values())}
    return (
        b"PRIVATE KEY-----" in files.narrow(data)
        or asn1.opens_as_private_key(plain)
        or asn1.parse(plain, asn1.ENCRYPTED_KEY) is not None
        or key_maps.holds_private(data)
        or any(values.decode(data, size) for size in bare_sizes & {len(data), len(plain)})
        or _is_decryption_key(plain)
    )


def _is_decryption_key(data: bytes) -> bool:
    """Return whether data is a key of Kyber's bare encryption: 12-bit residues modulo 3329.

    Size cannot tell, since a ciphertext of Kyber-512 has 768 bytes too. But the 512 fields of a
    ciphertext are all below 3329 with a chance of (3329 / 4096)^512, which is under 2^-150.
    """
    if len(data) not in (384 * k for k in (2, 3, 4)):
        return False
    fields = int.from_bytes(data, "little")
    return all(fields >> at & 0xFFF < 3329 for at in range(0, 8 * len(data), 12))
