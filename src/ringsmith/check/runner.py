"""Runs checks a case at a time, and remembers the cases that have passed."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache as once
from pathlib import Path
from typing import Any

from ringsmith import cache, progress, toolchain
from ringsmith.check import abuse, answers, constant_time, faults, lint, structure, wipe
from ringsmith.check.case import Case, CheckFailure, Effort, Measured, NotApplicable
from ringsmith.check.masking import leakage, probing, shares
from ringsmith.design import Design
from ringsmith.errors import InputError, SimulationError
from ringsmith.sources import RTL_DIR

CHECKS: Mapping[str, Callable[[Design, Effort], Iterable[Case]]] = {
    "answers": answers.cases,
    "lint": lint.cases,
    "constant-time": constant_time.cases,
    "structure": structure.cases,
    "wipe": wipe.cases,
    "abuse": abuse.cases,
    "faults": faults.cases,
    "shares": shares.cases,
    "probing": probing.cases,
    "leakage": leakage.cases,
}
OF_MASKING = ("shares", "probing", "leakage")


def names(design: Design) -> list[str]:
    """Return the checks that a core has."""
    return [name for name in CHECKS if design.masked or name not in OF_MASKING]


def require_present(design: Design, check: str) -> None:
    if check not in names(design):
        core = f"this {design.config.scheme} core"
        raise InputError(f"{check} is a check of masking, and {core} is not masked")


@once
def _own_digest() -> str:
    """A pass counts only for the code that judged it, and for the wrappers that it linted."""
    package = Path(__file__).parents[1]
    paths = [p for p in package.rglob("*") if p.suffix in (".py", ".cpp", ".h", ".vlt", ".j2")]
    texts = (path.read_bytes() for path in sorted([*paths, *RTL_DIR.glob("bus/*.sv")]))
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


def _remembered(design: Design, check: str, case: Case, *, fresh: bool) -> Measured:
    inputs = [_own_digest(), toolchain.verilator().version, repr(design), check, case.name]
    if fresh:
        shutil.rmtree(cache.locate("checks", inputs), ignore_errors=True)

    def fill(directory: Path) -> None:
        counts = case.run()
        found = [counts, counts.figures if isinstance(counts, Measured) else {}]
        (directory / "found.json").write_text(json.dumps(found), encoding="utf-8")

    return Measured(*json.loads((cache.entry("checks", inputs, fill) / "found.json").read_bytes()))


def run(design: Design, check: str, effort: Effort, *, fresh: bool = False) -> dict[str, Any]:
    """Return a check's entry in the report. It stops at its first failure."""
    require_present(design, check)
    try:
        cases = list(CHECKS[check](design, effort))
    except NotApplicable as why:
        return {"passed": True, "applies": False, "why": str(why)}
    counts: Counter[str] = Counter()
    figures: dict[str, Mapping[str, Any]] = {}

    def entry(**fields: object) -> dict[str, Any]:
        kept = {name: own for name, own in figures.items() if own}
        return fields | ({"figures": kept} if kept else {})

    for number, case in enumerate(cases, start=1):
        try:
            with progress.step(f"{check}, {number} of {len(cases)}: {case.name}"):
                found = _remembered(design, check, case, fresh=fresh)
        except (CheckFailure, SimulationError) as error:
            figures[case.name] = getattr(error, "figures", {})
            return entry(passed=False, applies=True, why=f"{case.name}: {error}")
        counts.update(found)
        figures[case.name] = found.figures
    return entry(passed=True, applies=True, cases=len(cases), counts=dict(+counts))
