"""Exports for the tests that use them as a customer would: from their files and manifest."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ringsmith import catalog, sources, toolchain
from ringsmith.compiler.emit.protocol import protocol_package
from ringsmith.flow import export, yosys
from ringsmith.flow.bundle import wrappers
from ringsmith.flow.bundle.template import render

# Yosys lends its Tcl. A query stands for its last argument.
_STAND_INS = """
    foreach query {get_ports get_clocks get_cells get_registers} {
      proc $query {args} {return [lindex $args end]}
    }
    proc get_property {args} {return 7.5}
    proc read_verilog {args} {}
    proc read_xdc {args} {
      puts "read_xdc [lrange $args 0 end-1]"
      set file [open [lindex $args end 0]]
      eval [read $file]
    }
    proc unknown {args} {puts [join $args]}
"""


class Exported:
    def __init__(
        self,
        directory: Path,
        scheme: str,
        name: str = "rs",
        verilog: bool = False,
        **options: object,
    ) -> None:
        self.design = catalog.compile_design(catalog.configure(scheme, **options))
        self.directory = directory
        self.manifest = export.export(self.design, directory, name, verilog=verilog)

    def __getitem__(self, key: str):
        return self.manifest[key]

    def sources(self, *buses: str) -> dict[str, str]:
        """Return path -> text of the core and of these wrappers, in compile order."""
        wrappers = (path for bus in buses for path in self["wrappers"][bus]["sources"])
        return {path: (self.directory / path).read_text() for path in (*self["sources"], *wrappers)}

    def tops(self) -> list[dict]:
        """Return the manifest's entries for the core and for each wrapper."""
        return [self.manifest, *self.manifest.get("wrappers", {}).values()]

    def verilog(self, *buses: str) -> list[Path]:
        """Return the Verilog-2005 files of the core and of these wrappers."""
        parts = [self["verilog"], *(self["verilog"]["wrappers"][bus] for bus in buses)]
        return [self.directory / path for part in parts for path in part["sources"]]


def in_icarus(directory: Path, build: Sequence[str | Path], *plusargs: str) -> str:
    """Compile and run a simulation, and return what it printed."""
    icarus = toolchain.icarus()
    icarus.run(["-o", "sim", *build], directory / "iverilog.log")
    vvp = toolchain.Tool((str(icarus.helpers / "vvp"),), icarus.version)
    vvp.run(["-n", "sim", *plusargs], directory / "vvp.log")
    return (directory / "vvp.log").read_text()


def in_verilator(
    exported: Exported, directory: Path, core: Sequence[str | Path] = ()
) -> Callable[[str], str]:
    """Build the testbench on the Verilog-2005, or with these arguments for the ``core``. Return a
    function from vectors to what it prints."""
    build = ["--binary", "--timescale", "1ns/1ns", "--top-module", "rs_tb"]
    build += ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"]
    files = [exported.directory / exported["testbench"]["source"], *(core or exported.verilog())]
    toolchain.verilator().run([*build, *files], directory / "verilator.log")
    simulation = toolchain.Tool((str(directory / "obj_dir" / "Vrs_tb"),), "")

    def run(vectors: str) -> str:
        (directory / "played.mem").write_text(vectors)
        simulation.run(["+vectors=played.mem"], directory / "run.log")
        return (directory / "run.log").read_text()

    return run


def in_tcl(exported: Exported, directory: Path, path: str, arguments: str = "") -> str:
    """Run one of an export's scripts with stand-ins for Vivado, and return its commands."""
    script = f"set argv {{{arguments}}}; source {{{exported.directory / path}}}; flush stdout"
    (directory / "run.tcl").write_text(_STAND_INS + script)
    toolchain.yosys().run(["-q", "-c", "run.tcl"], directory / "tcl.log")
    return (directory / "tcl.log").read_text()


def around_loopback(top: str, masked: bool = False) -> dict[str, str]:
    """Return the sources of a wrapper with loopback_core.sv as its core, set as it would be
    for a ``masked`` one."""
    stand_in = Path(__file__).with_name("loopback_core.sv").read_text()
    generated = {"rs_core.sv": stand_in, "rs_registers_pkg.sv": render("registers_pkg.sv")}
    generated["rs_protocol_pkg.sv"] = protocol_package()
    return sources.closure(top, generated | (wrappers.for_a_masked_core() if masked else {}))


def netlist(files: Mapping[str, str], top: str, passes: str) -> Path:
    """Return plain Verilog for Icarus, which reads too little SystemVerilog for the sources."""
    # Yosys writes a bitwise multiplexer as an instance, which no simulator knows.
    script = f"{passes}; bwmuxmap; write_verilog -noattr netlist.v"
    return yosys.run(files, top, script, f"synthesizing {top}") / "netlist.v"
