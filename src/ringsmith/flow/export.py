"""Writes a design as a directory that stands alone. The package `bundle` makes the parts."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ringsmith import parts
from ringsmith.design import EXTRAS, Design
from ringsmith.flow.bundle import (
    crossing,
    directory,
    domains,
    driver,
    manifest,
    memories,
    naming,
    packaging,
    plain_verilog,
    ports,
    projects,
    protocol_page,
    testbench,
    wrappers,
)
from ringsmith.flow.bundle.elaboration import Elaboration
from ringsmith.flow.bundle.naming import renamed
from ringsmith.flow.bundle.template import render
from ringsmith.sources import RTL_DIR

__all__ = ["export", "plan", "renamed"]

_CHECKS = "checks.json"

Figures = Mapping[str, Mapping[str, Any]]  # kind -> what is on record


def plan(
    design: Design,
    name: str | None = None,
    figures: Figures | None = None,
    verilog: bool = False,
    checks: Mapping[str, Any] | None = None,
) -> dict[str, str]:
    """Return relative path -> text of every file of an export. Only ``verilog`` needs Yosys.
    ``checks`` is a report to carry, as `check.report.read` returns it."""
    prefix = naming.prefix_of(design.config, name)
    files = naming.core_sources(design)
    facts = manifest.describe(design)
    facts |= {"top": design.top, "sources": list(files)}
    around = wrappers.files(design)
    for sources in around.values():
        files |= sources
    tops = [design.top, *(wrappers.TOPS[bus] for bus in around)]
    elaborated = Elaboration(files, tops)
    modules = [ports.read(elaborated[top]) for top in tops]
    core, wrapped = modules[0], dict(zip(around, modules[1:], strict=True))

    if design.commands:
        facts["wrappers"] = {
            bus: {
                "top": module.name,
                "sources": list(around[bus]),
                "constraints": projects.clock_paths(bus, module, core),
                **packaging.paths(module),
            }
            for bus, module in wrapped.items()
        }
        facts["wrappers"]["cdc"]["crossing"] = crossing.PATHS
        files |= crossing.files()
        code = driver.files(design)
        facts["driver"] = {
            "header": "driver/rs_driver.h",
            "sources": [path for path in code if path.endswith(".c")],
        }
        files |= code
    if design.masked:
        facts["masking_constraints"] = domains.PATHS
        files |= domains.files(design, elaborated[design.top])
    if verilog:
        facts["verilog"] = plain_verilog.paths(core, wrapped)
        files |= plain_verilog.files(design, core, wrapped)

    facts |= {"testbench": testbench.PATHS, **projects.paths(design.top), **packaging.paths(core)}
    facts |= {"memories": memories.PATH, "protocol_page": protocol_page.PATH}
    files |= testbench.files(design) | projects.files(facts, modules)
    files |= packaging.files(facts, modules) | protocol_page.files(design)
    files[memories.PATH] = memories.table(elaborated, tops)
    if checks:
        facts["checks"] = {"report": _CHECKS, "rtl": checks["rtl"]}
        files[_CHECKS] = json.dumps(checks, indent=2) + "\n"
    files["README.md"] = render(
        "datasheet.md",
        design=design,
        commands=parts.commands(design),
        extras=list(filter(design.config.has, EXTRAS)),
        manifest=facts,
        header=manifest.header(design) if design.commands else {},
        core=core,
        summaries=wrappers.SUMMARIES,
        figures=figures or {},
        checks=checks,
    )
    files["LICENSE"] = RTL_DIR.with_name("LICENSE").read_text(encoding="utf-8")
    facts["files"] = [*files, directory.MANIFEST]
    files[directory.MANIFEST] = json.dumps(facts, indent=2) + "\n"
    return naming.rename_files(files, prefix)


def export(
    design: Design,
    target: Path,
    name: str | None = None,
    figures: Figures | None = None,
    verilog: bool = False,
    checks: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Write an export, whole or not at all, and return its manifest.

    The directory must be new, empty, or an earlier export with nothing added to it.
    """
    files = plan(design, name, figures, verilog, checks)
    directory.replace(target, files)
    facts: dict[str, Any] = json.loads(files[directory.MANIFEST])
    return facts
