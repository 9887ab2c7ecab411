"""Files for other people's tools: file lists, FuseSoC, VHDL, constraints and Vivado."""

from collections.abc import Mapping, Sequence
from typing import Any

from ringsmith.flow.bundle.ports import Module
from ringsmith.flow.bundle.template import render


def paths(top: str) -> dict[str, Any]:
    """Return the manifest's entries for these files."""
    return {
        "fusesoc": f"{top}.core",
        "vhdl": "vhdl/rs_components.vhd",
        "constraints": {kind: f"constraints/rs_clock.{kind}" for kind in ("xdc", "sdc", "lpf")},
        "vivado": "vivado/rs_ooc.tcl",
    }


def files(manifest: Mapping[str, Any], modules: Sequence[Module]) -> dict[str, str]:
    """``modules`` are the core, whose first port is its clock, and then its wrappers."""
    core, clock = manifest["sources"], modules[0].ports[0].name
    wrappers = {bus: wrapper["sources"] for bus, wrapper in manifest.get("wrappers", {}).items()}
    lists = {"files.f": core} | {f"files_{bus}.f": core + more for bus, more in wrappers.items()}
    # Wrappers share files, and a tool must read each once.
    around = list(dict.fromkeys(path for some in wrappers.values() for path in some))
    filesets = {"core": core} | ({"wrappers": around} if around else {})
    everything = core + around
    return {
        **{name: "".join(f"{path}\n" for path in some) for name, some in lists.items()},
        manifest["fusesoc"]: render("fusesoc.core", manifest=manifest, filesets=filesets),
        manifest["vhdl"]: render("components.vhd", modules=modules),
        manifest["vivado"]: render("vivado.tcl", top=manifest["top"], sources=everything),
        **{
            path: render("clock.lpf" if kind == "lpf" else "clock.sdc", clock=clock)
            for kind, path in manifest["constraints"].items()
        },
    }
