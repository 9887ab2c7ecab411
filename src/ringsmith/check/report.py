"""The report of `ringsmith check`, and how an export takes it in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ringsmith import __version__, toolchain
from ringsmith.check.case import Effort
from ringsmith.check.runner import CHECKS, OF_MASKING, names
from ringsmith.design import Design
from ringsmith.errors import InputError
from ringsmith.formats import files
from ringsmith.measure import fingerprint

FORMAT_VERSION = 1
_MOST_BYTES = 1 << 22


def _not_run(design: Design, checks: Mapping[str, Any]) -> list[str]:
    return [name for name in names(design) if name not in checks]


def of(design: Design, effort: Effort, checks: Mapping[str, Any]) -> dict[str, Any]:
    tools = {"verilator": toolchain.verilator().version}
    if checks.keys() & {"structure", *OF_MASKING}:
        tools["yosys"] = toolchain.yosys().version
    return {
        "version": FORMAT_VERSION,
        "generator": f"ringsmith {__version__}",
        "scheme": design.config.scheme,
        "options": dict(design.config.options),
        "operations": list(design.config.operations),
        "rtl": fingerprint.of(design),
        "effort": str(effort),
        "tools": tools,
        "passed": all(check["passed"] for check in checks.values()),
        "checks": dict(checks),
        "not_run": _not_run(design, checks),
    }


def read(path: Path, design: Design) -> dict[str, Any]:
    """Return a report, if it is of this very RTL and none of its checks has failed."""
    report = files.parse_json(files.read_text(path, _MOST_BYTES), path)
    try:
        if report["version"] != FORMAT_VERSION:
            raise InputError(f"{path} has version {report['version']}, not {FORMAT_VERSION}")
        rtl, effort, checks = report["rtl"], Effort(report["effort"]), report["checks"]
        failed = [name for name, check in checks.items() if check["passed"] is not True]
        is_sound = checks and all(name in CHECKS and "applies" in checks[name] for name in checks)
    except (KeyError, TypeError, ValueError, AttributeError):
        is_sound = False
    if not is_sound:
        raise InputError(f"{path} is not a report of ringsmith check")
    if rtl != fingerprint.of(design):
        raise InputError(f"{path} is of other RTL; run ringsmith check with this export's options")
    if failed:
        raise InputError(f"{path} says that this core failed {', '.join(failed)}")
    return {**report, "effort": str(effort), "not_run": _not_run(design, checks)}
