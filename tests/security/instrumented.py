"""Builds of a core with mutants or coverage counters; instrumented.cpp is the other half."""

import tempfile
from pathlib import Path

from ringsmith.sim.build import CPP_DIR, build_library


def library(design, flags=()):
    parts = (CPP_DIR / "stream.cpp", Path(__file__).with_suffix(".cpp"))
    sources = {"probes.vlt": (CPP_DIR / "probes.vlt").read_text(), **design.sources}
    with tempfile.TemporaryDirectory() as directory:
        harness = Path(directory, "harness.cpp")
        harness.write_text("\n".join(part.read_text() for part in parts))
        return build_library(sources, design.top, harness, flags=flags)
