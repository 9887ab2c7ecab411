"""Loops that run with no reset between their laps: their tables, and what the compiler refuses."""

from dataclasses import replace

import pytest

from ringsmith import catalog
from ringsmith.compiler import tables
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.schedule import schedule
from ringsmith.errors import CompileError
from ringsmith.machines.dsa import DsaSteps
from ringsmith.schemes import ml_dsa
from ringsmith.units.hash import Hash
from support.descriptions import traced

MACHINE = ml_dsa.core(catalog.configure("ml-dsa-44")).machine


def lowered(describe, machine=MACHINE):
    routines = [schedule(traced(describe, machine, DsaSteps), machine)]
    netlist = Netlist(machine, routines)
    return netlist, routines[0], tables.lower(netlist, routines)


def mask(hw, data, nonce=0):
    return hw.hash_mask("y", Hash.SHAKE256, data, 576, nonce)


def transform(hw, y):
    return hw.ntt(hw.unpack_mask(y, 2**17))


def one_ahead(hw, data):
    seed, a = hw.hash("seed", Hash.SHAKE256, data, 64), hw.keep(hw.sample_ntt("a", data, b""))
    y_hat = transform(hw, mask(hw, seed))
    for _ in hw.laps():
        w1 = hw.high_bits(0, hw.intt(hw.dot([a], [y_hat])), 6)
        digest = hw.hash("digest", Hash.SHAKE256, w1, 32)
        y_hat = transform(hw, mask(hw, seed, 1))
    hw.send("out", digest)


def test_a_loop_has_the_rows_of_one_lap_after_those_that_lead_to_it():
    netlist, routine, listings = lowered(one_ahead)
    sponge, ntt = listings["sponge"], listings["ntt"]
    assert [row.comment for row in sponge.rows if row.job] == ["seed", "a", "y", "digest", "y"]
    assert [row.values.get("inverse", 0) for row in ntt.rows if row.job] == [0, 1, 0]
    assert (sponge.returns, ntt.returns) == ({0: 3}, {0: 1})
    assert not listings["words"].loops
    waiting = {name for name, listing in listings.items() if listing.loops and listing.judged}
    assert waiting == {"sponge", "sponge_digest", "sponge_reads", "round", "pack"}
    (product,) = (row.values for row in listings["mac"].rows if row.job)
    assert (product.get("vector", 0), product["retires"]) == (0, 1)
    # 48 words from the host; the seed's 8 and the digest's 4 from the sponge; 24 from the packer.
    (layout,) = netlist.layouts
    assert (layout.lap_heads(routine.programs[0]), layout.words) == ([48, 56, 60], 84)


def bytes_from_the_last_lap(hw, data):
    for _ in hw.laps():
        data = hw.hash("chained", Hash.SHAKE256, data, 32)
    hw.send("out", data)


def laps_that_differ(hw, data):
    for lap in hw.laps():
        digest = hw.hash("numbered", Hash.SHAKE256, data, 32, bytes([lap]))
    hw.send("out", digest)


def a_reader_that_runs_ahead(hw, data):
    for _ in hw.laps():
        t1 = hw.unpack_t1("early", hw.hash("digest", Hash.SHAKE256, data, 320))
        w1 = hw.high_bits(0, hw.intt(hw.ntt(t1)), 6)
    hw.send("out", w1)


def a_check_that_no_lap_waits_for(hw, data):
    hw.keep(hw.ntt(hw.unpack("s", data.part(0, 96), 2, below=3)))
    for _ in hw.laps():
        digest = hw.hash("digest", Hash.SHAKE256, data, 32)
    hw.send("out", digest)


def masks_out_of_order(hw, data):
    _, second = mask(hw, data), mask(hw, data, 1)
    transform(hw, second)


def two_loops(hw, data):
    for _ in hw.laps():
        pass
    with hw.attempts():
        pass


@pytest.mark.parametrize(
    ("describe", "cause"),
    [
        (bytes_from_the_last_lap, "chained reads bytes that its own lap has overwritten"),
        (laps_that_differ, "numbered is not the same in every lap"),
        (a_reader_that_runs_ahead, "early: unpack must wait for the last lap's verdict"),
        (a_check_that_no_lap_waits_for, "digest may end a lap before the check on s"),
        (masks_out_of_order, "in the order of their hashes"),
        (two_loops, "one loop a command"),
    ],
)
def test_refusals(describe, cause):
    with pytest.raises(CompileError, match=cause):
        lowered(describe)


@pytest.mark.parametrize("name", ["sponge", "round", "pack"])
def test_a_unit_that_makes_a_lap_s_results_must_wait_for_its_verdict(name):
    machine = replace(MACHINE, judged=tuple(own for own in MACHINE.judged if own != name))
    with pytest.raises(CompileError, match=f"{name} must wait"):
        lowered(one_ahead, machine)


def test_a_ring_too_small_for_the_masks_in_flight_is_a_deadlock():
    config = catalog.configure("ml-dsa-44", operations="sign")
    core = ml_dsa.core(config)
    machine = core.machine.replacing(replace(core.machine.unit("masks"), depth=512))
    with pytest.raises(CompileError, match="deadlock"):
        replace(core, machine=machine).compile(config)
