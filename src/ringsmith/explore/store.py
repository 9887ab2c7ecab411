"""The results of the shipped sweeps that the documentation quotes, in one compact file."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.explore.results import FORMAT_VERSION, KINDS, Result, Results, Status, from_json
from ringsmith.formats import files

PATH = Path("benchmarks/sweeps.json")
_BULK = ("timelines", "units", "critical_path", "command_to_command", "other_keys")


def load(path: Path) -> dict[str, Results]:
    """Return the results by the name of their sweep."""
    if not path.exists():
        return {}
    document = files.parse_json(files.decode_text(files.read_bytes(path, 16 << 20)), path)
    if not isinstance(document, dict) or not isinstance(document.get("sweeps"), list):
        raise InputError(f"{path} does not hold a list of sweeps")
    found = (from_json({**document, **sweep}, path) for sweep in document["sweeps"])
    return {results.name: results for results in found}


def save(path: Path, sweeps: dict[str, Results]) -> None:
    """A line for each point keeps the file, and its diffs, short."""
    blocks = []
    for name in sorted(sweeps):
        fields = asdict(sweeps[name])
        points = ",\n".join(json.dumps(point) for point in fields.pop("points"))
        blocks.append(f'{json.dumps(fields)[:-1]}, "points": [\n{points}\n]}}')
    text = f'{{"version": {FORMAT_VERSION}, "sweeps": [\n' + ",\n".join(blocks) + "\n]}\n"
    files.write_all([(files.Output(path), text.encode())])


def merged(old: Results | None, new: Results) -> Results:
    """Return the new results, with the groups that only the old ones have."""
    groups = {group.name: group for group in (*(old.groups if old else ()), *new.groups)}
    points = {point.label: point for point in (old.points if old else ())}
    points |= {point.label: _compact(point, points.get(point.label)) for point in new.points}
    both = replace(new, groups=list(groups.values()), points=list(points.values()))
    return replace(both, points=both.members(*both.groups))


def _compact(point: Result, earlier: Result | None) -> Result:
    """An earlier figure that this run did not measure stands for as long as the RTL is the same."""
    same = earlier is not None and earlier.rtl == point.rtl and point.status == Status.OK
    point = replace(point)
    for kind in KINDS:
        figures = getattr(point, kind) or (getattr(earlier, kind) if same else {})
        setattr(point, kind, {name: v for name, v in figures.items() if name not in _BULK})
    return point
