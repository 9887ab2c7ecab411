"""The cocotb side of test_dma.py. Memory is cocotbext's AXI4 slave, stalling on every channel.

That model checks WLAST and the 4 KiB rule. `Memory` allows no byte outside the buffers.
"""

import cocotb
from bus_bench import bounded, decapsulation
from bus_masters import Access, Cpu, random, stalls
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiResp, AxiSlave

from ringsmith.registers import (
    CONTROL,
    DMA_ACTIONS,
    DMA_ADDRESS,
    DMA_ADDRESS_HIGH,
    DMA_QUEUE,
    DMA_STATUS_HIGH,
    DMA_STATUS_LOW,
    IRQ_ENABLE,
    RX_DATA,
    STATUS,
    TX_DATA,
)

AT_REST = {"TX_READY", "IDLE", "DMA_DONE"}
PAGE = 4096
HELD = {"ar": ("addr", "len", "size"), "aw": ("addr", "len"), "w": ("data", "strb", "last")}


class Memory:
    """Buffers that are mapped byte by byte, some across a page or the 4 GiB line."""

    def __init__(self, address_bits):
        self.bytes, self.unwritten, self.faulty = {}, set(), None
        self.pages = iter(random.sample(range(2, 1 << 20, 2), 2000))
        self.is_wide = address_bits > 32
        self.strayed = False

    def place(self, size, lane):
        line = next(self.pages) * PAGE
        if self.is_wide:
            line <<= 32 - 12
        return line - 4 * random.randrange(size // 4 + 2) + lane

    def source(self, data, lane):
        address = self.place(len(data), lane)
        self.bytes |= dict(enumerate(data, address))
        return address

    def target(self, size, lane):
        address = self.place(size, lane)
        self.unwritten |= set(range(address, address + size))
        return address

    def holds(self, address, size):
        return bytes(self.bytes[at] for at in range(address, address + size))

    async def read(self, address, size):
        """The model asks for whole words even in a narrow transfer, so `watch` checks the range."""
        if self.faulty in range(address, address + size):
            raise OSError
        return bytes(self.bytes.get(at, 0xDD) for at in range(address, address + size))

    async def write(self, address, data):
        for at, byte in enumerate(data, address):
            self.strayed |= at not in self.unwritten  # the model would make an assertion SLVERR
            if at == self.faulty:
                raise OSError
            self.unwritten.discard(at)
            self.bytes[at] = byte


class System(Cpu):
    def __init__(self, dut):
        super().__init__(dut)
        self.memory = Memory(len(dut.m_axi_araddr))
        bus = AxiBus.from_prefix(dut, "m_axi")
        slave = AxiSlave(bus, dut.aclk, dut.aresetn, self.memory, reset_active_level=False)
        writes, reads = slave.write_if, slave.read_if
        self.channels = writes.aw_channel, writes.w_channel, writes.b_channel
        self.channels += reads.ar_channel, reads.r_channel
        for channel in self.channels:
            channel.set_pause_generator(stalls())

    async def start(self):
        await super().start()
        cocotb.start_soon(self.watch())
        await self.write(IRQ_ENABLE, STATUS["DMA_DONE"].mask)
        assert await self.done() | {"IDLE"} == AT_REST
        return self

    def line(self, name):
        return int(getattr(self.dut, f"m_axi_{name}").value)  # an X raises

    async def watch(self):
        offers = {}
        while True:
            await RisingEdge(self.dut.aclk)
            for channel, names in HELD.items():
                valid = self.line(f"{channel}valid")
                now = valid and [self.line(channel + name) for name in names]
                assert offers.get(channel) in (None, now), f"the offer on {channel} changed"
                offers[channel] = now if valid and not self.line(f"{channel}ready") else None
                if valid and channel == "ar":
                    address, beats, size = now
                    assert beats < 16
                    span = range(address, address + (beats + 1 << size))
                    assert all(at in self.memory.bytes for at in span), "a read outside the buffers"
            strobes = self.line("wstrb") * self.line("wvalid")
            data = self.line("wdata").to_bytes(4, "little")
            assert not any(byte for lane, byte in enumerate(data) if not strobes >> lane & 1)
            assert not self.memory.strayed, "a write outside the buffers, or a second one"

    async def queue(self, action, size=0, address=None, last=False):
        writes = []
        if address is not None:
            writes.append(Access(DMA_ADDRESS.offset, address & 0xFFFFFFFF))
            if address >> 32:
                writes.append(Access(DMA_ADDRESS_HIGH.offset, address >> 32))
        code = DMA_ACTIONS.index(action) << DMA_QUEUE["ACTION"].shift
        await self.run(
            *writes, Access(DMA_QUEUE.offset, size | code | last * DMA_QUEUE["LAST"].mask)
        )

    async def gather(self, *pieces, lane=None):
        for number, piece in enumerate(pieces, 1):
            address = self.memory.source(piece, random.randrange(4) if lane is None else lane)
            await self.queue("SEND", len(piece), address, last=number == len(pieces))

    async def store(self, size, lane=0, last=True):
        address = self.memory.target(size, lane)
        await self.queue("STORE", size, address, last)
        return address

    async def done(self):
        while "DMA_DONE" not in (status := await self.status()):
            if not self.dut.irq.value:
                await RisingEdge(self.dut.irq)
        return status

    async def status_word(self):
        halves = [await self.read(half) for half in (DMA_STATUS_LOW, DMA_STATUS_HIGH)]
        return b"".join(half.to_bytes(4, "little") for half in halves)

    async def echo(self, size, source_lane=1, target_lane=2):
        """Send a header and `size` bytes, and get them back."""
        header, data = random.randbytes(8), random.randbytes(size)
        returned = data + b"\xa5" * (8 - size % 8)
        stored = max(size, len(returned) - 7)  # one byte of the last word at least
        await self.gather(header, data, lane=source_lane)
        await self.queue("STATUS")
        address = await self.store(stored, target_lane)
        assert await self.done() == AT_REST
        assert await self.status_word() == header
        assert self.memory.holds(address, stored) == returned[:stored]

    async def recover(self):
        await self.write(CONTROL, CONTROL["CLEAR"].mask)
        assert await self.done() == AT_REST
        self.memory.faulty = None
        self.memory.unwritten.clear()
        await self.echo(13)


@bounded
async def every_alignment(dut):
    system = await System(dut).start()
    for size in (*range(13), 63, 64, 65):
        for lane in range(4):
            await system.echo(size, lane, (lane + size // 4) % 4)


@bounded
async def long_buffers(dut):
    system = await System(dut).start()
    for lane in range(4):
        await system.echo(700 + lane * 67, lane, 3 - lane)


@bounded
async def padding_and_gaps(dut):
    system = await System(dut).start()
    pieces = [random.randbytes(size) for size in (8, 1, 4, 0, 13, 71, 5)]
    padded = b"".join(piece + bytes(-len(piece) % 8) for piece in pieces[1:-1])
    payload = padded + pieces[-1] + b"\xa5" * 3
    await system.gather(*pieces)
    await system.queue("STATUS")
    first = await system.store(17, lane=3, last=False)
    await system.queue("SKIP", 8)
    second = await system.store(len(payload) - 40, lane=1, last=False)
    assert await system.done() == {"TX_READY", "RX_VALID", "RX_LAST", "DMA_DONE"}
    assert system.memory.holds(first, 17) == payload[:17]
    assert system.memory.holds(second, len(payload) - 40) == payload[32:-8]
    assert await system.receive() == payload[-8:]  # what no transfer took is left to software


@bounded
async def a_status_word_alone(dut):
    system = await System(dut).start()
    await system.gather(b"failed")
    await system.queue("STATUS")
    await system.store(40)
    assert await system.done() == AT_REST | {"DMA_LAST"}
    assert await system.status_word() == b"failed\xa5\xa5"
    assert len(system.memory.unwritten) == 40
    await system.echo(9)


@bounded
async def responses_of_the_wrong_length(dut):
    system = await System(dut).start()
    whole, hole = random.randbytes(8 + 33), random.randbytes(24) + b"\xff" * 8 + random.randbytes(9)
    cases = (whole, 48, True), (whole, 32, True), (whole, 40, False), (hole, 40, True)
    for packet, size, last in (*cases, (b"\xff" * 9, 8, True)):
        await system.gather(packet)
        await system.queue("STATUS")
        await system.store(size, last=last)
        assert await system.done() == AT_REST | {"DMA_CUT"}
        await system.recover()


@bounded
async def errors_from_memory(dut):
    system = await System(dut).start()
    for writing in (False, True):
        for at in (0, 3, 150, 300):
            source, target = system.memory.source(bytes(301), 1), system.memory.target(296, 2)
            system.memory.faulty = target + min(at, 295) if writing else source + at
            await system.queue("SEND", 301, source, last=True)
            await system.queue("STATUS")
            await system.queue("STORE", 296, target, last=True)
            assert await system.done() == AT_REST | {"DMA_ERROR"}
            assert writing or len(system.memory.unwritten) == 296
            await system.queue("SEND", 8, 0)  # dropped, or `watch` would object
            assert await system.done() == AT_REST | {"DMA_ERROR"}
            await system.recover()


@bounded
async def zeroize_at_any_time(dut):
    system = await System(dut).start()
    written = set()
    for delay in range(1, 280, 11):
        await system.gather(random.randbytes(157))
        await system.queue("STATUS")
        await system.store(152, lane=1)
        await ClockCycles(dut.aclk, delay)
        by_pin = delay % 2
        if by_pin:
            dut.zeroize.value = 1
            await RisingEdge(dut.aclk)
            dut.zeroize.value = 0
        else:
            await system.write(CONTROL, CONTROL["ZEROIZE"].mask)
        before = len(system.memory.unwritten)
        assert await system.done() == AT_REST | ({"ZEROIZED"} if by_pin else set())
        after = len(system.memory.unwritten)
        assert before - after <= 4 * 4  # the beat on offer, and three within the model
        assert await system.status_word() == bytes(8)
        written.add("none" if after == 152 else "some" if after else "all")
        await system.recover()
    assert written == {"none", "some", "all"}


@bounded
async def misuse(dut):
    system = await System(dut).start()
    await system.queue("STATUS")  # which waits for ever
    for access in (
        Access(TX_DATA.offset, 0, AxiResp.SLVERR),
        Access(RX_DATA.offset, None, AxiResp.SLVERR),
        Access(DMA_QUEUE.offset, None, AxiResp.SLVERR),
        Access(DMA_STATUS_LOW.offset, 0, AxiResp.SLVERR),
        Access(DMA_QUEUE.offset, 0, AxiResp.SLVERR, size=2),
        Access(DMA_STATUS_HIGH.offset + 4, None, AxiResp.SLVERR),
        Access(DMA_ADDRESS_HIGH.offset, 1 << len(dut.m_axi_araddr) - 32, AxiResp.SLVERR),
    ):
        await system.run(access)
        assert await system.status() == {"ERROR"}
        await system.write(CONTROL, CONTROL["CLEAR"].mask)

    for _ in range(13):
        await system.queue("SKIP")
    assert await system.status() == set()
    await system.queue("SKIP")  # one more than is promised
    await system.write(DMA_QUEUE, 0, AxiResp.SLVERR)
    await system.write(CONTROL, CONTROL["ZEROIZE"].mask)
    await system.queue("SEND", 8, 0)  # dropped, since one has been lost
    assert await system.done() == AT_REST | {"ERROR"}
    await system.recover()


@bounded
async def real_core(dut):
    system = await System(dut).start()
    while "IDLE" not in await system.status():
        await ClockCycles(dut.aclk, 50)
    for command, response in decapsulation():
        await system.gather(command[:8], command[8:])
        await system.queue("STATUS")
        address = await system.store(32, lane=3)
        assert ("DMA_LAST" in await system.done()) == (len(response) == 8)
        payload = system.memory.holds(address, len(response) - 8)
        assert await system.status_word() + payload == response
