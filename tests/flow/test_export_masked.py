"""What the export of a masked core adds: gadgets, constraints, and vectors in shares."""

import re

import pytest

from ringsmith import ToolError
from support.exports import Exported, in_tcl, in_verilator


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    directory = tmp_path_factory.mktemp("masked") / "core"
    return Exported(directory, "ml-kem-768", "kem", profile="masked", slots=1)


@pytest.fixture(scope="module")
def signer(tmp_path_factory):
    directory = tmp_path_factory.mktemp("signer") / "core"
    return Exported(directory, "ml-dsa-44", "dsa", profile="masked", slots=1)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return Exported(tmp_path_factory.mktemp("plain") / "core", "ml-kem-512", profile="compact")


def text_of(exported, path):
    return (exported.directory / path).read_text()


def test_each_gadget_is_a_module_with_the_ports_and_latency_that_are_listed(exported):
    assert {"kem_masked_and", "kem_masked_chi", "kem_gate"} <= exported["gadgets"].keys()
    for module, gadget in exported["gadgets"].items():
        source = exported.sources()[gadget["source"]]
        ports = {name: size for size, name in re.findall(r"put +logic *(\S*) +(\w+)", source)}
        shares = {name for name, size in ports.items() if size.startswith("[1:0][")}
        assert f"module {module} " in source
        assert shares == {*gadget["shares_in"], *gadget["shares_out"]}
        assert {*gadget["random"], *gadget["opened"]} <= ports.keys() - shares
        assert re.search(rf"Latency: +{gadget['latency']} cycle", source)


def test_the_manifest_and_the_data_sheet_tell_how_to_share(exported):
    sheet, decaps = text_of(exported, "README.md"), exported["commands"]["decaps"]
    assert exported["masked"] and exported["header"]["shared"] == {"shift": 23, "bits": 1}
    assert decaps["shareable"] and decaps["request"][1]["secret"] == [[0, 1152], [2368, 32]]
    assert not exported["commands"]["keygen"]["shareable"]
    assert "first-order masked, checked in simulation only" in sheet and "not masked" not in sheet
    assert "| `shared` | 23 |" in sheet and "| `decaps` | yes | 1184 | 32 |" in sheet
    assert "ML-KEM's `keygen` has no form" in sheet and "ML-DSA key" not in sheet


@pytest.mark.ci
def test_they_tell_a_signers_secrets_too(signer):
    sheet, commands = text_of(signer, "README.md"), signer["commands"]
    key = [[32, 32], [128, 768]]
    assert [field["secret"] for field in commands["sign"]["request"]] == [key, [[0, 32]]]
    assert [field["secret"] for field in commands["keygen"]["response"]] == [[], key]
    assert signer["largest_response"] == 8 + 1312 + 2560 + 800
    assert not commands["verify"]["needs_masks"] and "| `verify` | yes" not in sheet
    assert "| `keygen` | yes | 32 | 800 |" in sheet and "| `sign` | yes | 832 | 0 |" in sheet
    assert "t0 count as public" in sheet and "has no form in shares" not in sheet


@pytest.mark.ci
def test_the_vectors_mark_each_run_of_a_signing_keys_share(signer):
    commands = text_of(signer, signer["testbench"]["vectors"]).split("// command ")

    def response(title):
        (lines,) = (one for one in commands if f": ml-dsa-44 {title}\n" in one)
        return re.findall(r"^2_(\d)_ff_(\w+)", lines, re.MULTILINE)[1:]

    whole, shared = ([word for _, word in response(t)] for t in ("keygen", "keygen, in shares"))
    marks = "".join(mark for mark, _ in response("keygen, in shares"))
    assert marks == "0" * 168 + "2" * 4 + "0" * 8 + "2" * 96 + "0" * 208 + "4" * 99 + "5"
    assert shared[-100:] == whole[168:172] + whole[180:276]


def test_an_unmasked_export_has_none_of_it(plain):
    assert not plain["masked"] and not {"gadgets", "masking_constraints"} & plain.manifest.keys()
    assert "shared" not in plain["header"] and "is not masked" in text_of(plain, "README.md")
    assert not [path for path in plain["files"] if "masking" in path or "masks" in path]


@pytest.mark.parametrize("bus", ["dma", "cdc"])
def test_the_wrappers_that_buffer_know_whether_the_core_is_masked(exported, plain, bus):
    for one, bit in ((exported, 1), (plain, 0)):
        (package,) = (text for path, text in one.sources(bus).items() if "sharing_pkg" in path)
        assert f"Masked = 1'b{bit}" in package


@pytest.mark.parametrize("core", ["exported", pytest.param("signer", marks=pytest.mark.ci)])
def test_the_vivado_script_constrains_each_step_before_it_runs(request, core, tmp_path):
    exported = request.getfixturevalue(core)
    name = exported["top"].removesuffix("_core")
    log = in_tcl(exported, tmp_path, exported["vivado"], "xc7part")
    steps = r"^(set_property \S+ \S+|synth_design.*-no_lc|place_design.*|phys_opt_design)"
    found = [re.sub(r" -mode.* ", " ", step) for step in re.findall(steps, log, re.MULTILINE)]
    assert list(dict.fromkeys(found)) == [
        "set_property BLOCK_SYNTH.RETIMING 0",
        "set_property BLOCK_SYNTH.LUT_COMBINING 0",
        "set_property KEEP_HIERARCHY TRUE",
        "synth_design -no_lc",
        "set_property LUTNM DISABLED",
        "place_design -no_psip",
    ]
    kept = set(re.findall(r"KEEP_HIERARCHY TRUE REF_NAME =~ (\w+)", log))
    modules = set(re.findall(r"^module (\w+)", "".join(exported.sources().values()), re.MULTILINE))
    assert {*exported["gadgets"], f"{name}_memory", f"{name}_mac"} <= kept <= modules
    assert f"{name}_datapath u_datapath" in exported.sources()[f"rtl/cores/{name}_core.sv"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "title"),
    [("ml-kem-512", "decaps_slot, in shares"), ("ml-dsa-44", "verify, with no seed")],
)
def test_the_testbench_passes_on_the_verilog_and_sees_a_wrong_mask(tmp_path, scheme, title):
    core = Exported(tmp_path / "core", scheme, verilog=True, profile="masked", slots=1)
    run, vectors = in_verilator(core, tmp_path), text_of(core, core["testbench"]["vectors"])
    assert "too soon" in vectors and title in vectors
    assert "PASS" in run(vectors)
    mask = re.search(r"^2_4_ff_\w+", vectors, re.MULTILINE)[0]
    with pytest.raises(ToolError):
        run(vectors.replace(mask, f"{mask[:-1]}{int(mask[-1], 16) ^ 1:x}", 1))
    assert "expected 24ff" in (tmp_path / "run.log").read_text()
