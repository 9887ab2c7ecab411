"""Groups a top's ports into buses, clocks and resets, under the names that other tools use."""

from collections.abc import Mapping
from dataclasses import dataclass

from ringsmith import registers
from ringsmith.flow.bundle.ports import Module


@dataclass(frozen=True)
class Standard:
    """A bus, by its vendor, library, name and version in each catalogue."""

    definition: str  # for IP-XACT
    abstraction: str
    vivado: str | None  # if Vivado knows it
    clock_and_reset: tuple[str, str] | None  # their logical ports, if they belong to the bus


_AXI4 = Standard(
    "amba.com:AMBA4:AXI4:r0p0_0",
    "amba.com:AMBA4:AXI4_rtl:r0p0_0",
    "xilinx.com:interface:aximm:1.0",
    ("ACLK", "ARESETn"),
)
_STREAM = Standard(
    "amba.com:AMBA4:AXI4Stream:r0p0_1",
    "amba.com:AMBA4:AXI4Stream_rtl:r0p0_1",
    "xilinx.com:interface:axis:1.0",
    ("ACLK", "ARESETn"),
)
_APB = Standard(
    "amba.com:AMBA4:APB4:r0p0_0",
    "amba.com:AMBA4:APB4_rtl:r0p0_0",
    "xilinx.com:interface:apb:1.0",
    ("PCLK", "PRESETn"),
)
_WISHBONE = Standard(
    "opencores.org:interface:wishbone:b4", "opencores.org:interface:wishbone.absDef:b4", None, None
)

_SIDES = ("s_axis_entropy", "s_axis_seed", "m_axis_secret")

# By the start of their ports' names; the longest that fits.
_STANDARDS = {
    "s_axis": _STREAM,
    "m_axis": _STREAM,
    "s_axi": _AXI4,
    "m_axi": _AXI4,
    "s_apb": _APB,
    "wb": _WISHBONE,
    **dict.fromkeys(_SIDES, _STREAM),
}
_WISHBONE_DATA = {"dat_i": "dat_ms", "dat_o": "dat_sm"}

# Each clock's port, and that of its reset.
_RESETS = {
    "aclk": "aresetn",
    "pclk": "presetn",
    "wb_clk_i": "wb_rst_i",
    "clk_i": "rst_i",
    "core_clk": "core_resetn",
}


@dataclass(frozen=True)
class Clock:
    port: str
    reset: str

    @property
    def active_low(self) -> bool:
        return self.reset.endswith("n")


@dataclass(frozen=True)
class Bus:
    name: str
    standard: Standard
    signals: Mapping[str, str]  # port -> the standard's name for it
    clock: Clock

    @property
    def master(self) -> bool:
        return self.name.startswith("m_")

    @property
    def addressed(self) -> bool:
        return self.standard is not _STREAM


def clocks(module: Module) -> list[Clock]:
    """Return a top's clocks. The host's is the first, and the core's the last."""
    return [Clock(port.name, _RESETS[port.name]) for port in module.ports if port.name in _RESETS]


def buses(module: Module) -> list[Bus]:
    timing = {*_RESETS, *_RESETS.values()}
    names = [port.name for port in module.ports if port.name not in timing]
    owners = {
        name: max((bus for bus in _STANDARDS if name.startswith(f"{bus}_")), key=len, default="")
        for name in names
    }
    found = []
    for bus, standard in _STANDARDS.items():
        own = [name for name in names if owners[name] == bus]
        signals = {name: _logical(standard, name.removeprefix(f"{bus}_")) for name in own}
        if signals:
            found.append(Bus(bus, standard, signals, clocks(module)[-1 if bus in _SIDES else 0]))
    return found


def _logical(standard: Standard, signal: str) -> str:
    if standard is _WISHBONE:
        return _WISHBONE_DATA.get(signal, signal.rpartition("_")[0])
    return signal.upper()


def register_map(module: Module) -> tuple[registers.Register, ...]:
    """Return the registers that a top has, if any."""
    roles = {bus.master for bus in buses(module) if bus.addressed}
    if not roles:
        return ()
    return registers.REGISTERS + (registers.DMA_REGISTERS if True in roles else ())
