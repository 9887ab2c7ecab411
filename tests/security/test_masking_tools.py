"""The simulator and the statistics of the masking checks, each against something independent."""

from contextlib import closing
from random import Random

import numpy as np
import pytest

from ringsmith.check import taint
from ringsmith.check.case import CheckFailure
from ringsmith.check.masking import leakage, samples, statistics
from ringsmith.check.masking.circuit import Circuit
from ringsmith.check.masking.lanes import Source, wires_of
from ringsmith.check.masking.ml_kem import Exchange
from ringsmith.check.masking.probes import Probed
from ringsmith.check.masking.simulator import ALL, RUNS, WORDS, Simulator, tabulate
from ringsmith.flow.netlist import Netlist
from ringsmith.sim import framing
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats
from support.cores import design_of

CORE = "ml-kem-768 profile=masked slots=1"
TOY = """module toy (input logic clk_i, input logic [1:0] at_i, input logic [7:0] in_i,
                     output logic [7:0] out_o);
  logic [7:0] mem[4];
  always_ff @(posedge clk_i) begin
    mem[at_i] <= in_i;
    out_o <= mem[at_i + 2'd1];
  end
endmodule"""


def numbers(wires):
    """Return the number that each run has on some wires."""
    rows = np.ascontiguousarray(wires).reshape(len(wires), -1).view(np.uint8)
    bits = np.unpackbits(rows, axis=1, bitorder="little").astype(np.int64)
    return (bits << np.arange(len(wires))[:, None]).sum(axis=0)


@pytest.mark.ci
def test_a_whole_core_runs_as_in_verilator():
    """The answers are compared in shares, so every mask must be the same too."""
    design, one, random = design_of(CORE), Exchange("ml-kem-768"), Random(0)
    bench, streams = leakage.bench_of(design), Streams(design, Settings())
    bench.reset()
    with closing(streams.model):
        for command, inputs in (
            ("reseed", {"entropy": one.m}),
            ("decaps", one.decaps(one.dk).inputs),
        ):
            packet = framing.frame(design, command, inputs, 0, True, random.randbytes)
            theirs = streams.exchange(to_beats(packet))
            assert bench.exchange([packet] * RUNS) == theirs.packets * RUNS
            assert bench.cycles == theirs.idle_at + 1


@pytest.mark.ci
def test_a_mapped_lane_computes_what_its_source_says():
    """It has LUTs, carry chains and shift registers."""
    q, source = 3329, Source(RUNS)
    circuit = Probed(design_of(CORE), "rs_from_summands", {"Q": q}, ["summands_i"]).circuit
    simulator = Simulator(circuit, circuit.registers(), {"out": circuit.net("fraction_o")})
    due, found = [], []
    for _ in range(32):
        a, b = source.below(q), source.below(q)
        simulator.inputs["summands_i"][:, 0] = wires_of(a | b << 12, 24)
        simulator.inputs["bits_i"][:, 0] = wires_of(np.full(RUNS, 10, np.uint32), 4)
        simulator.inputs["random_i"][:, 0] = source.bits(48)
        simulator.cycle()
        shares = numbers(simulator.outputs["out"])
        due.append((((a + b) % q * 2048 + q) // (2 * q) % 1024).tolist())
        found.append((((shares ^ shares >> 12) % 4096) >> 2).tolist())
    assert any(found[latency:] == due[:-latency] for latency in range(20, 31))


@pytest.fixture
def toy():
    circuit = Circuit(Netlist(taint.elaborate({"toy.sv": TOY}, "toy")))
    registers, every = samples.arrange(circuit, [])
    return Simulator(circuit, registers, {}), len(every)


def test_the_samples_count_every_toggle_of_pins_registers_and_rams(toy):
    (simulator, width), source = toy, Source(RUNS)
    classes = np.arange(WORDS, dtype=np.uint8) % 2
    rows, out, before = [np.zeros(RUNS, np.int64)] * 4, 0, [0] * 9
    for at in (0, 1, 0, 3, 3, 2, 0):
        data = source.below(256).astype(np.int64)
        simulator.inputs["in_i"][:, 0] = wires_of(data, 8)
        simulator.inputs["at_i"][:, 0] = wires_of(np.full(RUNS, at), 2)
        sums = np.zeros((width, 2, 2), np.uint32)
        simulator.sampled_cycle(classes, sums)
        read = rows[(at + 1) % 4]
        # Three pins, the register, and the RAM's data, addresses and enable.
        now = [at, data, out, read, data, read, at, (at + 1) % 4, 1]
        flips = [a ^ b for a, b in zip(now, before, strict=True)] + [rows[at] ^ data]
        toggles = sum(flip >> bit & 1 for flip in flips for bit in range(8))
        by_class = toggles.reshape(-1, 2, 64).sum(axis=(0, 2))
        assert sums[..., 0].sum(axis=0).tolist() == by_class.tolist()
        rows[at], out, before = data, read, now


def test_the_squares_are_of_each_runs_own_count():
    shifter = """module toy (input logic clk_i, input logic [31:0] in_i, output logic [31:0] out_o);
      always_ff @(posedge clk_i) out_o <= in_i;
    endmodule"""
    circuit = Circuit(Netlist(taint.elaborate({"toy.sv": shifter}, "toy")))
    simulator, data = Simulator(circuit, circuit.registers(), {}), Source(RUNS).secret(32, 0, -1)
    simulator.inputs["in_i"][:, 0] = data
    sums = np.zeros((1, WORDS, 2), np.uint32)
    simulator.sampled_cycle(np.arange(WORDS, dtype=np.uint8), sums)
    counts = np.array([int(n).bit_count() for n in numbers(data)]).reshape(WORDS, 64)
    assert sums[0].tolist() == np.stack([counts.sum(1), (counts**2).sum(1)], axis=1).tolist()


def test_an_address_that_differs_between_runs_is_refused(toy):
    toy[0].inputs["at_i"][0, 0, 3] = ALL
    with pytest.raises(CheckFailure, match="an address of mem depends on"):
        toy[0].cycle()


def test_a_table_counts_each_pattern():
    wires = Source(1 << 12).bits(5)
    assert tabulate(list(wires[::-1])).tolist() == np.bincount(numbers(wires)).tolist()


def moments(values):
    return np.array([values.sum(), (values**2).sum()], np.uint32), len(values)


def test_welchs_t_is_the_textbooks():
    random = np.random.default_rng(0)
    a, b = random.binomial(32, 0.5, 500), random.binomial(32, 0.45, 900)
    t = (a.mean() - b.mean()) / np.sqrt(a.var(ddof=1) / 500 + b.var(ddof=1) / 900)
    assert statistics.welch(*moments(a), *moments(b)) == pytest.approx(t)


def test_unequal_constants_fail_and_equal_ones_pass():
    three, four = np.full(100, 3), np.full(200, 4)
    assert statistics.welch(*moments(three), *moments(four)) == np.inf
    assert statistics.welch(*moments(three + 1), *moments(four)) == 0


def test_the_threshold_follows_from_the_number_of_tests():
    """The quantiles of 1 - 0.00005, from tables of the normal and of Student's distribution."""
    assert statistics.threshold(1) == pytest.approx(3.891, abs=0.001)
    assert statistics.threshold(1, 100) == pytest.approx(4.053, abs=0.001)
    assert 6.7 < statistics.threshold(5_000_000) < statistics.threshold(5_000_000, 500) < 7


@pytest.mark.parametrize("patterns", [2, 50, 4096])
def test_pearsons_statistic_is_normal_by_chance_and_high_otherwise(patterns):
    random, odds = np.random.default_rng(0), np.full(patterns, 1 / patterns)
    sizes = [1 << 14, 1 << 14, 1 << 15]
    found = [statistics.pearson(random.multinomial(sizes, odds)) for _ in range(200)]
    assert abs(np.mean(found)) < 0.3 and 0.8 < np.std(found) < 1.2
    skewed = random.multinomial(sizes, odds)
    skewed[0] = random.multinomial(sizes[0], odds * np.resize([0.7, 1.3], patterns))
    assert statistics.pearson(skewed) > 6
