"""The toy scheme of docs/adding-a-scheme.md, from the very file that the guide shows."""

import runpy
import subprocess
import sys

import pytest

from ringsmith import ConfigError, catalog
from support import ROOT

TOY = ROOT / "examples/toy_scheme.py"


@pytest.mark.ci
def test_the_file_runs_by_itself():
    done = subprocess.run([sys.executable, TOY], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("agrees with the model") == 3


@pytest.fixture
def family(monkeypatch):
    monkeypatch.setattr(catalog, "FAMILIES", list(catalog.FAMILIES))
    catalog.register(toy := runpy.run_path(str(TOY))["FAMILY"])
    return toy


def test_the_tools_take_a_registered_scheme(cli, family, tmp_path):
    ran = cli("bench toy --runs 5 --timeline")
    assert ran.status == 0 and "sampler" in ran.out
    assert cli("export toy -o out").status == 0
    assert "not for protecting data" in (tmp_path / "out" / "README.md").read_text()


def test_a_name_can_be_registered_once(family):
    with pytest.raises(ConfigError, match="already a scheme named toy"):
        catalog.register(family)
