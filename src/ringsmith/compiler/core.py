"""From a family's routines to a whole stream-port core: what ML-KEM and ML-DSA have in common."""

from collections.abc import Iterable, Mapping, Sequence

from ringsmith import sources
from ringsmith.compiler import tables, verilog, wire
from ringsmith.compiler.jobs import Datapath, Owner, Routine, Unit, power_of_two
from ringsmith.design import Command, Config, Design, OptionValue
from ringsmith.options import Option
from ringsmith.protocol import Operation
from ringsmith.schemes import ntt_math, reductions

Profiles = Mapping[str, Mapping[str, OptionValue]]

# The bits of `activity` in rs_core.
UNITS = ("input", "sponge", "sampler", "unpack", "ntt", "mac", "pack", "words", "output")
# Zeros take this long to pass through the deepest chain of small FIFOs and pipelines.
FLUSH_CYCLES = 320
MAC_RATES = {"half": 1, "full": 2, "double": 4}  # in halves of `lanes`


def options(candidates: tuple[int, ...], q: int) -> tuple[Option, ...]:
    usable = tuple(r.name for r in reductions.REDUCTIONS if not r.refusal(q))
    return (
        Option("profile", "a named set of the options below", ("fast", "compact")),
        Option("lanes", "coefficients a cycle between units", (2, 4)),
        Option("butterflies", "of an in-place NTT, or two a layer", (1, 2, 4, 8, 16, "pipeline")),
        Option("mac_rate", "products a cycle, against lanes", tuple(MAC_RATES)),
        Option("candidates", "values a cycle that the matrix sampler tests", candidates),
        Option("sponge_buffers", "1 buffers the sponge's input; 2 its output too", (1, 2)),
        Option("read_ports", "copies of the word store", (1, 2, 3)),
        Option("reduction", "modular reduction in the butterflies", usable),
    )


def complete(profiles: Profiles, given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    profile = str(given.get("profile", "fast"))
    return {"profile": profile, **profiles[profile], **given}


def widths(config: Config) -> tuple[int, int, int]:
    """Return a Datapath's lanes, butterflies and mac_rate."""
    lanes, butterflies = config.number("lanes"), config.options["butterflies"]
    mac_rate = lanes * MAC_RATES[str(config.options["mac_rate"])] // 2
    return lanes, 0 if butterflies == "pipeline" else int(butterflies), mac_rate


def field_widths(routines: Iterable[Routine], unit: Unit) -> list[int]:
    return sorted({int(job.settings["bits"]) for r in routines for job in r.jobs(unit)})


def assemble(
    config: Config,
    datapath: Datapath,
    routines: Mapping[str, Routine],
    *,
    code: int,
    q: int,
    layers: int,
    constants: Sequence[str],
    message_forms: tuple[int, ...] = (),
) -> Design:
    """Return the core. ``constants`` are the family's own sections of rs_params_pkg."""
    deepest = max(FLUSH_CYCLES, datapath.operand_beats, datapath.vector_slots * datapath.beats)
    commands = {
        name: Command(
            Operation[name.upper()],
            tuple(routine.request),
            tuple(routine.response),
            max(deepest, sum(routine.region_words)),
            message_forms if any(j.settings["message"] for j in routine.jobs(Unit.HASH)) else (),
        )
        for name, routine in routines.items()
    }
    reduction = reductions.find_reduction(str(config.options["reduction"]), q)
    sections = [
        "import rs_job_pkg::*;",
        *wire.port_constants(code, commands),
        *_datapath_constants(config, datapath, list(routines.values())),
        verilog.numbers({"Q": q, "N": datapath.n}),
        *constants,
        f"localparam rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::{reduction.enumerator};",
        "// Last word first: zeta^BitRev(i), then half of each one's inverse, over the scale.\n"
        + verilog.vector(
            "Twiddles",
            q.bit_length(),
            ntt_math.twiddle_words(q, datapath.n, layers, reduction.name),
        ),
        *_program_tables(list(routines.values()), datapath),
    ]
    chosen = ", ".join(f"{name}={value}" for name, value in config.options.items())
    wiring = f"{datapath.wiring.directory}/rs_datapath.sv"
    generated = {
        "generated/rs_protocol_pkg.sv": wire.protocol_package(),
        "generated/rs_params_pkg.sv": verilog.package(
            "rs_params_pkg", f"{config.scheme}: constants and programs.\n// {chosen}", sections
        ),
        wiring: sources.library()[wiring],
        **reductions.reduction_sources([reduction.name]),
    }
    return Design(config, "rs_core", sources.closure("rs_core", generated), code, commands, UNITS)


def _datapath_constants(
    config: Config, datapath: Datapath, routines: Sequence[Routine]
) -> list[str]:
    def mask(unit: Unit) -> str:
        used = field_widths(routines, unit)
        return f"32'h{sum(1 << bits for bits in used):08x};  // {', '.join(map(str, used))} bits"

    bases = []
    for routine, program in tables.in_order(routines):
        heads = (routine.base(owner) + program.written[owner] for owner in reversed(Owner))
        bases.append(("{" + ", ".join(f"11'd{head}" for head in heads) + "}", program.name))
    sizes = {
        "Lanes": datapath.lanes,
        "Butterflies": datapath.butterflies,
        "MacRate": datapath.mac_rate,
        "Candidates": config.number("candidates"),
        "SpongeBuffers": config.number("sponge_buffers"),
        "ReadPorts": config.number("read_ports"),
        "StoreWords": power_of_two(max(sum(routine.region_words) for routine in routines)),
        "OperandBeats": datapath.operand_beats,
        "VectorSlots": datapath.vector_slots,
    }
    return [
        verilog.numbers(sizes),
        f"localparam logic [31:0] UnpackWidths = {mask(Unit.UNPACK)}\n"
        f"localparam logic [31:0] PackWidths   = {mask(Unit.PACK)}",
        "// Where each writer of the store starts, from the last of owner_e to the first.\n"
        + verilog.table("addr_t [3:0]", "Bases", bases),
    ]


def _program_tables(routines: Sequence[Routine], datapath: Datapath) -> list[str]:
    def value(row: tables.Row) -> str:
        return "'0" if row.settings is None else verilog.pattern({"valid": 1, **row.settings})

    return [
        f"// {table.about}\n"
        + verilog.table(f"{table.kind}_job_t", name, [(value(r), r.comment) for r in table.rows])
        for name, table in tables.lower(routines, datapath).items()
    ]
