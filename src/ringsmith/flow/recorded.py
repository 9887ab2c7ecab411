"""The figures on record for one exact configuration, for its data sheet."""

from pathlib import Path

from ringsmith import sources
from ringsmith.design import Config
from ringsmith.flow import routing
from ringsmith.measure import bench, records

# A wheel carries the records beside the RTL, as a checkout does.
PATH: Path = sources.RTL_DIR.parent / records.DEFAULT_PATH


def figures(config: Config) -> dict[str, records.Figures]:
    """Return kind -> figures. Each gains ``stale``, and the ``means`` or the clock to quote."""
    known = records.load(PATH)
    label = known.label_of(config)
    if label is None:
        return {}
    found = {
        kind: {**one, "stale": known.is_stale(label, kind)} for kind, one in known[label].items()
    }
    if "cycles" in found:
        found["cycles"]["means"] = bench.means(found["cycles"])
    for kind in found.keys() & {"ecp5", "ice40"}:
        found[kind]["median_mhz"] = routing.median_mhz(found[kind])
    return dict(found)
