"""The NTT pipeline on four and eight lanes: its results, its pace, and its wipe."""

from random import Random

import pytest

from ringsmith.compiler.language import Ring
from ringsmith.units import twiddles
from ringsmith.units.ntt import PIPELINE_LATENCY, Ntt
from support.unit_sim import Unit
from support.unit_streams import lanes, pump, unlanes

N, KEM, DSA = 256, 3329, 8380417
FORWARD, INVERSE = 0b10, 0b11  # as ntt_job_t
slow = pytest.mark.slow
SHAPES = [(KEM, 8), *(pytest.param(*one, marks=slow) for one in [(KEM, 4), (DSA, 4), (DSA, 8)])]

BENCH = """module bench (
    input logic clk_i, rst_i, wipe_i, in_valid_i, out_ready_i, input logic [1:0] job_i,
    output logic done_o, in_ready_o, out_valid_o, busy_o,
    input logic [{top}:0] in_data_i, output logic [{top}:0] out_data_o,
    output logic in_chain, in_rams);  // a word that is not zero
  rs_ntt_pipeline #(.Q({q}), .Layers({layers}), .Lanes({lanes}), .Sweeps(1'b1),
                    .Gapless(1'b{gapless:d}), .Twiddles({twiddles})) u (.*);
  always_comb begin
    in_chain = |{{{registers}}};
    in_rams = 1'b0;
    for (int r = 0; r < 256; r++) in_rams |= |{{{rams}}};
    {commutators}
  end
endmodule"""


class Pipeline(Unit):
    """With Sweeps, and with a view of what it holds."""

    def __init__(self, q, count, gapless=False):
        self.q, self.lanes, self.width = q, count, q.bit_length()
        self.layers, chain = twiddles.most_layers(q, N), (N // count).bit_length()
        self.wipe = Ntt("ntt", Ring(q, N), lanes=count, sweeps=True).wipe(None)
        stages = [f"u.gen_stage[{s}]" for s in range(chain)]
        swaps = [f"{stage}.gen_later.u_swap" for stage in stages[1:]]
        stages += [f"u.gen_inner[{s}]" for s in range(self.layers - chain)]
        registers = ["u.first_q.data", "u.head.data", "u.last.data", "u.result", "u.u_out.entry_q"]
        registers += [f"{stage}.{name}" for stage in stages for name in "abxy"]
        registers += [
            f"{stage}.u_stage.gen_butterfly[{i}].u_butterfly.{name}"
            for stage in stages
            for i in range(count // 2)
            for name in ("factor_q", "u_mul.product_q", "product", "u_beside.stage_q", "minuend_q")
        ]
        rams = [
            f"u.u_{end}.gen_bank[{b}].u_ram.mem[r]" for end in ("front", "back") for b in (0, 1)
        ]
        text = BENCH.format(
            top=count * self.width - 1,
            q=q,
            layers=self.layers,
            lanes=count,
            gapless=gapless or count == 8,
            twiddles=twiddles.twiddle_parameter(q, N, self.layers),
            registers=", ".join(registers),
            rams=", ".join(rams),
            commutators="".join(
                f"for (int r = 0; r < 2 ** {max(chain - 1 - s, s - 1)}; r++)"
                f" in_chain |= |{swap}.mem[r];\n"
                for s, swap in enumerate(swaps, start=1)
            ),
        )
        super().__init__("bench", extra={"bench.sv": text})
        self.flush()

    def flush(self):
        """As rs_wiper does, but only for as long as the chain needs."""
        self.assertions(False)
        self.poke(rst_i=1, in_valid_i=0, job_i=0)
        self.tick()
        self.poke(wipe_i=1)
        self.tick(self.wipe.alone)
        self.poke(wipe_i=0)
        self.reset(1)
        self.assertions(True)

    def transformed(self, poly):
        """By the definition: the remainders mod X^d - zeta^(2 BitRev(i) + 1)."""
        q, d, zeta = self.q, N >> self.layers, twiddles.smallest_root(self.q, 2 << self.layers)
        result = []
        for i in range(N // d):
            point = pow(zeta, 2 * twiddles.bit_reverse(i, self.layers) + 1, q)
            for offset in range(d):
                value = 0
                for c in reversed(poly[offset::d]):
                    value = (value * point + c) % q
                result.append(value)
        return result

    def check(self, jobs, seed=0, **how):
        random, given, due = Random(seed), [], []
        for job in jobs:
            poly = [random.choice((self.q - 1, random.randrange(self.q))) for _ in range(N)]
            pair = poly, self.transformed(poly)
            given += pair[job == INVERSE]
            due += pair[job == FORWARD]
        beats = lanes(given, self.lanes, self.width)
        got = pump(self, {"in": beats}, len(beats), jobs=jobs, seed=seed, **how)
        assert unlanes(got, self.lanes, self.width) == due

    def fill(self, job):
        """Leave words in every row of both memories, and all along the chain."""
        random, cycles = Random(job), 3 * N
        values = [random.randrange(1, self.q) for _ in range(cycles * self.lanes)]
        self.poke(job_i=job, in_valid_i=1, out_ready_i=1)
        self.run({"in_data_i": lanes(values, self.lanes, self.width)}, [])
        assert self["in_chain"]


@pytest.mark.parametrize(("q", "count"), SHAPES)
@pytest.mark.parametrize("stall", [0.0, 0.3, 0.8])
def test_it_transforms_both_ways_while_it_sweeps(q, count, stall):
    unit = Pipeline(q, count)
    for first, second in ((FORWARD, INVERSE), (INVERSE, FORWARD)):
        unit.fill(second)
        unit.flush()
        unit.check([first] * 5 + [second, first, second, second], stall=stall)
        assert not unit["busy_o"]


@pytest.mark.parametrize("job", [FORWARD, INVERSE])
def test_eight_lanes_give_a_beat_in_every_cycle(job):
    unit = Pipeline(KEM, 8)
    unit.poke(job_i=job, in_valid_i=1)
    valid = unit.run({"out_ready_i": [1] * 1000}, ["out_valid_o"])["out_valid_o"]
    # The first result of an inverse starts early, with gaps.
    second = [cycle for cycle, beat in enumerate(valid) if beat][N // 8]
    assert abs(second - N // 8 - PIPELINE_LATENCY[8]) <= 1
    assert all(valid[second:])


@slow
def test_four_lanes_can_be_gapless_too():
    unit = Pipeline(DSA, 4, gapless=True)
    for stall in (0, 0.3):
        unit.check([FORWARD] * 5 + [INVERSE, FORWARD] + [INVERSE] * 5, stall=stall)
    unit.poke(job_i=FORWARD, in_valid_i=1)
    valid = unit.run({"out_ready_i": [1] * 1000}, ["out_valid_o"])["out_valid_o"]
    assert all(valid[valid.index(1) :])


@pytest.mark.parametrize(("q", "count"), SHAPES)
def test_it_takes_as_many_polynomials_as_the_compiler_counts_on(q, count):
    unit = Pipeline(q, count)
    unit.poke(job_i=FORWARD, in_valid_i=1)
    ready = unit.run({"out_ready_i": [0] * 1500}, ["in_ready_o"])["in_ready_o"]
    assert 2 * (count - 1) <= sum(ready) // (N // count) < 2 * count


@pytest.mark.parametrize(("q", "count"), SHAPES)
@pytest.mark.parametrize("job", [FORWARD, INVERSE])
@pytest.mark.parametrize("beats", [0, 1, 21, 45, 100, 1000])
@pytest.mark.parametrize("reset_every", [3, 70, 150, 1000])
def test_nothing_old_outlasts_the_sweep_or_leaves_the_rams(q, count, job, beats, reset_every):
    """The next command sends zeros, so every other word is old. It stalls after ``beats``."""
    unit = Pipeline(q, count)
    unit.fill(job ^ 1)
    unit.flush()
    assert unit.wipe.alone <= 46
    assert unit["in_rams"]
    unit.poke(job_i=job, in_data_i=0)
    cycles = range(1, unit.wipe.swept)
    inputs = {
        "in_valid_i": [int(cycle <= beats) for cycle in cycles],
        "rst_i": [int(cycle % reset_every == 0) for cycle in cycles],
    }
    assert not any(unit.run(inputs, ["in_chain"])["in_chain"])
    assert not unit["in_rams"]


@pytest.mark.parametrize(("q", "count"), SHAPES)
@pytest.mark.parametrize("cycles", [1, 40, 130, 200])
def test_a_reset_during_the_sweep_costs_no_word_that_follows(q, count, cycles):
    unit = Pipeline(q, count)
    unit.poke(job_i=INVERSE, in_valid_i=1)
    unit.tick(cycles)
    unit.reset(1)
    unit.check([INVERSE] * 4, stall=0)
