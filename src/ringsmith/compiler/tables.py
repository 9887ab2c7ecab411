"""Lowers scheduled jobs to the rows of each table, and sizes the fields to fit them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ringsmith.compiler import fabric
from ringsmith.compiler.jobs import Job, Program, Routine, Word
from ringsmith.compiler.layout import Layout
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.structs import Named, RowOf, Size, Value, Values, number
from ringsmith.compiler.tracer import error_at
from ringsmith.compiler.unit import Table
from ringsmith.errors import CompileError


@dataclass(frozen=True)
class Row:
    """One entry of a table. With no job, it closes a program."""

    comment: str
    job: Job | None = None
    values: Values = field(default_factory=dict)


@dataclass
class Listing:
    """A table, filled."""

    table: Table
    rows: list[Row] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)  # the first row of each program
    returns: dict[int, int] = field(default_factory=dict)  # of its loop, for those with laps
    judged: bool = False  # it begins a lap only once the last is rejected
    in_ram: bool = False

    @property
    def loops(self) -> bool:
        return any(self.rows[row].job for row in self.returns.values())

    def add(self, rows: Sequence[Row], program: str) -> None:
        """Add a program, unless an earlier one ends with the same jobs."""
        valid = [replace(row, values=self.table.job.validated(row.values)) for row in rows]
        wanted, known = [*(row.values for row in valid), {}], [row.values for row in self.rows]
        found = (at for at in range(len(known)) if known[at : at + len(wanted)] == wanted)
        self.entries.append(next(found, len(known)))
        if self.entries[-1] == len(known):
            self.rows += [*valid, Row(f"end of {program}")]


def lower(netlist: Netlist, routines: Sequence[Routine]) -> dict[str, Listing]:
    """Return each table that has a job. Programs are numbered in the order of the routines."""
    listings = {t.name: Listing(t) for unit in netlist.units.values() for t in unit.tables}
    for unit in (netlist.units[name] for name in netlist.judged if name in netlist.units):
        for name in listings.keys() & {fabric.reads(unit.name), *(t.name for t in unit.tables)}:
            listings[name].judged = True
    for routine, layout in zip(routines, netlist.layouts, strict=True):
        for program in routine.programs:
            rows = defaultdict(list)
            for name, job, values in _rows(netlist, program, layout):
                rows[name].append(Row(job.name, job, values))
            # A table that points into others must wait until they are placed.
            for name in sorted(listings, key=lambda name: any(map(_points, rows[name]))):
                listing, (lead_in, loop) = listings[name], _rolled(rows[name])
                listing.add(
                    [_resolved(row, rows, listings) for row in lead_in + loop], program.name
                )
                if program.before_laps is not None:
                    listing.returns[len(listing.entries) - 1] = listing.entries[-1] + len(lead_in)
    for name in listings.keys() & netlist.most_rows_in_logic:
        listings[name].in_ram = len(listings[name].rows) > netlist.most_rows_in_logic[name]
    return {name: listing for name, listing in listings.items() if len(listing.rows) > 1}


def sizes(netlist: Netlist, listings: Sequence[Listing]) -> dict[str, int]:
    """Return the bits of each Size, having checked that every row fits its type."""
    largest = [
        (fabric.ADDRESS, max(layout.words for layout in netlist.layouts)),
        (fabric.REGION, len(netlist.memory.regions) - 1),
        (fabric.ROW, max(len(listing.rows) for listing in listings) - 1),
    ]
    rows = [(listing.table.job, row) for listing in listings for row in listing.rows]
    for job_type, row in rows:
        leaves = job_type.leaves(row.values)
        largest += [(f.kind, number(f, value)) for f, value in leaves if isinstance(f.kind, Size)]
    bits: dict[str, int] = {}
    for size, value in largest:
        bits[size.name] = max(bits.get(size.name, size.least), value.bit_length())
    for job_type, row in rows:
        if row.job:
            try:
                job_type.pack(row.values, bits)
            except CompileError as error:
                raise error_at(row.job, f"{row.job.name}: {error}") from None
    return bits


def _rows(netlist: Netlist, program: Program, layout: Layout) -> Iterator[tuple[str, Job, Values]]:
    for job in program.jobs:
        yield from ((name, job, values) for name, values in job.rows.items())
        for reader, sides in job.readers.items():
            for values in _reads(sides, layout, netlist.memory):
                yield fabric.reads(reader), job, values
    yield from netlist.switch_rows(program)


def _rolled(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Return the rows before a program's loop, and those of one lap."""
    lead_in, loop, again = ([r for r in rows if r.job and r.job.lap == lap] for lap in range(3))
    for row, later in zip_longest(rows, [*lead_in, *loop, *again]):
        if later and row is not later and row.job:
            raise error_at(row.job, f"{row.job.name} comes before a job of an earlier lap")
    for row, later in zip_longest(loop, again):
        if not (row and later and row.values == later.values) and (job := (later or row).job):
            raise error_at(job, f"{job.name} is not the same in every lap")
    return lead_in, loop


def _points(row: Row) -> bool:
    return any(isinstance(value, RowOf) for value in row.values.values())


def _resolved(row: Row, rows: dict[str, list[Row]], listings: dict[str, Listing]) -> Row:
    def resolve(value: Value) -> Value:
        if not isinstance(value, RowOf):
            return value
        jobs = [other.job for other in rows[value.table]]
        return listings[value.table].entries[-1] + jobs.index(row.job)

    return replace(row, values={name: resolve(value) for name, value in row.values.items()})


def _reads(
    sides: Sequence[Sequence[Word]], layout: Layout, memory: fabric.Memory
) -> Iterator[Values]:
    """Yield a row for each run of consecutive words."""

    def place(word: Word) -> tuple[Named, int]:
        return memory.region(word.region), layout.address(word)

    def follows(words: Sequence[Word], i: int) -> bool:
        before, word = words[i - 1 : i + 1]
        return word.region == before.region and layout.address(word) == layout.address(before) + 1

    size = len(sides[0])
    starts = [i for i in range(size) if i == 0 or not all(follows(words, i) for words in sides)]
    for first, stop in zip(starts, [*starts[1:], size], strict=False):
        region, address = place(sides[0][first])
        values: dict[str, Value] = {
            "region": region,
            "first": address,
            "final_addr": address + stop - first - 1,
            "last": int(stop == size),
        }
        if len(sides) == 2:
            values["paired"] = 1
            values["pair_region"], values["pair_first"] = place(sides[1][first])
        yield values
