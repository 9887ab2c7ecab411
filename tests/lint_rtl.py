"""Runs ``verilator --lint-only -Wall`` on exported cores until every RTL file has been covered."""

import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ringsmith import ConfigError, ToolError, cache, catalog, sources, toolchain
from ringsmith.design import Config, Design
from ringsmith.flow import export


def configurations() -> Iterator[Config]:
    """Every scheme, and for each family every choice of an option and every operation, alone."""
    yield catalog.configure("ml-dsa-87", profile="compact", operations="verify")
    varied = set()
    for family in catalog.FAMILIES:
        yield from map(catalog.configure, family.schemes)
        changes = [(option.name, choice) for option in family.options for choice in option.choices]
        changes += [("operations", operation) for operation in family.operations]
        for name, value in changes:
            # Families that share their options share their RTL.
            if (choice := (family.options, name, value)) in varied:
                continue
            try:
                yield catalog.configure(family.schemes[0], **{name: value})
                varied.add(choice)
            except ConfigError:  # a choice that needs another to go with it
                continue


def lint(design: Design) -> str:
    """Return Verilator's complaints, if any."""
    top, files = export.renamed(design, "rs")
    with tempfile.TemporaryDirectory() as directory:
        cache.write_tree(Path(directory), files)
        log = Path(directory, "lint.log")
        try:
            toolchain.verilator().run(["--lint-only", "-Wall", "--top-module", top, *files], log)
        except ToolError:
            return f"{design.config}\n{log.read_text()}"
    return ""


def main() -> int:
    designs = [*map(catalog.compile_design, {repr(c): c for c in configurations()}.values())]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = [fault for fault in pool.map(lint, designs) if fault]
    unused = set(sources.library()).difference(*(design.sources for design in designs))
    faults += [f"rtl/{path} is in no design, so it was not linted" for path in sorted(unused)]
    print(*faults, f"{len(designs)} designs linted, {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
