"""Moves a sweep's figures into the records, and makes its results again from them.

Of the sweep itself the records keep only the groups and their labels, so a configuration has the
same figures in every sweep that names it.
"""

from dataclasses import asdict
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.explore import report
from ringsmith.explore.results import FORMAT_VERSION, Result, Results, Status, from_json
from ringsmith.formats import files
from ringsmith.measure import fingerprint
from ringsmith.measure.records import Figures, Kind, Records, config_of


def read(path: Path) -> list[Results]:
    """Read a directory that `ringsmith explore` wrote, or a ``sweeps.json`` of several."""
    if path.is_dir():
        return [report.read(path)]
    document = files.parse_json(files.read_text(path, 16 << 20), path)
    if not isinstance(document, dict) or not isinstance(document.get("sweeps"), list):
        raise InputError(f"{path} does not hold a list of sweeps")
    return [from_json({**document, **sweep}, path) for sweep in document["sweeps"]]


def add(records: Records, results: Results) -> None:
    """Enter a sweep. Groups of the same sweep that this run left out stay as they are."""
    finished = [point for point in results.points if point.status == Status.OK]
    for point in finished:
        for kind, figures in _figures(point).items():
            if _improves(records, point.label, kind, figures):
                records.entry(point.label)[kind] = figures
    groups = {g["name"]: g for g in records.sweeps.get(results.name, {}).get("groups", ())}
    for group in results.groups:
        labels = [point.label for point in results.members(group) if point.status == Status.OK]
        groups[group.name] = {**asdict(group), "labels": labels}
    about = {"title": results.title, "paper": results.paper, "ringsmith": results.ringsmith}
    records.sweeps[results.name] = {**about, "groups": list(groups.values())}


def _figures(point: Result) -> dict[Kind, Figures]:
    # Older results hold a shorter hash of another kind, which says nothing of today's RTL.
    rtl = {"rtl": point.rtl} if len(point.rtl) == fingerprint.DIGITS else {}
    counts = {name: value for name, value in point.cycles.items() if name != "timelines"}
    how = {name: point.checked[name] for name in ("runs", "seed", "tools") if name in point.checked}
    found = {Kind.CYCLES: counts and how | counts, Kind.XC7: point.area, Kind.ECP5: point.clock}
    return {kind: rtl | figures for kind, figures in found.items() if figures}


def _improves(records: Records, label: str, kind: Kind, figures: Figures) -> bool:
    """A figure of today's RTL beats any other, then the one of more inputs or placer seeds."""
    if kind not in records.get(label, {}):
        return True

    def worth(one: Figures) -> tuple[bool, int, int]:
        current = "rtl" in one and one["rtl"] == records.present_rtl(label)
        return current, one.get("runs", len(one.get("seeds", ()))), len(one.get("levels", ()))

    return worth(figures) > worth(records[label][kind])


def results_of(records: Records, name: str) -> Results | None:
    """Return a stored sweep, each point with all that is on record for its configuration."""
    sweep = records.sweeps.get(name)
    if sweep is None:
        return None
    points = []
    for label in dict.fromkeys(label for group in sweep["groups"] for label in group["labels"]):
        config, record = config_of(label), records.get(label, {})
        point = Result(label, Status.OK, "", config.family, config.options, config.operations)
        kinds = (Kind.CYCLES, Kind.XC7, Kind.ECP5)
        point.cycles, point.area, point.clock = (dict(record.get(kind, {})) for kind in kinds)
        points.append(asdict(point))
    return from_json({"version": FORMAT_VERSION, "name": name, **sweep, "points": points}, name)
