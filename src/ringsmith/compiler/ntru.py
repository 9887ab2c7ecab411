"""The NTRU family: its options, and its cores."""

from collections.abc import Mapping
from dataclasses import replace

from ringsmith.compiler import core, verilog
from ringsmith.compiler.jobs import Datapath, power_of_two
from ringsmith.compiler.ntru_builder import WIRING, NtruBuilder
from ringsmith.design import Config, Design, OptionValue
from ringsmith.options import Family, Option
from ringsmith.schemes.ntru import SCHEMES

LANES = 4
DEFAULTS: Mapping[str, OptionValue] = {
    "seeding": "direct",
    "multiplier": "ternary",
    "sponge_buffers": 1,
    "read_ports": 1,
}
# The longest wipe of any unit with a fixed one, and the way of the zeros to it.
_UNIT_WIPE, _WIPE_LEAD = 530, 40


def compile_ntru(config: Config) -> Design:
    scheme = SCHEMES[config.scheme]
    p = replace(scheme.parameters, expands=config.options["seeding"] == "shake")
    datapath, toom = Datapath(WIRING, p.n, LANES), config.options["multiplier"] == "toom"
    builders = {name: NtruBuilder(name, datapath, p, toom) for name in config.operations}
    for name, builder in builders.items():
        scheme.operations[name](builder, p)
    routines = {name: builder.finish() for name, builder in builders.items()}
    sources = {move.value.source for builder in builders.values() for move in builder.moves}
    slots = power_of_two(max(builder.slots for builder in builders.values()))
    sizes = {
        "LogQ": p.log_q,
        "Hrss": int(p.hrss),
        "Weight": 0 if p.hrss else p.weight,
        "PolySlots": slots,
        "Sorts": int("shuffle" in sources),
        "Inverts": int("invert" in sources),
        "Toom": int("toom" in sources),
    }
    rows = slots * power_of_two(p.n // LANES + 1)
    return core.assemble(
        config,
        datapath,
        [core.Level(config.scheme, scheme.code, routines)],
        constants=[verilog.numbers(sizes)],
        wipe_cycles=max(rows, p.n * sizes["Inverts"], _UNIT_WIPE) + _WIPE_LEAD,
    )


NTRU = Family(
    "ntru",
    "round 3, not standardised",
    tuple(SCHEMES),
    ("keygen", "encaps", "decaps"),
    (
        Option("seeding", "all randomness from the host, or a seed to expand", ("direct", "shake")),
        Option("multiplier", "for products of two large polynomials", ("ternary", "toom")),
        *core.STORE_OPTIONS,
    ),
    lambda given: {**DEFAULTS, **given},
    compile_ntru,
)
