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
    ToolError,
)
from ringsmith.sim import simulate

__version__ = "0.1.0"

__all__ = [
    "AttemptCapError",
    "ConfigError",
    "InputError",
    "InvalidKeyError",
    "RingsmithError",
    "SimulationError",
    "ToolError",
    "simulate",
]
