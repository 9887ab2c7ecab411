"""A stock LiteX SoC with ringsmith cores in it, and its simulator."""

import ctypes
import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from litex.build.generic_platform import Pins, Subsignal
from litex.build.sim import SimPlatform
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain
from ringsmith_litex import add_core

from ringsmith.sim.build import build_library
from ringsmith.sim.model import Model, Settings

VARIANT = "standard"
_TOP = "soc"
_HARNESS = Path(__file__).with_name("harness.cpp")
_SERIAL = [
    Subsignal(f"{way}_{pin}", Pins(bits))
    for way in ("source", "sink")
    for pin, bits in (("valid", 1), ("ready", 1), ("data", 8))
]
_PINS = [("clock", 0, Pins(1)), ("reset", 0, Pins(1)), ("serial", 0, *_SERIAL)]
# The harness fills these two memories, so another firmware needs no other simulator.
_LOADABLE = f"""`verilator_config
no_inline -module "{_TOP}"
public_flat_rw -module "{_TOP}" -var "rom"
public_flat_rw -module "{_TOP}" -var "main_ram"
"""
_CONSOLE_BYTES = 1 << 16


def make_soc(exports: Mapping[str, Path], wrapper: str) -> Any:
    """Return the finished SoC, with each export under its name."""
    logging.disable(logging.INFO)  # LiteX comments on every step
    platform = SimPlatform("simulation", _PINS)
    soc = SoCCore(
        platform,
        clk_freq=100_000_000,
        cpu_type="vexriscv",
        cpu_variant=VARIANT,
        integrated_rom_size=128 << 10,
        integrated_sram_size=32 << 10,
        integrated_main_ram_size=256 << 10,
        uart_name="sim",
        timer_uptime=True,
    )
    soc.cd_sys = ClockDomain("sys")
    soc.comb += soc.cd_sys.clk.eq(platform.request("clock"))
    soc.comb += soc.cd_sys.rst.eq(platform.request("reset"))
    # The same addresses under every wrapper, so that one firmware runs on them all.
    for page, (name, directory) in enumerate(exports.items()):
        add_core(soc, name, directory, wrapper, origin=0x8000_0000 + 0x1000 * page)
    soc.finalize()
    return soc


def firmware_files(soc: Any) -> dict[str, str]:
    """Return what LiteX tells a firmware about the SoC."""
    registers = export.get_csr_header(
        soc.csr_regions, soc.constants, soc.mem_regions["csr"].origin, with_access_functions=False
    )
    return {
        "generated/csr.h": registers,
        "generated/mem.h": export.get_mem_header(soc.mem_regions),
        "generated/soc.h": export.get_soc_header(soc.constants, with_access_functions=False),
        "generated/regions.ld": export.get_linker_regions(soc.mem_regions),
    }


def build_simulator(soc: Any) -> Path:
    """Return the Verilated SoC, from the cache unless its Verilog has changed."""
    verilog = soc.platform.get_verilog(soc.get_fragment(), name=_TOP).main_source
    verilog = re.sub(r"(?m)^\s*//.*\n", "", verilog)  # the comments hold the time of day
    verilog = re.sub(r"(?m)^\s*\$readmemh.*\n", "", verilog)  # of files without contents
    paths = [Path(source[0]) for source in soc.platform.sources]
    sources = {"loadable.vlt": _LOADABLE}
    sources |= {path.name: path.read_text(encoding="utf-8") for path in paths}
    return build_library(sources | {f"{_TOP}.v": verilog}, _TOP, _HARNESS, title="the SoC")


def boot(simulator: Path, rom: bytes, main_ram: bytes, most_cycles: int = 20_000_000) -> str:
    """Run from reset until the firmware says that it is done, and return what it has printed."""
    console = ctypes.create_string_buffer(_CONSOLE_BYTES)
    model = Model(simulator, Settings())
    try:
        model.call("rs_load", rom, len(rom), main_ram, len(main_ram))
        model.call("rs_run", most_cycles, console, len(console) - 1)
    finally:
        model.close()
    return console.value.decode(errors="replace")
