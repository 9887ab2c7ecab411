"""The ML-KEM and Kyber families: their profiles, and their cores."""

from collections.abc import Mapping
from functools import cache, partial

from ringsmith.compiler import commands, core, products, schedule
from ringsmith.compiler.jobs import Datapath, Routine, power_of_two
from ringsmith.compiler.kem_builder import WIRING, KemBuilder
from ringsmith.design import Config, Design, OptionValue
from ringsmith.options import Family
from ringsmith.schemes import kyber, ml_kem, ml_kem_keys
from ringsmith.schemes.ml_kem import N, Q

SCHEMES = {**ml_kem_keys.SCHEMES, **kyber.SCHEMES}
LAYERS = 7
PROFILES: core.Profiles = {
    "fast": {
        "lanes": 4,
        "butterflies": "pipeline",
        "mac_rate": "full",
        "candidates": 6,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 4,
        "mac_rate": "half",
        "candidates": 2,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
    },
}


def datapath_of(config: Config) -> Datapath:
    k = SCHEMES[core.level_names(config.scheme, SCHEMES)[-1]].parameters.k
    return Datapath(
        WIRING,
        N,
        *core.widths(config),
        vector_slots=power_of_two(k),
        operand_polys=power_of_two(k + 1) - 1,  # a whole key, and what else fits
        keeps_operands=False,
        sampler_blocks=(3,),
    )


@cache
def _routine(name: str, operation: str, datapath: Datapath) -> Routine:
    scheme, builder = SCHEMES[name], KemBuilder(operation, datapath)
    scheme.operations[operation](builder, scheme.parameters)
    return schedule.schedule(builder.finish(), datapath)


def _level(name: str, config: Config, datapath: Datapath) -> core.Level:
    built = commands.chosen(config, SCHEMES[name].operations)
    return core.Level(name, SCHEMES[name].code, {c: _routine(name, c, datapath) for c in built})


def compile_kem(config: Config, datapath: Datapath | None = None) -> Design:
    """Return the core for a configuration. ``datapath`` overrides the sizes that it implies."""
    datapath = datapath or datapath_of(config)
    return core.assemble(
        config,
        datapath,
        [_level(name, config, datapath) for name in core.level_names(config.scheme, SCHEMES)],
        q=Q,
        layers=LAYERS,
        constants=[products.gammas(Q, N, LAYERS)],
    )


def _complete(given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    """A resident key takes the matrix off the sponge, which leaves the products as the bound."""
    wide = given.get("slots") and given.get("profile", "fast") == "fast"
    defaults = {**commands.KEY_DEFAULTS, **({"mac_rate": "double"} if wide else {})}
    return core.complete(PROFILES, defaults, given)


_OPTIONS = core.options((2, 4, 6), Q)
ML_KEM = Family(
    "ml-kem",
    "FIPS 203",
    (*ml_kem.SCHEMES, "ml-kem"),
    tuple(ml_kem.SCHEMES["ml-kem-768"].operations),
    _OPTIONS + commands.KEY_OPTIONS,
    _complete,
    compile_kem,
)
KYBER = Family(
    "kyber",
    "round 3, not standardised",
    tuple(kyber.SCHEMES),
    tuple(kyber.SCHEMES["kyber-768"].operations),
    _OPTIONS,
    partial(core.complete, PROFILES, {}),
    compile_kem,
)
