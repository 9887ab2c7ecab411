"""The commands on a masked core, with its secrets in shares and with --clear."""

import json
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

from ringsmith.protocol import Operation
from ringsmith.sim import framing
from ringsmith.sim.stream import Streams

CORE = "ml-kem-768 --profile masked"
SIGNER = "ml-dsa-44 --profile masked --set slots=1"


@pytest.fixture
def sent(monkeypatch):
    """Notes the operation of each command that a core gets, and whether it is in shares."""
    commands, exchange = [], Streams.exchange

    def noting(self, beats, **how):
        if beats:
            header = beats[0].data.to_bytes(8, "little")
            commands.append((framing.header_of(header)["operation"], framing.is_shared(header)))
        return exchange(self, beats, **how)

    monkeypatch.setattr(Streams, "exchange", noting)
    return commands


@pytest.mark.parametrize("flag", ["", "--clear"])
def test_a_key_exchange_through_files(cli, sent, flag):
    assert cli(f"keygen {CORE} --public-key pk --secret-key sk --format raw").status == 0
    assert (
        cli(f"encaps {CORE} --public-key pk --ciphertext ct --shared-secret ss {flag}").status == 0
    )
    assert sent[-2:] == [(Operation.RESEED, False), (Operation.ENCAPS, not flag)]
    assert (
        cli(f"decaps {CORE} --secret-key sk --ciphertext ct --shared-secret got {flag}").status == 0
    )
    assert sent[-1] == (Operation.DECAPS, not flag)
    secret_key, ciphertext, *secrets = (Path(n).read_bytes() for n in ("sk", "ct", "ss", "got"))
    assert secrets == [ML_KEM_768.decaps(secret_key, ciphertext)] * 2


@pytest.mark.parametrize("flag", ["", "--clear"])
@pytest.mark.parametrize("command", ["run", "bench --runs 1"])
def test_every_operation_agrees_with_the_reference(cli, sent, command, flag):
    assert cli(f"{command} {CORE} {flag}").status == 0
    assert {shared for code, shared in sent if code == Operation.DECAPS} == {not flag}


@pytest.mark.parametrize(
    "flag",
    [pytest.param("", marks=pytest.mark.ci), pytest.param("--clear", marks=pytest.mark.slow)],
)
def test_a_signature_through_files(cli, sent, flag):
    Path("m").write_bytes(message := bytes(range(251)) * 300)  # more than one packet
    assert cli(f"keygen {SIGNER} --public-key pk --secret-key sk --format raw {flag}").status == 0
    assert sent == [(Operation.RESEED, False), (Operation.KEYGEN, not flag)]
    files = "--message m --signature s --context hi"
    assert cli(f"sign {SIGNER} --secret-key sk {files} --deterministic {flag}").status == 0
    assert sent[-3:] == [(Operation.RESEED, False), *[(Operation.SIGN, not flag)] * 2]
    due = ML_DSA_44.sign(Path("sk").read_bytes(), message, b"hi", deterministic=True)
    assert Path("s").read_bytes() == due
    sent.clear()
    assert cli(f"verify {SIGNER} --public-key pk {files}").out == "valid\n"
    assert {code for code, _ in sent} == {Operation.VERIFY}


@pytest.mark.slow
def test_the_public_key_of_a_signers_seed(cli):
    assert cli(f"keygen {SIGNER} --public-key pk --secret-key sk").status == 0
    assert cli(f"public-key {SIGNER} --secret-key sk --public-key again").status == 0
    assert Path("again").read_bytes() == Path("pk").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["", "--clear"])
@pytest.mark.parametrize("command", ["run", "bench --runs 1"])
def test_every_operation_of_a_signer_agrees_with_the_reference(cli, sent, command, flag):
    assert cli(f"{command} {SIGNER} {flag}").status == 0
    assert {shared for code, shared in sent if code == Operation.SIGN} == {not flag}


@pytest.mark.parametrize("scheme", ["ml-kem-768", "ml-dsa-44"])
def test_list_offers_the_profile(cli, scheme):
    (family,) = json.loads(cli(f"list {scheme} --json").out)["families"]
    assert "masked" in family["options"]["profile"]["choices"]


def test_explore_counts_its_cycles(cli):
    sweep = (
        'schemes = ["ml-kem-768"]\nmeasure = ["cycles"]\nruns = 1\n[options]\nprofile = "masked"'
    )
    Path("s.toml").write_text(sweep)
    assert cli("explore s.toml -o out").status == 0
    (point,) = json.loads(Path("out/results.json").read_text())["points"]
    assert (
        point["options"]["profile"] == "masked" and point["cycles"]["cycles"]["decaps"]["mean"] > 0
    )
