"""Builds the provider for an export, and a simulator and a configuration for it to run with."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ringsmith import toolchain
from ringsmith.design import Design
from ringsmith.errors import InputError
from ringsmith.flow import export
from ringsmith.sim.build import CPP_DIR, build_library, compiler

SOURCES = sorted(Path(__file__).parent.glob("*.c"))
WARNINGS = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")
_CONFIGURATION = """\
openssl_conf = settings
config_diagnostics = 1

[settings]
providers = providers
alg_section = algorithms

[providers]
default = default_provider
ringsmith = ringsmith_provider

[default_provider]
activate = 1

[ringsmith_provider]
{}activate = 1

[algorithms]
default_properties = ?provider=ringsmith
"""


def compile_c(sources: Sequence[Path], output: Path, flags: Sequence[str] = ()) -> Path:
    """Compile against the libcrypto of the `openssl` that the toolchain has."""
    prefix = Path(toolchain.openssl().command[0]).resolve().parents[1]
    # The one compiler that is sure to be there is for C++, and must be told of each C file.
    as_c = [word for source in sources for word in ("-x", "c", str(source))]
    libraries = [f"-L{prefix / 'lib'}", "-Xlinker", f"-rpath={prefix / 'lib'}", "-lcrypto", "-ldl"]
    options = [*WARNINGS, "-O2", "-pthread", f"-I{prefix / 'include'}", *flags]
    compiler().run([*options, *as_c, *libraries, "-o", output], output.with_suffix(".log"))
    return output


class Provider:
    """``directory`` gets the export, as ``core``, and the provider, as ``ringsmith.so``."""

    def __init__(self, design: Design, directory: Path) -> None:
        self.directory = directory = directory.absolute()
        directory.mkdir(parents=True, exist_ok=True)
        self._core = directory / "core"
        self._manifest: Mapping[str, Any] = export.export(design, self._core, "rs")
        driver = [self._core / path for path in self._manifest["driver"]["sources"]]
        flags = ["-shared", "-fPIC", "-fvisibility=hidden", f"-I{self._core / 'driver'}"]
        self.module = compile_c([*SOURCES, *driver], directory / "ringsmith.so", flags)

    def simulator(self) -> Path:
        """Return the library of the export's RTL, behind its AXI4-Lite wrapper."""
        wrapper = self._manifest["wrappers"]["axi4_lite"]
        paths = (*self._manifest["sources"], *wrapper["sources"])
        sources = {path: (self._core / path).read_text(encoding="utf-8") for path in paths}
        return build_library(sources, wrapper["top"], CPP_DIR / "axi_lite.cpp")

    def configuration(self, name: str, **settings: object) -> Path:
        """Write a file for OPENSSL_CONF that prefers this provider, with these settings."""
        own = {"module": self.module, **settings}
        lines = "".join(f"{key} = {_quoted(str(value))}\n" for key, value in own.items())
        path = self.directory / f"{name}.cnf"
        path.write_text(_CONFIGURATION.format(lines), encoding="utf-8")
        return path

    def simulated(self, name: str) -> tuple[Path, Path]:
        """Return a configuration for the simulated RTL, and its log of responses, which is new."""
        log = self.directory / f"{name}.responses"
        log.write_bytes(b"")
        return self.configuration(name, simulator=self.simulator(), log=log, self_test="no"), log


def _quoted(text: str) -> str:
    """As config(5) has it: within quotes, only a backslash and the quote are special."""
    if re.search(r"[\r\n]", text):
        raise InputError(f"a configuration cannot hold {text!r}")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
