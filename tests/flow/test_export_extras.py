"""What the options for a root of trust add to an export, and that without them nothing is added."""

import re

import pytest
from lxml import etree

from ringsmith import sources
from ringsmith.check.lint import complaints
from ringsmith.design import EXTRAS
from support.exports import Exported, in_verilator

EVERY = {"slots": 2, **dict.fromkeys(EXTRAS, "yes")}
SIDES = ["s_axis_entropy", "s_axis_seed", "m_axis_secret"]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return Exported(tmp_path_factory.mktemp("extras") / "core", "ml-kem-512", **EVERY)


def text_of(exported, path):
    return (exported.directory / path).read_text()


def test_every_top_has_the_side_ports_as_streams_on_the_cores_clock(exported):
    for top in exported.tops():
        root = etree.parse(exported.directory / top["ipxact"]).getroot()
        buses = {bus.findtext("{*}name"): bus for bus in root.iterfind(".//{*}busInterface")}
        for side in SIDES:
            ports = {name.text for name in buses[side].iterfind(".//{*}physicalPort/{*}name")}
            (clock,) = {port for port in ports if "clk" in port}
            assert {f"{side}_tdata", f"{side}_tready"} <= ports
            assert (clock == "core_clk") == (top["top"] == "rs_core_cdc")
        assert "s_axis_seed_tuser" in text_of(exported, top["block_design"]["source"])
    assert text_of(exported, exported["vhdl"]).count("entropy_error") == len(exported.tops())
    assert not [path for path in exported["files"] if "WITH_" in text_of(exported, path)]


@pytest.mark.ci
@pytest.mark.parametrize("bus", ["apb", "axi4_lite", "dma", "axi4_stream", "cdc"])
def test_a_wrapper_leaves_no_side_port_unconnected(exported, bus):
    """The core is hollow, which takes a moment to lint; a port that goes nowhere is a warning."""
    files, top = exported.sources(bus), exported["wrappers"][bus]["top"]
    core = files["rtl/cores/rs_core.sv"]
    waivers = "".join(f"/* verilator lint_off {rule} */\n" for rule in ("UNUSED", "UNDRIVEN"))
    ports = core[core.index("\n(\n") : core.index("\n);\n")]
    files["rtl/cores/rs_core.sv"] = f"{waivers}module rs_core{ports});\nendmodule\n"
    assert complaints(top, sources.closure(top, files), ["-Wno-UNUSEDPARAM"]) == ""


def test_the_manifest_and_the_data_sheet_have_the_new_bits(exported):
    sheet, commands = text_of(exported, "README.md"), exported["commands"]
    for name, bit in (("secret_in", 40), ("secret_out", 41), ("lock", 42)):
        assert exported["header"][name] == {"shift": bit, "bits": 1}
        assert f"| `{name}` | {bit} |" in sheet
    assert commands["decaps_seed"]["from_secret_port"] == "seed" and commands["shake128"]["sized"]
    assert "`encaps`, `decaps`, `decaps_seed`, `encaps_slot`, `decaps_slot`, the host" in sheet


def test_without_the_options_no_port_or_driver_name_is_added(tmp_path):
    plain = Exported(tmp_path / "core", "ml-kem-512", profile="compact", slots=1)
    tops = [path for path in plain["files"] if re.search(r"rtl/bus/|rs_core\.sv|vhd|_bd|xml", path)]
    assert not [path for path in tops if re.search("_entropy_t|_seed_t", text_of(plain, path))]
    assert "driver/rs_extras.c" not in plain["files"] and "lock" not in plain["header"]
    assert not re.search("SHAKE|NO_SEED|HEADER_LOCK", text_of(plain, "driver/rs_config.h"))
    assert "lockable" not in plain["commands"]["load_public_key"]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["ml-kem-512", "ml-dsa-44"])
def test_the_testbench_uses_every_option(tmp_path, scheme):
    core = Exported(tmp_path / "core", scheme, verilog=True, profile="compact", **EVERY)
    vectors = text_of(core, core["testbench"]["vectors"])
    assert all(word in vectors for word in ("shake128", "by the side ports", "locked"))
    assert "PASS" in in_verilator(core, tmp_path)(vectors)
