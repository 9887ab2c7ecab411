"""Adds a ringsmith export to a LiteX SoC.

    add_core(soc, "kem", Path("build/kem"), wrapper="dma")

The firmware then finds the registers at KEM_BASE and the interrupt at KEM_INTERRUPT, in LiteX's
generated headers. This file needs only LiteX and axi_bridge.py, so both can be copied elsewhere.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from axi_bridge import AxiToWishbone
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import axi, wishbone
from migen import Cat, ClockSignal, Constant, Instance, ResetSignal, Signal

Ports = dict[str, Any]  # the keywords of a Migen Instance

_ADDRESS = ("id", "addr", "len", "size", "burst", "lock", "cache", "prot")
_AXI4 = {
    "aw": _ADDRESS,
    "w": ("data", "strb", "last"),
    "b": ("id", "resp"),
    "ar": _ADDRESS,
    "r": ("id", "data", "resp", "last"),
}
_AXI4_LITE = {
    "aw": ("addr",),
    "w": ("data", "strb"),
    "b": ("resp",),
    "ar": ("addr",),
    "r": ("data", "resp"),
}
_LITE_ADDRESS_BITS = 5  # the defaults of the wrappers' AddressBits
_PAGE_ADDRESS_BITS = 12


def add_core(
    soc: Any,
    name: str,
    export: Path | str,
    wrapper: str = "axi4_lite",
    *,
    origin: int | None = None,
    zeroize: Any = 0,
) -> None:
    """Add the export's sources, an instance in the ``sys`` domain, its region and its interrupt.

    ``wrapper`` is axi4_lite, wishbone or dma. LiteX chooses the address unless ``origin`` does.
    ``zeroize`` may be a tamper signal that is synchronous to ``sys``.
    """
    directory = Path(export)
    manifest = json.loads((directory / "manifest.json").read_bytes())
    if wrapper not in _CONNECT:
        raise ValueError(f"wrapper must be one of {', '.join(_CONNECT)}, got {wrapper!r}")
    if "wrappers" not in manifest:
        raise ValueError(
            f"{directory} is an export of {manifest['scheme']}, which has no bus wrapper; "
            f"instantiate {manifest['top']} yourself"
        )
    if wrapper not in manifest["wrappers"]:
        raise ValueError(f"{directory} has no {wrapper} wrapper; export it again")

    chosen = manifest["wrappers"][wrapper]
    for source in (*manifest["sources"], *chosen["sources"]):
        soc.platform.add_source(str(directory / source))
    irq = Signal(name=f"{name}_irq")
    ports = _CONNECT[wrapper](soc, name, origin)
    soc.specials += Instance(chosen["top"], name=name, i_zeroize=zeroize, o_irq=irq, **ports)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
        soc.comb += soc.cpu.interrupt[soc.irq.locs[name]].eq(irq)


def _axi4_lite(
    soc: Any, name: str, origin: int | None, address_bits: int = _LITE_ADDRESS_BITS
) -> Ports:
    bus = axi.AXILiteInterface(address_width=soc.bus.address_width, name=f"{name}_registers")
    soc.bus.add_slave(name, bus, SoCRegion(origin, 1 << address_bits, cached=False))
    ports = _axi_ports("s_axi", bus, _AXI4_LITE, is_master=False)
    for address in ("i_s_axi_awaddr", "i_s_axi_araddr"):
        ports[address] = ports[address][:address_bits]
    return {"i_aclk": ClockSignal(), "i_aresetn": ~ResetSignal(), **ports}


def _dma(soc: Any, name: str, origin: int | None) -> Ports:
    memory = axi.AXIInterface(address_width=soc.bus.address_width, name=f"{name}_memory")
    buses = getattr(soc, "dma_bus", soc.bus)  # a CPU with a coherent port has a bus for it
    if buses.standard == "wishbone":
        bridge = AxiToWishbone(memory)
        soc.add_module(f"{name}_bridge", bridge)
        buses.add_master(f"{name}_dma", bridge.bus)
    else:
        buses.add_master(f"{name}_dma", memory)
    return {
        "p_MemoryBits": soc.bus.address_width,
        **_axi4_lite(soc, name, origin, _PAGE_ADDRESS_BITS),
        **_axi_ports("m_axi", memory, _AXI4, is_master=True),
    }


def _wishbone(soc: Any, name: str, origin: int | None) -> Ports:
    bus = wishbone.Interface(data_width=32, address_width=soc.bus.address_width, addressing="word")
    soc.bus.add_slave(name, bus, SoCRegion(origin, 1 << _PAGE_ADDRESS_BITS, cached=False))
    # In Wishbone, ERR stands in place of ACK. LiteX's masters wait for ACK even then.
    accepted = Signal(name=f"{name}_accepted")
    soc.comb += bus.ack.eq(accepted | bus.err)
    return {
        "i_wb_clk_i": ClockSignal(),
        "i_wb_rst_i": ResetSignal(),
        "i_wb_cyc_i": bus.cyc,
        "i_wb_stb_i": bus.stb,
        "i_wb_we_i": bus.we,
        "i_wb_adr_i": Cat(Constant(0, 2), bus.adr[: _PAGE_ADDRESS_BITS - 2]),
        "i_wb_sel_i": bus.sel,
        "i_wb_dat_i": bus.dat_w,
        "o_wb_dat_o": bus.dat_r,
        "o_wb_ack_o": accepted,
        "o_wb_err_o": bus.err,
    }


def _axi_ports(
    prefix: str, bus: Any, channels: Mapping[str, tuple[str, ...]], *, is_master: bool
) -> Ports:
    ports = {}
    for channel, payload in channels.items():
        sends = (channel in ("aw", "w", "ar")) == is_master
        for signal in (*payload, "valid", "ready"):
            way = "o" if sends != (signal == "ready") else "i"
            ports[f"{way}_{prefix}_{channel}{signal}"] = getattr(getattr(bus, channel), signal)
    return ports


_CONNECT: Mapping[str, Callable[[Any, str, int | None], Ports]] = {
    "axi4_lite": _axi4_lite,
    "wishbone": _wishbone,
    "dma": _dma,
}
