"""Records the evidence on a masked core, and writes the tables and the plot of docs/leakage.md.

    python -m tools.masking_figures

runs `shares`, `probing` and `leakage` at full effort, and goes on from where it was stopped. The
record is the report of `ringsmith check`, with the core's label added.
"""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ringsmith.check import report, runner
from ringsmith.check.case import Effort
from ringsmith.check.masking import plot
from ringsmith.errors import InputError
from ringsmith.explore import markup
from ringsmith.formats import files
from ringsmith.measure import fingerprint
from ringsmith.measure.labels import design_of
from tools.rows import STALE

PATH, PLOT = Path("benchmarks/masking.json"), Path("docs/leakage.svg")
LABEL = "ml-kem-768 profile=masked slots=1"

Record = Mapping[str, Any]


def measure(label: str) -> dict[str, Any]:
    design = design_of(label)
    checks = {name: runner.run(design, name, Effort.FULL) for name in runner.OF_MASKING}
    return {"label": label, **report.of(design, Effort.FULL, checks)}


def text_of(record: Record) -> str:
    """Return the JSON, with each list on one line."""
    text = json.dumps(record, indent=1)
    return re.sub(r"\[\n[^]]*\]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"


def load(root: Path) -> Record:
    record: Record = json.loads((root / PATH).read_bytes())
    if record["version"] != report.FORMAT_VERSION or not record["passed"]:
        raise InputError(f"{PATH} is not the record of a core that passed; write it again")
    return record


def _figures(record: Record, check: str) -> list[Record]:
    return list(record["checks"][check]["figures"].values())


def _table(record: Record, head: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    is_stale = record["rtl"] != fingerprint.of(design_of(record["label"]))
    origin = f"`{record['label']}`{STALE * is_stale}, whose RTL has the hash `{record['rtl']}`"
    table = markup.markdown(markup.Table("", head, rows))
    return f"{table}\n\nMeasured with Yosys {record['tools']['yosys']} on {origin}."


def shares(root: Path) -> str:
    record = load(root)
    counts = record["checks"]["shares"]["counts"]
    head = ["bits in domain 0", "bits in domain 1", "public bits", "gates", "random bits"]
    rows = [
        [title, *(counts[f"{netlist} {name}"] for name in head)]
        for netlist, title in (("source", "as written"), ("mapped", "mapped to xc7"))
    ]
    return _table(record, ["netlist", *head], rows)


def probing(root: Path) -> str:
    record, rows = load(root), []
    for one in _figures(record, "probing"):
        sizes = (f"{name}={value}" for name, value in one["parameters"].items())
        name = markup.Code(" ".join([one["module"], *sizes]))
        found = (f"{one[key]:.1f}" if key in one else None for key in ("highest", "threshold"))
        rows.append([name, one.get("runs", "every input"), one["probes"], one["wide"], *found])
    return _table(record, ["module", "runs", "probes", "too wide", "highest z", "threshold"], rows)


def leakage(root: Path) -> str:
    record, rows = load(root), []
    cases = _figures(record, "leakage")
    flagged = {one["command"]: one["flagged"] for one in cases if "flagged" in one}
    tests = ("first order", "random against random", "second order")
    for one in (one for one in cases if "highest" in one):
        name = markup.Markdown(f"`{one['command']}`{', with stalls' * one['stalls']}")
        highest = (one["highest"][test] for test in tests)
        shown = ["over 100" if t > 100 else f"{t:.1f}" for t in highest]
        sizes = [one["traces"], one["cycles"], one["tests"], f"{one['threshold']:.1f}"]
        rows.append([name, *sizes, *shown, None if one["stalls"] else len(flagged[one["command"]])])
    head = [
        "command",
        "traces",
        "cycles",
        "t-tests",
        "threshold",
        *tests,
        "units flagged, masks off",
    ]
    return f"{_table(record, head, rows)}\nA trace has {cases[0]['bits']:,} bits in each cycle."


def pictures(root: Path) -> dict[Path, str]:
    """The plot has the long campaigns."""
    if not (root / PATH).exists():
        return {}
    cases = _figures(load(root), "leakage")
    most = max(one["traces"] for one in cases)
    long = {one["command"] for one in cases if one["traces"] == most}
    return {PLOT: plot.draw(one for one in cases if one["command"] in long and not one["stalls"])}


TABLES: Mapping[str, Callable[[Path], str]] = {
    "masking-shares": shares,
    "masking-probing": probing,
    "masking-leakage": leakage,
}

if __name__ == "__main__":
    measured = measure(LABEL)
    if not measured["passed"]:
        sys.exit("\n".join(one["why"] for one in measured["checks"].values() if not one["passed"]))
    files.write_all([(files.Output(PATH), text_of(measured).encode())])
    print(f"wrote {PATH}; now run make docs")
