"""The command that uses a core's sponge: hash."""

from pathlib import Path
from typing import Annotated

import typer

from ringsmith import key_checks
from ringsmith.cli import common
from ringsmith.formats import files
from ringsmith.sim import hashing


def hash_(
    scheme: common.Scheme,
    function: Annotated[str, typer.Option(metavar="NAME", help=", ".join(hashing.FUNCTIONS) + ".")],
    message: Annotated[Path, typer.Option(metavar="FILE", help="To read, as it is; of any size.")],
    size: Annotated[int | None, typer.Option(metavar="BYTES", help="Of a SHAKE's output.")] = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Hash a file on the simulated core, which needs --set hashing=yes, and print the digest."""
    design = common.compile_design(scheme, profile, options)
    hashing.request(design, function, b"", size)  # refuses bad arguments before the slow build
    with files.open_binary(message) as file:
        print(
            key_checks.run(design, "hash", function=function, message=file, size=size).digest.hex()
        )
