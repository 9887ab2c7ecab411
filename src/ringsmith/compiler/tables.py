"""Lowers scheduled jobs to the rows of each unit's program, as rs_job_pkg lays them out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ringsmith.compiler.jobs import Datapath, Job, Program, Routine, Setting, Unit, Wiring, Word
from ringsmith.errors import CompileError

MAX_ROWS = 256  # rs_job_pkg::pc_t
MAX_VECTORS = 8  # rs_job_pkg::mac_job_t
READERS = (Unit.HASH, Unit.UNPACK, Unit.WORD)


@dataclass(frozen=True)
class Row:
    """One entry of a table. With no settings, it closes a program."""

    comment: str
    settings: Mapping[str, Setting] | None = None


@dataclass
class Table:
    kind: str  # of job
    about: str
    rows: list[Row] = field(default_factory=list)


def _stem(unit: Unit) -> str:
    return "Operand" if unit is Unit.QUEUE else unit.name.partition("_")[0].title()


def _ports(units: Sequence[Unit]) -> str:
    return ", ".join(f"{1 << i} {_stem(unit).lower()}" for i, unit in enumerate(units))


def _empty_tables(wiring: Wiring) -> dict[str, Table]:
    tables = {
        "HashJobs": Table("hash", "Hashes; a squeeze is {function, whole blocks, further words}."),
        "DigestJobs": Table("digest", "Where each digest goes: 1 the store, else a sampler."),
        "MacJobs": Table("mac", "Products."),
    }
    for unit, kind in wiring.kinds.items():
        tables[f"{_stem(unit)}Jobs"] = Table(kind, f"Jobs of the {_stem(unit).lower()} unit.")
    if Unit.ROUND in wiring.kinds:
        tables["RecallJobs"] = Table("recall", "The kept operand of each product.")
    for unit in READERS:
        tables[f"{_stem(unit)}Reads"] = Table("read", f"Words for the {_stem(unit).lower()} unit.")
    for unit, sources in wiring.merges.items():
        tables[f"{_stem(unit)}Merges"] = Table("merge", f"Sources: {_ports(sources)}.")
    for unit, sinks in wiring.splits.items():
        tables[f"{_stem(unit)}Splits"] = Table("split", f"Sinks: {_ports(sinks)}.")
    return dict(sorted(tables.items()))


def in_order(routines: Sequence[Routine]) -> list[tuple[Routine, Program]]:
    """Number the programs: the first of each routine, and then the later ones."""
    firsts = [(routine, routine.programs[0]) for routine in routines]
    return firsts + [(routine, program) for routine in routines for program in routine.programs[1:]]


def lower(routines: Sequence[Routine], datapath: Datapath) -> dict[str, Table]:
    """Return every table, with the programs one after the other."""
    tables = _empty_tables(datapath.wiring)
    for routine, program in in_order(routines):
        for name, row in _unit_rows(routine, program, datapath, tables):
            tables[name].rows.append(row)
        for name, row in _route_rows(program, datapath.wiring):
            tables[name].rows.append(row)
        for table in tables.values():
            table.rows.append(Row(f"end of {program.name}"))
    for name, table in tables.items():
        if len(table.rows) > MAX_ROWS:
            raise CompileError(f"{name} has {len(table.rows)} rows; the most is {MAX_ROWS}")
    return tables


def _unit_rows(
    routine: Routine, program: Program, datapath: Datapath, tables: Mapping[str, Table]
) -> Iterator[tuple[str, Row]]:
    """Rows are appended as they are yielded, so a table's length is the next row's number."""
    for unit in (Unit.HASH, *datapath.wiring.kinds):
        for job in program.jobs[unit]:
            if unit is Unit.HASH:
                yield "DigestJobs", _digest(job, datapath.wiring, tables)
            yield f"{_stem(unit)}Jobs", Row(job.name, job.settings)
            yield from ((f"{_stem(unit)}Reads", row) for row in _reads(job, routine))

    vectors, operands = program.vectors(), routine.jobs(Unit.QUEUE)
    if len(vectors) > MAX_VECTORS:
        raise CompileError(f"{len(vectors)} polynomials are kept; the most is {MAX_VECTORS}")
    if datapath.keeps_operands and len(operands) > datapath.operand_polys:
        raise CompileError(f"{len(operands)} operands do not fit {datapath.operand_polys} slots")
    for job in program.jobs[Unit.MAC]:
        assert job.vector and job.operand
        yield "MacJobs", Row(job.name, {"vector": vectors.index(job.vector), **job.settings})
        if datapath.keeps_operands:
            yield "RecallJobs", Row(job.operand.name, {"slot": operands.index(job.operand)})


def _digest(job: Job, wiring: Wiring, tables: Mapping[str, Table]) -> Row:
    # Only a sampler asks for a replay; zeros elsewhere make a smaller table.
    return Row(
        job.name,
        {
            "ports": 2 << wiring.samplers.index(job.feeds) if job.feeds else 1,
            "message": job.settings["message"],
            "hash_pc": len(tables["HashJobs"].rows) if job.feeds else 0,
            "read_pc": len(tables["HashReads"].rows) if job.feeds else 0,
        },
    )


def _route_rows(program: Program, wiring: Wiring) -> Iterator[tuple[str, Row]]:
    jobs, vectors = program.jobs, program.vectors()
    for unit, sources in wiring.merges.items():
        for source in (s for job in jobs[unit] for s in job.streams if s.unit in sources):
            port = 1 << sources.index(source.unit)
            yield f"{_stem(unit)}Merges", Row(source.name, {"ports": port})
    for unit, sinks in wiring.splits.items():
        for job in jobs[unit]:
            if takers := [taker.unit for taker in job.takers] + [Unit.MAC] * (job in vectors):
                ports = sum(1 << sinks.index(taker) for taker in takers)
                yield f"{_stem(unit)}Splits", Row(job.name, {"ports": ports})


def _reads(job: Job, routine: Routine) -> Iterator[Row]:
    """Yield a row for each run of consecutive words."""

    def follows(words: Sequence[Word], i: int) -> bool:
        return (words[i].owner, words[i].index) == (words[i - 1].owner, words[i - 1].index + 1)

    def place(word: Word) -> tuple[str, int]:
        return f"From{word.owner.name.title()}", routine.base(word.owner) + word.index

    sides = [words for words in (job.reads, job.pairs) if words]
    size = len(job.reads)
    starts = [i for i in range(size) if i == 0 or not all(follows(words, i) for words in sides)]
    for first, stop in zip(starts, [*starts[1:], size], strict=False):
        owner, address = place(job.reads[first])
        settings: dict[str, Setting] = {
            "owner": owner,
            "first": address,
            "final_addr": address + stop - first - 1,
            "last": int(stop == size),
            "paired": int(bool(job.pairs)),
        }
        pair = place(job.pairs[first]) if job.pairs else ("FromHost", 0)
        settings["pair_owner"], settings["pair_first"] = pair
        yield Row(job.name, settings)
