"""Runs the passes: from a machine and its schemes' descriptions to a whole stream-port core."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from ringsmith import sources
from ringsmith.compiler import commands, tables, wipe
from ringsmith.compiler.emit import datapath, job_types, params, protocol, sequencer
from ringsmith.compiler.jobs import Routine
from ringsmith.compiler.language import Operation, Scheme
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.plan import plan
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.schedule import schedule
from ringsmith.compiler.tracer import Tracer, trace
from ringsmith.compiler.unit import Report
from ringsmith.design import PATIENCE, Command, Config, Design
from ringsmith.errors import CompileError
from ringsmith.protocol import Form

Steps = Callable[[str, Machine], Tracer]  # a subclass of Tracer

MOST_PROGRAMS = 2**protocol.PROGRAM_BITS
# The instances of rs_core that hold its control state.
_CONTROLLERS = ("u_phases", "u_datapath.u_sequencer")
# What rs_receiver keeps of a packet's header, which comes in on the same wires as the data.
_HEADER = (
    *("command", "header_status", "built", "repeats", "more_q", "unbounded_q", "prefix_left_q"),
    *("asked", "operation_o", "tag_o", "slot_o", "message_o"),
)


@lru_cache(maxsize=256)
def routine(
    machine: Machine, steps: Steps, name: str, operation: Operation[Any], parameters: object
) -> Routine:
    """Return the jobs of one command, checked and in their final order."""
    traced = trace(steps(name, machine), operation, parameters)
    if machine.planned:
        return trace(steps(name, machine), operation, parameters, plan(traced, machine))
    return schedule(traced, machine)


class _Level(NamedTuple):
    core: "Core"  # whose machine and steps its descriptions are traced on
    config: Config  # of that core
    part: int  # the number of that core,
    number: int  # and its own among that core's levels


@dataclass(frozen=True)
class Core:
    """A machine, and the parameter sets that run on it, from the lowest level to the highest."""

    machine: Machine
    steps: Steps
    schemes: Mapping[str, Scheme[Any]]
    message_forms: tuple[int, ...] = ()  # that a command with a message accepts
    attempt_cap: int = 1  # of a retry loop
    patience: int = PATIENCE
    parts: tuple[tuple[Config, "Core"], ...] = ()
    # Commands of a message alone, which belong to no level: their steps, and their descriptions.
    services: tuple[Steps, Mapping[str, Operation[None]]] = (Tracer, MappingProxyType({}))

    @classmethod
    def of_parts(cls, machine: Machine, parts: Sequence[tuple[Config, "Core"]]) -> Self:
        """Return one core for one or two others, whose machines are parts of ``machine``. Only the
        last may have a retry loop, or units that depend on the level."""
        schemes = {name: scheme for _, core in parts for name, scheme in core.schemes.items()}
        cap, patience = parts[-1][1].attempt_cap, max(core.patience for _, core in parts)
        return cls(machine, Tracer, schemes, (), cap, patience, tuple(parts))

    def _levels(self, config: Config) -> dict[str, _Level]:
        return {
            name: _Level(core, own, part, number)
            for part, (own, core) in enumerate(self.parts or [(config, self)])
            for number, name in enumerate(core.schemes)
        }

    def routines(self, config: Config) -> dict[tuple[str, str], Routine]:
        """Return each command that a configuration builds, by its level's name and its own. A
        service has the empty name for a level."""
        commands.require_use_of_slots(config)
        steps, described = self.services
        services = {
            ("", name): routine(self.machine, steps, name, operation, None)
            for name, operation in described.items()
        }
        own_commands = {
            (level, name): routine(
                core.machine, core.steps, name, scheme.operations[name], scheme.parameters
            )
            for level, (core, own, *_) in self._levels(config).items()
            for scheme in [self.schemes[level]]
            for name in commands.chosen(own, scheme.operations)
        }
        return own_commands | services

    def compile(self, config: Config) -> Design:
        by_name = self.routines(config)
        routines = list(by_name.values())
        netlist = Netlist(self.machine, routines)
        drain = wipe.drain(netlist, routines, self.machine.distant)
        netlist.units = {name: unit.draining(drain) for name, unit in netlist.units.items()}
        flush = wipe.flush(netlist, routines, self.machine.distant)
        entries = self._entries(config, by_name, netlist, flush)
        sets: dict[str, tuple[int, dict[str, Command]]] = {
            level: (scheme.code, {}) for level, scheme in self.schemes.items()
        }
        for (level, name), entry in zip(by_name, entries, strict=True):
            for served in [level] if level else sets:
                sets[served][1][name] = entry.command
        if config.slots:
            longest = max(entry.command.wipe_cycles for entry in entries)
            for _, own in sets.values():
                own["erase"] = replace(commands.ERASE, wipe_cycles=longest)
        timeline = self.machine.timeline or _rows_by_unit(self.machine, netlist)
        files = self._files(config, netlist, routines, entries, timeline)
        code, own = list(sets.values())[-1]
        return Design(
            config,
            "rs_core",
            sources.with_ports(sources.closure("rs_core", files), config),
            parameter_set=code,
            commands=own,
            units=("input", *(name for name, _ in timeline), "output"),
            parameter_sets=sets if len(sets) > 1 else {},
            level_configs={name: own for own, part in self.parts for name in part.schemes},
            patience=self.patience,
            counter_steps={level: scheme.counter_step for level, scheme in self.schemes.items()},
            controllers=_CONTROLLERS,
            releases=_releases(netlist, config),
            flush_cycles=flush,
            masked=self.machine.masked,
        )

    def _entries(
        self,
        config: Config,
        routines: Mapping[tuple[str, str], Routine],
        netlist: Netlist,
        flush: int,
    ) -> list[protocol.Entry]:
        entries, programs, levels = [], 0, self._levels(config)
        for ((level, name), own), layout in zip(routines.items(), netlist.layouts, strict=True):
            cycles = wipe.cycles(netlist, own, layout, self.machine.distant, flush)
            core, _, part, number = levels.get(level, _Level(self, config, 0, 0))
            forms = (core.message_forms if level else (Form.INTERNAL,)) * own.takes_message
            command = commands.command(name, own, cycles, forms, masked=self.machine.masked)
            entries.append(
                protocol.Entry(
                    f"{level} {name}".strip(),
                    commands.with_extras(command, config),
                    self.schemes[level].code if level else 0,
                    part=part,
                    level=number,
                    first_program=programs,
                    checks=any(job.compares for job in own.programs[-1].jobs),
                )
            )
            programs += len(own.programs)
        if programs > MOST_PROGRAMS:
            raise CompileError(f"the core has {programs} programs; the most is {MOST_PROGRAMS}")
        return entries

    def _files(
        self,
        config: Config,
        netlist: Netlist,
        routines: Sequence[Routine],
        entries: Sequence[protocol.Entry],
        timeline: datapath.Timeline,
    ) -> dict[str, str]:
        listings = tables.lower(netlist, routines)
        filled = list(listings.values())
        sizes = tables.sizes(netlist, filled)
        units = datapath.instances(netlist)
        jobs = [job for unit in units for job in unit.job_types]
        looping = self.parts[-1][1] if self.parts else self
        steps = [scheme.counter_step for scheme in looping.schemes.values()]
        numbers = {"AttemptCap": self.attempt_cap, "TimelineRows": len(timeline)}
        numbers["FlushCycles"] = wipe.flush(netlist, routines, self.machine.distant)
        numbers["Masked"] = int(self.machine.masked)
        numbers["Laps"] = int(bool(netlist.judged))
        wiring = datapath.Datapath(netlist, listings, self.machine.distant)
        return {
            protocol.PATH: protocol.protocol_package(protocol.count_bits(entries)),
            job_types.PATH: job_types.package(jobs, sizes),
            "generated/rs_params_pkg.sv": params.package(
                config, netlist, entries, routines, steps, numbers
            ),
            "generated/rs_programs_pkg.sv": sequencer.programs_package(
                config.scheme, filled, sizes, declared=jobs
            ),
            "generated/rs_sequencer.sv": sequencer.sequencer(filled),
            "generated/rs_datapath.sv": wiring.text(config.scheme, timeline),
            **{path: text for unit in units for path, text in unit.sources.items()},
            **{path: text for unit in units for path, text in unit.shared_sources(units).items()},
        }


def levels(name: str, schemes: Mapping[str, Scheme[Any]]) -> dict[str, Scheme[Any]]:
    """Return the scheme of that name, or the levels that the name is the stem of."""
    return {own: s for own, s in schemes.items() if name in (own, own.rpartition("-")[0])}


def _rows_by_unit(machine: Machine, netlist: Netlist) -> datapath.Timeline:
    units = (unit for unit in machine.units if unit.name in netlist.units)
    return [(unit.name, [unit.name]) for unit in units if Report.BUSY in unit.reports.values()]


def _releases(netlist: Netlist, config: Config) -> dict[str, tuple[str, ...]]:
    pauses = any(map(config.has, ("hashing", "entropy_port", "secret_port")))
    header = (*_HEADER, *["pauses"] * pauses, *["erases_q"] * config.has("slot_lock"))
    releases = {"header": tuple(f"u_port.u_receiver.{net}" for net in header)}
    if config.has("entropy_port"):
        releases["entropy"] = ("u_port.gen_side_fields.u_sides.stuck",)
    # The wire is there even in a core that never signs, where no program heeds it.
    if any(Report.REJECT in unit.reports.values() for unit in datapath.instances(netlist)):
        releases["attempt"] = ("u_phases.reject_i",)
    for unit in datapath.instances(netlist):
        for name, nets in unit.releases:
            paths = (f"u_datapath.u_{unit.name}.{net}" for net in nets)
            releases[name] = (*releases.get(name, ()), *paths)
    return releases
