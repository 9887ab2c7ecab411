"""From a family's routines to a whole stream-port core: what all families have in common."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import dirname
from textwrap import fill
from typing import cast

from ringsmith import sources
from ringsmith.compiler import commands, schedule, tables, verilog, wire
from ringsmith.compiler.builder import Builder
from ringsmith.compiler.jobs import Datapath, Routine, Unit, power_of_two
from ringsmith.compiler.layout import Layout
from ringsmith.design import PATIENCE, Command, Config, Design, OptionValue
from ringsmith.options import Option
from ringsmith.schemes import ntt_math, reductions
from ringsmith.schemes.language import M, P, Scheme

Profiles = Mapping[str, Mapping[str, OptionValue]]

# The bits of `activity` in rs_core.
UNITS = ("input", "sponge", "sampler", "unpack", "ntt", "mac", "pack", "words", "output")
# Zeros take this long to pass through the deepest chain of small FIFOs and pipelines.
FLUSH_CYCLES = 320
_SIZES = "control/rs_size_pkg.sv"
MAC_RATES = {"half": 1, "full": 2, "double": 4}  # in halves of `lanes`
STORE_OPTIONS = (
    Option("sponge_buffers", "1 buffers the sponge's input; 2 its output too", (1, 2)),
    Option("read_ports", "copies of the word store", (1, 2, 3)),
)
LANES = Option("lanes", "coefficients a cycle between units", (2, 4))
BUTTERFLIES = Option(
    "butterflies", "of an in-place NTT, or two a layer", (1, 2, 4, 8, 16, "pipeline")
)


def reduction_option(q: int) -> Option:
    usable = tuple(r.name for r in reductions.REDUCTIONS if not r.refusal(q))
    return Option("reduction", "modular reduction in the butterflies", usable)


def options(candidates: tuple[int, ...], q: int) -> tuple[Option, ...]:
    return (
        Option("profile", "a named set of the options below", ("fast", "compact")),
        LANES,
        BUTTERFLIES,
        Option("mac_rate", "products a cycle, against lanes", tuple(MAC_RATES)),
        Option("candidates", "values a cycle that the matrix sampler tests", candidates),
        *STORE_OPTIONS,
        reduction_option(q),
    )


def complete(
    profiles: Profiles, defaults: Mapping[str, OptionValue], given: Mapping[str, OptionValue]
) -> dict[str, OptionValue]:
    profile = str(given.get("profile", "fast"))
    return {"profile": profile, **profiles[profile], **defaults, **given}


def level_names(scheme: str, schemes: Iterable[str]) -> list[str]:
    """Return the scheme itself, or the three levels that its name is the stem of."""
    return [name for name in schemes if scheme in (name, name.rpartition("-")[0])]


def butterflies(config: Config) -> int:
    return 0 if config.options["butterflies"] == "pipeline" else config.number("butterflies")


def widths(config: Config) -> tuple[int, int, int]:
    """Return a Datapath's lanes, butterflies and mac_rate."""
    lanes = config.number("lanes")
    return lanes, butterflies(config), lanes * MAC_RATES[str(config.options["mac_rate"])] // 2


def field_widths(routines: Iterable[Routine], unit: Unit) -> list[int]:
    jobs = (job for routine in routines for job in routine.jobs(unit))
    return sorted({int(job.settings["bits"]) for job in jobs if "bits" in job.settings})


@dataclass(frozen=True)
class Level:
    """A parameter set, and a routine for each of its commands."""

    scheme: str
    code: int
    routines: Mapping[str, Routine]
    mask_stride: int = 0  # that a signing attempt adds to the counter


def level_of(
    config: Config,
    scheme: Scheme[M, P],
    builder: Callable[[str, Datapath], M],
    datapath: Datapath,
) -> Level:
    """Return the routines of a core with one level, and no other keys than expanded ones."""
    routines = {}
    for operation in config.operations:
        scheme.operations[operation](hw := builder(operation, datapath), scheme.parameters)
        routines[operation] = schedule.schedule(cast(Builder, hw).finish(), datapath)
    return Level(config.scheme, scheme.code, routines)


def every_routine(levels: Sequence[Level]) -> list[Routine]:
    return [routine for level in levels for routine in level.routines.values()]


def _slot_beats(routines: Iterable[Routine], datapath: Datapath) -> int:
    kept = (len(p.jobs[Unit.QUEUE]) for routine in routines for p in routine.programs if p.keeps)
    return max(kept, default=0) * datapath.wide_beats


def _command(
    name: str, routine: Routine, datapath: Datapath, forms: tuple[int, ...], least_wipe: int
) -> Command:
    wipe = max(
        least_wipe,
        FLUSH_CYCLES,
        datapath.operand_beats,
        datapath.vector_slots * datapath.beats,
        Layout(routine).words,
        _slot_beats([routine], datapath),
    )
    signs = any(job.settings.get("message") for job in routine.jobs(Unit.HASH))
    return commands.command(name, routine.request, routine.response, wipe, forms if signs else ())


def assemble(
    config: Config,
    datapath: Datapath,
    levels: Sequence[Level],
    *,
    constants: Sequence[str],
    q: int = 0,
    layers: int = 0,
    root: int = 0,
    message_forms: tuple[int, ...] = (),
    attempt_cap: int = 1,
    wipe_cycles: int = 0,
    patience: int = PATIENCE,
) -> Design:
    """Return the core. ``constants`` are the family's own sections of rs_params_pkg, and
    ``wipe_cycles`` what its own units need. ``q`` and ``layers`` are for an NTT, if it has one,
    and ``root`` its root of unity, if that is not the smallest."""
    routines, entries, programs = every_routine(levels), [], 0
    sets: dict[str, tuple[int, dict[str, Command]]] = {}
    for number, level in enumerate(levels):
        sets[level.scheme] = level.code, (own := {})
        for name, routine in level.routines.items():
            own[name] = _command(name, routine, datapath, message_forms, wipe_cycles)
            checks = any(job.checks for job in routine.programs[-1].jobs[Unit.WORD])
            label = f"{level.scheme} {name}"
            entries.append(wire.Entry(label, own[name], level.code, number, programs, checks))
            programs += len(routine.programs)
    if config.slots:
        longest = max(entry.command.wipe_cycles for entry in entries)
        for _, own in sets.values():
            own["erase"] = replace(commands.ERASE, wipe_cycles=longest)
    layouts = [Layout(routine) for routine in routines]
    address_bits = max(11, *(layout.words.bit_length() for layout in layouts))
    sections = [
        "\n".join(f"import {name}::*;" for name in ("rs_job_pkg", *datapath.wiring.packages)),
        *wire.port_constants(entries, config.slots),
        *_phase_constants(levels, attempt_cap),
        *_store_constants(config, datapath, routines, layouts, address_bits),
        *(_ntt_constants(config, datapath, q, layers, root) if layers else []),
        *constants,
        *_program_tables(routines, datapath),
    ]
    chosen = ", ".join(f"{name}={value}" for name, value in config.options.items())
    own_directories = (datapath.wiring.directory, datapath.wiring.variant)
    generated = {
        "generated/rs_protocol_pkg.sv": wire.protocol_package(wire.count_bits(entries)),
        _SIZES: _size_package(address_bits, routines),
        "generated/rs_params_pkg.sv": verilog.package(
            "rs_params_pkg", f"{config.scheme}: constants and programs.\n// {chosen}", sections
        ),
        **{p: text for p, text in sources.library().items() if dirname(p) in own_directories},
        **reductions.reduction_sources([str(config.options.get("reduction", "table"))]),
    }
    files = sources.closure("rs_core", generated)
    top, several = sets[levels[-1].scheme], sets if len(sets) > 1 else {}
    return Design(config, "rs_core", files, *top, UNITS, several, patience)


def _phase_constants(levels: Sequence[Level], attempt_cap: int) -> list[str]:
    phases = [
        (
            program is not routine.programs[-1],
            program.repeats,
            program.keeps,
            routine.recalled_words,
        )
        for routine in every_routine(levels)
        for program in routine.programs
    ]
    words = [int("".join(str(int(bool(flag))) for flag in phase), 2) for phase in phases]
    return [
        verilog.numbers({"Programs": len(phases), "AttemptCap": attempt_cap}),
        verilog.per_level({"MaskStride": [level.mask_stride for level in levels]}),
        "// Last program first, each a phase_t.\n" + verilog.vector("Phases", 4, words),
    ]


def _size_package(address_bits: int, routines: Sequence[Routine]) -> str:
    blocks = max((job.blocks for r in routines for job in r.jobs(Unit.HASH)), default=0)
    sizes = {"AddrBits": address_bits, "BlockBits": max(4, blocks.bit_length())}
    text = sources.library()[_SIZES]
    return re.sub(r"(\w+)( += )\d+", lambda m: f"{m[1]}{m[2]}{sizes[m[1]]}", text)


def _store_constants(
    config: Config,
    datapath: Datapath,
    routines: Sequence[Routine],
    layouts: Sequence[Layout],
    address_bits: int,
) -> list[str]:
    def mask(unit: Unit) -> str:
        used = field_widths(routines, unit)
        return f"32'h{sum(1 << bits for bits in used):08x};  // {', '.join(map(str, used))} bits"

    bases = [
        ("{" + ", ".join(f"{address_bits}'d{h}" for h in reversed(layout.heads(p))) + "}", p.name)
        for routine, layout in zip(routines, layouts, strict=True)
        for p in routine.programs
    ]
    words = max(layout.words for layout in layouts)
    sizes = {
        "N": datapath.n,
        "Lanes": datapath.lanes,
        "ReadPorts": config.number("read_ports"),
    }
    if datapath.wiring.on_strings:
        # Whole block RAMs, which count where the store is large.
        sizes |= {"StoreWords": words + -words % 512, **_generator_sizes(config, routines)}
    else:
        sizes |= {
            "StoreWords": power_of_two(words),
            "Candidates": config.number("candidates"),
            "SpongeBuffers": config.number("sponge_buffers"),
            "SlotBeats": _slot_beats(routines, datapath),
            "SlotWords": max(routine.recalled_words for routine in routines),
        }
    return [
        verilog.numbers(sizes),
        f"localparam logic [31:0] UnpackWidths = {mask(Unit.UNPACK)}\n"
        f"localparam logic [31:0] PackWidths   = {mask(Unit.PACK)}",
        "// Where each writer of the store starts, from the last of owner_e to the first.\n"
        + verilog.table("addr_t [3:0]", "Bases", bases),
    ]


def _generator_sizes(config: Config, routines: Sequence[Routine]) -> dict[str, int]:
    """Return what rs_strings builds: only the generators that some job uses."""
    jobs = [job for routine in routines for job in routine.jobs(Unit.HASH)]
    ciphers = [job for job in jobs if job.settings["trivium"]]
    steps = int(config.options.get("rejection_steps", 0))
    return {
        "SpongeBuffers": config.number("sponge_buffers") if len(ciphers) < len(jobs) else 0,
        "Triviums": max((1 + steps * bool(job.feeds) for job in ciphers), default=0),
        "SeedWords": max((len(job.reads) for job in jobs if job.settings["again"]), default=2),
    }


def _ntt_constants(config: Config, datapath: Datapath, q: int, layers: int, root: int) -> list[str]:
    reduction = reductions.find_reduction(str(config.options["reduction"]), q)
    sizes = {
        "Q": q,
        "Butterflies": datapath.butterflies,
        "MacRate": datapath.mac_rate,
        "OperandBeats": datapath.operand_beats,
        "VectorSlots": datapath.vector_slots,
    }
    words = ntt_math.twiddle_words(q, datapath.n, layers, reduction.name, root)
    return [
        verilog.numbers(sizes),
        f"localparam rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::{reduction.enumerator};",
        "// Last word first: zeta^BitRev(i), then half of each one's inverse, over the scale.\n"
        + verilog.vector("Twiddles", q.bit_length(), words),
    ]


def _program_tables(routines: Sequence[Routine], datapath: Datapath) -> list[str]:
    def value(row: tables.Row) -> str:
        return "'0" if row.settings is None else verilog.pattern({"valid": 1, **row.settings})

    def entries(name: str, table: tables.Table) -> str:
        rows = ", ".join(f"{number}:11'd{row}" for number, row in enumerate(table.entries) if row)
        text = f"localparam entries_t {name}At = '{{{rows}{', ' if rows else ''}default:'0}};"
        return "\n" + fill(text, 98, subsequent_indent="  ")

    return [
        f"// {table.about}\n"
        + verilog.table(f"{table.kind}_job_t", name, [(value(r), r.comment) for r in table.rows])
        + entries(name, table)
        for name, table in tables.lower(routines, datapath).items()
    ]
