"""Writes the tables of README.md and docs/*.md from the records.

    <!-- table: area "ml-kem-* profile=fast" "kyber-768*" -->
    <!-- end table -->

The first word names a table in ``TABLES``, and the others select records by label. Run
``python -m ringsmith.measure.tables`` at the top of the checkout.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.measure import published
from ringsmith.measure.records import (
    DEFAULT_PATH,
    Figures,
    Records,
    config_of,
    design_of,
    load,
    select,
)

Rows = Iterator[Sequence[object]]
Columns = Sequence[Sequence[str]]

_MARKED = re.compile(r"(<!-- table: (.*?) -->\n).*?(<!-- end table -->)", re.DOTALL)
# The methods that share a column.
_KEYED = (("keygen",), ("encaps", "sign", "encrypt"), ("decaps", "verify", "decrypt"))
_NTT = (("forward",), ("inverse",), ("multiply",))
_AREA = ("lut", "ff", "dsp", "bram36")


def _get(record: object, *keys: str) -> object:
    for key in keys:
        record = record.get(key) if isinstance(record, Mapping) else None
    return record


def _pick(cycles: Mapping[str, int], columns: Columns) -> list[int | None]:
    return [next((cycles[m] for m in column if m in cycles), None) for column in columns]


def _means(record: Mapping[str, Figures], columns: Columns) -> list[int | None]:
    rows = record.get("cycles", {}).get("cycles", {})
    return _pick({method: round(row["mean"]) for method, row in rows.items()}, columns)


def _headings(records: Records, columns: Columns) -> list[str]:
    """Name each column for the methods that these cores have."""
    every = [config_of(label).operations for label in records]
    built = {next((m for m in column if m in ops), None) for ops in every for column in columns}
    return [" or ".join([m for m in column if m in built] or column) for column in columns]


def _name(other: published.Published) -> str:
    return f"{other.source}, {other.design} (published{'; Vivado' if other.lut else ''})"


def _mhz(record: object) -> int | None:
    mhz = _get(record, "ecp5", "fmax_mhz")
    return int(mhz) if isinstance(mhz, int | float) else None  # never rounded up


def _others(records: Records) -> list[published.Published]:
    found = (other for label in records for other in published.comparable(config_of(label)))
    return list({(other.design, other.source): other for other in found}.values())


def _beside_published(records: Records, columns: Columns) -> Rows:
    headings = (f"{methods} cycles" for methods in _headings(records, columns))
    yield ["core", *headings, "LUT", "DSP", "BRAM36", "ECP5 MHz"]
    for label, record in records.items():
        area = (_get(record, "xc7", name) for name in ("lut", "dsp", "bram36"))
        yield [f"`{label}`", *_means(record, columns), *area, _mhz(record)]
    for other in _others(records):
        cycles = _pick(other.cycles, columns)
        yield [_name(other), *cycles, other.lut, other.dsp, other.bram36, None]


def _published(records: Records) -> Rows:
    head, *rows = _beside_published(records, _KEYED)
    yield from (row[:-1] for row in (head, *rows[len(records) :]))


def _cycles(records: Records) -> Rows:
    yield ["core", "operation", "mean", "min", "max", "command to command", "best published"]
    for label, record in records.items():
        figures = record.get("cycles", {})
        others = published.comparable(config_of(label))
        for method, row in figures.get("cycles", {}).items():
            best = min((o.cycles[method] for o in others if method in o.cycles), default=None)
            period = _get(figures, "command_to_command", method, "mean")
            attempts = method == "sign" and _get(figures, "attempts", "mean")
            name = f"{method} ({attempts} attempts)" if attempts else method
            yield [f"`{label}`", name, row["mean"], row["min"], row["max"], period, best]


def _other_keys(records: Records) -> Rows:
    yield ["core", "command", "mean", "min", "max", "cold mean"]
    for label, record in records.items():
        figures = record.get("cycles", {})
        for number, (name, row) in enumerate(figures.get("other_keys", {}).items()):
            cold = _get(figures, "cycles", name.partition("_")[0], "mean")
            yield ["" if number else f"`{label}`", name, row["mean"], row["min"], row["max"], cold]


def _wipes(records: Records) -> Rows:
    yield ["core", "shortest wipe, cycles", "longest"]
    for label in records:
        cycles = [command.wipe_cycles for command in design_of(label).commands.values()]
        yield [f"`{label}`", min(cycles), max(cycles)]


def _area(records: Records) -> Rows:
    yield ["core", "LUT", "FF", "DSP", "BRAM36", "ECP5 MHz", "by placer seed"]
    for label, record in records.items():
        seeds = record.get("ecp5", {}).get("seeds", {})
        stated = ", ".join(f"{seed}: {mhz:.1f}" for seed, mhz in seeds.items()) or None
        if "xc7" in record or seeds:
            yield [f"`{label}`", *(_get(record, "xc7", n) for n in _AREA), _mhz(record), stated]


def _units(records: Records) -> Rows:
    yield ["core", "unit", "LUT", "FF", "DSP", "BRAM36"]
    for label, record in records.items():
        for number, (unit, area) in enumerate(record.get("xc7", {}).get("units", {}).items()):
            yield ["" if number else f"`{label}`", unit, *(area[name] for name in _AREA)]


def _efficiency(records: Records) -> Rows:
    columns = _KEYED[1:]
    yield ["core", "LUT", " + ".join(_headings(records, columns)) + " cycles", "million LUT-cycles"]
    rows = [
        (f"`{label}` (Yosys)", record.get("xc7", {}).get("lut"), _means(record, columns))
        for label, record in records.items()
    ]
    rows += [(_name(other), other.lut, _pick(other.cycles, columns)) for other in _others(records)]
    for name, lut, means in rows:
        if lut and all(means):
            cycles = sum(filter(None, means))
            yield [name, lut, cycles, f"{lut * cycles / 1e6:.1f}"]


def _tools(records: Records) -> Rows:
    yield ["tool", "version"]
    every = (f.get("tools", {}) for record in records.values() for f in record.values())
    yield from sorted({pair for tools in every for pair in tools.items()})


TABLES: Mapping[str, Callable[[Records], Rows]] = {
    "headline": lambda records: _beside_published(records, _KEYED),
    "ntt": lambda records: _beside_published(records, _NTT),
    "published": _published,
    "cycles": _cycles,
    "keys": _other_keys,
    "wipes": _wipes,
    "area": _area,
    "units": _units,
    "efficiency": _efficiency,
    "tools": _tools,
}


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.1f}".removesuffix(".0")
    return "-" if value is None else str(value)


def render(text: str, records: Records) -> str:
    """Return a page with every marked table written afresh."""

    def table(marked: re.Match[str]) -> str:
        name, *patterns = shlex.split(marked[2])
        if name not in TABLES:
            raise InputError(f"unknown table {name!r}; the tables are {', '.join(TABLES)}")
        for pattern in patterns:
            if not select(records, [pattern]):
                raise InputError(f"table {name}: no record matches {pattern!r}")
        head, *body = TABLES[name]({label: records[label] for label in select(records, patterns)})
        lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in (head, *body)]
        lines.insert(1, "|---" * len(head) + "|")
        return f"{marked[1]}\n" + "\n".join(lines) + f"\n\n{marked[3]}"

    if text.count("<!-- table: ") != len(_MARKED.findall(text)):
        raise InputError("a table marker has no <!-- end table --> of its own")
    return _MARKED.sub(table, text)


def stale_pages(root: Path) -> dict[Path, str]:
    """Return the right text of each page whose tables differ from the records."""
    records = load(root / DEFAULT_PATH)
    pages = [root / "README.md", *sorted(root.glob("docs/*.md"))]
    texts = {page: page.read_text(encoding="utf-8") for page in pages}
    return {page: new for page, old in texts.items() if (new := render(old, records)) != old}


if __name__ == "__main__":
    for page, text in stale_pages(Path()).items():
        page.write_text(text, encoding="utf-8")
        print(f"wrote {page}")
