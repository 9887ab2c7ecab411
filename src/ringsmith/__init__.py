"""FPGA cores for lattice-based cryptography, and the tool that builds and measures them.

The names in ``__all__`` are the public interface; the submodules may change in any release.
"""

from ringsmith.errors import (
    AttemptCapError,
    ConfigError,
    InputError,
    InvalidKeyError,
    RingsmithError,
    SimulationError,
    SlotError,
    ToolError,
    WeakOptionWarning,
)
from ringsmith.sim import simulate
from ringsmith.sim.keys import Seed, Slot

__version__ = "0.1.0"

__all__ = [
    "AttemptCapError",
    "ConfigError",
    "InputError",
    "InvalidKeyError",
    "RingsmithError",
    "Seed",
    "SimulationError",
    "Slot",
    "SlotError",
    "ToolError",
    "WeakOptionWarning",
    "simulate",
]
