"""Exports for the tests that use them as a customer would: from their files and manifest."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ringsmith import catalog, sources, toolchain
from ringsmith.compiler.emit.protocol import protocol_package
from ringsmith.flow import export, yosys
from ringsmith.flow.bundle.template import render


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


def around_loopback(top: str) -> dict[str, str]:
    """Return the sources of a wrapper with loopback_core.sv as its core."""
    stand_in = Path(__file__).with_name("loopback_core.sv").read_text()
    generated = {"rs_core.sv": stand_in, "rs_registers_pkg.sv": render("registers_pkg.sv")}
    generated["rs_protocol_pkg.sv"] = protocol_package()
    return sources.closure(top, generated)


def netlist(files: Mapping[str, str], top: str, passes: str) -> Path:
    """Return plain Verilog for Icarus, which reads too little SystemVerilog for the sources."""
    script = f"{passes}; write_verilog -noattr netlist.v"
    return yosys.run(files, top, script, f"synthesizing {top}") / "netlist.v"
