"""The ML-DSA and Dilithium families: their profiles, and their cores."""

from collections.abc import Iterable
from functools import cache, partial

from ringsmith.compiler import core, schedule, verilog
from ringsmith.compiler.dsa_builder import ROUND_KINDS, WIRING, DsaBuilder
from ringsmith.compiler.jobs import Datapath, Routine, Unit, power_of_two
from ringsmith.design import Config, Design
from ringsmith.options import Family
from ringsmith.protocol import Form
from ringsmith.schemes import dilithium, ml_dsa
from ringsmith.schemes.ml_dsa import N, Q

SCHEMES = {**ml_dsa.SCHEMES, **dilithium.SCHEMES}
LAYERS = 8
ATTEMPT_CAP = 1000  # FIPS 204, Appendix C, allows any limit from 814 up
PROFILES: core.Profiles = {
    "fast": {
        "lanes": 4,
        "butterflies": "pipeline",
        "mac_rate": "full",
        "candidates": 3,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 2,
        "mac_rate": "full",
        "candidates": 2,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
    },
}


def datapath_of(config: Config) -> Datapath:
    p, signs = SCHEMES[config.scheme].parameters, "sign" in config.operations
    return Datapath(
        WIRING,
        N,
        *core.widths(config),
        vector_slots=power_of_two(p.ell + 1),
        # Signing keeps A, s1, s2 and t0. Otherwise a row must wait for the vector to be complete.
        operand_polys=p.k * p.ell + p.ell + 2 * p.k if signs else 7,
        keeps_operands=signs,
        sampler_blocks=(5, 2, 1),
    )


@cache
def _routine(name: str, operation: str, datapath: Datapath) -> Routine:
    scheme = SCHEMES[name]
    builder = DsaBuilder(operation, datapath, scheme.parameters)
    scheme.operations[operation](builder, scheme.parameters)
    return schedule.schedule(builder.finish(), datapath)


def compile_dsa(
    config: Config, datapath: Datapath | None = None, attempt_cap: int = ATTEMPT_CAP
) -> Design:
    """Return the core for a configuration. ``datapath`` overrides the sizes that it implies."""
    datapath = datapath or datapath_of(config)
    scheme, operations = SCHEMES[config.scheme], config.operations
    p = scheme.parameters
    routines = {op: _routine(config.scheme, op, datapath) for op in operations}
    used = {job.settings["kind"] for r in routines.values() for job in r.jobs(Unit.ROUND)}
    kinds = sum(1 << i for i, kind in enumerate(ROUND_KINDS) if f"Round{kind}" in used)
    sizes = {
        "K": p.k,
        "L": p.ell,
        "Eta": p.eta,
        "Tau": p.tau,
        "Beta": p.beta,
        "Gamma1": p.gamma1,
        "Gamma2": p.gamma2,
        "Omega": p.omega,
        "AttemptCap": attempt_cap,
        "SignProgram": operations.index("sign") if "sign" in operations else 0,
        "Phases": sum(len(routine.programs) for routine in routines.values()),
        "CodeWidth": max(core.field_widths(routines.values(), Unit.PACK)),
        # Only signing on four lanes outruns the codecs.
        "CodecFifo": 64 if "sign" in operations and datapath.lanes == 4 else 16,
    }
    built = {"Generates": "keygen", "Signs": "sign", "Verifies": "verify"}
    return core.assemble(
        config,
        datapath,
        routines,
        code=scheme.code,
        q=Q,
        layers=LAYERS,
        constants=[
            verilog.numbers(sizes),
            "\n".join(f"localparam bit {k} = {int(op in operations)};" for k, op in built.items()),
            f"localparam logic [6:0] RoundKinds = 7'b{kinds:07b};",
        ],
        message_forms=tuple(Form) if p.final else (Form.INTERNAL,),
    )


def _family(name: str, standard: str, schemes: Iterable[str]) -> Family:
    complete = partial(core.complete, PROFILES)
    options, operations = core.options((2, 3), Q), tuple(ml_dsa.OPERATIONS)
    return Family(name, standard, tuple(schemes), operations, options, complete, compile_dsa)


ML_DSA = _family("ml-dsa", "FIPS 204", ml_dsa.SCHEMES)
DILITHIUM = _family("dilithium", "round 3.1, not standardised", dilithium.SCHEMES)
