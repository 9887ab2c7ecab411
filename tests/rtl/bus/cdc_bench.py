"""The cocotb side of test_cdc.py: cocotbext-axi's stream models on one clock, the core on another.

The environment gives PERIODS, of aclk and core_clk. Real cores answer as kyber-py does.
"""

import os
from random import Random

import cocotb
from bus_bench import decapsulation, looped
from bus_masters import stalls
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

from ringsmith.protocol import HEADER, RESPONSE, Operation, Status, pack_word

random = Random(1)
bounded = cocotb.test(timeout_time=10_000_000)

HOST, CORE = map(int, os.environ["PERIODS"].split())
FRAMED = ("zeroize", "core_zeroize", "core_resetn")  # the alarms that keep the streams framed
MARK = b"\xa5" * 8  # a secret word, as it is sent


def word(layout, **fields):
    return pack_word(layout, **fields).to_bytes(8, "little")


def zeroized(command):
    tag = int.from_bytes(command[6:8], "little")
    return word(RESPONSE, status=Status.ZEROIZED, operation=command[0], tag=tag)


def packet(words):
    header = word(HEADER, operation=random.randrange(1, 256), tag=random.getrandbits(16))
    return header + random.randbytes(8 * words)


def with_more(command):
    header = int.from_bytes(command[:8], "little") | pack_word(HEADER, more=1)
    return header.to_bytes(8, "little") + command[8:]


class Host:
    def __init__(self, dut, stalling=True):
        self.dut = dut
        dut.aresetn.value = dut.core_resetn.value = dut.zeroize.value = dut.core_zeroize.value = 0
        ends = dut.aclk, dut.aresetn, False
        self.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), *ends)
        self.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), *ends)
        self.clock, self.core_clock = Clock(dut.aclk, HOST), Clock(dut.core_clk, CORE)
        self.moves = {"s_axis": [], "m_axis": []}  # the cycles in which a word moved
        for end in (self.source, self.sink) if stalling else ():
            end.set_pause_generator(stalls())

    async def start(self):
        """Power up with one cycle of each reset."""
        await Timer(2)
        self.clock.start(start_high=False)
        core = cocotb.start_soon(self._start_core())
        await self.pulse("aresetn")
        cocotb.start_soon(self._watch())
        await core
        await self.idle()
        return self

    async def _start_core(self):
        await Timer(random.randrange(1, HOST))
        self.core_clock.start(start_high=False)
        await self.pulse("core_resetn")

    async def pulse(self, line, cycles=1):
        clock = self.dut.core_clk if line.startswith("core") else self.dut.aclk
        active = int(not line.endswith("n"))
        if int(self.dut[line].value) != active:
            await RisingEdge(clock)
            self.dut[line].value = active
        await ClockCycles(clock, cycles)
        self.dut[line].value = 1 - active

    async def wait(self, cycles):
        """Wait for so many cycles of the slower clock."""
        await ClockCycles(self.dut.aclk, -(-cycles * max(HOST, CORE) // HOST))

    async def idle(self):
        await ClockCycles(self.dut.aclk, 2)
        while self.dut.busy.value:
            await RisingEdge(self.dut.aclk)

    async def taken(self, words):
        """Wait until so many more words of commands have been taken."""
        goal = len(self.moves["s_axis"]) + words
        while len(self.moves["s_axis"]) < goal:
            await RisingEdge(self.dut.aclk)

    async def receive(self):
        """Return a response, and whether an empty word ended it."""
        frame = await self.sink.recv(compact=False)
        kept = bytes(byte for byte, keep in zip(frame.tdata, frame.tkeep, strict=True) if keep)
        return kept, not any(frame.tkeep[-8:])

    def held(self):
        """Return the words in the queues. One that is still unknown counts."""
        queues = self.dut.u_command_queue, self.dut.u_response_queue
        places = [place for queue in queues for place in (*queue.mem, queue.word_q)]
        return [place for place in places if str(place.value) != "0" * 73]

    async def _watch(self):
        """Hold the host's side to its rules in every cycle. An X on an output raises."""
        dut, offer, cycle, was_idle = self.dut, None, 0, False
        outputs = dut.m_axis_tvalid, dut.m_axis_tdata, dut.m_axis_tkeep, dut.m_axis_tlast
        while True:
            await RisingEdge(dut.aclk)
            cycle += 1
            now = [int(signal.value) for signal in outputs]
            assert offer in (None, now), "the offer changed"
            assert now[0] or not any(now), "data without valid"
            offer = now if now[0] and not dut.m_axis_tready.value and dut.aresetn.value else None
            if int(dut.s_axis_tready.value) and dut.s_axis_tvalid.value:
                self.moves["s_axis"].append(cycle)
            if now[0] and dut.m_axis_tready.value:
                self.moves["m_axis"].append(cycle)
            idle = not int(dut.busy.value)
            if idle and not was_idle:
                assert not (self.held() or now[0] or dut.u_core.busy.value), "busy fell too soon"
            was_idle = idle


@bounded
async def packets_pass(dut):
    host = await Host(dut).start()
    packets = [random.randbytes(size) for size in (*range(1, 20), 300, 8, 8, 8, 161)]
    for one in packets:
        await host.source.send(one)
    for one in packets:
        assert await host.receive() == (looped(one), False)
    await host.source.send(AxiStreamFrame(MARK * 3, [0] * 8 + [1] * 8 + [0] * 8))
    assert await host.receive() == (looped(MARK), True)
    await host.idle()
    for _ in range(8):  # a lone word, which only a handful of registers show at any time
        await host.source.send(packet(0))
        await host.taken(1)
        await host.idle()
        assert host.sink.count() == 1
        host.sink.clear()


@bounded
async def alarms_keep_the_framing(dut):
    host, outcomes = await Host(dut).start(), set()
    for line in FRAMED * 8:
        commands = [packet(random.choice((0, 1, 9))) for _ in range(3)]
        for command in commands:
            await host.source.send(command)
        await host.wait(random.randrange(30))
        await host.pulse(line, random.choice((1, 1, 1, 20)))
        if random.random() < 0.3:  # a second alarm, while the first is on its way
            await host.wait(random.randrange(12) + 1)
            await host.pulse(random.choice(FRAMED))
        for command in commands:
            response, cut = await host.receive()
            if cut:
                assert response and response == looped(command)[: len(response)] != looped(command)
            else:
                assert response in (looped(command), zeroized(command))
            outcomes.add("cut" if cut else response == looped(command))
        await host.wait(6)
        await host.idle()
        assert host.sink.empty()
    assert outcomes == {"cut", True, False}


@bounded
async def alarms_wipe_behind_a_stalled_host(dut):
    host = await Host(dut, stalling=False).start()
    for line, held in ((line, held) for line in (*FRAMED, "aresetn") for held in (False, True)):
        host.sink.pause, command = True, packet(40)
        await host.source.send(command)
        await host.wait(70)
        assert len(host.held()) > 30
        pulse = cocotb.start_soon(host.pulse(line, 10**9 if held else 1))
        await host.wait(45)
        assert not host.held()
        assert dut.m_axis_tvalid.value == (line != "aresetn")
        assert dut.busy.value == (held or line != "aresetn")
        pulse.cancel()
        await host.pulse(line)
        host.sink.pause = False
        if line != "aresetn":
            assert await host.receive() == (looped(command)[:8], True)
        await host.wait(6)
        await host.idle()
        assert host.sink.empty()


@bounded
async def a_message_is_drained_to_its_last_packet(dut):
    host = await Host(dut).start()
    for line in (None, *FRAMED):
        last, after = packet(2), packet(1)
        await host.source.send(with_more(last))
        await host.taken(3)
        await host.wait(30)  # the core has it all, and waits for more
        if line:
            await host.pulse(line)
        await host.source.send(with_more(last))
        await host.wait(50)
        assert dut.busy.value and host.sink.empty()
        await host.source.send(last)
        await host.source.send(after)
        assert await host.receive() == (zeroized(last) if line else looped(last), False)
        assert await host.receive() == (looped(after), False)
        await host.idle()

    # An empty packet gives a message up, and is answered with that message's echoes.
    await host.source.send(with_more(last))
    await host.taken(3)
    await host.pulse("zeroize")
    for echoed in (last, bytes(8)):
        await host.source.send(AxiStreamFrame(MARK, [0] * 8))
        await host.taken(1)
        await host.pulse("zeroize")
        assert await host.receive() == (zeroized(echoed), False)


@bounded
async def a_refused_message_leaves_later_commands_their_responses(dut):
    host = await Host(dut, stalling=False).start()
    refused, after = b"\0" + packet(0)[1:], packet(9)

    # The host gives up at the first refusal. Nothing then waits for the rest of its message.
    await host.source.send(with_more(refused))
    assert await host.receive() == (looped(with_more(refused)), False)
    await host.idle()
    await host.pulse("zeroize")
    await host.idle()
    await host.source.send(after)
    assert await host.receive() == (looped(after), False)

    # It sends on regardless, so that there are more responses than commands, and zeroize follows.
    host.sink.pause, final = True, packet(1)
    for one in (with_more(refused), refused, after, final):
        await host.source.send(one)
    await host.wait(50)
    host.sink.pause = False
    for _ in range(2):
        await host.receive()
    await host.pulse("zeroize")
    await host.wait(120)
    assert host.sink.count() == 2
    await host.receive()
    assert await host.receive() in ((looped(final), False), (zeroized(final), False))


@bounded
async def an_alarm_waits_for_a_stopped_clock(dut):
    host = await Host(dut, stalling=False).start()
    await RisingEdge(dut.core_clk)
    host.core_clock.stop()
    command, after = packet(3), packet(3)
    await host.source.send(command)
    await host.taken(4)
    await host.pulse("zeroize")
    await host.source.send(after)
    assert await host.receive() == (zeroized(command), False)
    await host.wait(40)
    assert dut.busy.value and host.sink.empty()
    host.core_clock.start()
    assert await host.receive() == (looped(after), False)

    # The core's own alarm stops it at once, and the host's side hears of it when it can.
    await host.source.send(with_more(command))
    await host.wait(30)
    assert dut.u_core.busy.value
    host.clock.stop()
    await host.pulse("core_zeroize")
    await ClockCycles(dut.core_clk, 5)
    assert not dut.u_core.busy.value
    host.clock.start()
    await host.source.send(command)
    assert await host.receive() == (zeroized(command), False)


def is_a_run(cycles):
    return cycles == list(range(cycles[0], cycles[0] + len(cycles)))


@bounded
async def a_word_moves_in_every_cycle(dut):
    host, command = await Host(dut, stalling=False).start(), packet(100)
    await host.source.send(command)
    assert await host.receive() == (looped(command), False)
    assert is_a_run(host.moves["s_axis"]) and is_a_run(host.moves["m_axis"])
    # The stand-in takes one cycle, and the queues and the framer the rest.
    assert host.moves["m_axis"][0] - host.moves["s_axis"][0] <= 1 + 9


@bounded
async def a_real_core_answers_around_alarms(dut):
    host = await Host(dut).start()
    (short, refusal), (command, response) = decapsulation()
    await host.source.send(short)
    await host.source.send(command)
    assert await host.receive() == (refusal, False)
    await host.taken(30)
    await host.pulse("core_resetn")
    await host.source.send(command)
    assert await host.receive() == (zeroized(command), False)
    assert await host.receive() == (response, False)


@bounded
async def a_real_core_wipes_under_a_held_alarm(dut):
    host = await Host(dut).start()
    command = decapsulation()[1][0]
    ram = dut.u_core.u_datapath.u_unpack.u_fifo.u_ram.mem  # the key passes through it

    def stored():
        return sum("1" in str(place.value) for place in ram)

    await host.source.send(command)
    await host.taken(len(command) // 8 - 10)
    assert stored() == len(ram)
    dut.zeroize.value = 1
    assert await host.receive() == (zeroized(command), False)
    await ClockCycles(dut.core_clk, int(os.environ["WIPE"]) + 10)
    assert stored() == 0
    dut.zeroize.value = 0
    await host.source.send(word(HEADER, operation=Operation.IDENTIFY))
    assert (await host.receive())[0][8:12] == b"ring"
    await host.idle()
