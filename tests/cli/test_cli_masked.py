"""The commands on a masked core, with its secrets in shares and with --clear."""

import json
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_768

from ringsmith.protocol import Operation
from ringsmith.sim import framing
from ringsmith.sim.stream import Streams

CORE = "ml-kem-768 --profile masked"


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


def test_list_offers_the_profile(cli):
    (family,) = json.loads(cli("list ml-kem-768 --json").out)["families"]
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
