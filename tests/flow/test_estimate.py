"""The estimate of the ECP5 clock, against planted slow paths and against nextpnr."""

import json

import pytest

from ringsmith import ToolError
from ringsmith.flow import ecp5, ecp5_estimate, recorded
from ringsmith.flow.netlist import Netlist
from ringsmith.measure import records
from ringsmith.measure.labels import design_of
from support.cores import planted


def analysis_of(directory, *cells):
    """Each cell is its type, its inputs and its outputs, which map a port to a net."""
    module = {"attributes": {"top": "1"}, "ports": {}, "netnames": {}, "cells": {}}
    for number, (kind, inputs, outputs) in enumerate(cells):
        module["cells"][f"cell{number}"] = {
            "type": kind,
            "connections": {port: [net] for port, net in (inputs | outputs).items()},
            "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
        }
    path = directory / "netlist.json"
    path.write_text(json.dumps({"modules": {"top": module}}))
    return ecp5_estimate.Analysis(Netlist(path))


def test_the_longer_of_two_ways_counts(tmp_path):
    analysis = analysis_of(
        tmp_path,
        ("TRELLIS_FF", {"CLK": 9, "DI": 3}, {"Q": 1}),
        ("LUT4", {"A": 1}, {"Z": 2}),
        ("LUT4", {"A": 1, "B": 2}, {"Z": 3}),
    )
    (path,) = analysis.paths()
    # The flip-flop, two LUTs, the wires into them, and the set-up time.
    wires = ecp5_estimate.wire_ns(2) + ecp5_estimate.wire_ns(1)
    assert path.ns == pytest.approx(0.4 + 2 * 0.18 + wires + 0.1, abs=0.01)
    assert next(analysis.widest_nets()) == ("cell0", 2)


def test_a_cell_without_a_delay_is_not_counted_as_instant(tmp_path):
    with pytest.raises(ToolError, match="ALU54B"):
        analysis_of(tmp_path, ("ALU54B", {"A0": 1}, {"R0": 2}))


def test_a_combinational_loop_is_named(tmp_path):
    with pytest.raises(ToolError, match="loop: cell0, cell1"):
        analysis_of(tmp_path, ("LUT4", {"A": 1}, {"Z": 2}), ("LUT4", {"A": 2}, {"Z": 1}))


@pytest.mark.ci
def test_it_finds_an_adder_planted_behind_a_multiplier():
    sound = design_of("rs_mul Width=18")
    slow = planted(sound, "arith/rs_mul.sv", "<= a_i * b_i;", "<= a_i * b_i + product_o;")
    before, after = ecp5_estimate.estimate(sound), ecp5_estimate.estimate(slow)
    assert after["estimate_mhz"] < 125 < before["estimate_mhz"]
    worst = after["paths"][0]
    assert (worst["through"], worst["signals"][-1]) == ("multiplier", "product_o")


@pytest.mark.ci
def test_the_ecp5_flow_splits_wide_products(monkeypatch):
    design = design_of("rs_mul Width=23")
    split = ecp5_estimate.estimate(design)
    monkeypatch.setattr(ecp5, "MACROS", ())
    whole = ecp5_estimate.estimate(design)
    assert whole["estimate_mhz"] < 125 < split["estimate_mhz"]
    assert whole["mult18"] == split["mult18"] == 4


@pytest.mark.parametrize(
    "label",
    [
        pytest.param("rs_reduce_montgomery", marks=pytest.mark.ci),
        pytest.param("ntt q=3329 n=256 butterflies=4", marks=pytest.mark.slow),
    ],
)
def test_it_is_within_a_tenth_of_the_routed_clock(label):
    design = design_of(label)
    routed = ecp5.median_mhz(records.load(recorded.PATH)[label]["ecp5"])
    assert ecp5_estimate.estimate(design)["estimate_mhz"] == pytest.approx(routed, rel=0.1)


@pytest.mark.ci
def test_the_command_routes_nothing_and_claims_no_clock(cli, monkeypatch):
    monkeypatch.delattr(ecp5, "_route")
    command = "synth ntt --set q=257 --set n=64 --set butterflies=1 --target ecp5 --estimate"
    result = json.loads(cli(f"{command} --json").out)
    assert result["estimate_mhz"] == pytest.approx(1000 / result["paths"][0]["delay_ns"], abs=0.1)
    assert result["lut4"] > 100 and result["mult18"] == 1
    assert not {"fmax_mhz", "median_mhz"} & set(result)
    assert "An estimate, with nothing placed or routed" in cli(command).out
