"""rs_core_cdc at unrelated clocks, in four-state Icarus. The benches are in cdc_bench.py."""

import re
from pathlib import Path

import pytest

from ringsmith.flow.bundle.lowering import lower
from support.exports import Exported, around_loopback
from support.unit_sim import Unit

pytestmark = pytest.mark.ci

TOP = "rs_core_cdc"
PERIODS = ["100 102", "100 38", "100 274", "100 14", "100 906"]  # of aclk, and of core_clk


@pytest.fixture
def bench(run_benches):
    def run(files, periods, *names, **more):
        run_benches(files, TOP, "cdc_bench", names, PERIODS=periods, **more)

    return run


@pytest.fixture
def around(tmp_path):
    """Return the wrapper's Verilog, given the text of a stand-in for the core."""

    def build(stand_in, masked=False):
        path = tmp_path / "cdc.v"
        path.write_text(lower(around_loopback(TOP, masked) | {"rs_core.sv": stand_in}, TOP, TOP))
        return [path]

    return build


def eager_loopback():
    """Return the loopback, made to take a word in every cycle."""
    text = around_loopback(TOP)["rs_core.sv"]
    text = text.replace("= !m_axis_tvalid;", "= !m_axis_tvalid || m_axis_tready;")
    return text.replace("&& m_axis_tready) ||", "&& m_axis_tready && !s_axis_tvalid) ||")


@pytest.mark.parametrize("periods", PERIODS)
def test_words_pass_and_are_wiped(bench, around, periods):
    names = "packets_pass", "alarms_wipe_behind_a_stalled_host"
    bench(around(eager_loopback()), periods, *names)


@pytest.mark.parametrize("periods", PERIODS)
def test_framing(bench, around, periods):
    bench(
        around(Path(__file__).with_name("packet_core.sv").read_text()),
        periods,
        "alarms_keep_the_framing",
        "a_message_is_drained_to_its_last_packet",
        "a_refused_message_leaves_later_commands_their_responses",
        "an_alarm_waits_for_a_stopped_clock",
    )


@pytest.mark.parametrize("periods", ["100 102", "100 38", "100 274"])
def test_words_pass_and_are_wiped_around_a_masked_core(bench, around, periods):
    bench(around(eager_loopback(), masked=True), periods, "packets_pass")


@pytest.mark.parametrize("masked", [True, False])
def test_it_holds_no_word_with_its_mask_if_the_core_is_masked(masked):
    stand_in = Path(__file__).with_name("counting_core.sv").read_text()
    unit = Unit(TOP, extra=around_loopback(TOP, masked) | {"rs_core.sv": stand_in})
    sent, apart, seen = 0, {b"command": 0, b"!answer": 0}, set()
    for cycle in range(400):
        offers = cycle > 100 and unit["s_axis_tready"]
        word = int.from_bytes(bytes([sent % 256]) + b"command", "little")
        sent += offers
        unit.poke(aresetn=cycle > 20, core_resetn=cycle > 20, m_axis_tready=cycle % 80 < 40)
        unit.poke(s_axis_tvalid=offers, s_axis_tdata=word * offers, s_axis_tkeep=0xFF)
        for level in (0, 1):
            unit.poke(core_clk=level)
            unit.peek("busy")  # which lets that edge act
        unit.tick()
        unit.poke(s_axis_tvalid=0, s_axis_tdata=0)
        unit.peek("busy")
        for kind in apart if cycle > 100 else ():
            held = re.findall(b"(.)" + kind, unit.model.state(), re.DOTALL)
            seen |= {(number, kind) for number in held}
            numbers = [ord(number) for number in held] or [0]
            apart[kind] = max(apart[kind], max(numbers) - min(numbers))
    assert len(seen) > 60
    assert all(0 < distance < 4 if masked else distance > 4 for distance in apart.values()), apart


def test_full_throughput_at_equal_clocks(bench, around):
    bench(around(eager_loopback()), "100 100", "a_word_moves_in_every_cycle")


@pytest.mark.parametrize(
    ("periods", "name"),
    [
        ("100 74", "a_real_core_answers_around_alarms"),
        ("100 146", "a_real_core_wipes_under_a_held_alarm"),
        pytest.param("100 274", "a_real_core_answers_around_alarms", marks=pytest.mark.slow),
    ],
)
def test_around_a_real_core(bench, tmp_path, periods, name):
    options = {"operations": "decaps", "seed_keys": "no"}
    core = Exported(tmp_path / "core", "ml-kem-512", verilog=True, **options)
    bench(core.verilog("cdc"), periods, name, WIPE=str(core["commands"]["decaps"]["wipe_cycles"]))
