"""Holds each unit to the estimate of the ECP5 clock: alone, and as it stands in a core."""

from typing import NamedTuple

import pytest

from ringsmith.flow import ecp5_estimate
from ringsmith.flow.netlist import unit_of
from ringsmith.measure.labels import design_of
from support.cores import CI, SLOW, planted


class Limits(NamedTuple):
    logic_ns: float = 6.0
    block_ns: float = 7.2  # through a multiplier, or out of a block RAM
    loads: int = 400


# A byte of the challenge reads a LUT RAM and writes it back, all in one cycle.
SHUFFLE = Limits(logic_ns=7.2)

ALONE = [
    ("rs_sponge", CI, Limits()),
    ("rs_butterfly", CI, Limits()),
    ("rs_mac_dot Q=8380417 Terms=1", CI, Limits()),
    ("rs_reorder Sweeps=1", CI, Limits()),
    ("rs_halves", SLOW, Limits()),
    ("rs_pack_kem", SLOW, Limits()),
    ("rs_ball_sampler", SLOW, SHUFFLE),
    # Two carry chains of 23 bits follow the choice of direction.
    ("rs_butterfly Q=8380417", SLOW, Limits(logic_ns=6.8)),
]

# The paths that start at these two count with them. Mapping moves any path by a few tenths of a
# nanosecond when another changes, which the bounds allow for.
RESET, WIPE = "u_phases.state_q", "wipe_q"

# Units that miss the common limits, each with its own.
IN_CORES = {
    "ml-kem-768": {
        # One register resets every unit, so that all start a program in the same cycle.
        RESET: Limits(logic_ns=6.4, loads=1200),
        # The sweeper chooses the address just before the block RAM.
        "operands": Limits(logic_ns=6.6),
        "mac": Limits(logic_ns=6.4),
        # The store's choice among its writers comes back to the FIFO as its ready.
        "sponge": Limits(logic_ns=6.6),
        # The length of a response is chosen and counted in one cycle.
        "port": Limits(logic_ns=6.6),
    },
    "ml-dsa-44": {
        RESET: Limits(logic_ns=7.5, loads=1750),
        WIPE: Limits(logic_ns=6.6, loads=800),
        # As the butterfly alone, but the direction reaches a whole stage. So does the wipe. The
        # sums come out of a block RAM, and through a merge.
        "ntt": Limits(logic_ns=7.8, block_ns=7.6, loads=800),
        "challenge": SHUFFLE,
        # Its list is in LUT RAM, and the next index depends on the last.
        "hint_decoder": Limits(logic_ns=6.8),
        # Two tables of the reduction share a cycle, each with a carry chain of 26 bits.
        "mac": Limits(logic_ns=6.6),
        "key_mac": Limits(logic_ns=6.6),
        # Decompose compares and corrects in one cycle.
        "round": Limits(logic_ns=6.6),
        # The header is decoded and checked in one cycle.
        "port": Limits(logic_ns=6.6),
        # One enable shifts a whole polynomial of small fields.
        "unpack": Limits(logic_ns=6.6, loads=1024),
        # A register in any of these handshakes would cost a cycle a job. They end in a FIFO's
        # pointers, a block RAM's port, or a table's program counter.
        "sponge": Limits(logic_ns=7.5),
        "pack": Limits(logic_ns=7.5),
        "sequencer": Limits(logic_ns=7.5),
        "operands": Limits(logic_ns=6.8),
        "addends": Limits(logic_ns=6.8),
        "memory": Limits(logic_ns=6.4),
    },
}


def breaches(design, limits_of):
    """Return a line for each path and net beyond the limits of its unit. A path belongs to the
    unit in which it ends, and a net to the unit that drives it."""
    analysis, found = ecp5_estimate.analyse(design), []
    for path in analysis.paths():
        start = path.signals[0]
        limits = limits_of(start if start in (RESET, WIPE) else path.unit)
        if path.ns > (limits.block_ns if path.block else limits.logic_ns):
            found.append(f"{path.ns} ns: {' > '.join(path.signals)}")
    for net, loads in analysis.widest_nets():
        if loads > limits_of(net if net in (RESET, WIPE) else unit_of(net)).loads:
            found.append(f"{loads} loads: {net}")
    return found


@pytest.mark.parametrize(
    ("label", "limits"),
    [pytest.param(label, limits, marks=marks, id=label) for label, marks, limits in ALONE],
)
def test_a_unit_alone(label, limits):
    assert breaches(design_of(label), lambda _: limits) == []


@pytest.mark.slow
@pytest.mark.parametrize("label", IN_CORES)
def test_every_unit_of_a_core(label):
    assert breaches(design_of(label), lambda unit: IN_CORES[label].get(unit, Limits())) == []


@pytest.mark.parametrize(
    ("label", "path", "old", "new", "breach"),
    [
        pytest.param(
            "rs_butterfly",
            "arith/rs_butterfly.sv",
            ".a_i      (factor_q)",
            ".a_i      (factor)",
            "ns: ",
            marks=CI,
            id="no register before the multiplier",
        ),
        pytest.param(
            "rs_sponge",
            "stream/rs_copies.sv",
            "(* keep *) always_ff",
            "always_ff",
            "1600 loads: ",
            marks=SLOW,
            id="copies merged",
        ),
    ],
)
def test_a_planted_breach_is_found(label, path, old, new, breach):
    found = breaches(planted(design_of(label), path, old, new), lambda _: Limits())
    assert any(breach in line for line in found)
