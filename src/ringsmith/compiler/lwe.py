"""Cores on the plain-LWE datapath, and the FrodoKEM family."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ringsmith.compiler import core, verilog
from ringsmith.compiler.jobs import Datapath
from ringsmith.compiler.matrix_builder import LANES, WIRING, MatrixBuilder
from ringsmith.design import PATIENCE, Config, Design, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Family, Option
from ringsmith.schemes import frodo
from ringsmith.schemes.language import Scheme
from ringsmith.schemes.lwe import SIDE, MatrixMachine, Shape

OPTIONS = (
    Option("multipliers", "products a cycle", (1, 2, 4, 8, 16, 32)),
    Option("dsp_products", "that share one multiplier block", (1, 2)),
    *core.STORE_OPTIONS,
)
_DEFAULTS = {"multipliers": 32, "dsp_products": 1, "sponge_buffers": 2, "read_ports": 1}


def complete(given: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    options = {**_DEFAULTS, **given}
    if (options["multipliers"], options["dsp_products"]) == (1, 2):
        raise ConfigError("dsp_products=2 needs multipliers of 2 or more")
    return options


def compile_lwe(config: Config, scheme: Scheme[MatrixMachine, Any], shape: Shape) -> Design:
    datapath = Datapath(WIRING, shape.n, LANES)
    rows = min(SIDE, multipliers := config.number("multipliers"))
    sizes = {
        "QBits": shape.q_bits,
        "MessageBits": shape.message_bits,
        "BigEndian": int(bool(shape.table)),
        "Lambda": shape.spread,
        "Largest": shape.spread or len(shape.table),
        "Rows": rows,
        "Columns": multipliers // rows,
        "DspProducts": config.number("dsp_products"),
    }
    table = verilog.vector("NoiseTable", 15, [*shape.table, *[2**15 - 1] * 13][:13])
    row_cycles = SIDE * (shape.n + SIDE) // multipliers
    return core.assemble(
        config,
        datapath,
        [core.level_of(config, scheme, partial(MatrixBuilder, shape=shape), datapath)],
        constants=[verilog.numbers(sizes), table],
        wipe_cycles=max(row_cycles, 2 * shape.n) + 64,
        patience=PATIENCE + 4 * shape.n * row_cycles,
    )


def _compile_frodo(config: Config) -> Design:
    scheme = frodo.SCHEMES[config.scheme]
    return compile_lwe(config, scheme, scheme.parameters.shape)


FRODOKEM = Family(
    "frodokem",
    "SHAKE variants, not standardised by NIST",
    tuple(frodo.SCHEMES),
    ("keygen", "encaps", "decaps"),
    OPTIONS,
    complete,
    _compile_frodo,
)
