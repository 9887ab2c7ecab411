"""The commands on the core for both standards."""

import json
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

from ringsmith.formats.algorithms import OIDS

CORE = "ml-kem-dsa"


def test_key_files_tell_their_standard_and_level(cli):
    Path("text").write_bytes(b"both")
    for command in (
        f"keygen {CORE} --level ml-kem-512 --public-key ek --secret-key dk --format raw",
        f"keygen {CORE} --level ml-dsa-44 --public-key pk.pem --secret-key sk.pem",
        f"encaps {CORE} --public-key ek --ciphertext ct --shared-secret ss",
        f"decaps {CORE} --secret-key dk --ciphertext ct --shared-secret got",
        f"sign {CORE} --secret-key sk.pem --message text --signature sig",
        f"verify {CORE} --public-key pk.pem --message text --signature sig",
        f"public-key {CORE} --secret-key dk --public-key ek2",
        f"public-key {CORE} --secret-key sk.pem --public-key pk --format raw",
    ):
        assert (ran := cli(command)).status == 0, (command, ran.err)
    files = {path.name: path.read_bytes() for path in Path().iterdir()}
    assert files["ss"] == files["got"] == ML_KEM_512.decaps(files["dk"], files["ct"])
    assert files["ek2"] == files["ek"] and ML_DSA_44.verify(files["pk"], b"both", files["sig"])

    swapped = cli(f"encaps {CORE} --public-key pk.pem --ciphertext c --shared-secret s")
    assert swapped.refused("holds a key of ml-dsa-44, not of ml-kem-512")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keygen --public-key p --secret-key s", "needs --level, one of ml-kem-512, "),
        ("public-key --secret-key seed --public-key p", "bare seed in seed on ml-kem-dsa needs"),
        ("sign --level 768 --secret-key seed --message seed --signature s", "ml-kem-768 has no"),
        (
            "sign --set operations=decaps,verify --secret-key seed --message seed --signature s",
            "has no sign; it has decaps, verify",
        ),
    ],
)
def test_refusals(cli, words, cause):
    Path("seed").write_bytes(bytes(range(100, 132)))
    assert cli(words, CORE).refused(cause)


def test_run_tries_all_six_levels(cli):
    ran = cli(f"run {CORE} --seed 1")
    assert ran.status == 0 and all(f"{level} (" in ran.out for level in OIDS)


@pytest.mark.slow
def test_bench_shows_the_top_level_of_each_standard(cli):
    shown = cli(f"bench {CORE} --runs 1 --timeline").out
    assert [level for level in OIDS if f"{level} (" in shown] == ["ml-kem-1024", "ml-dsa-87"]
    assert "\ndecaps: " in shown and "\nverify: " in shown


@pytest.mark.ci
def test_explore_counts_every_operation(cli):
    Path("s.toml").write_text(f'schemes = ["{CORE}"]\nmeasure = ["cycles"]\nruns = 1')
    assert cli("explore s.toml -o out").status == 0
    (point,) = json.loads(Path("out/results.json").read_text())["points"]
    assert list(point["cycles"]["cycles"]) == ["keygen", "encaps", "decaps", "sign", "verify"]
