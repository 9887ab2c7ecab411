"""The ML-KEM and Kyber families: their profiles, and their cores."""

from collections.abc import Iterable
from functools import cache, partial

from ringsmith.compiler import core, schedule, verilog
from ringsmith.compiler.jobs import Datapath, Routine, power_of_two
from ringsmith.compiler.kem_builder import WIRING, KemBuilder
from ringsmith.design import Config, Design
from ringsmith.options import Family
from ringsmith.schemes import kyber, ml_kem, ntt_math
from ringsmith.schemes.ml_kem import ZETA, N, Q

SCHEMES = {**ml_kem.SCHEMES, **kyber.SCHEMES}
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
    k = SCHEMES[config.scheme].parameters.k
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


def compile_kem(config: Config, datapath: Datapath | None = None) -> Design:
    """Return the core for a configuration. ``datapath`` overrides the sizes that it implies."""
    datapath = datapath or datapath_of(config)
    gammas = [pow(ZETA, 2 * ntt_math.bit_reverse(i, LAYERS) + 1, Q) for i in range(N // 2)]
    return core.assemble(
        config,
        datapath,
        {op: _routine(config.scheme, op, datapath) for op in config.operations},
        code=SCHEMES[config.scheme].code,
        q=Q,
        layers=LAYERS,
        constants=[
            "// Last word first: zeta^(2 BitRev(i) + 1), for the base-case products.\n"
            + verilog.vector("Gammas", Q.bit_length(), gammas)
        ],
    )


def _family(name: str, standard: str, names: Iterable[str]) -> Family:
    schemes = tuple(names)
    operations = tuple(SCHEMES[schemes[0]].operations)
    complete = partial(core.complete, PROFILES)
    options = core.options((2, 4, 6), Q)
    return Family(name, standard, schemes, operations, options, complete, compile_kem)


ML_KEM = _family("ml-kem", "FIPS 203", ml_kem.SCHEMES)
KYBER = _family("kyber", "round 3, not standardised", kyber.SCHEMES)
