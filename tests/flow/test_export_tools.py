"""An export's files in other people's tools: FuseSoC, Icarus on the netlist, and Tcl."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from ringsmith import toolchain
from ringsmith.flow import yosys
from support.exports import Exported, around_loopback, in_icarus, netlist


def test_the_printed_path_leads_to_verilator(cli):
    found = shutil.which("verilator", path=cli("tools --path").out.strip())
    assert os.path.samefile(found, toolchain.verilator().command[0])


def fusesoc(exported, work, target):
    command = [sys.executable, "-m", "fusesoc.main", "--cores-root", exported.directory, "run"]
    command += ["--work-root", work / target, "--target", target]
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{toolchain.verilator().search_path}"
    # Its configuration and cache go to the test's directory, not the user's.
    homes = {f"XDG_{kind}_HOME": str(work) for kind in ("CACHE", "CONFIG", "DATA")}
    done = subprocess.run(
        [*command, f"ringsmith:cores:{exported['top']}"],
        cwd=work,
        env=os.environ | homes | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.ci
@pytest.mark.parametrize(
    ("scheme", "options", "verdict"),
    [
        ("ntt", {}, "PASS: 4 operations"),
        pytest.param("efrodokem-640", {}, "PASS: 4 commands", marks=pytest.mark.slow),
        pytest.param(
            "ml-kem-512",
            {"profile": "compact", "slots": 1},
            "PASS: 15 commands",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_fusesoc_runs_the_testbench_which_sees_a_wrong_vector(tmp_path, scheme, options, verdict):
    exported = Exported(tmp_path / "the core", scheme, "Mine", **options)
    fusesoc(exported, tmp_path, "lint")
    assert verdict in fusesoc(exported, tmp_path, "sim")

    def complaint(lines):
        (tmp_path / "other.mem").write_text("".join(lines))
        command = [tmp_path / "sim" / "VMine_tb", "+vectors=other.mem"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode != 0
        assert "PASS" not in done.stdout
        return done.stdout

    lines = (exported.directory / exported["testbench"]["vectors"]).read_text().splitlines(True)
    assert "missing or cut short" in complaint(lines[:-1])
    at = [i for i, line in enumerate(lines) if line.startswith("2_")][9]
    lines[at] = f"{lines[at][:-2]}{int(lines[at][-2], 16) ^ 1:x}\n"
    assert re.search(r"FAIL: (command|operation) 1\b.*expected", complaint(lines))


@pytest.mark.slow
def test_the_netlist_of_ml_kem_512_is_right_and_has_no_x_on_an_output(tmp_path):
    exported = Exported(tmp_path / "core", "ml-kem-512")
    # Yosys's generic flow, up to the mapping to gates: its models of the vendors' block RAMs have
    # no behaviour. Every flip-flop and memory powers up as X.
    cells = netlist(exported.sources(), exported["top"], "synth -flatten -noalumacc -run :fine")
    bench = exported["testbench"]
    build = ["-g2012", "-Prs_tb.ResetCycles=1", exported.directory / bench["source"], cells]
    assert "PASS: 5 commands" in in_icarus(tmp_path, build, f"+vectors=core/{bench['vectors']}")


def test_the_vivado_script_is_sound_tcl_wherever_the_export_lies(tmp_path):
    exported = Exported(tmp_path / 'a [b] $c {d "e', "ml-kem-512")
    # Yosys lends its Tcl. Like Vivado, the stand-ins read a file argument as a list.
    (tmp_path / "vivado.tcl").write_text("""
        proc read_verilog {flag files} {foreach f $files {close [open $f]; puts "read $f"}}
        proc read_xdc {flag mode files} {foreach f $files {source $f}}
        proc get_ports {name} {return $name}
        proc unknown {args} {puts $args}
        foreach argv {xc7part {xc7part rs_core_apb} {xc7part rs_nothing}} {
          if {[catch {source [lindex [glob */vivado/*.tcl] 0]} why]} {puts $why}
          puts ====
        }
        flush stdout
    """)
    toolchain.yosys().run(["-q", "-c", "vivado.tcl"], tmp_path / "tcl.log")
    log, apb, wrong, _ = (tmp_path / "tcl.log").read_text().split("====")
    sources = exported.sources(*exported["wrappers"])
    assert re.findall("read (.*)", log) == [str(exported.directory / path) for path in sources]
    assert "create_clock -name aclk -period 10.000 aclk" in log
    assert "synth_design -mode out_of_context -top rs_core -part xc7part" in log
    assert re.findall(r"create_clock .* (\w+)", apb) == ["pclk"] and "-top rs_core_apb" in apb
    assert wrong.strip().startswith("TOP must be one of: rs_core rs_core_axil")


@pytest.mark.parametrize("scheme", [pytest.param("ml-kem-512", marks=pytest.mark.ci), "ntt"])
def test_the_vhdl_components_have_the_ports_that_yosys_sees(tmp_path, scheme):
    exported = Exported(tmp_path / "core", scheme)
    tops = {exported["top"]: exported.sources()} if scheme == "ntt" else {}
    if not tops:
        tops = {one["top"]: around_loopback(one["top"]) for one in exported.tops()}
    text = (exported.directory / exported["vhdl"]).read_text()
    components = dict(re.findall(r"component (\w+) is(.*?)end component", text, re.DOTALL))
    assert components.keys() == tops.keys()
    for top, files in tops.items():
        listing = yosys.run(files, top, "tee -q -o ports.txt portlist", top) / "ports.txt"
        seen = re.findall(r"(in|out)put \[(\d+):0\] (\w+)", listing.read_text())
        defaults = {n: int(v) for n, v in re.findall(r"(\w+) : natural := (\d+)", components[top])}
        declared = re.findall(r"(\w+) +: (in|out) +std_logic(?:_vector\((\S+))?", components[top])
        declared = [(way, f"{eval(msb or '0', defaults):.0f}", n) for n, way, msb in declared]
        assert declared == seen != []
