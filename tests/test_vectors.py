"""NIST's and CCTV's files under RINGSMITH_VECTORS, through ``ringsmith kat``."""

import json
import os
from pathlib import Path

import pytest

VECTORS = Path(os.environ["RINGSMITH_VECTORS"]).absolute()
LEVELS = [512, 768, 1024]


def kat(cli, scheme, *paths):
    ran = cli(f"kat {scheme} --json", *paths)
    assert ran.status == 0, ran
    return json.loads(ran.out)


@pytest.mark.parametrize(
    ("level", "profile"), [*((level, "fast") for level in LEVELS), (768, "compact")]
)
def test_every_acvp_case_with_an_expanded_key(cli, level, profile):
    prompts = sorted(VECTORS.glob("acvp/ML-KEM-*/prompt.json"))
    groups = [group for path in prompts for group in json.loads(path.read_text())["testGroups"]]
    due = sum(
        len(group["tests"])
        for group in groups
        if group["parameterSet"] == f"ML-KEM-{level}" and group.get("keyFormat") != "seed"
    )
    result = kat(cli, f"ml-kem-{level} --profile {profile}", *prompts)
    assert result["passed"] == due
    assert result["skipped"] == sum(len(group["tests"]) for group in groups) - due


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("folder", ["intermediate", "modulus", "strcmp", "unluckysample"])
def test_cctv(cli, folder, level):
    path = VECTORS / "cctv/ML-KEM" / folder / f"ML-KEM-{level}.txt"
    due = len(path.read_text().split()) if folder == "modulus" else 1
    assert kat(cli, f"ml-kem-{level} --stall 0.2", path)["passed"] == due


@pytest.mark.parametrize("level", LEVELS)
def test_kyber_response_files(cli, level):
    path = VECTORS / f"kat/Kyber{level}.rsp"
    assert kat(cli, f"kyber-{level}", path)["passed"] == path.read_text().count("count = ")
