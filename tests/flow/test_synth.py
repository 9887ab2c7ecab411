"""Both synthesis flows, on a design small enough to count by hand."""

import json
import sys
from dataclasses import replace

import pytest

from ringsmith import ToolError, catalog, toolchain
from ringsmith.design import Config, Design
from ringsmith.flow import ecp5, xc7
from support import ROOT

SOURCES = {
    "rs_memory.sv": """
module rs_memory #(parameter int Width = 1, Bits = 1) (
  input logic clk_i, input logic [Bits-1:0] to_i, from_i,
  input logic [Width-1:0] data_i, output logic [Width-1:0] data_o
);
  logic [Width-1:0] words [2**Bits];
  always_ff @(posedge clk_i) data_o <= words[from_i];
  always_ff @(posedge clk_i) words[to_i] <= data_i;
endmodule""",
    "rs_parity.sv": """
module rs_parity (input logic clk_i, input logic [5:0] in_i, output logic out_o);
  always_ff @(posedge clk_i) out_o <= ^in_i;
endmodule""",
    "rs_square.sv": """
module rs_square (input logic clk_i, input logic [15:0] in_i, output logic [31:0] square_q);
  always_ff @(posedge clk_i) square_q <= in_i * in_i;
endmodule""",
    "rs_toy.sv": """
module rs_toy (
  input logic clk_i, input logic [15:0] a_i, input logic [9:0] to_i, from_i,
  output logic [31:0] square_o, output logic [15:0] big_o, output logic [5:0] small_o,
  output logic parity_o
);
  rs_square u_square (.clk_i, .in_i(a_i), .square_q(square_o));
  rs_parity u_parity (.clk_i, .in_i(a_i[5:0]), .out_o(parity_o));
  rs_memory #(16, 10) u_big (.clk_i, .to_i, .from_i, .data_i(a_i), .data_o(big_o));
  rs_memory #(6, 5) u_small (
    .clk_i, .to_i(to_i[4:0]), .from_i(from_i[4:0]), .data_i(a_i[5:0]), .data_o(small_o)
  );
endmodule""",
}
TOY = Design(Config("toy", "toy", {}, ()), "rs_toy", SOURCES)


@pytest.mark.ci
def test_area_follows_the_counting_rules_unit_by_unit():
    area = xc7.area(TOY)
    assert [area[name] for name in xc7.RESOURCES] == [5, 7, 1, 0.5]
    assert {unit: list(used.values()) for unit, used in area["units"].items()} == {
        "small": [4, 6, 0, 0],  # one RAM32M
        "parity": [1, 1, 0, 0],
        "big": [0, 0, 0, 0.5],
        "square": [0, 0, 1, 0],
    }


@pytest.mark.ci
@pytest.mark.parametrize("scheme", ["ml-kem-768", "ml-dsa-44"])
def test_a_released_unit_that_a_core_lacks_is_listed_with_no_area(scheme):
    area = xc7.area(replace(TOY, config=replace(TOY.config, family=scheme.rpartition("-")[0])))
    released = json.loads((ROOT / "tests/released/golden/units.json").read_text())[scheme]
    assert {unit: list(area["units"][unit].values()) for unit in released} == {
        unit: [0, 0, 0, 0] for unit in released
    }
    assert xc7.used_units(area) == xc7.area(TOY)["units"]


def test_a_cell_without_a_rule_is_not_counted_as_free():
    with pytest.raises(ToolError, match="URAM288"):
        xc7.cost("URAM288")


@pytest.mark.ci
def test_clock_keeps_all_logic_and_names_the_critical_path():
    figures = ecp5.clock(TOY)
    assert (figures["mult18"], figures["bram18"]) == (1, 1)
    assert figures["seeds"] == {"1": figures["fmax_mhz"]} == {"1": figures["median_mhz"]}
    path = figures["critical_path"]
    assert 1000 / path["delay_ns"] == pytest.approx(figures["fmax_mhz"], rel=0.01)
    assert "u_square" in json.dumps(path) or "u_big" in json.dumps(path)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "column"), [("xc7", "BRAM36"), ("ecp5", "Critical path")])
def test_synth_command(cli, target, column):
    assert column in cli(f"synth ntt --target {target}").out
    result = json.loads(cli(f"synth ntt --target {target} --json").out)
    assert result["lut" if target == "xc7" else "fmax_mhz"] > 50


ENDLESS_PLACER = """
import itertools, sys
for step in itertools.count() if "static" in sys.argv else ():
    print(f"Info: iter={step} steplen=1.0", flush=True)
print("placed by", sys.argv[sys.argv.index("--placer") + 1])
"""


def test_a_placer_that_never_converges_gives_way_to_the_default(tmp_path, monkeypatch):
    tool = toolchain.Tool((sys.executable, "-c", ENDLESS_PLACER), "endless")
    monkeypatch.setattr(toolchain, "nextpnr", lambda: tool)
    monkeypatch.setenv("RINGSMITH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "netlist.json").touch()
    run = ecp5._route(tmp_path, catalog.configure("ml-kem-768"), seed=1)
    assert (run / "nextpnr.log").read_text() == "placed by heap\n"
    assert len((run / "static.log").read_text().splitlines()) == 1001


def test_the_routers_thousandth_round_is_no_such_sign(tmp_path, monkeypatch):
    line = "Info:     iter=1000 wires=951990 overused=0 overuse=0 tmgfail=23 archfail=NA"
    tool = toolchain.Tool((sys.executable, "-c", f"print({line!r})"), "patient")
    monkeypatch.setattr(toolchain, "nextpnr", lambda: tool)
    ecp5._run(["--placer", "static"], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["nextpnr.log"]
