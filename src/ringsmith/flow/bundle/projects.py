"""Files for other people's tools: file lists, FuseSoC, VHDL, constraints and Vivado."""

from collections.abc import Mapping, Sequence
from typing import Any

from ringsmith.flow.bundle import interfaces
from ringsmith.flow.bundle.ports import Module
from ringsmith.flow.bundle.template import render


def paths(top: str) -> dict[str, Any]:
    """Return the manifest's entries for these files."""
    return {
        "fusesoc": f"{top}.core",
        "vhdl": "vhdl/rs_components.vhd",
        "constraints": _clock_paths("rs_clock"),
        "vivado": "vivado/rs_ooc.tcl",
    }


def clock_paths(bus: str, wrapper: Module, core: Module) -> dict[str, str]:
    """Return a wrapper's clock constraints: the core's, unless it has other clock ports."""
    same = interfaces.clocks(wrapper) == interfaces.clocks(core)
    return _clock_paths("rs_clock" if same else f"rs_clock_{bus}")


def _clock_paths(stem: str) -> dict[str, str]:
    return {kind: f"constraints/{stem}.{kind}" for kind in ("xdc", "sdc", "lpf")}


def files(manifest: Mapping[str, Any], modules: Sequence[Module]) -> dict[str, str]:
    """``modules`` are the core and then its wrappers."""
    core, wrappers = manifest["sources"], manifest.get("wrappers", {})
    lists = {"files.f": core}
    lists |= {f"files_{bus}.f": core + wrapper["sources"] for bus, wrapper in wrappers.items()}
    # Wrappers share files, and a tool must read each once.
    around = list(dict.fromkeys(path for one in wrappers.values() for path in one["sources"]))
    filesets = {"core": core} | ({"wrappers": around} if around else {})
    tops = [manifest, *wrappers.values()]
    return {
        **{name: "".join(f"{path}\n" for path in some) for name, some in lists.items()},
        manifest["fusesoc"]: render("fusesoc.core", manifest=manifest, filesets=filesets),
        manifest["vhdl"]: render("components.vhd", modules=modules),
        manifest["vivado"]: render("vivado.tcl", tops=tops, sources=core + around),
        **{
            path: render(
                "clock.lpf" if kind == "lpf" else "clock.sdc", clocks=interfaces.clocks(module)
            )
            for top, module in zip(tops, modules, strict=True)
            for kind, path in top["constraints"].items()
        },
    }
