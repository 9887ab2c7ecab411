"""The bus wrappers around a stream core."""

from ringsmith import sources
from ringsmith.design import Design
from ringsmith.flow.bundle.template import render

TOPS = {"axi4_lite": "rs_core_axil", "axi4_stream": "rs_core_axis"}


def files(design: Design) -> dict[str, dict[str, str]]:
    """Return what each wrapper needs beyond the core's sources, in compile order."""
    if not design.commands:
        return {}
    generated = {**design.sources, "generated/rs_registers_pkg.sv": render("registers_pkg.sv")}
    return {
        bus: {
            f"rtl/{path}": text
            for path, text in sources.closure(top, generated).items()
            if path not in design.sources
        }
        for bus, top in TOPS.items()
    }
