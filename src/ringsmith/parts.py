"""A core that joins two standards, seen as one core for each.

A design's own ``commands`` are those of its last level. Where all levels are of one standard, those
stand for the rest. Code that must also serve `ml-kem-dsa` asks here.
"""

from collections.abc import Mapping
from dataclasses import replace

from ringsmith.design import Command, Design
from ringsmith.errors import ConfigError


def of(design: Design) -> list[Design]:
    """Return the same RTL as each of its standards uses it, with that standard's levels alone.
    Any other core, and a view of one level, is its own only part."""
    if design.has_level or not design.level_configs:
        return [design]
    found: dict[str, Design] = {}
    for name, (code, own) in design.parameter_sets.items():
        config = design.level_configs[name]
        earlier = found[config.family].parameter_sets if config.family in found else {}
        sets = {**earlier, name: (code, own)}
        part = replace(design, config=config, parameter_set=code, commands=own, parameter_sets=sets)
        found[config.family] = part
    return list(found.values())


def commands(design: Design) -> Mapping[str, Command]:
    """Return every command by name, as the last level that has it lays it out."""
    return {name: one for level in design.levels.values() for name, one in level.commands.items()}


def serving(design: Design, command: str) -> Design:
    """Return the part that has a command. If both or neither have, return the design itself."""
    if design.has_level and command not in design.commands and command in commands(design):
        able = [name for name, level in design.levels.items() if command in level.commands]
        raise ConfigError(f"{design.config.scheme} has no {command}; that takes {', '.join(able)}")
    found = [part for part in of(design) if command in part.commands]
    return found[0] if len(found) == 1 else design
