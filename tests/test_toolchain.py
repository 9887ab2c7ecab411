"""Finding and installing the tools, and ringsmith itself installed away from the checkout."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from ringsmith import ToolError, cache, toolchain

ROOT = Path(__file__).parents[1]


def run(*command, cwd, **variables):
    return subprocess.run(
        command, cwd=cwd, env=os.environ | variables, input="", capture_output=True, text=True
    )


def tools(tmp_path, **variables):
    """Run `ringsmith tools` with an empty cache, and tmp_path/bin as all of PATH."""
    variables = {"PATH": str(tmp_path / "bin"), "RINGSMITH_CACHE": str(tmp_path / "c"), **variables}
    return run(sys.executable, "-m", "ringsmith", "tools", cwd=tmp_path, **variables)


def fake(tmp_path, name, banner):
    path = tmp_path / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{banner}'\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("programs", "cause"),
    [
        ({}, "verilator is not on PATH"),
        ({"verilator": "Verilator 5.006 2023-01-22"}, "5.006, older than"),
        ({"verilator": "no version here"}, "does not run"),
        ({"verilator": "Verilator 5.052"}, "no C++ compiler"),
        ({"verilator": "Verilator 5.052", "c++": "g++", "yosys": "Yosys 0.9"}, "0.9, older than"),
        ({"verilator": "Verilator 5.052", "c++": "g++", "yosys": "Yosys 0.70"}, "no read_slang"),
    ],
)
def test_unsuitable_tools_are_explained_and_the_install_can_be_refused(tmp_path, programs, cause):
    for name, banner in programs.items():
        fake(tmp_path, name, banner)
    done = tools(tmp_path, RINGSMITH_NO_INSTALL="1")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert not (tmp_path / "c").exists()


@pytest.mark.slow
def test_missing_tools_are_installed_once_after_saying_so(tmp_path):
    fake(tmp_path, "verilator", "Verilator 4.0")
    fake(tmp_path, "yosys", "Yosys 0.1")
    path = f"{tmp_path / 'bin'}:{os.defpath}"
    first = tools(tmp_path, PATH=path, RINGSMITH_NO_INSTALL="", RINGSMITH_QUIET="1")
    assert first.returncode == 0, first.stderr
    assert first.stderr.count("will be downloaded from conda-forge") == 2
    again = tools(tmp_path, PATH=path, RINGSMITH_NO_INSTALL="1")
    assert (again.returncode, again.stdout, again.stderr) == (0, first.stdout, "")
    shutil.rmtree(tmp_path / "c")


def test_a_failed_cache_entry_is_made_again_from_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGSMITH_CACHE", str(tmp_path))

    def fail(directory):
        (directory / "half").touch()
        toolchain.Tool((sys.executable,), "").run(["-c", "exit('error: no')"], directory / "x.log")

    with pytest.raises(ToolError, match=r"x failed: error: no \(log: "):
        cache.entry("kind", 1, fail)
    made = cache.entry("kind", 1, lambda directory: (directory / "whole").touch())
    assert [path.name for path in made.glob("[a-z]*")] == ["whole"]
    assert cache.entry("kind", 1, fail) == made != cache.locate("kind", 2)


def test_an_unusable_cache_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RINGSMITH_CACHE", str(tmp_path / "file"))
    with pytest.raises(ToolError, match="RINGSMITH_CACHE"):
        cache.entry("kind", 1, print)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_copy_runs_outside_the_checkout(tmp_path, source):
    def must(*command, cwd=tmp_path):
        done = run(*command, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    copy = tmp_path / "copy"
    for name in ("src", "rtl", "driver", "benchmarks"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":  # by way of the source distribution, which this checks too
        must(sys.executable, "-m", "build", "--outdir", "dist", copy)
        (requirement,) = tmp_path.glob("dist/*.whl")
    else:
        must("git", "init", "-q", cwd=copy)
        must("git", "add", ".", cwd=copy)
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        must("git", *identity, "-c", "commit.gpgsign=false", "commit", "-qm", "copy", cwd=copy)
        requirement = f"git+{copy.as_uri()}"

    python = tmp_path / "env/bin/python"
    must(sys.executable, "-m", "venv", "--without-pip", "env")
    must(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    shutil.rmtree(copy)
    # The dependencies are borrowed. A path added this way does not bring the editable install.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    where = must(python, "-c", "import ringsmith.sources as s; print(s.RTL_DIR)")
    assert Path(where.strip()).is_relative_to(packages)
    assert must(tmp_path / "env/bin/ringsmith", "run", "ml-kem-768").count(" ok\n") == 4
