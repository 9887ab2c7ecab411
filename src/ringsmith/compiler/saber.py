"""The Saber family: its two multipliers, and its cores."""

from collections.abc import Mapping

from ringsmith.compiler import core, products, saber_builder, verilog
from ringsmith.compiler.jobs import Datapath, power_of_two
from ringsmith.design import Config, Design, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Family, Option
from ringsmith.schemes.saber import LIFTED_Q, SCHEMES, N

LAYERS = 8
_DEFAULTS: core.Profiles = {
    "schoolbook": {"unroll": 1, "sponge_buffers": 2, "read_ports": 1},
    "ntt": {"butterflies": "pipeline", "reduction": "table", "sponge_buffers": 2, "read_ports": 1},
}


def _complete(given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    multiplier = str(given.get("multiplier", "schoolbook"))
    for name in given.keys() - {"multiplier", *_DEFAULTS[multiplier]}:
        raise ConfigError(f"option {name} does not apply with multiplier={multiplier}")
    return {"multiplier": multiplier, **_DEFAULTS[multiplier], **given}


def compile_saber(config: Config) -> Design:
    scheme = SCHEMES[config.scheme]
    rank, mu = scheme.parameters.rank, verilog.numbers({"Mu": scheme.parameters.mu})
    if config.options["multiplier"] == "schoolbook":
        datapath = Datapath(saber_builder.SCHOOLBOOK_WIRING, N, 4, vector_slots=2 * rank)
        sizes = {"Unroll": config.number("unroll"), "VectorSlots": datapath.vector_slots}
        level = core.level_of(config, scheme, saber_builder.SchoolbookBuilder, datapath)
        return core.assemble(config, datapath, [level], constants=[mu, verilog.numbers(sizes)])
    datapath = Datapath(
        saber_builder.NTT_WIRING,
        N,
        4,
        core.butterflies(config),
        mac_rate=4 if config.options["butterflies"] == "pipeline" else 2,
        vector_slots=power_of_two(rank),
        operand_polys=1,
        sum_polys=rank + 1,
    )
    return core.assemble(
        config,
        datapath,
        [core.level_of(config, scheme, saber_builder.NttBuilder, datapath)],
        constants=[mu, *products.constants(datapath, LIFTED_Q, LAYERS)],
        q=LIFTED_Q,
        layers=LAYERS,
        wipe_cycles=products.wipe_cycles(datapath),
    )


SABER = Family(
    "saber",
    "round 3, not standardised",
    tuple(SCHEMES),
    ("keygen", "encaps", "decaps"),
    (
        Option("multiplier", "in logic, or an NTT over a larger prime", tuple(_DEFAULTS)),
        Option("unroll", "schoolbook: coefficients a cycle, on 256 accumulators", (1, 2, 4)),
        core.BUTTERFLIES,
        core.reduction_option(LIFTED_Q),
        *core.STORE_OPTIONS,
    ),
    _complete,
    compile_saber,
)
