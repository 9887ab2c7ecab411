"""Finding and installing the tools, and ringsmith itself installed away from the checkout."""

import io
import json
import os
import shutil
import site
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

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


@pytest.mark.ci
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


def channel_with_icarus(directory):
    """Write a conda channel whose one package is a script that passes for Icarus."""
    index = {"name": "iverilog", "version": "13.0", "build": "0", "build_number": 0, "depends": []}
    index["subdir"] = "noarch"
    script = b"#!/bin/sh\necho Icarus Verilog version 13.0 from the mirror\n"
    paths = {"paths_version": 1, "paths": [{"_path": "bin/iverilog", "path_type": "hardlink"}]}
    contents = {"info/index.json": index, "info/paths.json": paths}
    (directory / "noarch").mkdir(parents=True)
    with tarfile.open(package := directory / "noarch/iverilog-13.0-0.tar.bz2", "w:bz2") as archive:
        files = {name: json.dumps(content).encode() for name, content in contents.items()}
        for name, data in {**files, "bin/iverilog": script}.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755
            archive.addfile(member, io.BytesIO(data))
    (directory / "noarch/repodata.json").write_text(json.dumps({"packages": {package.name: index}}))


@pytest.mark.parametrize("form", ["folder", "url"])
def test_the_installer_takes_a_mirror(tmp_path, form):
    channel_with_icarus(tmp_path / "mirror")
    done = run(
        *(sys.executable, "-c", "import ringsmith.toolchain as t; print(t.icarus().ask('-V'))"),
        cwd=tmp_path,
        PATH=str(tmp_path / "bin"),
        RINGSMITH_CACHE=str(tmp_path / "c"),
        RINGSMITH_NO_INSTALL="",
        RINGSMITH_CONDA_MIRROR="mirror" if form == "folder" else (tmp_path / "mirror").as_uri(),
    )
    assert "from the mirror" in done.stdout, done.stderr
    assert "downloaded from the mirror in RINGSMITH_CONDA_MIRROR" in done.stderr


@pytest.mark.ci
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_copy_runs_outside_the_checkout(tmp_path, source):
    def must(*command, cwd=tmp_path):
        done = run(*command, cwd=cwd, PYTHONPATH="")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    copy = tmp_path / "copy"
    for name in ("src", "rtl", "driver", "docs", "benchmarks"):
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
    must(tmp_path / "env/bin/ringsmith", "export", "ml-kem-768", "-o", "core")
    assert "## Response" in (tmp_path / "core" / "protocol.md").read_text()
