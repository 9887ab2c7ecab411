"""An export stands alone, and replaces nothing but an earlier export."""

import json
import re
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512

from ringsmith import catalog, toolchain
from ringsmith.design import Design
from ringsmith.flow import export
from ringsmith.sim import open_core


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


def test_any_exports_compile_in_one_design(cli, tmp_path):
    choices = ["ml-kem-512", "ml-kem-512 --profile compact", "kyber-512 --name kyber"]
    choices += ["ml-dsa-44", "ml-dsa-87 --profile compact --set operations=verify"]
    sources, instances = [], ""
    for number, choice in enumerate(choices):
        assert cli(f"export {choice} -o {number}").status == 0
        sources += [f"{number}/{source}" for source in manifest(str(number))["sources"]]
        instances += f"  {manifest(str(number))['top']} u_{number} ();\n"
    Path("all.sv").write_text(f"module all;\n{instances}endmodule\n")
    flags = ["--lint-only", "-Wno-PINMISSING", "-Werror-MODDUP", "--top-module", "all"]
    toolchain.verilator().run([*flags, *sources, "all.sv"], tmp_path / "lint.log")


def test_the_manifest_names_the_message_forms(cli):
    every = {"pure": 0, "pre-hash": 1, "internal": 2, "external-mu": 3}
    for scheme, forms in (("ml-dsa-44", every), ("dilithium-2", {"internal": 2})):
        assert cli(f"export {scheme} -o out").status == 0
        found = {name: c["message_forms"] for name, c in manifest("out")["commands"].items()}
        assert found == {"keygen": {}, "sign": forms, "verify": forms}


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


def test_a_failed_write_keeps_the_earlier_export(cli, monkeypatch):
    cli("export ml-kem-512 -o out")
    before = tree(".")
    monkeypatch.setattr(export, "plan", lambda *_: {"a": "a file", "a/b": "not a directory"})
    assert cli("export ml-kem-512 -o out").refused("cannot write out")
    assert tree(".") == before
