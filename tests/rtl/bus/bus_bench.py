"""The cocotb side of test_bus_models.py: cocotbext's models, stalling at random."""

import cocotb
from bus_masters import DECODED_BITS, Access, ApbCpu, Cpu, WishboneCpu, random, stalls, start
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiResp, AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource
from kyber_py.ml_kem import ML_KEM_512

from ringsmith import registers
from ringsmith.protocol import HEADER, RESPONSE, Operation, Status, pack_word
from ringsmith.registers import CONTROL, ID, IRQ_ENABLE, RX_DATA, STATUS, TX_DATA

bounded = cocotb.test(timeout_time=1_000_000)


def looped(packet):
    return bytes(byte ^ at % 8 for at, byte in enumerate(packet))


def decapsulation():
    """Return a command that is cut short, the whole one, and the response to each."""
    public_key, secret_key = ML_KEM_512.key_derive(random.randbytes(64))
    secret, ciphertext = ML_KEM_512._encaps_internal(public_key, random.randbytes(32))
    echo = {"operation": Operation.DECAPS, "tag": 7}
    command = pack_word(HEADER, parameter_set=1, **echo).to_bytes(8, "little") + ciphertext
    short = pack_word(RESPONSE, status=Status.TOO_SHORT, **echo)
    good = pack_word(RESPONSE, status=Status.OK, payload_bytes=32, **echo)
    return [
        (command[:21], short.to_bytes(8, "little")),
        (command + secret_key, good.to_bytes(8, "little") + secret),
    ]


async def streams(dut):
    dut.aresetn.value = 0
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.aclk, dut.aresetn, False)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.aclk, dut.aresetn, False)
    for end in (source, sink):
        end.set_pause_generator(stalls())
    outputs = dut.m_axis_tdata, dut.m_axis_tkeep, dut.m_axis_tlast
    await start(dut, dut.m_axis_tvalid, dut.m_axis_tready, *outputs)
    return source, sink


@bounded
async def stream_loopback(dut):
    source, sink = await streams(dut)
    lanes, packets = source.byte_lanes, [random.randbytes(size) for size in range(1, 50)]
    for packet in packets:
        await source.send(packet)
    for packet in packets:
        frame, padding = await sink.recv(compact=False), -len(packet) % lanes
        assert bytes(frame.tdata) == looped(packet) + bytes(padding)
        assert frame.tkeep == [1] * len(packet) + [0] * padding

    # Empty beats full of noise: before the data, within it, and as a closing word.
    for size in (0, 16, 32):
        packet, noise = random.randbytes(size), b"\xff" * lanes
        data = noise + packet[:16] + noise + packet[16:] + noise
        empty = [0] * lanes
        keep = empty + [1] * len(packet[:16]) + empty + [1] * len(packet[16:]) + empty
        await source.send(AxiStreamFrame(data, keep))
        frame = await sink.recv(compact=False)
        assert bytes(frame.tdata) == looped(packet) + bytes(lanes)
        assert frame.tkeep == [1] * size + empty
    await ClockCycles(dut.aclk, 50)
    assert sink.empty()


@bounded
async def stream_core(dut):
    source, sink = await streams(dut)
    for command, response in decapsulation():
        await source.send(command)
        assert bytes((await sink.recv()).tdata) == response


async def cpu_of(dut):
    """Reset the wrapper, and return a CPU on its bus."""
    kind = WishboneCpu if hasattr(dut, "wb_clk_i") else ApbCpu if hasattr(dut, "pclk") else Cpu
    return await kind(dut).start()


def halves(packet):
    return [int.from_bytes(packet[at : at + 4], "little") for at in range(0, len(packet), 4)]


@bounded
async def registers_loopback(dut):
    cpu = await cpu_of(dut)
    for size in range(34):
        packet = random.randbytes(size)
        sending = cocotb.start_soon(cpu.send(packet))
        assert await cpu.receive() == looped(packet) + bytes(-size % 8)
        await sending
    assert await cpu.status() == {"TX_READY", "IDLE"}
    assert not dut.irq.value


@bounded
async def registers_misuse(dut):
    cpu = await cpu_of(dut)
    assert await cpu.read(ID) == registers.ID_VALUE
    await cpu.write(IRQ_ENABLE, STATUS["ERROR"].mask)

    async def refused(offset, value=None, size=4):
        assert await cpu.run(Access(offset, value, AxiResp.SLVERR, size)) == [0]
        assert await cpu.status() == {"TX_READY", "IDLE", "ERROR"}
        assert dut.irq.value
        await cpu.write(CONTROL, CONTROL["CLEAR"].mask)
        assert await cpu.status() == {"TX_READY", "IDLE"}
        assert not dut.irq.value

    allowed = {register.offset: register.access for register in registers.REGISTERS}
    upper_bits = range(registers.ADDRESS_BITS, min(cpu.address_bits, DECODED_BITS))
    aliases = [offset | 1 << bit for offset in allowed for bit in upper_bits]
    for offset in (*range(0, 1 << registers.ADDRESS_BITS, 4), *aliases):
        if "read" not in allowed.get(offset, "") or offset == RX_DATA.offset:
            await refused(offset)
        if "write" not in allowed.get(offset, ""):
            await refused(offset, 0)
    for size in (1, 2, 3):
        await refused(TX_DATA.offset, 0x01020304, size)

    # Two words fill the stand-in and the wrapper. A third is refused, and harms neither.
    for half in range(4):
        await cpu.write(TX_DATA, half << 24)
    await cpu.write(TX_DATA, 9, AxiResp.SLVERR)
    assert [await cpu.read(RX_DATA) >> 24 for _ in range(4)] == [0 ^ 3, 1 ^ 7, 2 ^ 3, 3 ^ 7]


@bounded
async def registers_zeroize(dut):
    cpu = await cpu_of(dut)
    await cpu.send(b"a secret, cut")
    await cpu.read(RX_DATA)
    dut.zeroize.value = 1
    await cpu.write(CONTROL, CONTROL["CLEAR"].mask)  # in vain, while the pin is high
    dut.zeroize.value = 0
    await cpu.send(b"the rest of it")
    assert await cpu.read(RX_DATA) == 0
    assert await cpu.status() == {"TX_READY", "IDLE", "ZEROIZED"}
    await cpu.write(CONTROL, CONTROL["CLEAR"].mask)
    await cpu.send(b"new one")
    assert await cpu.receive() == looped(b"new one") + bytes(1)


@bounded
async def registers_back_to_back(dut):
    """Each access counts once and gets its own answer, however closely the next one follows."""
    cpu = await cpu_of(dut)
    for _ in range(20):
        packet, enabled = random.randbytes(16), random.getrandbits(7)
        script = [(Access(TX_DATA.offset, half), 0) for half in halves(packet)]
        # The stand-in offers the second word only once the first has been read.
        for at, half in enumerate(halves(looped(packet))):
            script += [(Access(ID.offset), registers.ID_VALUE)] * (at % 2 == 0)
            script += [(Access(RX_DATA.offset), half)]
        script += [
            (Access(RX_DATA.offset, None, AxiResp.SLVERR), 0),
            (Access(ID.offset), registers.ID_VALUE),
            (Access(ID.offset, 0, AxiResp.SLVERR), 0),
            (Access(IRQ_ENABLE.offset, enabled), 0),
            (Access(IRQ_ENABLE.offset), enabled),
        ]
        accesses, values = zip(*script, strict=True)
        assert await cpu.run(*accesses) == list(values)


async def drive(cpu, request, access, cycles=1):
    """Wishbone and APB: do what the models will not, and then leave the bus idle for a cycle."""
    await RisingEdge(cpu.clock)
    values = *request, int(access.value is not None), cpu.address(access), access.value or 0, 15
    for line, value in zip((*cpu.request, *cpu.lines), values, strict=True):
        line.value = value
    await ClockCycles(cpu.clock, cycles)
    for line in (*cpu.request, *cpu.lines):
        line.value = 0
    await RisingEdge(cpu.clock)


@bounded
async def half_a_request(dut):
    """Slaves share STB, and PENABLE. CYC, or PSEL, comes before the access proper."""
    cpu = await cpu_of(dut)
    await cpu.send(b"unread")
    for request in ((0, 1), (1, 0)):
        await drive(cpu, request, Access(CONTROL.offset, CONTROL["ZEROIZE"].mask), cycles=3)
        await drive(cpu, request, Access(RX_DATA.offset), cycles=3)
        await drive(cpu, request, Access(ID.offset, 0), cycles=3)
    assert await cpu.receive() == looped(b"unread") + bytes(2)
    assert await cpu.status() == {"TX_READY", "IDLE"}


@bounded
async def abandoned_access(dut):
    """It takes effect once. Its answer never shows, which the CPU's watcher would see."""
    cpu = await cpu_of(dut)
    packet = random.randbytes(8)
    for half in halves(packet):
        await drive(cpu, (1, 1), Access(TX_DATA.offset, half))
    await drive(cpu, (1, 1), Access(RX_DATA.offset))
    assert await cpu.read(RX_DATA) == halves(looped(packet))[1]
    assert await cpu.status() == {"TX_READY", "IDLE"}
    await drive(cpu, (1, 1), Access(ID.offset, 0))
    assert await cpu.status() == {"TX_READY", "IDLE", "ERROR"}


@bounded
async def unaligned_access(dut):
    cpu = await cpu_of(dut)
    for lane in (1, 2, 3):
        assert await cpu.run(Access(ID.offset + lane, None, AxiResp.SLVERR)) == [0]
        await cpu.run(Access(TX_DATA.offset + lane, 0, AxiResp.SLVERR))
    assert await cpu.status() == {"TX_READY", "IDLE", "ERROR"}


@bounded
async def registers_core(dut):
    cpu = await cpu_of(dut)
    for command, response in decapsulation():
        await cpu.send(command)
        assert await cpu.receive() == response
