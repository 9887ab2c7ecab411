"""Writes a core's tables (rs_programs_pkg), and rs_sequencer, which hands their rows out."""

from collections.abc import Collection, Iterator, Mapping

from ringsmith.compiler.emit import job_types, verilog
from ringsmith.compiler.fabric import camel
from ringsmith.compiler.structs import Choice, Hex, Named, Sizes, Struct, Value, Values, members
from ringsmith.compiler.tables import Listing, Row
from ringsmith.compiler.unit import power_of_two

_ABOUT = (
    "One rs_program for each table of rs_programs_pkg. They never wait for each other: a unit that "
    "runs ahead is held by a handshake, or by a word that is not yet written."
)
_ALWAYS_ZERO = 255  # as a twin: more than the width of any job
_LAP_PORTS = (
    "input  logic\tloops_i\tthe program has laps",
    "output logic\tlapped_o\tthe tables that wait for a lap's verdict have run out",
    "input  logic\tretry_i\tthey begin another",
)


def programs_package(
    title: str, listings: Collection[Listing], sizes: Sizes, declared: Collection[Struct]
) -> str:
    """``declared`` are the job types of rs_job_pkg. A row that joins several gets its type here."""
    about = (
        f"{title}: the jobs of every program, in one table for each unit. A program runs from its "
        "entry to the next row that is not valid."
    )
    named = {
        value.name: f"localparam logic [{field.bits(sizes) - 1}:0]\t{value.name} = {value.value}"
        for listing in listings
        for row in ([] if listing.in_ram else listing.rows)
        for field, value in listing.table.job.leaves(row.values)
        if isinstance(value, Named)
    }
    constants = verilog.columns([named[name] for name in sorted(named)], ";")
    rows = (job_types.typedef(own.table.job) for own in listings if own.table.job not in declared)
    tables = (_table(listing, sizes) for listing in listings)
    sections = ["import rs_job_pkg::*;", *rows, constants, *tables]
    return verilog.package("rs_programs_pkg", about, sections)


def _table(listing: Listing, sizes: Sizes) -> str:
    name, job = camel(listing.table.name), listing.table.job
    twins = _twins(listing, sizes)
    lines = [
        verilog.comment(listing.table.about),
        _ram(listing, sizes, twins) if listing.in_ram else _rows(listing),
        _places(f"{name}Entries", dict(enumerate(listing.entries))),
        verilog.vector(f"{name}Twins", 8, twins),
    ]
    if listing.loops:
        lines.append(_places(f"{name}Returns", listing.returns))
    if steady := _steady(job, _jobs(listing)):
        lines.append(
            verilog.wrapped(f"localparam {job.name} {name}Steady = {literal(job, steady)};")
        )
    return "\n".join(lines)


def _rows(listing: Listing) -> str:
    job = listing.table.job
    rows = [(literal(job, row.values), row.comment) for row in listing.rows]
    return verilog.table(job.name, f"{camel(listing.table.name)}Jobs", rows)


def _ram(listing: Listing, sizes: Sizes, twins: Collection[int]) -> str:
    """Return the rows as rs_program's block RAM holds them. Elaborators could pack them from the
    structs, but take gigabytes to."""
    stored = sorted(set(twins) - {_ALWAYS_ZERO})
    width, words = len(stored) + 1, []
    beyond = [Row("never a job")] * (power_of_two(len(listing.rows)) > len(listing.rows))
    for row in listing.rows + beyond:
        packed = listing.table.job.pack(row.values, sizes)
        word = sum((packed >> bit & 1) << place for place, bit in enumerate(stored))
        odd = (word.bit_count() + 1) % 2
        words.append((f"{width}'h{odd << len(stored) | word:x}", row.comment))
    return verilog.table(f"logic [{width - 1}:0]", f"{camel(listing.table.name)}Ram", words)


def _twins(listing: Listing, sizes: Sizes) -> list[int]:
    """Return, for each bit of a job, the highest bit that equals it in every row. Synthesis cannot
    see that a bit of a block RAM is zero in every row, and so is told."""
    job = listing.table.job
    rows = [job.pack(row.values, sizes) for row in listing.rows]
    bits = sum(field.bits(sizes) for field in job.fields)
    columns = [tuple(row >> bit & 1 for row in rows) for bit in range(bits)]
    highest = {column: bit for bit, column in enumerate(columns)}
    if listing.in_ram:
        highest[(0,) * len(rows)] = _ALWAYS_ZERO
    return [highest[column] for column in columns]


def _places(name: str, rows: Mapping[int, int]) -> str:
    """Return a constant with a row for each program."""
    given = {str(program): f"row_t'({row})" for program, row in rows.items() if row}
    pattern = verilog.pattern({**given, "default": "'0"})
    return verilog.wrapped(f"localparam entries_t {name} = {pattern};")


def _jobs(listing: Listing) -> list[Values]:
    return [row.values for row in listing.rows if row.job]


def literal(job: Struct, values: Values) -> str:
    """Return a row, without the numbers that are zero."""
    if not values:
        return "'0"
    fields: dict[str, int | str] = {}
    for field in job.fields:
        value = values.get(field.name, 0)
        if isinstance(field.kind, Struct):
            fields[field.name] = literal(field.kind, members(value or {}))
        elif isinstance(field.kind, Choice):
            fields[field.name] = str(value or next(iter(field.kind.members)))
        elif isinstance(value, Named):
            fields[field.name] = value.name
        elif isinstance(value, Hex) and value.value:
            fields[field.name] = f"'h{value.value:x}"
        elif isinstance(value, int) and value:
            fields[field.name] = int(value)
    if not fields:
        return "'0"
    return verilog.pattern(fields if len(fields) == len(job.fields) else {**fields, "default": 0})


def _steady(job: Struct, rows: list[Values]) -> Values:
    """Return the steady fields on which all jobs agree."""
    agreed: dict[str, Value] = {}
    for field in job.fields:
        own = [row.get(field.name, 0) for row in rows]
        if isinstance(field.kind, Struct):
            if inner := _steady(field.kind, [members(value or {}) for value in own]):
                agreed[field.name] = inner
        elif field.steady and own[0] and all(value == own[0] for value in own):
            agreed[field.name] = own[0]
    return agreed


def pins(listing: Listing) -> Iterator[tuple[str, str, str]]:
    """Yield the sequencer's ports for a table: declaration, name, and the datapath's signal."""
    table = listing.table
    yield f"output {table.job.name}", f"{table.name}_job_o", f"{table.name}_job"
    yield "input  logic", f"{table.name}_done_i", f"{table.name}_done"
    if table.rewind:
        yield "input  logic", f"{table.name}_rewind_i", table.rewind.when
        yield "input  row_t", f"{table.name}_row_i", table.rewind.row


def sequencer(listings: Collection[Listing]) -> str:
    ports = [
        "input  logic\tclk_i",
        "input  logic\trst_i",
        "input  program_t\tprogram_i\tsettled a cycle before the last of rst_i",
        "output logic\tidle_o\tevery table has run out",
        "output logic\tupset_o\ta bit has flipped in one of them",
        *(f"{kind}\t{name}" for listing in listings for kind, name, _ in pins(listing)),
    ]
    idle = f"logic [{len(listings) - 1}:0] finished, upset;\n\nassign upset_o = upset != '0;"
    idle += "\nassign idle_o = finished == '1;"
    if judged := "".join(f"{one.loops and one.judged:d}" for one in listings)[::-1].lstrip("0"):
        ports[5:5] = _LAP_PORTS
        mask = f"{len(listings)}'b{judged}"
        idle += f"\nassign lapped_o = loops_i && (~finished & {mask}) == '0;"
    programs = (_program(listing, number) for number, listing in enumerate(listings))
    imports = ("rs_job_pkg", "rs_programs_pkg")
    return verilog.module("rs_sequencer", _ABOUT, imports, ports, [idle, *programs])


def _contents(listing: Listing) -> dict[str, str]:
    name = camel(listing.table.name)
    if not listing.in_ram:
        return {"Jobs": f"{name}Jobs"}
    ram = f"{name}Ram"
    return {"RamWidth": f"$bits({ram}[0])", "RamDepth": f"$size({ram})", "Ram": ram}


def _program(listing: Listing, number: int) -> str:
    table = listing.table
    parameters: dict[str, object] = {
        "Width": f"$bits({table.job.name})",
        "Depth": len(listing.rows),
        **_contents(listing),
        "Entries": f"{camel(table.name)}Entries",
        "Twins": f"{camel(table.name)}Twins",
    }
    again = "1'b0"
    if listing.loops:
        parameters["Returns"] = f"{camel(table.name)}Returns"
        again = "retry_i" if listing.judged else f"loops_i && finished[{number}]"
    if _steady(table.job, _jobs(listing)):
        parameters["Steady"] = f"{camel(table.name)}Steady"
    connections = {
        "clk_i": "clk_i",
        "rst_i": "rst_i",
        "program_i": "program_i",
        "rewind_i": f"{table.name}_rewind_i" if table.rewind else "1'b0",
        "row_i": f"{table.name}_row_i" if table.rewind else "'0",
        "again_i": again,
        "done_i": f"{table.name}_done_i",
        "job_o": f"{table.name}_job_o",
        "finished_o": f"finished[{number}]",
        "upset_o": f"upset[{number}]",
    }
    return verilog.instance("rs_program", f"u_{table.name}", parameters, connections)
