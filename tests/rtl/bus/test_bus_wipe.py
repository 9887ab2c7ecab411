"""Two wrappers carry different secrets. Afterwards no byte of their state differs."""

from random import Random

import pytest
from bus_pokes import apb, axi4_lite, pulse, reset, transfer, wishbone

from ringsmith.registers import CONTROL, RX_DATA, TX_DATA
from support.exports import around_loopback
from support.unit_sim import Unit, grown_apart


class Wrapper(Unit):
    """A Unit that also knows what Wishbone and APB call their clocks."""

    def tick(self, cycles=1):
        clocks = {"wb_clk_i", "pclk"} & set(self.ports)
        if not clocks:
            return super().tick(cycles)
        for level in (0, 1) * cycles:
            self.poke(**dict.fromkeys(clocks, level))
            super().tick()


def differences(top, play, **parameters):
    units = [Wrapper(top, extra=around_loopback(top), seed=3, **parameters) for _ in range(2)]
    before = [unit.model.state() for unit in units]
    for seed, unit in enumerate(units):
        reset(unit)
        play(unit, Random(seed))
        unit.tick(2)
    after = [unit.model.state() for unit in units]
    return grown_apart(before, after)


def send(unit, data, last=False):
    lanes = unit.ports["s_axis_tkeep"].bits
    for at in range(0, len(data), lanes):
        beat = data[at : at + lanes]
        transfer(
            unit,
            "s_axis_tready",
            s_axis_tvalid=1,
            s_axis_tdata=int.from_bytes(beat, "little"),
            s_axis_tkeep=(1 << len(beat)) - 1,
            s_axis_tlast=int(last and at + lanes >= len(data)),
        )


@pytest.mark.ci
@pytest.mark.parametrize("bits", [8, 128])
def test_adapters_keep_nothing_of_a_packet(bits):
    def play(unit, random):
        unit.poke(m_axis_tready=1)
        send(unit, random.randbytes(39), last=True)
        unit.tick(16)

    assert differences("rs_core_axis", play, HostBits=bits) == 0


@pytest.mark.parametrize(("bits", "line"), [(8, "zeroize"), (8, "aresetn"), (128, "aresetn")])
def test_adapters_drop_a_word_in_the_making(bits, line):
    def play(unit, random, interrupt=True):
        unit.poke(m_axis_tready=1)
        send(unit, bytes(16))
        send(unit, random.randbytes(7 if bits == 8 else 8))
        unit.tick(16)
        if interrupt:
            pulse(unit, line, int(line == "zeroize"))

    assert differences("rs_core_axis", lambda *a: play(*a, interrupt=False), HostBits=bits) >= 7
    assert differences("rs_core_axis", play, HostBits=bits) == 0


def test_zeroize_spares_a_header_in_the_making():
    unit = Unit("rs_core_axis", extra=around_loopback("rs_core_axis"), HostBits=8)
    pulse(unit, "aresetn", 0)
    send(unit, b"\x55")
    pulse(unit, "zeroize")
    send(unit, bytes(7))
    assert (unit["m_axis_tvalid"], unit["m_axis_tdata"]) == (1, 0x55)


BUSES = {"rs_core_axil": axi4_lite, "rs_core_wishbone": wishbone, "rs_core_apb": apb}


def read_all(unit, access):
    access(unit, TX_DATA.offset, 0)
    for _ in range(4):
        access(unit, RX_DATA.offset, None)


ENDINGS = {
    "read": read_all,
    "reset": lambda unit, _: reset(unit),
    "pin": lambda unit, _: pulse(unit, "zeroize"),
    "held pin": lambda unit, _: unit.poke(zeroize=1),
    "register": lambda unit, access: access(unit, CONTROL.offset, CONTROL["ZEROIZE"].mask),
    "none": lambda unit, _: None,
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("top", BUSES)
def test_the_registers_keep_nothing(top, ending):
    def play(unit, random):
        for _ in range(3):
            BUSES[top](unit, TX_DATA.offset, random.getrandbits(32))
        ENDINGS[ending](unit, BUSES[top])

    left = differences(top, play)
    assert left >= 12 if ending == "none" else left == 0
