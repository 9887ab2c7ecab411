"""Records the evidence on the masked cores, and writes the tables and the plots of docs/leakage.md.

    python -m tools.masking_figures [ml-kem] [ml-dsa]

runs `shares`, `probing` and `leakage` at full effort, and goes on from where it was stopped. A
record is the report of `ringsmith check`, with the core's label added.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ringsmith.check import report, runner
from ringsmith.check.case import Effort
from ringsmith.check.masking import plot
from ringsmith.errors import InputError
from ringsmith.explore import markup
from ringsmith.formats import files
from ringsmith.measure import fingerprint
from ringsmith.measure.labels import design_of
from tools.rows import STALE

Record = Mapping[str, Any]


class Subject(NamedTuple):
    label: str
    path: Path
    plot: Path


SUBJECTS = {
    "ml-kem": Subject(
        "ml-kem-768 profile=masked slots=1",
        Path("benchmarks/masking.json"),
        Path("docs/leakage.svg"),
    ),
    "ml-dsa": Subject(
        "ml-dsa-44 profile=masked slots=1",
        Path("benchmarks/masking-dsa.json"),
        Path("docs/leakage-dsa.svg"),
    ),
}


def measure(label: str) -> dict[str, Any]:
    design = design_of(label)
    checks = {name: runner.run(design, name, Effort.FULL) for name in runner.OF_MASKING}
    return {"label": label, **report.of(design, Effort.FULL, checks)}


def text_of(record: Record) -> str:
    """Return the JSON, with each list on one line."""
    text = json.dumps(record, indent=1)
    return re.sub(r"\[\n[^]]*\]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"


def load(root: Path, subject: Subject) -> Record:
    record: Record = json.loads((root / subject.path).read_bytes())
    if record["version"] != report.FORMAT_VERSION or not record["passed"]:
        raise InputError(f"{subject.path} is not the record of a core that passed; write it again")
    return record


def _records(root: Path) -> list[Record]:
    return [load(root, subject) for subject in SUBJECTS.values()]


def _figures(record: Record, check: str) -> list[Record]:
    return list(record["checks"][check]["figures"].values())


def _scheme(record: Record) -> str:
    return str(record["label"].split()[0])


def _origin(record: Record) -> str:
    is_stale = record["rtl"] != fingerprint.of(design_of(record["label"]))
    core = f"`{record['label']}`{STALE * is_stale}, whose RTL has the hash `{record['rtl']}`"
    return f"Measured with Yosys {record['tools']['yosys']} on {core}."


def _table(records: Sequence[Record], head: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    return "\n".join([markup.markdown(markup.Table("", head, rows)), "", *map(_origin, records)])


def shares(root: Path) -> str:
    records = _records(root)
    head = ["bits in domain 0", "bits in domain 1", "public bits", "gates", "random bits"]
    rows = [
        [_scheme(one), title, *(one["checks"]["shares"]["counts"][f"{kind} {n}"] for n in head)]
        for one in records
        for kind, title in (("source", "as written"), ("mapped", "mapped to xc7"))
    ]
    return _table(records, ["core", "netlist", *head], rows)


def probing(root: Path) -> str:
    """A module that both cores have is listed once."""
    records, rows = _records(root), {}
    for one in (one for record in records for one in _figures(record, "probing")):
        name = " ".join([one["module"], *(f"{key}={n}" for key, n in one["parameters"].items())])
        found = (f"{one[key]:.1f}" if key in one else None for key in ("highest", "threshold"))
        runs = one.get("runs", "every input")
        rows[name] = [markup.Code(name), runs, one["probes"], one["wide"], *found]
    head = ["module", "runs", "probes", "too wide", "highest z", "threshold"]
    return _table(records, head, list(rows.values()))


_TESTS = ("first order", "random against random", "second order")


def _campaigns(record: Record) -> Iterator[list[Any]]:
    cases = _figures(record, "leakage")
    flagged = {one["command"]: len(one["flagged"]) for one in cases if "flagged" in one}
    for one in (one for one in cases if "highest" in one):
        name = markup.Markdown(f"`{one['command']}`{', with stalls' * one['stalls']}")
        highest = (one["highest"][test] for test in _TESTS)
        shown = ["over 100" if t > 100 else f"{t:.1f}" for t in highest]
        sizes = [one["traces"], one["cycles"], one["tests"], f"{one['threshold']:.1f}"]
        control = None if one["stalls"] else flagged[one["command"]]
        yield [_scheme(record), name, *sizes, *shown, control]


def leakage(root: Path) -> str:
    records = _records(root)
    head = ["core", "command", "traces", "cycles", "t-tests", "threshold", *_TESTS]
    rows = [row for record in records for row in _campaigns(record)]
    bits = " and ".join(f"{_figures(record, 'leakage')[0]['bits']:,}" for record in records)
    table = _table(records, [*head, "units flagged, masks off"], rows)
    return f"{table}\nTheir traces have {bits} bits in each cycle."


def _plot(record: Record) -> str:
    """It has the long campaigns."""
    cases = _figures(record, "leakage")
    most = max(one["traces"] for one in cases)
    long = {one["command"] for one in cases if one["traces"] == most}
    return plot.draw(one for one in cases if one["command"] in long and not one["stalls"])


def pictures(root: Path) -> dict[Path, str]:
    recorded = (one for one in SUBJECTS.values() if (root / one.path).exists())
    return {one.plot: _plot(load(root, one)) for one in recorded}


TABLES: Mapping[str, Callable[[Path], str]] = {
    "masking-shares": shares,
    "masking-probing": probing,
    "masking-leakage": leakage,
}


def main(families: Sequence[str]) -> None:
    if unknown := set(families) - SUBJECTS.keys():
        sys.exit(
            f"there is no record of {', '.join(sorted(unknown))}; name {' or '.join(SUBJECTS)}"
        )
    for subject in (SUBJECTS[family] for family in families or SUBJECTS):
        measured = measure(subject.label)
        if failures := [one["why"] for one in measured["checks"].values() if not one["passed"]]:
            sys.exit("\n".join(failures))
        files.write_all([(files.Output(subject.path), text_of(measured).encode())])
        print(f"wrote {subject.path}; now run make docs")


if __name__ == "__main__":
    main(sys.argv[1:])
