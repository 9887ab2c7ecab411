"""The rows of the documentation's tables, from the records and the published designs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil

from ringsmith.design import Config, Design
from ringsmith.errors import InputError
from ringsmith.explore.markup import Markdown, Table
from ringsmith.flow import ecp5, xc7
from ringsmith.measure import bench, published
from ringsmith.measure.published import Published
from ringsmith.measure.records import Figures, Kind, Records, config_of, design_of, select

STALE = "†"

Rows = Iterator[Sequence[object]]
Columns = Sequence[Sequence[str]]

# The methods that share a column.
_KEYED = (("keygen",), ("encaps", "sign", "encrypt"), ("decaps", "verify", "decrypt"))
_BARE = (("pke_keygen",), ("encrypt",), ("decrypt",))
_NTT = (("forward",), ("inverse",), ("pointwise",), ("multiply",))
_XC7 = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram36": "BRAM36"}
_ECP5 = {"lut4": "LUT4", "mult18": "18x18 multipliers", "bram18": "18 kb RAMs"}
_ICE40 = {"cells": "cells", "dsp": "DSP", "bram4": "4 kb RAMs", "spram": "SPRAMs"}
_compiled = cache(design_of)


def text(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.1f}".removesuffix(".0")
    return "-" if value is None else str(value)


@dataclass(frozen=True)
class Core:
    """A recorded configuration, as the row of a table sees it."""

    records: Records
    label: str
    level: str = ""  # of an all-level core, as 768; by default its top one

    def figures(self, kind: Kind) -> Figures:
        found = self.records[self.label].get(kind, {})
        if kind is Kind.CYCLES and self.level and self.config != self._design.single.config:
            own: Figures = found.get("levels", {}).get(self.config.scheme, {})
            return own
        return found

    @property
    def _design(self) -> Design:
        return _compiled(self.label)

    def mark(self, value: object, *kinds: Kind) -> str | None:
        """Return the text of a figure, marked unless these kinds are of today's RTL."""
        if value is None:
            return None
        return text(value) + STALE * any(self.records.is_stale(self.label, k) for k in kinds)

    @property
    def config(self) -> Config:
        return self._design.at(self.level).config if self.level else config_of(self.label)

    @property
    def all_levels(self) -> bool:
        return self.label.split()[0] in ("ml-kem", "ml-dsa", "ml-kem-dsa")

    @property
    def name(self) -> str:
        level = f", at {self.level or 'its top level'}" if self.all_levels else ""
        return f"`{self.label}`{level}"

    @property
    def means(self) -> dict[str, float]:
        return bench.means(self.figures(Kind.CYCLES))


def _methods(have: Mapping[str, object] | Sequence[str], columns: Columns) -> list[str]:
    """Return the first method of each column that a design has, or an empty name."""
    return [next((method for method in column if method in have), "") for column in columns]


def _headings(cores: Sequence[Core], columns: Columns) -> list[str]:
    built = {method for core in cores for method in _methods(core.config.operations, columns)}
    return [" or ".join([m for m in column if m in built] or column) for column in columns]


def _interleaved(
    cores: Sequence[Core], every: bool, paper: str | None = None
) -> Iterator[Core | Published]:
    """Yield each published design after the last of our cores that does its job.

    An area that holds all levels stands by our all-level core, and any other does not.
    """
    homes: dict[str, tuple[bool, int, Published]] = {}
    for number, core in enumerate(cores):
        for other in published.comparable(core.config, paper, every=every):
            alike = other.all_levels == core.all_levels
            if alike or not homes.get(other.name, (False,))[0]:
                homes[other.name] = alike, number, other
    for number, core in enumerate(cores):
        yield core
        yield from (other for _, home, other in homes.values() if home == number)


def _our_cycles(core: Core, columns: Columns) -> Iterator[str | None]:
    sustained = core.figures(Kind.CYCLES).get("sustained", {})
    for method in _methods(core.means, columns):
        counts = [round(of[method]) for of in (core.means, sustained) if method in of]
        yield core.mark(" / ".join(map(text, counts)) or None, Kind.CYCLES)


def _their_cycles(other: Published, columns: Columns) -> list[object]:
    times = {method: f"{text(time)} µs" for method, time in other.microseconds.items()}
    given: Mapping[str, object] = other.cycles or times
    return [given.get(method) for method in _methods(given, columns)]


def _our_area(core: Core, names: Sequence[str]) -> list[str | None]:
    return [core.mark(core.figures(Kind.XC7).get(name), Kind.XC7) for name in names]


def _ours(cores: Sequence[Core], columns: Columns = _KEYED) -> Rows:
    yield ["core", *_headings(cores, columns), *_XC7.values()]
    for core in cores:
        yield [core.name, *_our_cycles(core, columns), *_our_area(core, [*_XC7])]


def _profiles(cores: Sequence[Core]) -> Rows:
    """Cold cycles, area and any clock: the least that helps to choose."""
    area = [name for name in _XC7 if name != "ff"]
    yield ["core", *_headings(cores, _KEYED), *(_XC7[name] for name in area), "MHz on an ECP5"]
    for core in cores:
        means = (core.means.get(method) for method in _methods(core.means, _KEYED))
        cycles = (core.mark(mean and round(mean), Kind.CYCLES) for mean in means)
        clock = core.figures(Kind.ECP5)
        mhz = core.mark(int(ecp5.median_mhz(clock)), Kind.ECP5) if clock else None
        yield [core.name, *cycles, *_our_area(core, area), mhz]


def _beside(
    cores: Sequence[Core], columns: Columns = _KEYED, brief: bool = False, paper: str | None = None
) -> Rows:
    """The brief form has fewer columns, and only the designs that `bench` shows. With a ``paper``,
    the designs are those of its own comparison."""
    area = [name for name in _XC7 if name != "ff" or not brief]
    yield ["core", *_headings(cores, columns), *(_XC7[name] for name in area), "origin"]
    for one in _interleaved(cores, every=not brief, paper=paper):
        if isinstance(one, Core):
            cells = [*_our_cycles(one, columns), *_our_area(one, area)]
            yield [f"**{one.name}**", *cells, "measured here"]
        elif not brief or (one.cycles and not one.areas):
            for part in one.by_operation():
                sizes = [getattr(part, name) for name in area]
                origin = f"published: {part.method}".removesuffix(": ")
                clock = f"; {text(part.mhz)} MHz" if part.mhz and not brief else ""
                yield [part.name, *_their_cycles(part, columns), *sizes, origin + clock]


def _alone(cores: Sequence[Core]) -> Rows:
    """Units by themselves. Of the NTT block only the whole product is shown."""
    yield ["unit", "work", "cycles", "of which busy", *_XC7.values(), "origin"]
    for one in _interleaved(cores, every=True):
        if isinstance(one, Core):
            busy = one.figures(Kind.CYCLES).get("busy", {})
            for number, method in enumerate(one.means if not one.config.operations else _NTT[-1]):
                counts = (one.mark(of.get(method), Kind.CYCLES) for of in (one.means, busy))
                area = [""] * len(_XC7) if number else _our_area(one, [*_XC7])
                yield ["" if number else f"**{one.name}**", method, *counts, *area, "measured here"]
        else:
            work, cycles = next(iter(one.cycles.items()), (None, None))
            sizes = (getattr(one, name) for name in _XC7)
            origin = "; ".join(filter(None, (one.table, one.method)))
            yield [one.name, work, cycles, None, *sizes, f"published: {origin}"]


def _modes(cores: Sequence[Core]) -> Rows:
    """Kyber's encryption without the KEM."""
    yield ["core", *_headings(cores, _BARE), "origin"]
    for one in _interleaved(cores, every=True):
        if isinstance(one, Core):
            yield [f"**{one.name}**", *_our_cycles(one, _BARE), "measured here"]
        elif "encrypt" in one.cycles:
            yield [one.name, *_their_cycles(one, _BARE), "published"]


def _spread(cores: Sequence[Core]) -> Rows:
    yield ["core", "inputs", *_headings(cores, _KEYED)]
    for core in cores:
        figures = core.figures(Kind.CYCLES)
        rows = figures.get("cycles", {})
        ranges = {m: dict.fromkeys((text(r["min"]), text(r["max"]))) for m, r in rows.items()}
        cells = (" to ".join(ranges.get(method, ())) or None for method in _methods(rows, _KEYED))
        yield [core.name, figures.get("runs"), *(core.mark(cell, Kind.CYCLES) for cell in cells)]


def _signing(cores: Sequence[Core]) -> Rows:
    yield ["core", "signatures", "their mean attempts", "their mean cycles", "expected attempts"]
    for core in (core for core in cores if "expected" in core.figures(Kind.CYCLES)):
        figures = core.figures(Kind.CYCLES)
        drawn = (f"{figures['attempts']['mean']:.2f}", round(figures["cycles"]["sign"]["mean"]))
        cells = (core.mark(value, Kind.CYCLES) for value in drawn)
        yield [core.name, figures["runs"], *cells, f"{figures['expected']['attempts']:.2f}"]


def _other_keys(cores: Sequence[Core]) -> Rows:
    yield ["core", "command", "mean", "min", "max"]
    for core in cores:
        figures = core.figures(Kind.CYCLES)
        for number, (name, mean) in enumerate(bench.means(figures, "other_keys").items()):
            row = figures["other_keys"][name]
            cells = (core.mark(n, Kind.CYCLES) for n in (round(mean), row["min"], row["max"]))
            yield ["" if number else core.name, name, *cells]


def _wipes(cores: Sequence[Core]) -> Rows:
    yield ["core", "shortest wipe, cycles", "longest"]
    for core in cores:
        cycles = [command.wipe_cycles for command in _compiled(core.label).commands.values()]
        yield [f"`{core.label}`", min(cycles), max(cycles)]


def _xc7(cores: Sequence[Core]) -> Rows:
    yield ["core", *_XC7.values()]
    yield from ([f"`{core.label}`", *_our_area(core, [*_XC7])] for core in cores)


def _ecp5(cores: Sequence[Core]) -> Rows:
    yield ["core, on an ECP5-85", *_ECP5.values(), "MHz, median", "by placer seed"]
    yield from _routed(cores, Kind.ECP5, _ECP5)


def _ice40(cores: Sequence[Core]) -> Rows:
    yield ["core, on an iCE40 UP5K", *_ICE40.values(), "MHz, median", "by placer seed"]
    yield from _routed(cores, Kind.ICE40, _ICE40)


def _routed(cores: Sequence[Core], kind: Kind, resources: Iterable[str]) -> Rows:
    for core in cores:
        if figures := core.figures(kind):
            mhz = int(ecp5.median_mhz(figures))  # never rounded up
            seeds = ", ".join(f"{one:.1f}" for one in figures["seeds"].values())
            cells = (*map(figures.get, resources), mhz, seeds)
            yield [f"`{core.label}`", *(core.mark(cell, kind) for cell in cells)]


def _units(cores: Sequence[Core]) -> Rows:
    yield ["core", "unit", *_XC7.values()]
    for core in cores:
        for number, (unit, area) in enumerate(xc7.used_units(core.figures(Kind.XC7)).items()):
            cells = (core.mark(area[name], Kind.XC7) for name in _XC7)
            yield ["" if number else f"`{core.label}`", unit, *cells]


def _efficiency(cores: Sequence[Core]) -> Rows:
    """LUTs times the cycles of the two operations that use a key."""
    yield ["core", "million LUT-cycles", "origin"]
    for one in _interleaved(cores, every=False):
        if isinstance(one, Core):
            ours = _product(one.figures(Kind.XC7).get("lut"), one.means)
            yield [f"**{one.name}**", one.mark(ours, Kind.CYCLES, Kind.XC7), "measured here"]
        elif theirs := _product(one.lut, one.cycles):
            yield [one.name, theirs, f"published: {one.method}"]


def _product(lut: float | None, cycles: Mapping[str, float]) -> str | None:
    methods = _methods(cycles, _KEYED[1:])
    if not lut or not all(methods):
        return None
    return f"{lut * sum(cycles[method] for method in methods) / 1e6:.1f}"


def _time(cores: Sequence[Core]) -> Rows:
    """Each design's time at its own clock, and the clock at which our core would draw level."""
    (core,) = cores
    cycles = sum(core.means.values())
    yield ["design", "device", "µs for all three operations", "MHz that we would need to match it"]
    ours = f"{cycles / ecp5.median_mhz(core.figures(Kind.ECP5)):.1f}"
    yield [f"**{core.name}**", "ECP5-85", core.mark(ours, Kind.CYCLES, Kind.ECP5), None]
    timed = []
    for other in published.comparable(core.config, every=True):
        parts = [other.microseconds.get(method, 0) for method in core.means]
        if total := other.total_microseconds or (all(parts) and sum(parts)):
            timed.append((total, other))
    for total, other in sorted(timed, key=lambda pair: pair[0]):
        if not other.areas:
            name = other.name + f" ({other.evidence})" * (other.evidence == published.SECOND_HAND)
            yield [name, other.device, f"{total:.1f}", core.mark(ceil(cycles / total), Kind.CYCLES)]


def _tools(cores: Sequence[Core]) -> Rows:
    yield ["tool", "version"]
    every = (core.figures(kind).get("tools", {}) for core in cores for kind in Kind)
    yield from sorted({pair for tools in every for pair in tools.items()})


def _sources(_: Sequence[Core]) -> Rows:
    yield published.SOURCE_HEADINGS
    yield from published.sources(published.everything())


def _papers(_: Sequence[Core]) -> Rows:
    yield published.CITATION_HEADINGS
    yield from published.citations(published.everything())


TABLES: Mapping[str, Callable[[Sequence[Core]], Rows]] = {
    "headline": partial(_beside, brief=True),
    "profiles": _profiles,
    "beside": _beside,
    "bisheh-niasar": partial(_beside, paper="bisheh-niasar"),
    "ntt": partial(_beside, columns=_NTT),
    "alone": _alone,
    "ours": _ours,
    "modes": _modes,
    "spread": _spread,
    "signing": _signing,
    "keys": _other_keys,
    "wipes": _wipes,
    "xc7": _xc7,
    "ecp5": _ecp5,
    "ice40": _ice40,
    "units": _units,
    "efficiency": _efficiency,
    "time": _time,
    "tools": _tools,
    "sources": _sources,
    "papers": _papers,
}


def table(name: str, records: Records, patterns: Sequence[str]) -> Table:
    """Return one of TABLES, for the records that the patterns select."""
    found = []
    for pattern, _, level in (pattern.partition("@") for pattern in patterns or ["*"]):
        labels = select(records, [pattern])
        if not labels:
            raise InputError(f"a table has {pattern!r}, which no record matches")
        found += [(label, level) for label in labels]
    cores = [Core(records, label, level) for label, level in dict.fromkeys(found)]
    head, *body = ([Markdown(text(cell)) for cell in row] for row in TABLES[name](cores))
    return Table("", head, body)
