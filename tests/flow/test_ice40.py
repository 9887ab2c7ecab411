"""The iCE40 flow, on designs small enough to count by hand."""

import json
from pathlib import Path

import pytest

from ringsmith import catalog, toolchain
from ringsmith.design import Config, Design
from ringsmith.errors import FitError, ToolError
from ringsmith.flow import ice40, yosys
from support.exports import Exported, in_verilator

RAMS = """
module rs_rams (
  input logic clk_i, write_i, input logic [7:0] addr_i, input logic [15:0] data_i,
  output logic [15:0] marked_o, plain_o
);
  rs_marked u_marked (.*, .data_o(marked_o));
  rs_plain u_plain (.*, .data_o(plain_o));
endmodule
"""
RAM = """
module rs_{name} (
  input logic clk_i, write_i, input logic [7:0] addr_i, input logic [15:0] data_i,
  output logic [15:0] data_o
);
  {attribute} logic [15:0] mem[256];
  always_ff @(posedge clk_i) if (write_i) mem[addr_i] <= data_i; else data_o <= mem[addr_i];
endmodule
"""
# Its three outputs are one signal or zero, and share a cell of the wrapper.
TWINS = """
module rs_twins (input logic clk_i, input logic [3:0] in_i, output logic [2:0] out_o);
  rs_parity u_parity (.clk_i, .in_i, .parity_q(out_o[0]));
  assign out_o[2:1] = {1'b0, out_o[0]};
endmodule
module rs_parity (input logic clk_i, input logic [3:0] in_i, output logic parity_q);
  always_ff @(posedge clk_i) parity_q <= ^in_i;
endmodule
"""
BARE = """
module rs_bare (input logic [7:0] a_i, b_i, output logic [15:0] product_o);
  assign product_o = 16'(a_i ^ b_i) * 16'(a_i | b_i);
endmodule
"""
GREEDY = """
module rs_greedy (
  input logic clk_i, write_i, input logic [9:0][7:0] in_i,
  output logic [8:0][15:0] product_o, output logic [79:0] word_o
);
  (* single_port *) logic [79:0] mem[256];
  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 9; i++) product_o[i] <= in_i[i] * in_i[i+1];
    if (write_i) mem[in_i[0]] <= in_i; else word_o <= mem[in_i[0]];
  end
endmodule
"""


def toy(name, text):
    return Design(Config("toy", "toy", {}, ()), f"rs_{name}", {f"rs_{name}.sv": text})


@pytest.mark.ci
def test_a_marked_ram_lands_in_spram_and_the_design_has_a_clock():
    marked = RAM.format(name="marked", attribute="(* single_port *)")
    figures = ice40.clock(toy("rams", RAMS + marked + RAM.format(name="plain", attribute="")), 2)
    units = figures["units"]
    assert [(units[u]["spram"], units[u]["bram4"]) for u in ("marked", "plain")] == [(1, 0), (0, 1)]
    for name in ice40.RESOURCES:
        assert sum(unit[name] for unit in units.values()) == figures[name]
    assert figures["unclocked_dsp"] == 0
    assert list(figures["seeds"]) == ["1", "2"]
    assert figures["fmax_mhz"] == max(figures["seeds"].values())
    path = figures["critical_path"]
    assert 1000 / path["delay_ns"] == pytest.approx(figures["fmax_mhz"], rel=0.01)


@pytest.mark.ci
def test_the_wrapper_is_lean_and_equal_outputs_do_not_cancel():
    units = ice40.fit(ice40.synthesize(toy("twins", TWINS)), "toy")["units"]
    assert (units["parity"]["cells"], units["wrapper"]["cells"]) == (1, 4 + 1)


@pytest.mark.ci
def test_a_design_that_does_not_fit_names_all_that_is_short(cli, monkeypatch):
    monkeypatch.setattr(catalog, "compile_design", lambda _: toy("greedy", GREEDY))
    done = cli("synth ntt --target ice40 --json")
    assert done.status == 1
    assert done.err.endswith(
        "does not fit the iCE40UP5K-SG48: it needs 5 SPRAMs of 4, 9 DSPs of 8\n"
    )
    area = json.loads(done.out)
    assert (area["dsp"], area["available"]["dsp"], "fmax_mhz" in area) == (9, 8, False)
    assert "wrapper" in cli("synth ntt --target ice40").out


@pytest.mark.ci
@pytest.mark.parametrize(
    ("cause", "raised"),
    [("Unable to find legal placement for all cells", FitError), ("out of memory", ToolError)],
)
def test_only_a_failure_to_place_is_a_failure_to_fit(monkeypatch, cause, raised):
    def fail(*_):
        raise ToolError(f"nextpnr failed: ERROR: {cause}")

    monkeypatch.setattr(ice40, "_route", fail)
    with pytest.raises(raised, match=cause):
        ice40.clock(toy("twins", TWINS))


@pytest.mark.ci
def test_a_multiplier_that_nextpnr_does_not_time_is_owned_up_to(cli, monkeypatch):
    monkeypatch.setattr(catalog, "compile_design", lambda _: toy("bare", BARE))
    assert "DSPs that hold no register: 1." in cli("synth ntt --target ice40").out


@pytest.mark.slow
def test_the_command_and_its_record(cli):
    options = ["q=257", "n=64", "butterflies=1"]
    shown = cli(f"synth ntt --set {' --set '.join(options)} --target ice40").out
    assert "Critical path" in shown
    regress = ("regress --records r.json --kind ice40", " ".join(["ntt", *options]))
    assert cli(*regress, "--update").status == 0
    assert "unchanged" in cli(*regress).out
    document = json.loads(Path("r.json").read_text())
    (record,) = document["records"].values()
    assert f"{record['ice40']['fmax_mhz']} MHz" in shown
    record["ice40"]["cells"] //= 2
    Path("r.json").write_text(json.dumps(document))
    assert "REGRESSION" in cli(*regress).out


@pytest.mark.slow
def test_the_mapped_tiny_core_gives_the_known_answers(tmp_path):
    """Its tables, RAMs and multipliers are then the part's own cells, in Yosys's models of them."""
    exported = Exported(tmp_path / "core", "ml-kem-768", profile="tiny", keccak="lanes")
    top = exported["top"]
    script = ice40.synthesis_script(top, "splitnets; write_verilog -noattr netlist.v")
    mapped = yosys.run(exported.sources(), top, script, "synthesizing") / "netlist.v"
    assert all(cell in mapped.read_text() for cell in ("SB_SPRAM256KA", "SB_RAM40_4K", "SB_MAC16"))
    cells = toolchain.yosys().helpers.parent / "share/yosys/ice40/cells_sim.v"
    core = ["-Wno-fatal", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "-MAKEFLAGS", "OPT_FAST=-O1"]
    run = in_verilator(exported, tmp_path, [*core, mapped, "-v", cells])
    assert "PASS" in run((exported.directory / exported["testbench"]["vectors"]).read_text())
