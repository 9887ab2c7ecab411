"""Finds Verilator and Yosys, or installs them into the cache, and runs external programs."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache as memoize
from importlib import metadata
from pathlib import Path

from ringsmith import cache, progress
from ringsmith.errors import ToolError

_MIRROR = "RINGSMITH_CONDA_MIRROR"


@dataclass(frozen=True)
class Tool:
    """A program, with the directory that holds its own helpers."""

    command: tuple[str, ...]
    version: str
    helpers: Path | None = None

    @property
    def search_path(self) -> str:
        inherited = os.environ.get("PATH", os.defpath)
        return f"{self.helpers}{os.pathsep}{inherited}" if self.helpers else inherited

    def ask(self, *arguments: str) -> str:
        """Return the output of a quick query, or nothing if the program fails."""
        try:
            done = subprocess.run(
                [*self.command, *arguments],
                env={**os.environ, "PATH": self.search_path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
            )
        except (OSError, subprocess.TimeoutExpired):
            return ""
        return done.stdout.decode(errors="replace") if done.returncode == 0 else ""

    def run(self, arguments: Sequence[str | Path], log: Path, **variables: str) -> None:
        """Run in the log's directory, without a shell. A failure quotes the first error."""
        self.run_unless(b"", arguments, log, **variables)

    def run_unless(
        self, sign: bytes, arguments: Sequence[str | Path], log: Path, **variables: str
    ) -> bool:
        """As `run`; but if a line of its output has ``sign``, stop it and return False."""
        with (
            log.open("wb", buffering=0) as output,
            subprocess.Popen(
                [*self.command, *arguments],
                cwd=log.parent,
                env={**os.environ, **variables, "PATH": self.search_path},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if sign else output,
                stderr=subprocess.STDOUT,
            ) as process,
        ):
            try:
                for line in process.stdout or ():
                    output.write(line)
                    if sign in line:
                        return False
                status = process.wait()
            finally:
                process.kill()
        if status != 0:
            lines = log.read_text(errors="replace").splitlines()
            causes = (line for line in lines if re.search(r"^%|\b(error|ERROR)\b:", line))
            cause = next(causes, f"exit status {status}").strip()[:300]
            raise ToolError(f"{log.stem} failed: {cause} (log: {log})")
        return True


@dataclass(frozen=True)
class _Need:
    program: str
    oldest: str
    pinned: str  # what gets installed, and what the recorded figures were measured with
    version_flag: str = "--version"


_VERILATOR = _Need("verilator", oldest="5.050", pinned="5.052")
_YOSYS = _Need("yosys", oldest="0.69", pinned="0.69")
_ICARUS = _Need("iverilog", oldest="13.0", pinned="13.0", version_flag="-V")
_OPENSSL = _Need("openssl", oldest="3.5", pinned="3.6", version_flag="version")


@memoize
def verilator() -> Tool:
    return _provide(_VERILATOR)


@memoize
def yosys() -> Tool:
    return _provide(_YOSYS)


@memoize
def icarus() -> Tool:
    """Only the tests need it. Its ``helpers`` hold vvp."""
    return _provide(_ICARUS)


@memoize
def openssl() -> Tool:
    """Only the tests need it."""
    return _provide(_OPENSSL)


def nextpnr() -> Tool:
    """Return nextpnr-ecp5, which is a Python dependency."""
    return _packaged("ecp5", "nextpnr_ecp5")


def nextpnr_ice40() -> Tool:
    """Return nextpnr-ice40, which is one too."""
    return _packaged("ice40", "nextpnr_ice40")


def icepack() -> Tool:
    """Return the program that makes a bitstream of nextpnr-ice40's output."""
    return _packaged("ice40", "icepack")


def _packaged(family: str, program: str) -> Tool:
    package = f"yowasp-nextpnr-{family}"
    launch = f"import sys, yowasp_nextpnr_{family} as p; sys.exit(p.run_{program}(sys.argv[1:]))"
    try:
        return Tool((sys.executable, "-P", "-c", launch), metadata.version(package))
    except metadata.PackageNotFoundError:
        raise ToolError(f"nextpnr is missing; run: pip install {package}") from None


@memoize
def verilator_include(tool: Tool) -> Path:
    # A relocated binary pads the path that was compiled into it.
    return Path(tool.ask("--getenv", "VERILATOR_ROOT").strip("\0 \n")) / "include"


@memoize
def compiler(tool: Tool) -> Tool | None:
    """Return the C++ compiler that this Verilator was configured for, or else the system's."""
    makefile = verilator_include(tool) / "verilated.mk"
    text = makefile.read_text(errors="replace") if makefile.is_file() else ""
    for name in [*re.findall(r"^CXX = (\S+)", text, re.MULTILINE), "c++", "g++", "clang++"]:
        if path := shutil.which(name, path=tool.search_path):
            banner = Tool((path,), "", tool.helpers).ask("--version")
            if banner:
                return Tool((path,), banner.splitlines()[0], tool.helpers)
    return None


def _examine(need: _Need, path: Path) -> Tool | str:
    """Return the program at this path, or why it will not do."""
    helpers = path.resolve().parent
    found = re.search(r"\d+\.\d+", Tool((str(path),), "", helpers).ask(need.version_flag))
    if not found:
        return f"{path} does not run"
    tool = Tool((str(path),), found[0], helpers)
    if [*map(int, tool.version.split("."))] < [*map(int, need.oldest.split("."))]:
        return f"{path} is version {tool.version}, older than {need.oldest}"
    if need is _YOSYS and "read_slang [" not in tool.ask("-Q", "-p", "help read_slang"):
        return f"{path} has no read_slang command"
    if need is _VERILATOR and compiler(tool) is None:
        return f"{path} has no C++ compiler to work with"
    return tool


def _provide(need: _Need) -> Tool:
    on_path = shutil.which(need.program)
    found = _examine(need, Path(on_path).absolute()) if on_path else None
    if isinstance(found, Tool):
        return found
    reason = found or f"{need.program} is not on PATH"
    spec = f"{need.program}={need.pinned}"

    def install(directory: Path) -> None:
        script = Path(__file__).with_name("_conda.py")
        installer = Tool((sys.executable, "-P", str(script)), "")
        with progress.step(f"installing {need.program} {need.pinned}"):
            arguments = [spec, str(directory / "env"), str(cache.root() / "downloads")]
            installer.run(arguments, directory / f"{need.program}-install.log", CHANNEL=_channel())

    # A conda prefix holds its own path, so a cache that has moved needs a new one.
    inputs = [spec, str(cache.root())]
    if not cache.is_complete(cache.locate("tools", inputs)):
        _ask_leave(need, reason)
    found = _examine(need, cache.entry("tools", inputs, install) / "env" / "bin" / need.program)
    if isinstance(found, str):
        raise ToolError(f"{found}; delete {cache.root() / 'tools'} to install it again")
    return found


def _channel() -> str:
    """Return conda-forge, or the address or absolute path of the user's mirror of it."""
    mirror = os.environ.get(_MIRROR, "").strip()
    return os.path.abspath(mirror) if os.path.isdir(mirror) else mirror or "conda-forge"


def _ask_leave(need: _Need, reason: str) -> None:
    remedy = f"put {need.program} {need.oldest} or newer on PATH"
    if progress.switch("RINGSMITH_NO_INSTALL"):
        raise ToolError(f"{reason}, and RINGSMITH_NO_INSTALL is set; {remedy}")
    # Not through progress.say: a download is announced even when progress is off.
    source = "conda-forge" if _channel() == "conda-forge" else f"the mirror in {_MIRROR}"
    print(
        f"ringsmith: {reason}. Version {need.pinned} will be downloaded from {source} into "
        f"{cache.root()} (up to 1.5 GB on disk). Set RINGSMITH_NO_INSTALL=1 to refuse.",
        file=sys.stderr,
        flush=True,
    )
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print("Go on? [Y/n] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().lower().lstrip(" ") not in ("\n", "y\n", "yes\n"):
            raise ToolError(f"{reason}, and the download was declined; {remedy}")
