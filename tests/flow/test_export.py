"""An export stands alone, and replaces nothing but an earlier export."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512

from ringsmith import cache, catalog, protocol, toolchain
from ringsmith.design import Design
from ringsmith.flow import export, recorded
from ringsmith.sim import open_core
from support import ROOT


def manifest(directory):
    return json.loads(Path(directory, "manifest.json").read_text())


def tree(directory):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


def test_manifest_and_prefix(cli):
    assert cli("export ml-kem-768 -o deep/out --name Left").status == 0
    found = manifest("deep/out")
    assert (found["version"], found["top"], found["largest_response"]) == (1, "Left_core", 2408)
    assert {"name": "public_key", "offset": 1152, "size": 1184} in found["commands"]["keygen"][
        "response"
    ]
    assert found["commands"]["decaps"]["wipe_cycles"] > 0
    for source in found["sources"]:
        text = Path("deep/out", source).read_text()
        declared = re.findall(r"^(?:module|package) (\w+)", text, re.MULTILINE)
        assert declared == [Path(source).stem]
        assert declared[0].startswith("Left_")
        assert not re.search(r"\brs_|`include|\$readmem", text)


@pytest.mark.ci
def test_any_exports_compile_in_one_design(cli, tmp_path):
    choices = ["ml-kem-512", "ml-kem-512 --profile compact", "kyber-512 --name kyber"]
    choices += ["ml-dsa-44", "ml-dsa-87 --profile compact --set operations=verify"]
    sources, instances = [], ""
    for number, choice in enumerate(choices):
        assert cli(f"export {choice} -o {number}").status == 0
        found = manifest(str(number))
        parts = [found, *found["wrappers"].values()]
        sources += [f"{number}/{source}" for part in parts for source in part["sources"]]
        instances += f"  {parts[number % len(parts)]['top']} u_{number} ();\n"
    Path("all.sv").write_text(f"module all;\n{instances}endmodule\n")
    flags = ["--lint-only", "-Wno-PINMISSING", "-Werror-MODDUP", "--top-module", "all"]
    toolchain.verilator().run([*flags, *dict.fromkeys(sources), "all.sv"], tmp_path / "lint.log")


@pytest.mark.ci
@pytest.mark.parametrize("timescale", ["`timescale 1ns / 1ps\n", ""])
def test_an_export_lints_beside_files_with_or_without_a_timescale(cli, tmp_path, timescale):
    cli("export ml-kem-512 --profile compact --set operations=keygen --name kem -o out")
    body = "/* verilator lint_off PINMISSING */ kem_core_axil u_core ();"
    Path("out/top.sv").write_text(f"{timescale}module top;\n{body}\nendmodule\n")
    for files in (["-f", "files_axi4_lite.f", "top.sv"], ["top.sv", "-f", "files_axi4_lite.f"]):
        arguments = ["--lint-only", *files, "--top-module", "top"]
        toolchain.verilator().run(arguments, tmp_path / "out" / "lint.log")
    assert not [path for path, text in tree("out/rtl").items() if b"`timescale" in text]


@pytest.mark.parametrize(
    "scheme", ["ml-kem --set slots=1", "ml-dsa-65", "ml-kem-dsa", "ntru-hrss-701"]
)
def test_the_data_sheet_is_right_for_each_command_and_stands_alone(cli, scheme):
    cli(f"export {scheme} --name ip -o out")
    found, sheet = manifest("out"), Path("out/README.md").read_text()
    for name, level in found["levels"].items():
        table = sheet.split(f"{name} has `parameter_set` {level['parameter_set']}.")[1]
        for command, facts in level["commands"].items():
            row = next(line for line in table.splitlines() if line.startswith(f"| `{command}` |"))
            fields = [
                (f["name"], f["size"], f["offset"]) for f in facts["request"] + facts["response"]
            ]
            assert re.findall(r"`(\w+)` (\d+) @(\d+)", row) == [tuple(map(str, f)) for f in fields]
    assert all(f"0x{code:04X} | `{name}`" in sheet for name, code in found["statuses"].items())
    assert "ip_self_test" in sheet and "ip_pairwise_test" in sheet and "docs/" not in sheet
    assert "Version 2.0, January 2004" in Path("out/LICENSE").read_text()


def test_the_manual_has_the_data_sheets_statuses():
    manual = ROOT / "docs" / "protocol.md"
    assert protocol.statuses_markdown() in manual.read_text()


def test_the_manifest_names_the_message_forms(cli):
    every = {"pure": 0, "pre-hash": 1, "internal": 2, "external-mu": 3}
    for scheme, forms in (("ml-dsa-44", every), ("dilithium-2", {"internal": 2})):
        assert cli(f"export {scheme} -o out").status == 0
        found = {name: c["message_forms"] for name, c in manifest("out")["commands"].items()}
        assert [found[name] for name in ("keygen", "sign", "verify")] == [{}, forms, forms]


@pytest.mark.ci
def test_exported_files_still_compute(cli):
    cli("export ml-kem-512 -o out")
    found, design = manifest("out"), catalog.compile_design(catalog.configure("ml-kem-512"))
    sources = {source: Path("out", source).read_text() for source in found["sources"]}
    exported = Design(design.config, found["top"], sources, found["parameter_set"], design.commands)
    with open_core(exported) as core:
        keys = core.keygen(randomness=bytes(64))
    assert (keys.public_key, keys.secret_key) == ML_KEM_512.key_derive(bytes(64))


@pytest.mark.parametrize(
    "name", ["", "1st", "a b", "../x", "a;b", "a__b", "é", "a\n", "a" * 49, "verilator_x"]
)
def test_a_name_must_be_an_identifier(cli, name):
    assert cli("export ml-kem-512 -o out --name", name).refused("the name")
    assert not tree(".")


def test_an_earlier_export_is_replaced_whole(cli):
    Path("out").mkdir()
    assert cli("export ml-kem-512 -o out --name old").status == 0
    assert cli("export ml-kem-512 -o out --name new").status == 0
    assert not [path for path in tree(".") if path.name.startswith("old_")]
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_other_files_are_never_lost(cli):
    cli("export ml-kem-512 -o out")
    Path("out/rtl/mine.sv").write_text("mine")
    Path("theirs").mkdir()
    Path("theirs/manifest.json").write_text('{"sources": []}')
    before = tree(".")
    assert cli("export ml-kem-512 -o out").refused("mine.sv is not part of")
    assert cli("export ml-kem-512 -o theirs").refused("not an export")
    assert cli("export ml-kem-512 -o out/README.md").refused("not a directory")
    assert cli("export ml-kem-512 -o .").refused("current directory")
    assert tree(".") == before


def test_an_export_whose_manifest_lists_only_sources_is_replaced(cli):
    cache.write_tree(Path("out"), {"rtl/a.sv": "", "README.md": "", "files.f": ""})
    Path("out/manifest.json").write_text('{"generator": "ringsmith 0", "sources": ["rtl/a.sv"]}')
    assert cli("export ml-kem-512 -o out").status == 0
    assert not Path("out/rtl/a.sv").exists()


@pytest.mark.parametrize("scheme", ["ml-kem --set slots=2", "ntt"])
def test_the_manifest_lists_every_file_and_each_has_the_prefix(cli, scheme):
    assert cli(f"export {scheme} -o out --name mine").status == 0
    found, files = manifest("out"), tree("out")
    assert {Path("out", name) for name in found["files"]} == set(files)
    assert not [path for path, text in files.items() if re.search(rb"\b(rs|RS)_", text)]
    assert ("driver" in found, "wrappers" in found) == (scheme != "ntt",) * 2


def test_the_manifest_describes_every_level(cli):
    cli("export ml-kem --set slots=2 -o out")
    found = manifest("out")
    ciphertexts = {
        name: (level["parameter_set"], level["commands"]["decaps_slot"]["request"][0]["size"])
        for name, level in found["levels"].items()
    }
    assert ciphertexts == {
        "ml-kem-512": (1, 768),
        "ml-kem-768": (2, 1088),
        "ml-kem-1024": (3, 1568),
    }
    assert (found["slots"], found["largest_response"]) == (2, 3176)


def test_the_data_sheet_has_figures_only_of_that_very_configuration(cli, monkeypatch):
    area = {"xc7": {"lut": 12345, "ff": 1, "dsp": 2, "bram36": 3.5}}
    known = {"version": 1, "records": {"ml-kem-512 profile=compact": area}}
    Path("records.json").write_text(json.dumps(known))
    monkeypatch.setattr(recorded, "PATH", Path("records.json"))
    for options, missing in (("", 2), ("--set slots=1", 3), ("--set operations=decaps", 3)):
        assert cli(f"export ml-kem-512 --profile compact {options} -o out").status == 0
        sheet = Path("out/README.md").read_text()
        assert sheet.count("not on record") == missing
        assert ("12,345 LUT, 1 FF, 2 DSP, 3.5 BRAM36" in sheet) == (missing == 2)


@pytest.mark.slow
def test_the_wheel_exports_the_same_files(cli):
    root = ROOT
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", ".", root], check=True)
    zipfile.ZipFile(next(Path().glob("*.whl"))).extractall("site")
    command = [sys.executable, "-m", "ringsmith", "export", "ml-kem-768", "-o", "../out"]
    subprocess.run(command, cwd="site", check=True)  # -m finds the package there first
    from_wheel = tree("out")
    assert cli("export ml-kem-768 -o out").status == 0
    assert tree("out") == from_wheel


def test_a_failed_write_keeps_the_earlier_export(cli, monkeypatch):
    cli("export ml-kem-512 -o out")
    before = tree(".")
    monkeypatch.setattr(export, "plan", lambda *_: {"a": "a file", "a/b": "not a directory"})
    assert cli("export ml-kem-512 -o out").refused("cannot write out")
    assert tree(".") == before
