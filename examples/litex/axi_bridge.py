"""Carries the bursts of the DMA wrapper to a Wishbone bus."""

from typing import Any

from litex.soc.interconnect import axi, wishbone
from migen import FSM, Case, If, Module, NextState, NextValue, Signal


class AxiToWishbone(Module):
    """Serves a 32-bit AXI4 master, one burst at a time, as the Wishbone master ``bus``.

    A burst is one block cycle, so a word takes only what the slave needs: 2 cycles in LiteX's
    SRAM. Other masters get the bus between bursts, and whenever this one stalls. ERR becomes
    SLVERR. Read data is zero unless it is valid, so that no word of a key stays here.

    It knows what the DMA wrapper sends: INCR bursts of words, single narrower beats, and ID 0.
    """

    def __init__(self, master: Any) -> None:
        self.bus = bus = wishbone.Interface(
            data_width=32, address_width=master.address_width, addressing="word"
        )
        aw, w, b, ar, r = master.aw, master.w, master.b, master.ar, master.r
        beats_left = Signal(8, name="beats_left")  # of a read, after the present one
        read_lanes = Signal(4, name="read_lanes")
        write_failed = Signal(name="write_failed")
        answered = Signal(name="answered")

        self.comb += [bus.cyc.eq(bus.stb), answered.eq(bus.stb & (bus.ack | bus.err))]
        self.sync += If(r.ready, r.valid.eq(0), r.data.eq(0))

        self.submodules.fsm = fsm = FSM(reset_state="IDLE")
        # Writes go first. They cannot starve reads: a response needs its command to be read.
        fsm.act(
            "IDLE",
            If(
                aw.valid,
                aw.ready.eq(1),
                NextValue(bus.adr, aw.addr[2:]),
                NextValue(write_failed, 0),
                NextState("WRITE"),
            ).Elif(
                ar.valid,
                ar.ready.eq(1),
                NextValue(bus.adr, ar.addr[2:]),
                NextValue(beats_left, ar.len),
                Case(
                    ar.size,
                    {
                        0: NextValue(read_lanes, 0b0001 << ar.addr[:2]),
                        1: NextValue(read_lanes, 0b0011 << ar.addr[:2]),
                        "default": NextValue(read_lanes, 0b1111),
                    },
                ),
                NextState("READ"),
            ),
        )
        fsm.act(
            "READ",
            bus.stb.eq(~r.valid | r.ready),  # once high it stays, since r is empty from then on
            bus.sel.eq(read_lanes),
            If(
                answered,
                NextValue(r.valid, 1),
                NextValue(r.data, bus.dat_r),
                NextValue(r.last, beats_left == 0),
                NextValue(r.resp, axi.RESP_OKAY),
                If(bus.err, NextValue(r.resp, axi.RESP_SLVERR)),
                NextValue(bus.adr, bus.adr + 1),
                NextValue(beats_left, beats_left - 1),
                If(beats_left == 0, NextState("IDLE")),
            ),
        )
        fsm.act(
            "WRITE",
            bus.stb.eq(w.valid),
            bus.we.eq(1),
            bus.sel.eq(w.strb),
            bus.dat_w.eq(w.data),
            If(
                answered,
                w.ready.eq(1),
                NextValue(write_failed, write_failed | bus.err),
                NextValue(bus.adr, bus.adr + 1),
                If(w.last, NextState("RESPOND")),
            ),
        )
        fsm.act(
            "RESPOND",
            b.valid.eq(1),
            If(write_failed, b.resp.eq(axi.RESP_SLVERR)),
            If(b.ready, NextState("IDLE")),
        )
