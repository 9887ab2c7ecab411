"""Runs a Yosys script on SystemVerilog sources, once for each content."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ringsmith import cache, progress, toolchain


def run(
    sources: Mapping[str, str],
    top: str,
    commands: str,
    title: str,
    macros: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Path:
    """Read the sources, with more ``flags`` for read_slang if any, run the commands, and return
    the directory they ran in."""
    tool = toolchain.yosys()
    options = " ".join([*(f"-D {macro}" for macro in ("SYNTHESIS", *macros)), *flags])
    # The limit only guards against endless loops; tables of 4,096 twiddles pass the default.
    read = f"read_slang -j 1 --unroll-limit 100000 {options} --top {top} {' '.join(sources)}"
    files = {**sources, "script.ys": f"{read}\n{commands}\n"}

    def fill(directory: Path) -> None:
        with progress.step(title):
            cache.write_tree(directory, files)
            tool.run(["-s", "script.ys"], directory / "yosys.log")

    return cache.entry("synth", [tool.version, files], fill)
