"""Cores on the ring datapath, and the NewHope family."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ringsmith.compiler import core, products, verilog
from ringsmith.compiler.jobs import Datapath, power_of_two
from ringsmith.compiler.ring_builder import WIRING, RingBuilder
from ringsmith.design import Config, Design, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Family, Option
from ringsmith.schemes import newhope, ntt_math
from ringsmith.schemes.language import Scheme
from ringsmith.schemes.ring import Ring, RingMachine

OPTIONS = (
    core.LANES,
    core.BUTTERFLIES,
    Option("ntts", "in-place NTTs that work side by side", (1, 2, 3, 4, 5)),
    Option("mac_rate", "products a cycle, against lanes", ("half", "full")),
    core.reduction_option(newhope.Q),
    *core.STORE_OPTIONS,
)


def complete(butterflies: OptionValue, given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    """Only the pipeline is fast enough to need a second copy of the word store."""
    ports = 2 if butterflies == "pipeline" else 1
    options = {"lanes": 4, "butterflies": butterflies, "ntts": 1, "mac_rate": "full"}
    options |= {"reduction": "table", "sponge_buffers": 2, "read_ports": ports, **given}
    if options["butterflies"] == "pipeline" and options["ntts"] != 1:
        raise ConfigError("ntts above 1 needs a number of butterflies, not the pipeline")
    return options


def compile_ring(config: Config, scheme: Scheme[RingMachine, Any], ring: Ring) -> Design:
    datapath = Datapath(
        WIRING,
        ring.n,
        *core.widths(config),
        vector_slots=max(2, power_of_two(ring.k)),
        operand_polys=power_of_two(ring.k + 1) - 1,
        engines=config.number("ntts"),
    )
    layers = ntt_math.most_layers(ring.q, ring.n)
    candidates = int(config.options.get("rejection_steps", -1)) + 1  # none: by rejection
    builder = partial(RingBuilder, ring=ring, candidates=candidates)
    return core.assemble(
        config,
        datapath,
        [core.level_of(config, scheme, builder, datapath)],
        constants=[
            verilog.numbers({"Lambda": ring.spread, "Candidates": candidates}),
            *products.constants(datapath, ring.q, layers, reverses=bool(ring.root)),
        ],
        q=ring.q,
        layers=layers,
        root=ring.root,
        wipe_cycles=products.wipe_cycles(datapath),
    )


def _compile_newhope(config: Config) -> Design:
    scheme = newhope.SCHEMES[config.scheme]
    return compile_ring(config, scheme, scheme.parameters)


NEWHOPE = Family(
    "newhope",
    "round 2, CCA, not standardised",
    tuple(newhope.SCHEMES),
    ("keygen", "encaps", "decaps"),
    OPTIONS,
    partial(complete, 8),
    _compile_newhope,
)
