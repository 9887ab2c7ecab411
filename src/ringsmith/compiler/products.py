"""The compiler's side of rtl/cores/rs_ntt_product.sv, which several families share."""

from collections.abc import Mapping

from ringsmith.compiler import verilog
from ringsmith.compiler.jobs import Datapath, Unit, Wiring, power_of_two
from ringsmith.schemes import ntt_math


def wiring(directory: str, codec: str, variant: str = "") -> Wiring:
    """``codec`` is the stem of the package and the job types of the unpacker and the packer."""
    kinds: Mapping[Unit, str] = {Unit.UNPACK: f"{codec}_unpack", Unit.PACK: f"{codec}_pack"}
    return Wiring(
        directory,
        merges={
            Unit.QUEUE: (Unit.UNPACK, Unit.HASH, Unit.NTT_OUT),
            Unit.NTT_IN: (Unit.UNPACK, Unit.MAC),
            Unit.PACK: (Unit.UNPACK, Unit.MAC),
        },
        splits={
            Unit.UNPACK: (Unit.NTT_IN, Unit.QUEUE, Unit.PACK),
            Unit.NTT_OUT: (Unit.MAC, Unit.PACK, Unit.QUEUE),
            Unit.MAC: (Unit.NTT_IN, Unit.PACK),
        },
        samplers=(Unit.QUEUE,),
        kinds={**kinds, Unit.NTT_IN: "ntt", Unit.WORD: "word"},
        packages=("rs_xof_pkg", f"rs_{codec}_pkg"),
        variant=variant,
    )


def gammas(q: int, n: int, layers: int) -> str:
    """Return the constants of rs_mac's base-case products; a complete transform has none."""
    if 2**layers == n:
        return f"localparam logic [{n // 2 - 1}:0][{q.bit_length() - 1}:0] Gammas = 0;"
    root = ntt_math.smallest_root(q, n)
    values = [pow(root, 2 * ntt_math.bit_reverse(i, layers) + 1, q) for i in range(n // 2)]
    about = "// Last word first: zeta^(2 BitRev(i) + 1), for the base-case products.\n"
    return about + verilog.vector("Gammas", q.bit_length(), values)


def _sum_beats(datapath: Datapath) -> int:
    return datapath.sum_polys and power_of_two(datapath.sum_polys * datapath.beats)


def constants(datapath: Datapath, q: int, layers: int, *, reverses: bool = False) -> list[str]:
    sizes = {
        "Layers": layers,
        "Engines": datapath.engines,
        "Reversed": int(reverses),
        "SumBeats": _sum_beats(datapath),
    }
    return [verilog.numbers(sizes), gammas(q, datapath.n, layers)]


def wipe_cycles(datapath: Datapath) -> int:
    """Zeros must pass the engine's memory, and then the multiplier's."""
    engine = datapath.n // (datapath.butterflies or datapath.n)
    return max(_sum_beats(datapath), engine + datapath.vector_slots * datapath.beats) + 128
