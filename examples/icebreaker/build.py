"""Builds the iCEBreaker bitstream: export, Yosys, nextpnr, icepack."""

import argparse
import shutil
from pathlib import Path

from ringsmith import RingsmithError, catalog, toolchain
from ringsmith.errors import FitError
from ringsmith.flow import export, ice40, routing, yosys

HERE = Path(__file__).parent
TOP = "icebreaker_top"
OPERATIONS = "keygen,encaps,decaps"
_LINK = [HERE.parent / "ulx3s" / name for name in ("slip.sv", "uart_rx.sv", "uart_tx.sv")]


def write_sources(core: Path, operations: str = OPERATIONS) -> dict[str, str]:
    """Export the core there. Return path -> text of the whole design, in compile order."""
    config = catalog.configure(
        "ml-kem-768", profile="tiny", keccak="lanes", seed_keys="no", operations=operations
    )
    manifest = export.export(catalog.compile_design(config), core, "kem")
    adapters = manifest["wrappers"]["axi4_stream"]["sources"]
    paths = [core / name for name in (*manifest["sources"], *adapters)]
    paths += [*_LINK, HERE / f"{TOP}.sv"]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def build(directory: Path, operations: str = OPERATIONS) -> str:
    """Leave icebreaker.bin in the directory, and return a line about it."""
    bitstream = directory / "icebreaker.bin"
    sources = write_sources(directory / "core", operations)
    bitstream.unlink(missing_ok=True)
    synthesis = yosys.run(sources, TOP, ice40.synthesis_script(TOP), "synthesizing")
    cells = ice40.fit(synthesis, f"the design with {operations}")["cells"]
    shutil.copy(synthesis / "netlist.json", directory)
    shutil.copy(HERE / "icebreaker.pcf", directory)
    # nextpnr fails if the design misses the clock of the .pcf file.
    files = ["--json", "netlist.json", "--pcf", "icebreaker.pcf", "--asc", "icebreaker.asc"]
    arguments = [*ice40.PART, *files, "--report", "report.json"]
    toolchain.nextpnr_ice40().run(arguments, directory / "nextpnr.log")
    toolchain.icepack().run(["icebreaker.asc", bitstream.name], directory / "icepack.log")
    clocks, _ = routing.clocks([directory])
    return f"{bitstream}: {operations} in {cells} logic cells, up to {int(clocks['fmax_mhz'])} MHz"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="for the export, the logs and icebreaker.bin")
    parser.add_argument(
        "--operations", default=OPERATIONS, help="of keygen, encaps and decaps [%(default)s]"
    )
    given = parser.parse_args()
    try:
        print(build(given.directory, given.operations))
    except (RingsmithError, OSError) as error:
        parser.exit(1 if isinstance(error, FitError) else 2, f"{parser.prog}: {error}\n")
