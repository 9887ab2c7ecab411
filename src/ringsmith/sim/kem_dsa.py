"""The simulated core for both standards."""

from ringsmith.sim.dsa import DsaCore
from ringsmith.sim.kem import KemCore


class KemDsaCore(KemCore, DsaCore):
    """``level`` is a full name, such as ``"ml-dsa-65"``. A key's size or its slot implies it."""
