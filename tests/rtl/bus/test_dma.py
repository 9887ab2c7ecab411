"""The DMA wrapper: under cocotbext's models in Icarus (dma_bench.py), and what it keeps."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from bus_pokes import axi4_lite, pulse, reset

from ringsmith.flow import ecp5_estimate
from ringsmith.flow.bundle.lowering import lower
from ringsmith.measure.labels import design_of
from ringsmith.registers import CONTROL, DMA_ACTIONS, DMA_ADDRESS, DMA_QUEUE, STATUS
from support.exports import Exported, around_loopback
from support.unit_sim import Unit, grown_apart

TOP = "rs_core_dma"
SLAVE_ERROR, DECODE_ERROR = 2, 3
AT_REST = {"TX_READY", "IDLE", "DMA_DONE"}
ZEROIZE_AND_CLEAR = CONTROL["ZEROIZE"].mask | CONTROL["CLEAR"].mask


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

    def __init__(self, random, sources=None):
        super().__init__(TOP, extra=sources or around_echo(), seed=3)
        self.random, self.bursts, self.addresses = random, deque(), []
        self.beats_read = self.beats_written = self.write_bursts = self.unanswered = 0
        self.fail_at, self.read_error, self.write_error = None, SLAVE_ERROR, 0
        self.stalled = self.answers_held = False

    def tick(self, cycles=1):
        for _ in range(cycles):
            live = bool(self.peek("aresetn")) and not self.stalled
            answers = bool(self.unanswered) and not self.answers_held
            self.unanswered -= answers
            self.poke(m_axi_arready=live, m_axi_awready=live, m_axi_wready=live)
            self.poke(m_axi_bvalid=answers, m_axi_bresp=self.write_error)
            self.poke(m_axi_rvalid=0, m_axi_rdata=0, m_axi_rresp=0)
            if self.bursts and live:
                self.beats_read += 1
                self.poke(m_axi_rvalid=1, m_axi_rlast=self.bursts.popleft())
                self.poke(m_axi_rdata=self.random.getrandbits(32) * (self.beats_read > 11))
                self.poke(m_axi_rresp=self.read_error * (self.beats_read == self.fail_at))
            if live and self["m_axi_arvalid"]:
                self.addresses.append(self["m_axi_araddr"])
                self.bursts.extend([0] * self["m_axi_arlen"] + [1])
            if live and self["m_axi_awvalid"]:
                assert self["m_axi_awlen"] < 16
                self.write_bursts += 1
            if live and self["m_axi_wvalid"]:
                self.beats_written += 1
                self.unanswered += self["m_axi_wlast"]
            super().tick()

    def status(self):
        self.tick(2)
        axi4_lite(self, STATUS.offset, None)
        return {bits.name for bits in STATUS.fields if self["s_axi_rdata"] & bits.mask}

    def echo(self, size):
        self.queue("SEND", 8 + size, 1, last=True)
        self.queue("STATUS")
        self.queue("STORE", size, 3, last=True)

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


def started(seed=0, sources=None):
    unit = Engine(Random(seed), sources)
    reset(unit)
    unit.tick(70)
    return unit


@pytest.mark.ci
@pytest.mark.parametrize("writing", [False, True])
def test_a_decode_error_is_an_error(writing):
    unit = started()
    unit.read_error = DECODE_ERROR
    unit.fail_at, unit.write_error = (None, DECODE_ERROR) if writing else (5, 0)
    unit.echo(30)
    unit.tick(300)
    assert unit.status() == AT_REST | {"DMA_ERROR"}


@pytest.mark.ci
def test_it_waits_for_answers_however_late():
    unit = started()
    unit.answers_held = True
    unit.echo(900)
    unit.tick(1500)
    assert (unit.write_bursts, "DMA_DONE" in unit.status()) == (7, False)
    unit.answers_held = False
    unit.tick(400)
    assert (unit.beats_written, unit.status()) == (226, AT_REST)


@pytest.mark.ci
def test_no_burst_begins_after_zeroize_in_any_cycle():
    unit = started()
    for delay in range(45):
        unit.beats_written = 0
        unit.echo(142)
        unit.until(lambda: unit.beats_written)
        unit.tick(delay)
        pulse(unit, "zeroize")
        begun = unit.write_bursts + unit["m_axi_awvalid"]
        unit.tick(70)
        assert unit.write_bursts == begun
        axi4_lite(unit, CONTROL.offset, CONTROL["CLEAR"].mask)
        assert unit.status() == AT_REST


@pytest.mark.ci
def test_an_error_in_what_was_given_up_is_not_reported():
    unit = started()
    for beats_later in range(3, 10):  # from the cycle of the write on
        unit.beats_read, unit.fail_at = 0, 20 + beats_later
        unit.queue("SEND", 150)
        unit.until(lambda: unit.beats_read == 21)
        axi4_lite(unit, CONTROL.offset, ZEROIZE_AND_CLEAR)
        unit.tick(70)
        assert unit.beats_read >= unit.fail_at
        assert unit.status() == AT_REST


@pytest.mark.ci
def test_an_address_outlasts_a_wipe():
    unit = started()
    unit.stalled = True
    unit.queue("SEND", 8, 0x100)  # whose burst keeps the next wipe from ending
    unit.tick(9)
    axi4_lite(unit, CONTROL.offset, ZEROIZE_AND_CLEAR)
    axi4_lite(unit, DMA_ADDRESS.offset, 0x5000)
    unit.stalled = False
    unit.tick(70)
    axi4_lite(unit, DMA_QUEUE.offset, 8)
    unit.tick(20)
    assert unit.addresses == [0x100, 0x5000]


@pytest.mark.ci
@pytest.mark.parametrize("masked", [True, False])
def test_a_share_is_gone_before_its_mask_comes_if_the_core_is_masked(masked):
    stand_in = Path(__file__).with_name("counting_core.sv").read_text()
    unit = started(sources=around_loopback(TOP, masked) | {"rs_core.sv": stand_in})
    unit.beats_read, twin = 11, Random(0)  # so that every beat is a secret, and known here
    halves = [twin.getrandbits(32).to_bytes(4, "little") for _ in range(16)]
    unit.stalled = True
    for _ in ("share", "mask"):
        unit.queue("SEND", 32)
    unit.stalled, seen, together = False, set(), False
    for _ in range(250):
        unit.tick()
        state = unit.model.state()
        held = {number for number, half in enumerate(halves) if half in state}
        seen |= held
        together |= any(number + 8 in held for number in held)
    assert (len(seen), together) == (16, not masked)


def residue(moment, ending):
    """Return how many bytes of state differ between two wrappers that moved different secrets."""
    units = [started(seed) for seed in range(2)]
    before = [unit.model.state() for unit in units]
    for unit in units:
        unit.echo(398)
        unit.until(lambda unit=unit: MOMENTS[moment](unit))
        ENDINGS[ending](unit)
    after = [unit.model.state() for unit in units]
    return grown_apart(before, after)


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
