"""Lowers scheduled jobs to the rows of each unit's program, as rs_job_pkg lays them out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ringsmith.compiler.builder import SOURCES
from ringsmith.compiler.jobs import Job, Program, Setting, Unit, Word
from ringsmith.errors import CompileError

MAX_ROWS = 256  # rs_job_pkg::pc_t
MAX_VECTORS = 8  # rs_job_pkg::mac_job_t

# Name in rs_params_pkg -> job type and what the table does.
TABLES = {
    "HashReads": ("read", "Words for the sponge."),
    "HashJobs": ("hash", "Hashes; a squeeze is {function, whole blocks, further words}."),
    "DigestJobs": ("digest", "Where each digest goes."),
    "UnpackReads": ("read", "Words for the unpacker."),
    "UnpackJobs": ("unpack", "Bytes to polynomials."),
    "UnpackSplits": ("split", "From the unpacker to: 1 NTT, 2 operand FIFO, 4 packer."),
    "OperandMerges": ("merge", "Into the operand FIFO from: 1 unpacker, 2 sampler."),
    "NttMerges": ("merge", "Into the NTT from: 1 unpacker, 2 multiplier."),
    "NttJobs": ("ntt", "Transforms."),
    "NttSplits": ("split", "From the NTT to: 1 stored vector, 2 packer, 3 both."),
    "MacJobs": ("mac", "Products."),
    "MacSplits": ("split", "From the multiplier to: 1 NTT, 2 packer."),
    "PackMerges": ("merge", "The packer's y from: 1 unpacker, 2 multiplier."),
    "PackJobs": ("pack", "Polynomials to bytes."),
    "WordReads": ("read", "Words for the word unit."),
    "WordJobs": ("word", "Checks, the choice of secret, and the response."),
}
# For each unit with a split, the units that it feeds, in the order of its ports.
SINKS = {
    Unit.UNPACK: (Unit.NTT_IN, Unit.QUEUE, Unit.PACK),
    Unit.NTT_OUT: (Unit.MAC, Unit.PACK),
    Unit.MAC: (Unit.NTT_IN, Unit.PACK),
}


@dataclass(frozen=True)
class Row:
    """One entry of a table. With no settings, it closes an operation's program."""

    comment: str
    settings: Mapping[str, Setting] = field(default_factory=dict)


def lower(programs: Mapping[str, Program]) -> dict[str, list[Row]]:
    """Return every table, with the operations' programs one after the other."""
    tables: dict[str, list[Row]] = {name: [] for name in TABLES}
    for operation, program in programs.items():
        for table, row in _rows(program, tables):
            tables[table].append(row)
        for rows in tables.values():
            rows.append(Row(f"end of {operation}"))
    for name, rows in tables.items():
        if len(rows) > MAX_ROWS:
            raise CompileError(f"{name} has {len(rows)} rows; the most is {MAX_ROWS}")
    return tables


def _rows(program: Program, tables: Mapping[str, Sequence[Row]]) -> Iterator[tuple[str, Row]]:
    jobs, vectors = program.jobs, program.vectors()
    if len(vectors) > MAX_VECTORS:
        raise CompileError(f"{len(vectors)} polynomials are kept; the most is {MAX_VECTORS}")

    for job in jobs[Unit.HASH]:
        restart = {"hash_pc": len(tables["HashJobs"]), "read_pc": len(tables["HashReads"])}
        if not job.takers:  # never replayed, and zeros make a smaller table
            restart = dict.fromkeys(restart, 0)
        yield "DigestJobs", Row(job.name, {"to_sampler": len(job.takers), **restart})
        yield "HashJobs", Row(job.name, job.settings)
        yield from (("HashReads", row) for row in _reads(job, program))
    for unit, name in ((Unit.UNPACK, "Unpack"), (Unit.WORD, "Word")):
        for job in jobs[unit]:
            yield f"{name}Jobs", Row(job.name, job.settings)
            yield from ((f"{name}Reads", row) for row in _reads(job, program))
    for unit, name in ((Unit.NTT_IN, "NttJobs"), (Unit.PACK, "PackJobs")):
        yield from ((name, Row(job.name, job.settings)) for job in jobs[unit])
    for job in jobs[Unit.MAC]:
        assert job.vector
        yield "MacJobs", Row(job.name, {"vector": vectors.index(job.vector), **job.settings})

    for (unit, sources), name in zip(SOURCES.items(), ("Operand", "Ntt", "Pack"), strict=True):
        for source in (s for job in jobs[unit] for s in job.streams if s.unit in sources):
            yield f"{name}Merges", Row(source.name, {"ports": 1 << sources.index(source.unit)})
    for (unit, sinks), name in zip(SINKS.items(), ("Unpack", "Ntt", "Mac"), strict=True):
        for job in jobs[unit]:
            takers = [taker.unit for taker in job.takers] + [Unit.MAC] * (job in vectors)
            if takers:
                ports = sum(1 << sinks.index(taker) for taker in takers)
                yield f"{name}Splits", Row(job.name, {"ports": ports})


def _reads(job: Job, program: Program) -> list[Row]:
    """Return a row for each run of consecutive words."""

    def follows(words: Sequence[Word], i: int) -> bool:
        return (words[i].owner, words[i].index) == (words[i - 1].owner, words[i - 1].index + 1)

    def place(word: Word) -> tuple[str, int]:
        return f"From{word.owner.name.title()}", program.base(word.owner) + word.index

    sides = [words for words in (job.reads, job.pairs) if words]
    size = len(job.reads)
    starts = [i for i in range(size) if i == 0 or not all(follows(words, i) for words in sides)]
    rows = []
    for first, stop in zip(starts, [*starts[1:], size], strict=True):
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
        rows.append(Row(job.name, settings))
    return rows
