"""How long the wipe after a command must last, from what each unit says of itself.

Some memories overwrite themselves. The others are overwritten with whatever comes in, and so can
start only when the units before them give nothing secret. The wipe is the longest such chain.

Where commands overlap, that chain is only the *flush*, after which the next command starts. The
word store and the deep RAMs that have a sweeper take longer, beside that command.

A masked core's wipe has two parts. The masks run until no secret is left in a unit that uses them.
Then they stop, and count as one more input that has become clean.
"""

from collections.abc import Sequence
from functools import cache

from ringsmith.compiler.jobs import Routine
from ringsmith.compiler.layout import Layout
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.unit import Unit
from ringsmith.errors import CompileError


def _takes_masks(unit: Unit) -> bool:
    return any(part.random_bits for part in (unit, *unit.parts))


def clean_at(netlist: Netlist, routine: Routine, distant: tuple[str, ...]) -> dict[str, int]:
    """Return the cycle of the wipe from which each unit holds nothing of the command."""
    wipes = {name: unit.wipe(routine) for name, unit in netlist.units.items()}
    generators = [name for name, unit in netlist.units.items() if unit.masks_made]
    visiting: set[str] = set()

    @cache
    def done(name: str) -> int:
        if name in visiting:
            raise CompileError(f"no wipe can clean {name}: its own output comes back to it")
        visiting.add(name)
        wires = netlist.wires.items()
        feeders = [s.unit for end, s in wires if end.unit == name and not netlist.port(end).masked]
        feeders += generators if _takes_masks(netlist.units[name]) else []
        inputs_clean = max(map(output_clean, feeders), default=0)
        return max(wipes[name].alone, inputs_clean + wipes[name].fed) + (name in distant)

    def output_clean(name: str) -> int:
        own = wipes[name].output
        return done(name) if own is None else own + (name in distant)

    return {name: done(name) for name in netlist.units}


def drain(netlist: Netlist, routines: Sequence[Routine], distant: tuple[str, ...]) -> int:
    """Return the cycles of a wipe for which the masks must run. A unit that clears its output by
    itself does so at its gadget."""
    users = {name: unit for name, unit in netlist.units.items() if _takes_masks(unit)}
    times = (
        unit.wipe(routine).output or clean[name]
        for routine in routines
        for clean in [clean_at(netlist, routine, distant)]
        for name, unit in users.items()
    )
    return max(times) if users else 0


def flush(netlist: Netlist, routines: Sequence[Routine], distant: tuple[str, ...]) -> int:
    """Return the cycles for which a wipe holds the datapath, or 0 if it does so throughout.
    A command that fills a slot always does."""
    if netlist.memory.halves == 1:
        return 0
    brief = (own for own in routines if not any(program.fills_slot for program in own.programs))
    return max(max(clean_at(netlist, own, distant).values()) for own in brief)


def cycles(
    netlist: Netlist, routine: Routine, layout: Layout, distant: tuple[str, ...], flushed: int
) -> int:
    """Return the length of a command's whole wipe, on a core whose flush takes ``flushed``."""
    swept = max(unit.wipe(routine).swept for unit in netlist.units.values())
    held = clean_at(netlist, routine, distant).values()
    return max(netlist.memory.sweep(layout.words), flushed + swept, *held)
