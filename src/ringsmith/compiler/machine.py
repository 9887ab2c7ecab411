"""A core, as data: named units, the store, and the few links that carry a buffer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ringsmith.compiler.fabric import HOST, Memory
from ringsmith.compiler.jobs import End, reader_port
from ringsmith.compiler.unit import Report, Unit
from ringsmith.errors import CompileError


@dataclass(frozen=True)
class Link:
    """Puts units in the way of a stream, in order. Ends are written "unit.port".

    With only ``after``, they take all that leaves a port; with only ``before``, all that reaches
    one; with both, what goes from the one to the other.
    """

    through: tuple[Unit, ...]
    after: str = ""
    before: str = ""


@dataclass(frozen=True)
class Machine:
    """Units need no wiring: the compiler joins the ports that a description's steps use, and
    leaves out the units that they do not."""

    units: tuple[Unit, ...]
    memory: Memory
    links: tuple[Link, ...] = ()
    # Units that lie far from the port, whose reset and wipe pass one more register.
    distant: tuple[str, ...] = ()
    # The rows of a timeline, each with its units. By default each unit has a row of its own.
    timeline: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # The compiler orders the hashes and shares them out, and not the description.
    planned: bool = False
    # Units that begin a lap only once the last is rejected. All others run ahead of the verdict.
    judged: tuple[str, ...] = ()
    # The tables that are wide enough to be cheaper in block RAM than in logic, if they are long.
    tables_in_ram: tuple[str, ...] = ()
    most_rows_in_logic: int = 128  # of such a table

    def __post_init__(self) -> None:
        names = [unit.name for unit in self.every_unit()]
        if twice := {name for name in names if names.count(name) > 1}:
            raise CompileError(f"the machine has two units named {', '.join(sorted(twice))}")
        ends = (end for link in self.links for end in (link.after, link.before) if end)
        named = {*self.memory.writers, *self.distant, *self.judged}
        named |= {reader_port(reader).unit for reader in self.memory.readers}
        if unknown := (named | {end.partition(".")[0] for end in ends}) - set(names):
            raise CompileError(f"the machine has no unit named {', '.join(sorted(unknown))}")

    def every_unit(self) -> Iterator[Unit]:
        yield from (HOST, self.memory, *self.units)
        yield from (unit for link in self.links for unit in link.through)

    @property
    def masked(self) -> bool:
        return any(unit.masks_made for unit in self.units)

    def unit(self, name: str) -> Unit:
        return next(unit for unit in self.every_unit() if unit.name == name)

    def rejects(self, name: str) -> bool:
        """Return whether a unit can reject an attempt."""
        return Report.REJECT in self.unit(name).reports.values()

    def between(self, source: End | None, sink: End | None) -> list[Unit]:
        """Return the units of the links that name exactly these ends."""
        ends = (str(source or ""), str(sink or ""))
        return [u for link in self.links if (link.after, link.before) == ends for u in link.through]

    def replacing(self, *units: Unit) -> "Machine":
        """Return it with these units: each in place of its namesake, or else at the end."""
        own = {unit.name: unit for unit in (*self.units, *units)}
        return replace(self, units=tuple(own.values()))
