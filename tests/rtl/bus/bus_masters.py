"""A CPU on each register bus, for the benches of bus_bench.py.

Each drives the wrapper with cocotbext's model of the bus, with random gaps, and holds the wrapper's
outputs to the bus's rules in every cycle. Address bits above 11 carry noise.
"""

from random import Random
from typing import NamedTuple

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, Lock, RisingEdge
from cocotbext.apb import ApbBus, ApbHost
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.wishbone.driver import WBOp, WishboneMaster

from ringsmith.registers import IRQ_ENABLE, RX_DATA, STATUS, TX_DATA, TX_END

DECODED_BITS = 12
random = Random(0)


def stalls():
    while True:
        rate = random.choice((0, 0.3, 0.7))
        yield from (random.random() < rate for _ in range(40))


def gap():
    return random.choice((0, 0, 1, 3))


async def reset(dut, clock, line, active):
    dut.zeroize.value = 0
    line.value = active
    Clock(clock, 2).start(start_high=False)
    await ClockCycles(clock, 4)
    line.value = 1 - active


async def start(dut, valid, ready, data, *held):
    """Reset, then hold the output channel to its rules in every cycle."""

    async def watch():
        offer = None
        while True:
            await RisingEdge(dut.aclk)
            now = [int(signal.value) for signal in (valid, data, *held)]  # an X raises
            assert offer in (None, now), "the offer changed"
            assert now[0] or not now[1], "data without valid"
            offer = now if now[0] and not ready.value else None

    await reset(dut, dut.aclk, dut.aresetn, 0)
    cocotb.start_soon(watch())


class Access(NamedTuple):
    offset: int
    value: int | None = None  # None for a read
    answer: AxiResp = AxiResp.OKAY  # that it must get; SLVERR stands for each bus's error
    size: int = 4  # bytes that a write has strobes for


class Host:
    """What software does with the registers. A subclass has `start` and `transfer`."""

    def __init__(self, dut, clock, address):
        self.dut, self.clock, self.address_bits = dut, clock, len(address)
        self.turn = Lock()

    def address(self, access):
        return random.getrandbits(self.address_bits) >> DECODED_BITS << DECODED_BITS | access.offset

    async def run(self, *accesses):
        """Make these accesses, back to back if the bus can, and return what each one read."""
        async with self.turn:
            return await self.transfer(accesses)

    async def read(self, register, answer=AxiResp.OKAY):
        return (await self.run(Access(register.offset, None, answer)))[0]

    async def write(self, register, value, answer=AxiResp.OKAY):
        await self.run(Access(register.offset, value, answer))

    async def status(self):
        value = await self.read(STATUS)
        return {bits.name for bits in STATUS.fields if value & bits.mask}

    async def send(self, packet):
        for at in range(0, len(packet) + 1, 4):
            while at % 8 == 0 and "TX_READY" not in await self.status():
                pass
            piece = packet[at : at + 4]
            if len(piece) == 4:
                await self.write(TX_DATA, int.from_bytes(piece, "little"))
            else:
                noisy = int.from_bytes(piece.ljust(3, b"\xff"), "little")
                await self.write(TX_END, noisy | len(piece) << TX_END["BYTES"].shift)

    async def receive(self):
        await self.write(IRQ_ENABLE, STATUS["RX_VALID"].mask)
        packet, status = b"", set()
        while "RX_LAST" not in status:
            while "RX_VALID" not in (status := await self.status()):
                if not self.dut.irq.value:
                    await RisingEdge(self.dut.irq)
            halves = [(await self.read(RX_DATA)).to_bytes(4, "little") for _ in range(2)]
            packet += b"" if "RX_EMPTY" in status else b"".join(halves)
        return packet


class Cpu(Host):
    """On AXI4-Lite, where each of the five channels stalls on its own."""

    def __init__(self, dut):
        super().__init__(dut, dut.aclk, dut.s_axi_awaddr)
        dut.aresetn.value = 0
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.aclk, dut.aresetn, False)
        writes, reads = self.bus.write_if, self.bus.read_if
        channels = writes.aw_channel, writes.w_channel, writes.b_channel
        for channel in (*channels, reads.ar_channel, reads.r_channel):
            channel.set_pause_generator(stalls())

    async def start(self):
        dut = self.dut
        await start(dut, dut.s_axi_rvalid, dut.s_axi_rready, dut.s_axi_rdata, dut.s_axi_rresp)
        return self

    async def run(self, *accesses):
        """Reads and writes of different tasks overlap on this bus, so there are no turns."""
        return await self.transfer(accesses)

    async def transfer(self, accesses):
        tasks = []
        for before, access in zip((None, *accesses), accesses, strict=False):
            if before and (before.value is None) != (access.value is None):
                await tasks[-1]  # AXI keeps no order between a read and a write
            tasks.append(cocotb.start_soon(self._access(access)))
        return [await task for task in tasks]

    async def _access(self, access):
        if access.value is None:
            done = await self.bus.read(self.address(access), 4)
        else:
            data = access.value.to_bytes(4, "little")[: access.size]
            done = await self.bus.write(self.address(access), data)
        assert done.resp == access.answer
        return int.from_bytes(getattr(done, "data", b""), "little")


async def watch_answers(clock, request, is_write, data, answers):
    """Wishbone and APB: one wait state, one answer, and data only in a read's second cycle."""
    waiting = reading = False
    while True:
        await RisingEdge(clock)
        asked = all(int(line.value) for line in request)
        assert sum(answers()) == (asked and waiting)
        assert reading or not int(data.value), "data outside an answer"
        waiting = asked and not waiting
        reading = waiting and not is_write.value


class WishboneCpu(Host):
    def __init__(self, dut):
        super().__init__(dut, dut.wb_clk_i, dut.wb_adr_i)
        self.request = dut.wb_cyc_i, dut.wb_stb_i
        self.lines = dut.wb_we_i, dut.wb_adr_i, dut.wb_dat_i, dut.wb_sel_i

    async def start(self):
        dut = self.dut
        for line in (*self.request, *self.lines):
            line.value = 0
        await reset(dut, self.clock, dut.wb_rst_i, 1)
        inputs = {name: f"{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")}
        others = {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o", "err": "err_o"}
        self.bus = WishboneMaster(dut, "wb", self.clock, signals_dict=inputs | others)

        def answers():
            return int(dut.wb_ack_o.value), int(dut.wb_err_o.value)

        cocotb.start_soon(
            watch_answers(self.clock, self.request, dut.wb_we_i, dut.wb_dat_o, answers)
        )
        return self

    async def transfer(self, accesses):
        """One block cycle, whose first strobe may come late."""
        block = [WBOp(self.address(a), a.value, sel=(1 << a.size) - 1) for a in accesses]
        block[0].idle = gap()
        done = await self.bus.send_cycle(block)
        ack, err = 1, 2  # the model's codes
        assert [d.ack for d in done] == [ack if a.answer == AxiResp.OKAY else err for a in accesses]
        return [int(d.datrd) for d in done]


class ApbCpu(Host):
    def __init__(self, dut):
        super().__init__(dut, dut.pclk, dut.s_apb_paddr)
        self.request = dut.s_apb_psel, dut.s_apb_penable
        self.lines = dut.s_apb_pwrite, dut.s_apb_paddr, dut.s_apb_pwdata, dut.s_apb_pstrb
        self.bus = ApbHost(ApbBus.from_prefix(dut, "s_apb"), dut.pclk)
        self.bus.disable_logging()

    async def start(self):
        dut = self.dut
        await reset(dut, self.clock, dut.presetn, 0)

        def answers():
            ready, error = int(dut.s_apb_pready.value), int(dut.s_apb_pslverr.value)
            assert ready or not error, "an error outside an answer"
            return [ready]

        cocotb.start_soon(
            watch_answers(self.clock, self.request, dut.s_apb_pwrite, dut.s_apb_prdata, answers)
        )
        return self

    async def transfer(self, accesses):
        """The model raises if PSLVERR is not as expected."""
        for _ in range(gap()):
            await RisingEdge(self.clock)
        for access in accesses:
            address, refused = self.address(access), access.answer != AxiResp.OKAY
            if access.value is None:
                self.bus.read_nowait(address, error_expected=refused)
            else:
                strobes = (1 << access.size) - 1
                self.bus.write_nowait(address, access.value, strobes, error_expected=refused)
        await self.bus.wait()
        await RisingEdge(self.clock)  # the model is done half a cycle before the bus is
        data = (self.bus.queue_rx.popleft()[0] if a.value is None else b"" for a in accesses)
        return [int.from_bytes(word, "little") for word in data]
