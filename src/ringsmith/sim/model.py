"""A running instance of a built simulator; cpp/harness.h is the other half."""

import ctypes
import os
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path

from ringsmith.errors import InputError, SimulationError, ToolError
from ringsmith.sim import waveform

_WAVEFORM_FAILED = 2  # Failure in cpp/harness.h


@dataclass(frozen=True)
class Settings:
    """How a core is simulated, as opposed to what it is."""

    stall: float = 0.0  # share of cycles in which the host holds back, on each stream
    seed: int = 0  # of the stalls and of the power-up state
    vcd: str | os.PathLike[str] | None = None
    timeline: bool = False  # whether trials note when each unit works
    shared: bool = True  # whether a masked core gets its secrets in shares

    def __post_init__(self) -> None:
        if not isinstance(self.stall, int | float) or not 0 <= self.stall <= 0.99:
            raise InputError(f"stall must be a number from 0 to 0.99, got {self.stall!r}")
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise InputError(f"seed must be a whole number below 2**32, got {self.seed!r}")
        if not isinstance(self.shared, bool):
            raise InputError(f"shared must be True or False, got {self.shared!r}")
        if self.vcd is not None and not isinstance(self.vcd, str | os.PathLike):
            raise InputError(f"vcd must be a path, got {self.vcd!r}")
        if self.vcd is not None:
            waveform.check(self.vcd)


class Model:
    """Calls a harness's functions on one instance, one thread at a time."""

    def __init__(self, library: Path, settings: Settings) -> None:
        try:
            self._library = ctypes.CDLL(str(library))
        except OSError as error:
            raise ToolError(f"cannot load the simulator; delete its folder: {error}") from error
        self._library.rs_error.restype = ctypes.c_char_p
        self._library.rs_open.restype = ctypes.c_void_p
        self._library.rs_state.restype = ctypes.c_void_p
        self.lock = threading.RLock()
        vcd = None if settings.vcd is None else waveform.create(settings.vcd)
        self._handle = ctypes.c_void_p(self._library.rs_open(ctypes.c_uint32(settings.seed), vcd))
        if not self._handle:
            raise self._error()
        self._release = weakref.finalize(self, self._library.rs_close, self._handle)

    def call(self, function: str, *arguments: object) -> None:
        """Call ``int function(Bench*, ...)``, and raise what its guard caught."""
        with self.lock:
            self._check_open()
            failure = getattr(self._library, function)(self._handle, *arguments)
            if failure == _WAVEFORM_FAILED:
                raise InputError(f"cannot write the waveform: {self._error()}")
            if failure:
                raise self._error()

    def state(self) -> bytes:
        """Return the memory that holds every register and RAM, to search for what lingers."""
        with self.lock:
            self._check_open()
            size = ctypes.c_uint64()
            address = self._library.rs_state(self._handle, ctypes.byref(size))
            return ctypes.string_at(address, size.value)

    def close(self) -> None:
        with self.lock:
            self._release()

    def _check_open(self) -> None:
        if not self._release.alive:
            raise SimulationError("the simulator is closed")

    def _error(self) -> SimulationError:
        return SimulationError(" ".join(self._library.rs_error().decode(errors="replace").split()))
