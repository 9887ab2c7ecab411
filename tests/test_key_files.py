"""PEM and DER keys, against cryptography in both directions."""

import json
import os
import re
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa, mlkem
from dilithium_py.ml_dsa import ML_DSA_44

from ringsmith import InputError
from ringsmith.formats import keys
from ringsmith.formats.keys import KeyFormat

SEED = bytes(range(32))
PK, SK = ML_DSA_44.key_derive(SEED)
KEY = mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED)
SIGN = "sign ml-dsa-44 --secret-key sk --message /dev/null --signature sig"
ALGORITHM = bytes.fromhex("0609608648016503040311")
THEIRS = {
    **{f"ml-kem-{n}": (getattr(mlkem, f"MLKEM{n}PrivateKey"), 64) for n in (768, 1024)},
    **{f"ml-dsa-{n}": (getattr(mldsa, f"MLDSA{n}PrivateKey"), 32) for n in (44, 65, 87)},
}


def private(key, form="pem", encryption=None):
    encoding = getattr(ser.Encoding, form.upper())
    return key.private_bytes(encoding, ser.PrivateFormat.PKCS8, encryption or ser.NoEncryption())


def public(key, form="pem"):
    encoding = getattr(ser.Encoding, form.upper())
    return key.public_key().public_bytes(encoding, ser.PublicFormat.SubjectPublicKeyInfo)


def tlv(tag, *parts):
    size = len(body := b"".join(parts))
    assert not 128 <= size < 256
    return bytes([tag]) + (bytes([size]) if size < 128 else b"\x82" + size.to_bytes(2)) + body


def pkcs8(inner, algorithm=ALGORITHM, version=b"\0", extra=b""):
    return tlv(0x30, tlv(2, version), tlv(0x30, algorithm), tlv(4, inner), extra)


def both(seed, expanded):
    return pkcs8(tlv(0x30, tlv(4, seed), tlv(4, expanded)))


@pytest.mark.parametrize("form", ["pem", "der"])
@pytest.mark.parametrize("scheme", THEIRS)
def test_files_are_byte_for_byte_those_of_cryptography(tmp_path, scheme, form):
    kind, size = THEIRS[scheme]
    key = kind.from_seed_bytes(seed := Random(scheme).randbytes(size))
    bare = key.public_key().public_bytes_raw()
    for name, data, content in (
        ("public_key", public(key, form), keys.Key(scheme, bare)),
        ("secret_key", private(key, form), keys.Key(scheme, seed=seed)),
    ):
        assert keys.encode(scheme, name, bare, seed, KeyFormat(form)) == data
        (tmp_path / name).write_bytes(data)
        assert keys.read(tmp_path / name, name, {scheme: len(bare)}) == content


@pytest.mark.parametrize(("option", "form"), [("", "pem"), ("--format der", "der")])
def test_cryptography_signs_with_our_keys(cli, option, form):
    assert cli(f"keygen ml-dsa-44 --public-key pk --secret-key sk {option}").status == 0
    key = getattr(ser, f"load_{form}_private_key")(Path("sk").read_bytes(), None)
    assert Path("pk").read_bytes() == public(key, form)
    assert os.stat("sk").st_mode & 0o777 == 0o600
    Path("sig").write_bytes(key.sign(b""))
    assert cli("verify ml-dsa-44 --public-key pk --message /dev/null --signature sig").status == 0
    assert cli("keygen ml-dsa-44 --public-key sk --secret-key new").refused("--force")


@pytest.mark.parametrize(
    "options",
    ["", pytest.param("--set operations=decaps --set seed_keys=no", marks=pytest.mark.slow)],
)
def test_we_exchange_with_the_keys_of_cryptography(cli, options):
    key = mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED * 2)
    Path("pk").write_bytes(public(key))
    Path("sk").write_bytes(private(key))
    assert cli("encaps ml-kem-768 --public-key pk --ciphertext ct --shared-secret ss").status == 0
    words = f"decaps ml-kem-768 --secret-key sk --ciphertext ct --shared-secret got {options}"
    assert cli(words).status == 0
    secret = key.decapsulate(Path("ct").read_bytes())
    assert Path("ss").read_bytes() == Path("got").read_bytes() == secret


GOOD = {
    "seed": private(KEY),
    "expanded": pkcs8(tlv(4, SK)),
    "both": both(SEED, SK),
    "version 2": pkcs8(tlv(0x80, SEED), version=b"\1", extra=tlv(0x81, b"\0", PK)),
    "attributes": pkcs8(tlv(0x80, SEED), extra=tlv(0xA0, tlv(0x30, ALGORITHM, tlv(0x31)))),
    "among text": b"My key\n" + public(KEY) + private(KEY) + b"-- the end\n",
    "from Windows": private(KEY).decode().replace("\n", "\r\n").encode("utf-16"),
    "out of JSON": json.dumps({"key": private(KEY).decode()}).encode(),
    "bare seed": SEED,
    "bare seed in hex": SEED.hex(":").upper().encode(),
}


@pytest.mark.parametrize("name", GOOD)
def test_every_form_of_secret_key_signs_alike(cli, name):
    Path("sk").write_bytes(GOOD[name])
    assert cli(f"{SIGN} --deterministic") == (0, "", "")
    assert Path("sig").read_bytes() == ML_DSA_44.sign(SK, b"", deterministic=True)


def test_a_seed_goes_to_the_core_as_it_is(cli, monkeypatch):
    monkeypatch.delenv("RINGSMITH_QUIET")
    Path("sk").write_bytes(GOOD["seed"])
    assert re.findall(r"(\w+) took [\d,]+ cycles", cli(SIGN).err) == ["sign"]
    assert cli("keygen ml-dsa-44 --public-key pk --secret-key bare --format raw").status == 0
    Path("bare").write_bytes(SEED)
    assert cli(SIGN, "--signature", "bare").refused("looks like a secret key")


BAD = {
    "disagree": both(SEED, SK[:-1] + bytes([SK[-1] ^ 1])),
    "seed of 31 bytes": pkcs8(tlv(0x80, SEED[1:])),
    "seed of 0 bytes": both(b"", SK),
    "key of 2559 bytes": pkcs8(tlv(4, SK[1:])),
    "seed, expanded or both": pkcs8(SEED),
    "parameters": pkcs8(tlv(0x80, SEED), ALGORITHM + b"\5\0"),
    "key of ml-dsa-65": private(mldsa.MLDSA65PrivateKey.from_seed_bytes(SEED)),
    "algorithm 2.16.840.1.101.3.4.3.127": pkcs8(tlv(4, SK), ALGORITHM[:-1] + b"\x7f"),
    "key of Ed25519": private(ed25519.Ed25519PrivateKey.from_private_bytes(SEED)),
    "PUBLIC KEY, where a private key is needed": public(KEY),
    "an encrypted key": private(KEY, "pem", ser.BestAvailableEncryption(b"word")),
    "several keys": private(KEY) + private(mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED[::-1])),
    "truncated: its PEM PRIVATE KEY has no END line": private(KEY)[:-20],
    "base64": private(KEY).replace(b"\nM", b"\n*"),
    "1 bytes after the end": private(KEY, "der") + b"\0",
    "truncated: its DER breaks off after 32 bytes": private(KEY, "der")[:32],
    "1312 bytes, as a public key of ml-dsa-44 does": PK,
    "4032 bytes in hex, as a private key of ml-dsa-65 does": b"01" * 4032,
    "an odd number of hex digits": SEED.hex()[:31].encode() + b"\n",
    "text that is not hex": b"a pass phrase, 32 letters long.\n",
    "limit of 64 KiB": private(KEY, "der") + bytes(1 << 16),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_secret_key_is_named(cli, cause):
    Path("sk").write_bytes(BAD[cause])
    assert cli(SIGN).refused(cause)
    assert not Path("sig").exists()


def test_damaged_der_never_crashes_the_reader(tmp_path):
    random, path = Random(0), tmp_path / "key"
    samples = [("secret_key", GOOD["attributes"]), ("secret_key", GOOD["both"])]
    for name, der in (*samples, ("public_key", public(KEY, "der"))):
        size = len(SK if name == "secret_key" else PK)
        for at in range(min(len(der), 72)):
            path.write_bytes(der[:at])
            with pytest.raises(InputError):
                keys.read(path, name, {"ml-dsa-44": size})
            for byte in (0, 0x80, 0xFF, random.randrange(256)):
                path.write_bytes(der[:at] + bytes([byte]) + der[at + 1 :])
                try:
                    key = keys.read(path, name, {"ml-dsa-44": size})
                except InputError:
                    continue
                assert (key.value or key.seed) in path.read_bytes()
