"""The DMA wrapper: under cocotbext's models in Icarus (dma_bench.py), and what it keeps."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from test_bus_wipe import axi4_lite, pulse, reset

from ringsmith.flow import ecp5_estimate
from ringsmith.flow.bundle.lowering import lower
from ringsmith.measure.labels import design_of
from ringsmith.registers import CONTROL, DMA_ACTIONS, DMA_ADDRESS, DMA_QUEUE
from support.exports import Exported, around_loopback
from support.unit_sim import Unit

TOP = "rs_core_dma"


def around_echo():
    return around_loopback(TOP) | {
        "rs_core.sv": Path(__file__).with_name("echo_core.sv").read_text()
    }


@pytest.mark.ci
@pytest.mark.parametrize(
    ("bits", "names"),
    [
        (32, "every_alignment padding_and_gaps a_status_word_alone misuse"),
        (32, "responses_of_the_wrong_length errors_from_memory zeroize_at_any_time"),
        (60, "long_buffers misuse"),
    ],
)
def test_transfers(run_benches, tmp_path, bits, names):
    wanted = f"MemoryBits  = {bits},"
    sources = {path: t.replace("MemoryBits  = 32,", wanted) for path, t in around_echo().items()}
    assert wanted in sources[f"bus/{TOP}.sv"]
    (tmp_path / "dma.v").write_text(lower(sources, TOP, TOP))
    run_benches([tmp_path / "dma.v"], TOP, "dma_bench", names.split())


@pytest.mark.ci
def test_a_real_core_from_the_verilog_export(run_benches, tmp_path):
    options = {"operations": "decaps", "seed_keys": "no"}
    core = Exported(tmp_path / "core", "ml-kem-512", verilog=True, **options)
    run_benches(core.verilog("dma"), TOP, "dma_bench", ["real_core"])


class Engine(Unit):
    """The wrapper on a memory that gives secrets, after a public header, and takes any write."""

    def __init__(self, random):
        super().__init__(TOP, extra=around_echo(), seed=3)
        self.random, self.bursts = random, deque()
        self.beats_read = self.beats_written = 0
        self.fail_at, self.stalled = None, False

    def tick(self, cycles=1):
        for _ in range(cycles):
            live = bool(self.peek("aresetn")) and not self.stalled
            self.poke(m_axi_arready=live, m_axi_awready=live, m_axi_wready=live)
            self.poke(m_axi_rvalid=0, m_axi_rdata=0, m_axi_rresp=0)
            if self.bursts and live:
                self.beats_read += 1
                self.poke(m_axi_rvalid=1, m_axi_rlast=self.bursts.popleft())
                self.poke(m_axi_rdata=self.random.getrandbits(32) * (self.beats_read > 11))
                self.poke(m_axi_rresp=2 * (self.beats_read == self.fail_at))
            if live and self["m_axi_arvalid"]:
                self.bursts.extend([0] * self["m_axi_arlen"] + [1])
            writes = live and self["m_axi_wvalid"]
            ends = writes and self["m_axi_wlast"]
            self.beats_written += writes
            super().tick()
            self.poke(m_axi_bvalid=int(ends))

    def queue(self, action, size=0, address=0, last=False):
        code = DMA_ACTIONS.index(action) << DMA_QUEUE["ACTION"].shift
        axi4_lite(self, DMA_ADDRESS.offset, address)
        axi4_lite(self, DMA_QUEUE.offset, size | code | last * DMA_QUEUE["LAST"].mask)

    def until(self, reached):
        for _ in range(2000):
            if reached():
                return
            self.tick()
        raise AssertionError("the transfer stopped")


def residue(moment, ending):
    """Return how many bytes of state differ between two wrappers that moved different secrets."""
    units = [Engine(Random(seed)) for seed in range(2)]
    for unit in units:
        reset(unit)
        unit.tick(70)
    before = [unit.model.state() for unit in units]  # which differ in the simulator's pointers
    for unit in units:
        unit.queue("SEND", 406, 1, last=True)
        unit.queue("STATUS")
        unit.queue("STORE", 398, 3, last=True)
        unit.until(lambda unit=unit: MOMENTS[moment](unit))
        ENDINGS[ending](unit)
    after = [unit.model.state() for unit in units]
    return sum(a == b and c != d for a, b, c, d in zip(*before, *after, strict=True))


def then_wait(action, stalled=False):
    def ending(unit):
        unit.stalled = stalled
        action(unit)
        unit.tick(70)

    return ending


def fail_next_read(unit):
    unit.fail_at = unit.beats_read + 1
    unit.until(lambda: unit.beats_read >= unit.fail_at)


def drop_bursts_and_reset(unit):
    unit.bursts.clear()
    reset(unit)


MOMENTS = {
    "reading": lambda unit: unit.beats_read == 60,
    "reading single bytes": lambda unit: unit.beats_read == 3 + 100 + 2,
    "writing": lambda unit: unit.beats_written == 40,
    "finished": lambda unit: unit.beats_written == 101,
}
ENDINGS = {
    "at once": lambda unit: None,
    "time": then_wait(lambda unit: unit.tick(10)),
    "reset": then_wait(drop_bursts_and_reset),
    "pin": then_wait(lambda unit: pulse(unit, "zeroize")),
    "pin, with a dead bus": then_wait(lambda unit: pulse(unit, "zeroize"), stalled=True),
    "register": then_wait(lambda unit: axi4_lite(unit, CONTROL.offset, CONTROL["ZEROIZE"].mask)),
    "error": then_wait(fail_next_read),
}


@pytest.mark.ci
@pytest.mark.parametrize("moment", MOMENTS)
def test_the_engine_keeps_nothing(moment):
    assert residue(moment, "at once") > 100
    endings = ["reset", "pin", "register"]
    endings += {"finished": ["time"], "writing": []}.get(moment, ["error", "pin, with a dead bus"])
    assert {ending: residue(moment, ending) for ending in endings} == dict.fromkeys(endings, 0)


@pytest.mark.ci
def test_a_dead_bus_keeps_only_the_beat_on_offer():
    assert residue("writing", "pin, with a dead bus") == 4


@pytest.mark.ci
def test_the_engine_does_not_set_the_clock():
    design = replace(design_of("rs_fifo"), top=TOP, sources=around_loopback(TOP))
    assert ecp5_estimate.estimate(design)["estimate_mhz"] > 130
