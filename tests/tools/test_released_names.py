"""The released commands that now hand over to tools/."""

import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT


def run(module, *arguments, cwd, path):
    command = [sys.executable, "-m", f"ringsmith.{module}", *arguments]
    environment = os.environ | {"PYTHONPATH": str(path)}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A copy of the package with no checkout around it."""
    site = tmp_path_factory.mktemp("installed") / "site"
    shutil.copytree(ROOT / "src", site, ignore=shutil.ignore_patterns("__pycache__"))
    return site


@pytest.mark.parametrize("module", ["measure.tables", "explore.pages", "explore.host"])
def test_without_a_checkout_they_say_so(installed, tmp_path, module):
    done = run(module, cwd=tmp_path, path=installed)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "run it at the top of a checkout" in done.stderr


@pytest.mark.slow
def test_in_a_checkout_they_write_its_pages(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text("<!-- table: sources -->\n<!-- end table -->\n")
    done = run("measure.tables", cwd=tmp_path, path=ROOT / "src")
    assert done.returncode == 0, done.stderr
    assert {"wrote README.md", "wrote docs/pareto.svg"} <= set(done.stdout.splitlines())
    assert "Dang et al." in (tmp_path / "README.md").read_text()
    done = run("explore.pages", "no-such-sweep", cwd=tmp_path, path=ROOT / "src")
    assert (done.returncode, "no-such-sweep" in done.stderr) == (2, True)
