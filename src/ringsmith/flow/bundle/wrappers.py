"""The bus wrappers around a stream core."""

from ringsmith import sources
from ringsmith.design import Design
from ringsmith.flow.bundle import naming
from ringsmith.flow.bundle.template import render

TOPS = {
    "axi4_lite": "rs_core_axil",
    "axi4_stream": "rs_core_axis",
    "wishbone": "rs_core_wishbone",
    "apb": "rs_core_apb",
    "dma": "rs_core_dma",
    "cdc": "rs_core_cdc",
}

_SHARING = "bus/rs_sharing_pkg.sv"

# For the data sheet.
SUMMARIES = {
    "axi4_lite": "32-bit AXI4-Lite registers and an interrupt",
    "axi4_stream": "streams of 8, 16, 32 or 128 bits",
    "wishbone": "the registers on Wishbone B4",
    "apb": "the registers on APB4",
    "dma": "the registers on AXI4-Lite, and an AXI4 master that moves the data",
    "cdc": "the same streams, with the core on a clock of its own",
}


def for_a_masked_core() -> dict[str, str]:
    """Return the file that makes the wrappers keep a word apart from its mask."""
    text = (sources.RTL_DIR / _SHARING).read_text(encoding="utf-8")
    return {_SHARING: text.replace("Masked = 1'b0", "Masked = 1'b1")}


def files(design: Design) -> dict[str, dict[str, str]]:
    """Return what each wrapper needs beyond the core's sources, in compile order."""
    if not design.commands:
        return {}
    generated = {**design.sources, "generated/rs_registers_pkg.sv": render("registers_pkg.sv")}
    generated |= for_a_masked_core() if design.masked else {}

    def beyond_the_core(top: str) -> dict[str, str]:
        needed = sources.with_ports(sources.closure(top, generated), design.config)
        return {path: text for path, text in needed.items() if path not in design.sources}

    return {bus: naming.exported(beyond_the_core(top)) for bus, top in TOPS.items()}
