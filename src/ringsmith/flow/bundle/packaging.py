"""What lets a block design take each top: a plain Verilog top, and an IP-XACT component."""

from collections.abc import Mapping, Sequence
from typing import Any

from ringsmith.flow.bundle import block_design, ipxact
from ringsmith.flow.bundle.ports import Module


def paths(module: Module) -> dict[str, Any]:
    """Return the manifest's entries for the core or a wrapper."""
    name = block_design.around(module).name
    return {
        "block_design": {"top": name, "source": f"block_design/{name}.v"},
        "ipxact": f"ipxact/{module.name}.xml",
    }


def files(manifest: Mapping[str, Any], modules: Sequence[Module]) -> dict[str, str]:
    """``modules`` are the core and then its wrappers."""
    made = {}
    for bus, module in zip((None, *manifest.get("wrappers", ())), modules, strict=True):
        entry = manifest["wrappers"][bus] if bus else manifest
        top = entry["block_design"]["source"]
        languages = {"systemverilog": manifest, "verilog": manifest.get("verilog")}
        views = {
            view: [f"../{path}" for path in (*_sources(part, bus), top)]
            for view, part in languages.items()
            if part
        }
        summary = f"{module.name}, of the {manifest['scheme']} core; see README.md"
        made[top] = block_design.source(module)
        made[entry["ipxact"]] = ipxact.component(
            module.name, summary, block_design.around(module), views
        )
    return made


def _sources(part: Mapping[str, Any], bus: str | None) -> list[str]:
    return [*part["sources"], *(part["wrappers"][bus]["sources"] if bus else ())]
