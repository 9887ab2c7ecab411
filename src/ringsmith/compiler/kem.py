"""Compiles ML-KEM and Kyber for the datapath of rtl/cores/rs_kem.sv."""

from collections.abc import Mapping
from functools import cache

from ringsmith import sources
from ringsmith.compiler import builder, schedule, tables, verilog, wire
from ringsmith.compiler.jobs import Datapath, Owner, Program, Unit, power_of_two
from ringsmith.design import Command, Config, Design, OptionValue
from ringsmith.errors import CompileError
from ringsmith.options import Family, Option
from ringsmith.protocol import Operation
from ringsmith.schemes import kyber, ml_kem, ntt_math, reductions
from ringsmith.schemes.language import Scheme
from ringsmith.schemes.reductions import REDUCTIONS

SCHEMES = {**ml_kem.SCHEMES, **kyber.SCHEMES}
# The bits of `activity` in rs_core.
UNITS = ("input", "sponge", "sampler", "unpack", "ntt", "mac", "pack", "words", "output")
MAX_STORE_WORDS = 1023  # rs_job_pkg::addr_t must hold the address past the last word
# Zeros take this long to pass through the deepest chain of small FIFOs and pipelines.
FLUSH_CYCLES = 320

PROFILES: Mapping[str, Mapping[str, OptionValue]] = {
    "fast": {
        "lanes": 4,
        "butterflies": 14,
        "mac_cycles": 1,
        "candidates": 5,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 4,
        "mac_cycles": 2,
        "candidates": 2,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
    },
}
OPTIONS = (
    Option("profile", "a named set of the options below", tuple(PROFILES)),
    Option("lanes", "coefficients a cycle between units", (2, 4)),
    Option("butterflies", "14 is the pipeline; the others work in place", (1, 2, 4, 8, 14, 16)),
    Option("mac_cycles", "cycles a beat in the multiplier; 2 halves its DSPs", (1, 2)),
    Option("candidates", "values a cycle that the matrix sampler tests", (2, 4, 5)),
    Option("sponge_buffers", "1 buffers the sponge's input; 2 its output too", (1, 2)),
    Option("read_ports", "copies of the word store", (1, 2, 3)),
    Option("reduction", "modular reduction in the butterflies", tuple(r.name for r in REDUCTIONS)),
)


def _complete(given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    profile = str(given.get("profile", "fast"))
    return {"profile": profile, **PROFILES[profile], **given}


def datapath_of(config: Config) -> Datapath:
    scheme = SCHEMES[config.scheme]
    sizes = map(config.number, ("lanes", "butterflies", "mac_cycles", "candidates"))
    return Datapath(scheme.n, scheme.rank, *sizes)


@cache
def _program(scheme: str, operation: str, datapath: Datapath) -> Program:
    program = builder.record(SCHEMES[scheme].operations[operation], datapath)
    if (words := sum(program.region_words)) > MAX_STORE_WORDS:
        raise CompileError(f"{operation} needs {words} words; the store has {MAX_STORE_WORDS}")
    schedule.schedule(program, datapath)
    return program


def compile_kem(config: Config, datapath: Datapath | None = None) -> Design:
    """Return the core for a configuration. ``datapath`` overrides the sizes that it implies."""
    scheme, datapath = SCHEMES[config.scheme], datapath or datapath_of(config)
    programs = {op: _program(config.scheme, op, datapath) for op in config.operations}
    deepest = max(FLUSH_CYCLES, datapath.operand_beats, datapath.vector_slots * datapath.beats)
    commands = {
        op: Command(
            Operation[op.upper()],
            tuple(program.request),
            tuple(program.response),
            wipe_cycles=max(deepest, sum(program.region_words)),
        )
        for op, program in programs.items()
    }
    options = ", ".join(f"{name}={value}" for name, value in config.options.items())
    sections = [
        "import rs_job_pkg::*;",
        *wire.port_constants(scheme.code, commands),
        *_datapath_constants(config, datapath, programs),
        *_ring_constants(scheme, str(config.options["reduction"])),
        *_program_tables(programs),
    ]
    generated = {
        "generated/rs_protocol_pkg.sv": wire.protocol_package(),
        "generated/rs_params_pkg.sv": verilog.package(
            "rs_params_pkg", f"{config.scheme}: constants and programs.\n// {options}", sections
        ),
        **reductions.reduction_sources([str(config.options["reduction"])]),
    }
    rtl = sources.closure("rs_core", generated)
    return Design(config, "rs_core", rtl, scheme.code, commands, UNITS)


def _datapath_constants(
    config: Config, datapath: Datapath, programs: Mapping[str, Program]
) -> list[str]:
    def widths(unit: Unit) -> str:
        used = sorted({int(j.settings["bits"]) for p in programs.values() for j in p.jobs[unit]})
        return f"16'h{sum(1 << bits for bits in used):04x};  // {', '.join(map(str, used))} bits"

    bases = [
        ("{" + ", ".join(f"10'd{program.base(owner)}" for owner in reversed(Owner)) + "}", op)
        for op, program in programs.items()
    ]
    sizes = {
        "Lanes": datapath.lanes,
        "Butterflies": datapath.butterflies,
        "MacCycles": datapath.mac_cycles,
        "Candidates": datapath.candidates,
        "SpongeBuffers": config.number("sponge_buffers"),
        "ReadPorts": config.number("read_ports"),
        "StoreWords": power_of_two(max(sum(p.region_words) for p in programs.values())),
        "OperandBeats": datapath.operand_beats,
        "VectorSlots": datapath.vector_slots,
    }
    return [
        verilog.numbers(sizes),
        f"localparam logic [15:0] UnpackWidths = {widths(Unit.UNPACK)}\n"
        f"localparam logic [15:0] PackWidths   = {widths(Unit.PACK)}",
        "// Where each writer's region of the store starts: word unit, packer, sponge, host.\n"
        + verilog.table("addr_t [3:0]", "Bases", bases),
    ]


def _ring_constants(scheme: Scheme, reduction: str) -> list[str]:
    q, n, width = scheme.q, scheme.n, scheme.q.bit_length()
    layers = n.bit_length() - 2
    gammas = [pow(scheme.zeta, 2 * ntt_math.bit_reverse(i, layers) + 1, q) for i in range(n // 2)]
    enumerator = reductions.find_reduction(reduction, q).enumerator
    return [
        verilog.numbers({"Q": q, "N": n}),
        f"localparam rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::{enumerator};",
        "// Last word first: zeta^BitRev(i), then half of each one's inverse, over the scale.\n"
        f"localparam logic [{n - 1}:0][{width - 1}:0] Twiddles = "
        f"{ntt_math.twiddle_parameter(q, n, layers, reduction)};",
        "// zeta^(2 BitRev(i) + 1), for the base-case products.\n"
        + verilog.vector(f"logic [{width - 1}:0]", "Gammas", gammas),
    ]


def _program_tables(programs: Mapping[str, Program]) -> list[str]:
    sections = []
    for name, rows in tables.lower(programs).items():
        kind, about = tables.TABLES[name]
        values = [
            (verilog.pattern({"valid": 1, **row.settings}) if row.settings else "'0", row.comment)
            for row in rows
        ]
        sections.append(f"// {about}\n" + verilog.table(f"{kind}_job_t", name, values))
    return sections


def _family(name: str, standard: str, schemes: Mapping[str, Scheme]) -> Family:
    operations = tuple(next(iter(schemes.values())).operations)
    return Family(name, standard, tuple(schemes), operations, OPTIONS, _complete, compile_kem)


ML_KEM = _family("ml-kem", "FIPS 203", ml_kem.SCHEMES)
KYBER = _family("kyber", "round 3, not standardised", kyber.SCHEMES)
