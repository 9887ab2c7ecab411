"""The commands as a user meets them: output, files and exit status."""

import json
import os
from pathlib import Path
from random import Random

import pytest
from kyber_py.ml_kem import ML_KEM_768

import ringsmith
from ringsmith import InputError
from ringsmith.formats import files, values
from ringsmith.measure.reference import Reference

KEYGEN = "keygen ml-kem-768 --public-key pk --secret-key sk"
ENCAPS = "encaps ml-kem-768 --public-key pk --ciphertext ct --shared-secret ss"
DECAPS = "decaps ml-kem-768 --secret-key sk --ciphertext ct --shared-secret got"


def listing():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_list_gives_the_defaults(cli):
    family = json.loads(cli("list --json").out)["families"][0]
    assert family["options"]["profile"]["default"] == "fast"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a command"),
        ("rnu", "rnu"),
        ("run", "SCHEME"),
        ("run ml-kem-769", "unknown scheme 'ml-kem-769'"),
        ("run ml-kem-768 --set unroll=2", "'unroll' does not apply"),
        ("run ml-kem-768 --set profile", "name=value"),
        ("run ml-kem-768 --profile small", "'small'"),
        ("run ml-kem-768 --profile fast --set Profile=compact", "twice"),
        ("run ml-kem-768 --stall nan", "stall"),
        ("bench ml-kem-768 --runs 0", "--runs"),
        ("bench ml-kem-768 --seed -1", "seed"),
        ("synth ml-kem-768 --target gowin", "gowin"),
        ("synth ml-kem-768 --target ice40 --estimate", "only to --target ecp5"),
        ("synth ml-kem-768 --target xc7 --seeds 2", "only to --target ecp5"),
        ("synth ml-kem-768 --target xc7 --estimate", "only to --target ecp5"),
        ("synth ml-kem-768 --target ecp5 --estimate --seeds 2", "no --seeds"),
        ("kat ml-kem-768 absent.rsp", "cannot read absent.rsp"),
        ("keygen ml-kem --public-key pk --secret-key sk", "needs --level, one of 512, 768, 1024"),
        (f"{KEYGEN} --level 512", "512"),
        ("run ml-kem --level 65", "65"),
        ("run ml-kem --vcd wave.vcd", "give --level"),
        ("kat ml-kem-768 a b --respond c", "one prompt file"),
        ("keygen ntt --public-key pk --secret-key sk", "no keygen"),
        (f"{KEYGEN} --set operations=decaps", "no keygen"),
        ("keygen kyber-768 --public-key pk --secret-key sk --format pem", "no OID"),
        (f"{ENCAPS} --format pem", "pem"),
        ("sign ml-kem-768 --secret-key k --message m --signature s", "no sign"),
        ("bench ml-dsa-44 --runs 2 --messages m", "not both"),
        ("keygen ml-kem-768 --public-key k --secret-key ./k", "named twice"),
        ("keygen ml-kem-768 --public-key absent/pk --secret-key sk", "does not exist"),
        ("keygen ml-kem-768 --public-key . --secret-key sk", "is a directory"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(cli, words, cause):
    assert cli(words).refused(cause)
    assert not listing()


def test_run_shows_measured_and_published_cycles(cli):
    ran = cli("run ML_KEM_768")
    assert (ran.status, ran.out.count(" ok\n")) == (0, 4)
    (line,) = (line for line in ran.out.splitlines() if line.startswith("Bisheh-Niasar"))
    assert line.split()[-4:] == ["published", "2,667", "3,251", "4,805"]
    assert cli("run kyber768 --stall 0.3 --seed 1").out.count(" ok\n") == 6


def test_a_mismatch_fails_run_and_bench(cli, monkeypatch):
    honest = Reference.decaps
    monkeypatch.setattr(Reference, "decaps", lambda *a: lied(honest(*a)))

    def lied(step):
        step.expected["shared_secret"] = bytes(32)
        return step

    ran = cli("run ml-kem-768")
    assert (ran.status, ran.out.count("MISMATCH")) == (1, 2)  # decaps and decaps_seed
    ran = cli("bench ml-kem-768 --runs 1")
    assert (ran.status, ran.out) == (1, "")


@pytest.mark.parametrize("form", ["raw", "hex"])
def test_key_exchange_through_files(cli, form):
    for words in (KEYGEN, ENCAPS, DECAPS):
        assert cli(f"{words} --format {form}") == (0, "", "")
    made = {n: v if form == "raw" else bytes.fromhex(v.decode()) for n, v in listing().items()}
    assert sorted(made) == ["ct", "got", "pk", "sk", "ss"]
    assert made["ss"] == made["got"] == ML_KEM_768.decaps(made["sk"], made["ct"])
    assert {os.stat(name).st_mode & 0o777 for name in ("sk", "ss", "got")} == {0o600}


@pytest.mark.parametrize(("level", "form"), [(512, "pem"), (768, "hex"), (1024, "raw")])
def test_the_key_file_tells_the_level(cli, level, form):
    keygen, encaps, decaps = (words.replace("-768", "") for words in (KEYGEN, ENCAPS, DECAPS))
    for words in (f"{keygen} --level {level} --format {form}", encaps, decaps):
        assert cli(words) == (0, "", "")
    assert len(listing()["ct"]) == {512: 768, 768: 1088, 1024: 1568}[level]
    assert listing()["ss"] == listing()["got"]
    assert cli(decaps, "--level", 768 if level == 512 else 512).refused(f"of ml-kem-{level}")


def test_a_bare_seed_needs_a_level(cli):
    secret, ciphertext = ML_KEM_768.encaps(ML_KEM_768.key_derive(seed := bytes(range(64)))[0])
    Path("sk").write_bytes(seed)
    Path("ct").write_bytes(ciphertext)
    decaps = DECAPS.replace("-768", "")
    assert cli(decaps).refused("the bare seed in sk on ml-kem needs --level")
    assert cli(decaps, "--level", 768).status == 0
    assert Path("got").read_bytes() == secret


def test_run_and_bench_on_every_level(cli, monkeypatch):
    monkeypatch.setattr("ringsmith.measure.sustained.LEAST_DISTANCES", 1)
    names = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
    for option, due in (("", names), ("--level 768", names[1:2])):
        ran = cli(f"run ml-kem {option}")
        titles = [line.split()[0] for line in ran.out.splitlines() if line.startswith("ml-kem")]
        assert (ran.status, titles) == (0, due)
    result = json.loads(cli("bench ml-kem --runs 1 --json").out)
    assert (result["scheme"], list(result["levels"])) == ("ml-kem", names)
    means = [level["cycles"]["decaps"]["mean"] for level in result["levels"].values()]
    assert means[0] < means[1] < means[2] == result["cycles"]["decaps"]["mean"]
    out = cli("bench ml-kem --runs 1 --level 512").out
    assert f" {means[0]:,.0f} " in out
    assert "decaps_seed" in out.partition("seed and slot keys")[2]


def test_a_secret_key_is_replaced_only_by_force(cli):
    cli(KEYGEN)
    cli(ENCAPS)
    before = listing()
    assert cli(KEYGEN).refused("--force")
    assert cli("keygen ml-kem-768 --public-key sk --secret-key new").refused("--force")
    assert cli(ENCAPS.replace("secret ss", "secret sk")).refused("--force")
    assert cli(DECAPS.replace("got", "sk --force")).refused("named twice")
    assert listing() == before
    os.chmod("sk", 0o644)
    assert cli(f"{KEYGEN} --force").status == 0
    assert listing()["sk"] != before["sk"]
    assert os.stat("sk").st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (b"\xff" * 1184, "modulus check"),
        (b"\xff" * 800, "of ml-kem-512 does, but a public key of ml-kem-768 is 1184 bytes"),
        (b"01" * 592, "holds 592 bytes in hex"),
        (b"", "holds 0 bytes"),
        (b"-----BEGIN PUBLIC KEY-----\n", "PEM"),
        (bytes(values.LIMIT + 1), "limit of 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_key_file(cli, key, cause):
    Path("pk").write_bytes(key)
    assert cli(ENCAPS).refused(cause)
    assert list(listing()) == ["pk"]


@pytest.mark.parametrize(
    "data",
    [b"\x0a\xb1\x20", b"0AB120", b"0x0ab120\r\n", b"0a:b1:\n 20", "0ab120\r\n".encode("utf-16")],
)
def test_values_are_read_in_any_spelling(tmp_path, data):
    (tmp_path / "value").write_bytes(data)
    assert values.read(tmp_path / "value", 3, "it") == b"\x0a\xb1\x20"


def test_one_failed_write_leaves_every_file_as_it_was(tmp_path):
    (tmp_path / "key").write_bytes(b"old")
    first = (files.Output(tmp_path / "other"), b"new")
    for second in (files.Output(tmp_path / "key", replace=False), files.Output(tmp_path / "a/b")):
        with pytest.raises(InputError, match="cannot write"):
            files.write_all([first, (second, b"new")])
        assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_bench_counts_what_the_library_counts(cli, monkeypatch):
    monkeypatch.setattr("ringsmith.measure.sustained.LEAST_DISTANCES", 1)
    result = json.loads(cli("bench ml-kem-768 --runs 1 --json --timeline").out)
    assert (result["version"], list(result["cycles"])) == (1, ["keygen", "encaps", "decaps"])
    with ringsmith.simulate("ml-kem-768") as core:
        for step in Reference("ml-kem-768").exchange(Random(0)):
            cycles = getattr(core, step.method)(**step.inputs).cycles
            assert result["cycles"][step.method] == {"mean": cycles, "min": cycles, "max": cycles}
            assert result["command_to_command"][step.method]["min"] > cycles
            rows = result["timeline"][step.method]
            assert (rows["input"][0][0], rows["output"][-1][1]) == (0, cycles)
    assert all(result["timeline"]["decaps"][unit] for unit in ("sponge", "ntt"))
    assert "\nsponge " in cli("bench ml-kem-768 --runs 1 --timeline").out


@pytest.mark.ci
def test_bench_writes_a_waveform(cli):
    assert cli("bench ml-kem-512 --vcd wave.vcd").status == 0
    assert "m_axis_tdata" in Path("wave.vcd").read_text()


def test_a_waveform_does_not_replace_the_messages(cli):
    Path("texts.json").write_text('["hello"]')
    assert cli("bench ml-dsa-44 --messages texts.json --vcd texts.json").refused("named twice")
    assert Path("texts.json").read_text() == '["hello"]'
