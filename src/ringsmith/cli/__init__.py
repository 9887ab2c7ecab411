"""The command line. Exit status: 0 done, 1 a check failed, 2 bad usage or input."""

import os
import sys
from collections.abc import Sequence

from ringsmith import __version__
from ringsmith.errors import FitError, RingsmithError, SimulationError


def main(arguments: Sequence[str] | None = None) -> int:
    _reopen_closed_streams()
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except RingsmithError as error:
        return _fail(str(error), 1 if isinstance(error, SimulationError | FitError) else 2)
    except BrokenPipeError:  # the reader has gone
        _drop_output()
        return 141
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # it is standard output that has failed, on a full disk for instance
            _drop_output()
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130


def _run(arguments: Sequence[str]) -> int:
    if list(arguments) == ["--version"]:  # scripts ask this often, and it needs no parser
        print(f"ringsmith {__version__}")
        return 0
    from ringsmith.cli import app

    return app.run(arguments)


def _reopen_closed_streams() -> None:
    """Python leaves a closed stream as None, and the next file opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _drop_output() -> None:
    """Keep the interpreter from trying to flush standard output again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    print("ringsmith: error:", " ".join(message.split()), file=sys.stderr)
    return status
