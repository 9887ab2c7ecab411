"""Writes rs_params_pkg: what rs_core needs to know of its commands, and the units' long tables."""

from collections.abc import Sequence

from ringsmith.compiler.emit import datapath, protocol, verilog
from ringsmith.compiler.jobs import Routine
from ringsmith.compiler.route import Netlist
from ringsmith.design import Config


def package(
    config: Config,
    netlist: Netlist,
    entries: Sequence[protocol.Entry],
    routines: Sequence[Routine],
    counter_steps: Sequence[int],
    numbers: dict[str, int],
) -> str:
    phases = [
        f"{program is not routine.programs[-1]:d}{program.repeats:d}{program.fills_slot:d}"
        f"{bool(routine.slot_words):d}"
        for routine in routines
        for program in routine.programs
    ]
    sections = [
        "import rs_job_pkg::*;",
        *protocol.port_constants(entries, config),
        verilog.numbers({"Programs": len(phases), "Levels": len(counter_steps), **numbers}),
        f"localparam per_level_t CounterStep = {verilog.per_level(counter_steps)};",
        "// Each program's phase_t. Last word first.\n"
        + verilog.vector("Phases", 4, [int(phase, 2) for phase in phases]),
        *datapath.constants(netlist),
    ]
    chosen = ", ".join(f"{name}={value}" for name, value in config.options.items())
    return verilog.package("rs_params_pkg", f"{config.scheme}: its constants.\n{chosen}", sections)
