"""`export --verilog`, in the tools that read nothing else: Icarus and Yosys's read_verilog."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from ringsmith import ToolError, catalog, toolchain
from ringsmith.flow import export, xc7, yosys
from ringsmith.flow.bundle import wrappers
from support.exports import Exported, around_loopback, in_icarus, in_verilator, netlist

pytestmark = pytest.mark.ci


@pytest.fixture(scope="module")
def kem(tmp_path_factory):
    options = {"operations": "decaps", "seed_keys": "no"}
    return Exported(tmp_path_factory.mktemp("kem") / "core", "ml-kem-512", verilog=True, **options)


def plain_yosys(directory, files, commands):
    toolchain.yosys().run(["-p", commands, "-f", "verilog", *files], directory / "yosys.log")


def run_testbench(exported, directory, *flags):
    bench = {key: exported.directory / path for key, path in exported["testbench"].items()}
    build = ["-g2012", *flags, bench["source"], *exported.verilog()]
    return in_icarus(directory, build, f"+vectors={bench['vectors']}")


def test_decapsulation_is_right_in_four_states_with_no_x_on_an_output(kem, tmp_path):
    # The testbench has kyber-py's answers. Every register and RAM powers up as X.
    assert re.search(r"// command \d+: .*decaps", (kem.directory / "tb/rs_vectors.mem").read_text())
    assert "PASS" in run_testbench(kem, tmp_path, "-Prs_tb.ResetCycles=1")


def test_two_exports_and_all_their_tops_fit_in_one_design(kem, cli, tmp_path):
    assert cli("export ntt --verilog --name other -o other").status == 0
    other = json.loads(Path("other/manifest.json").read_text())
    assert other["verilog"] == {"top": "other_ntt_core", "sources": ["verilog/other_ntt_core.v"]}
    text = Path("other/verilog/other_ntt_core.v").read_text()
    assert {name[:6] for name in re.findall(r"^module (\S+)", text, re.MULTILINE)} == {"other_"}
    assert not re.search(r"\brs_|\.sv\b|initial", text)

    files = [*kem.verilog(*wrappers.TOPS), *(tmp_path / "other").glob("*/*.v")]
    files += [kem.directory / top["block_design"]["source"] for top in kem.tops()]
    toolchain.icarus().run(["-g2005", "-Wall", "-o", "sim", *files], tmp_path / "iverilog.log")
    assert (tmp_path / "iverilog.log").read_text() == ""
    plain_yosys(tmp_path, files, "hierarchy -check")


def test_the_text_does_not_depend_on_where_it_is_made(tmp_path, monkeypatch):
    design = catalog.compile_design(catalog.configure("ntt", butterflies=1))
    first = export.plan(design, verilog=True)
    monkeypatch.setenv("RINGSMITH_CACHE", str(tmp_path))  # Yosys has been found by now
    assert export.plan(design, verilog=True) == first
    assert any(tmp_path.glob("synth/*/lowered.v"))


def kept_registers(path):
    """Return the bits of each flip-flop that drives a wire with the vendors' marks."""
    (module,) = json.loads(path.read_text())["modules"].values()
    stored = {bit for cell in module["cells"].values() for bit in cell["connections"].get("Q", ())}
    wanted = {"dont_touch", "preserve", "syn_preserve"}
    marked = {n: net for n, net in module["netnames"].items() if wanted <= net["attributes"].keys()}
    return {name: stored.intersection(net["bits"]) for name, net in marked.items()}


def test_redundant_registers_keep_their_marks_and_survive_optimisation(kem, tmp_path):
    passes = "proc; flatten; opt -full -nodffe -nosdff; write_json flat.json"
    plain_yosys(tmp_path, kem.verilog(), f"hierarchy -top rs_core; {passes}")
    kept = kept_registers(tmp_path / "flat.json")
    source = kept_registers(yosys.run(kem.sources(), "rs_core", passes, "core") / "flat.json")
    assert {n: len(bits) for n, bits in kept.items()} == {n: len(b) for n, b in source.items()}
    names = [name for name in kept if re.search(r"(raised|lowered|u_compare\.flags)_q$", name)]
    assert len(names) == 4 and all(kept[name] for name in names)
    # Tables that start together may share fetch_q, and then its parity too.
    starts = [kept.pop(name) for name in list(kept) if name.endswith("fetch_parity_q")]
    apart = [*kept.values(), set().union(*starts)]
    assert len(set().union(*apart)) == sum(map(len, apart))


def test_the_macro_still_splits_wide_products(tmp_path):
    block = Exported(tmp_path / "core", "ntt", verilog=True, q=8380417, n=64, butterflies=1)
    for flags, products in (([], 2), (["-DMULTIPLIERS_18X18"], 4)):
        assert "PASS: 4 operations" in run_testbench(block, tmp_path, *flags)
        read = f"read_verilog {' '.join(flags)} core/{block['verilog']['sources'][0]}"
        count = f"select -assert-count {products} rs_mul/t:$mul"
        toolchain.yosys().run(["-p", f"{read}; {count}"], tmp_path / "yosys.log")


def side_by_side(top, ports, parameters):
    """Return a testbench that gives `reference` and the top the same random inputs."""
    inputs = {name: len(p["bits"]) for name, p in ports.items() if p["direction"] == "input"}
    outputs = {name: len(p["bits"]) for name, p in ports.items() if name not in inputs}
    clocks = [name for name in inputs if "clk" in name]

    def stimulus(name):
        rare = "(cycle < 20 || $random % 500 == 0)"
        if name.endswith("resetn"):
            return f"!{rare}"
        if "rst" in name or "zeroize" in name:
            return rare
        if re.search("addr|adr", name):  # mostly a register, and else with one more bit set
            return "$random & 'h3c | ($random % 4 == 0) << ($random & 15)"
        if re.search("strb|sel", name):
            return "$random % 8 ? -1 : $random"
        return "{$random, $random, $random, $random} >> ($random & 1 ? 0 : $random & 127)"

    def connections(side):
        return ", ".join(f".{n}({n if n in inputs else side + n})" for n in ports)

    ours, theirs = ("{" + ", ".join(side + name for name in outputs) + "}" for side in "ab")
    return f"""module bench;
      {" ".join(f"reg [{bits - 1}:0] {name};" for name, bits in inputs.items())}
      {" ".join(f"wire [{bits - 1}:0] a{name}, b{name};" for name, bits in outputs.items())}
      {top} #({", ".join(f".{n}({v})" for n, v in parameters.items())}) a ({connections("a")});
      reference b ({connections("b")});
      integer cycle, changes = 0;
      always @({theirs}) changes++;
      initial begin
        for (cycle = 0; cycle < 2000; cycle++) begin
          {" ".join(f"{name} = {0 if name in clocks else stimulus(name)};" for name in inputs)}
          #1 if (cycle > 20 && ({ours} ==? {theirs}) !== 1) $fatal(1, "cycle %0d", cycle);
          {" ".join(f"{clock} = 1;" for clock in clocks)}
          #1;
        end
        if (changes > 100) $display("SAME");
      end
    endmodule"""


@pytest.mark.parametrize(
    ("bus", "parameters"),
    [
        ("axi4_lite", {"AddressBits": 5}),
        ("wishbone", {"AddressBits": 32}),
        ("apb", {"AddressBits": 8}),
        ("axi4_stream", {"HostBits": 8}),
        ("axi4_stream", {"HostBits": 128}),
        ("dma", {"AddressBits": 6, "MemoryBits": 64, "Cache": 15, "Protection": 1}),
    ],
)
def test_a_wrapper_takes_its_parameters_as_the_source_does(kem, tmp_path, bus, parameters):
    top = wrappers.TOPS[bus]
    script = f"proc; memory -nomap; bwmuxmap; opt_clean; rename {top} reference; "
    script += "write_verilog -noattr reference.v; write_json reference.json"
    flags = [f"-G {name}={value}" for name, value in parameters.items()]
    made = yosys.run(around_loopback(top), top, script, top, flags=flags)
    ports = json.loads((made / "reference.json").read_text())["modules"]["reference"]["ports"]
    (tmp_path / "bench.sv").write_text(side_by_side(top, ports, parameters))
    stand_in = netlist(around_loopback("rs_core"), "rs_core", "proc")
    files = [made / "reference.v", stand_in, kem.verilog(bus)[-1], "bench.sv"]
    assert "SAME" in in_icarus(tmp_path, ["-g2012", "-s", "bench", *files])


@pytest.mark.parametrize(
    ("bus", "setting", "rule"),
    [
        ("axi4_stream", "HostBits=64", "HostBits_must_be_8_or_16_or_32_or_128"),
        ("dma", "MemoryBits=40", "MemoryBits_must_be_32_or_64"),
        ("dma", "AddressBits=5", "AddressBits_must_be_at_least_6"),
    ],
)
def test_a_bad_parameter_stops_elaboration(kem, tmp_path, bus, setting, rule):
    top = wrappers.TOPS[bus]
    with pytest.raises(ToolError, match=rule):
        in_icarus(tmp_path, ["-g2005", "-s", top, f"-P{top}.{setting}", *kem.verilog(bus)])


@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        ("ntt", {"butterflies": 1}),
        pytest.param("ntt", {"q": 12289, "n": 1024}, marks=pytest.mark.slow),
        pytest.param("ml-kem-768", {}, marks=pytest.mark.slow),
    ],
)
def test_it_costs_at_most_a_tenth_more_luts_and_the_same_blocks(tmp_path, scheme, options):
    exported = Exported(tmp_path / "core", scheme, verilog=True, **options)
    synthesis = f"synth_xilinx -flatten -noiopad -noclkbuf -top {exported['top']}"
    plain_yosys(tmp_path, exported.verilog(), f"{synthesis}; tee -o cells.json stat -json")
    area, source = Counter(), xc7.area(exported.design)
    cells = json.loads((tmp_path / "cells.json").read_text())["design"]["num_cells_by_type"]
    for kind, count in cells.items():
        resource, amount = xc7.cost(kind)
        area[resource] += count * amount
    print(f"{area['lut']} LUTs, and {source['lut']} from the source")
    assert (area["dsp"], area["bram36"]) == (source["dsp"], source["bram36"])
    assert area["lut"] <= 1.1 * source["lut"]


@pytest.mark.slow
@pytest.mark.parametrize("family", catalog.FAMILIES, ids=lambda family: family.name)
def test_every_family_still_computes(tmp_path, family):
    # Icarus is too slow for the longer commands, so it only reads the file, and Verilator runs it.
    exported = Exported(tmp_path / "core", family.schemes[0], verilog=True)
    toolchain.icarus().run(["-g2005", "-o", "sim", *exported.verilog()], tmp_path / "iverilog.log")
    plain_yosys(tmp_path, exported.verilog(), f"hierarchy -check -top {exported['top']}")
    vectors = (exported.directory / exported["testbench"]["vectors"]).read_text()
    assert "PASS" in in_verilator(exported, tmp_path)(vectors)
