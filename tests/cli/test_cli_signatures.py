"""``sign``, ``verify``, ``run`` and ``bench`` on signature cores, as a user meets them."""

import json
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py.dilithium import Dilithium3
from dilithium_py.ml_dsa import HASH_ML_DSA_44_WITH_SHA512, ML_DSA_44

from ringsmith.check.signers import rejections

SIGN = "sign ml-dsa-44 --secret-key sk --message m --signature sig"
VERIFY = "verify ml-dsa-44 --public-key pk --message m --signature sig"
PK, SK = ML_DSA_44.key_derive(bytes(32))
VALID, INVALID = (0, "valid\n", ""), (1, "invalid\n", "")


@pytest.fixture(autouse=True)
def inputs(cli):
    for name, data in {"pk": PK, "sk": SK, "m": b"text\r\n"}.items():
        Path(name).write_bytes(data)


def test_sign_and_verify(cli):
    assert cli(f"{SIGN} --context né --deterministic") == (0, "", "")
    signature = Path("sig").read_bytes()
    assert signature == ML_DSA_44.sign(SK, b"text\r\n", "né".encode(), deterministic=True)
    assert cli(f"{VERIFY} --context né") == VALID
    assert cli(VERIFY) == INVALID
    for wrong in (b"", signature[:-1], signature + b"\n"):
        Path("sig").write_bytes(wrong)
        assert cli(f"{VERIFY} --context né") == INVALID
    assert cli(f"{SIGN} --context né --format hex").status == 0
    assert bytes.fromhex(Path("sig").read_text()) != signature
    assert cli(f"{VERIFY} --context né") == VALID


def test_a_context_in_hex_may_hold_any_byte(cli):
    assert cli(f"{SIGN} --context-hex 6100ff --deterministic") == (0, "", "")
    assert Path("sig").read_bytes() == ML_DSA_44.sign(SK, b"text\r\n", b"a\0\xff", True)
    assert cli(f"{VERIFY} --context-hex 0x6100FF") == VALID
    assert cli(VERIFY, "--context-hex", "") == INVALID


def test_pre_hash(cli):
    assert cli(f"{SIGN} --prehash sha512").status == 0
    assert HASH_ML_DSA_44_WITH_SHA512.verify(PK, b"text\r\n", Path("sig").read_bytes())
    assert (cli(f"{VERIFY} --prehash SHA2-512"), cli(VERIFY)) == (VALID, INVALID)


def test_dilithium_keys_are_raw(cli):
    assert cli("keygen dilithium-3 --public-key pk --secret-key sk --force").status == 0
    sign, verify = (words.replace("ml-dsa-44", "dilithium-3") for words in (SIGN, VERIFY))
    assert cli(f"{sign} --context c").refused("context does not apply to dilithium-3")
    assert (cli(sign).status, cli(verify)) == (0, VALID)
    assert Dilithium3.verify(*(Path(name).read_bytes() for name in ("pk", "m", "sig")))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"{SIGN} --context {'c' * 256}", "at most 255"),
        (f"{SIGN} --context-hex {'00' * 256}", "at most 255"),
        (f"{SIGN} --context-hex 610", "whole bytes in hex"),
        (f"{SIGN} --context a --context-hex 61", "not both"),
        (f"{SIGN} --prehash md5", "'md5'"),
        (f"{SIGN} --set operations=verify", "no sign"),
        (f"{SIGN} --message absent", "cannot read absent"),
        (f"{SIGN} --message .", "cannot read ."),
        (f"{SIGN} --signature m", "named twice"),
        (f"{SIGN} --secret-key pk", "holds 1312 bytes"),
        (f"{SIGN} --secret-key pk --signature sk", "looks like a secret key"),
        (VERIFY, "cannot read sig"),
        ("bench ml-dsa-44 --messages m", "not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, words, cause):
    assert cli(words).refused(cause)
    assert sorted(path.name for path in Path().iterdir()) == ["m", "pk", "sk"]


@pytest.mark.ci
def test_run_shows_measured_and_published_cycles(cli):
    ran = cli("run ml-dsa-65 --seed 1")
    assert (ran.status, ran.out.count(" ok\n")) == (0, 4)
    assert all(figure in ran.out for figure in ("49,437", "583,107", "Signing attempts: "))
    assert "Adams Bridge (masked)" in cli("run ml-dsa-87 --seed 1").out


@pytest.mark.ci
def test_bench_states_the_attempts(cli, monkeypatch):
    monkeypatch.setattr("ringsmith.measure.sustained.LEAST_DISTANCES", 2)
    Path("m").write_text('["a", "b", ""]')
    result = json.loads(cli("bench ml-dsa-44 --messages m --json --timeline").out)
    attempts = [len(rejections(44, SK, text)) + 1 for text in (b"a", b"b", b"")]
    mean = round(sum(attempts) / 3, 2)
    assert result["attempts"] == {"mean": mean, "min": min(attempts), "max": max(attempts)}
    assert (result["runs"], list(result["timeline"])) == (3, ["keygen", "sign", "verify"])
    wipe = result["command_to_command"]["sign"]["mean"] - result["cycles"]["sign"]["mean"]
    due = result["expected"]["cycles"]["sign"] + wipe
    assert result["sustained"]["sign"] == pytest.approx(due, rel=0.01)
    assert "Signing attempts: mean" in cli("bench ml-dsa-44 --runs 2").out
    assert cli("bench ml-kem-768 --messages m").refused("takes no messages")
    Path("m").write_text("[1]")
    assert cli("bench ml-dsa-44 --messages m").refused("list of messages")


@pytest.mark.slow
def test_the_boot_core_verifies_16_mib(cli):
    image, key = Random(0).randbytes(16 << 20), mldsa.MLDSA87PrivateKey.from_seed_bytes(bytes(32))
    Path("m").write_bytes(image)
    Path("pk").write_bytes(key.public_key().public_bytes_raw())
    Path("sig").write_bytes(key.sign(image))
    assert cli(f"{VERIFY.replace('44', '87')} --profile compact --set operations=verify") == VALID
