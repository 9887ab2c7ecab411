"""Runs a core's RTL in Verilator."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from ringsmith import catalog
from ringsmith.design import Design
from ringsmith.options import Host
from ringsmith.sim.dsa import DsaCore
from ringsmith.sim.kem import KemCore, PkeKemCore
from ringsmith.sim.kem_dsa import KemDsaCore
from ringsmith.sim.model import Settings
from ringsmith.sim.ntt import NttCore

# Each class is a context manager.
_CORES: Mapping[Host, Callable[[Design, Settings], Any]] = {
    Host.KEM: KemCore,
    Host.PKE: PkeKemCore,
    Host.SIGNATURE: DsaCore,
    Host.KEM_AND_SIGNATURE: KemDsaCore,
    Host.NTT: NttCore,
}


def simulate(
    scheme: str,
    /,
    *,
    stall: float = 0.0,
    seed: int = 0,
    vcd: str | os.PathLike[str] | None = None,
    shared: bool = True,
    **options: object,
) -> Any:
    """Return a simulated core, whose methods are the scheme's operations.

    ``options`` choose the hardware. ``stall`` is the share of cycles in which the host holds back
    each stream. ``seed`` fixes those stalls and the power-up state, never a key. ``vcd`` names a
    waveform to write. A masked core reseeds itself, and gets its secrets in shares if ``shared``.
    The first use of a configuration builds its simulator.
    """
    settings = Settings(stall, seed, vcd, shared=shared)
    catalog.warn(config := catalog.configure(scheme, **options))
    return open_core(catalog.compile_design(config), settings)


def open_core(design: Design, settings: Settings | None = None) -> Any:
    """Return a simulated core for a design that is already compiled."""
    return _CORES[catalog.family_of(design.config).host](design, settings or Settings())
