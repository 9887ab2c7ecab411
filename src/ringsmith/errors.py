"""Every error and warning that ringsmith raises."""

from collections.abc import Mapping
from typing import Any


class WeakOptionWarning(UserWarning):
    """An option that makes a scheme easier to break."""


class RingsmithError(Exception):
    """Base of every error; the message is one line that names the cause."""


class ConfigError(RingsmithError):
    """A scheme, an option or a combination of options that cannot be built."""


class InputError(RingsmithError):
    """A value or file that is malformed, or of the wrong size."""


# The next three are also what Python itself would raise, for programs that catch that.
class NoSuchOperationError(ConfigError, AttributeError):
    """A method that this kind of core does not have."""


class NoSuchKeywordError(ConfigError, TypeError, ValueError):
    """A keyword that an operation does not take, or not on this core."""


class BadArgumentError(InputError, TypeError, ValueError):
    """An argument that is missing, or of the wrong type."""


class InvalidKeyError(InputError):
    """A key that fails the checks of its standard."""


class SlotError(InputError):
    """A slot that holds no such key as the command needs, or one that is already in use."""


class SourceError(RingsmithError):
    """The entropy port or the secret port did not bring what a command needed."""


class AttemptCapError(RingsmithError):
    """Signing gave up after the most attempts that the core makes."""


class CompileError(RingsmithError):
    """A scheme description that the datapath cannot run."""


class ToolError(RingsmithError):
    """Verilator, Yosys, nextpnr or the C++ compiler is missing, or has failed."""


class FitError(RingsmithError):
    """A design that the part cannot hold. ``area`` has what it would take."""

    def __init__(self, message: str, area: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.area = area or {}


class SimulationError(RingsmithError):
    """The simulated core hung, failed an assertion or broke its protocol."""
