"""The table of commands. Only the one that is named is imported, so that help comes at once."""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Annotated

import typer

from ringsmith import __version__
from ringsmith.errors import InputError

# Name -> its module and function in this package, and its line in the help.
COMMANDS = {
    "list": ("info.list_", "List the schemes, or the options of one."),
    "run": ("checks.run", "Run every operation once, and check the answers."),
    "keygen": ("keys.keygen", "Make a key pair."),
    "public-key": ("keys.public_key", "Check a secret key, and write its public key."),
    "encaps": ("keys.encaps", "Make a shared secret and its ciphertext."),
    "decaps": ("keys.decaps", "Recover a shared secret."),
    "sign": ("keys.sign", "Sign a file."),
    "verify": ("keys.verify", "Check a file's signature."),
    "hash": ("hashing.hash_", "Hash a file, on a core with hashing=yes."),
    "kat": ("kat.kat", "Run known-answer tests, or answer an ACVP prompt."),
    "check": ("evidence.check", "Run the security checks on one configuration."),
    "bench": ("checks.bench_", "Count the cycles of every operation."),
    "synth": ("hardware.synth", "Measure the area or the clock."),
    "export": ("hardware.export_", "Write a core with its wrappers, driver and testbench."),
    "explore": ("explore.explore", "Measure a sweep of cores, and report on them."),
    "hls": ("hls.hls", "Build a scheme by high-level synthesis, a step at a time."),
    "regress": ("regress.regress", "Hold fresh figures against the recorded ones."),
    "tools": ("info.tools", "Find or install Verilator and Yosys."),
}

# \b keeps the lines from being joined.
_EXAMPLE = """\b
Example:
  ringsmith list ml-kem-768
  ringsmith run ml-kem-768 --profile compact
  ringsmith export ml-kem-768 --profile compact --name kem -o kem
"""


def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate, measure and export FPGA cores for lattice-based cryptography."""
    if version:
        print(f"ringsmith {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        context.fail("name a command; ringsmith --help lists them")


def _only_listed() -> None:
    """Stands in the help for a command that the arguments do not name, so it never runs."""


def build(wanted: Collection[str]) -> typer.Typer:
    """Return the parser, in which the commands that are among ``wanted`` can run."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    settings = {"help_option_names": ["-h", "--help"]}
    app.callback(invoke_without_command=True, context_settings=settings, epilog=_EXAMPLE)(_top)
    for name, (place, summary) in COMMANDS.items():
        function = _only_listed
        if name in wanted:
            module, attribute = place.split(".")
            function = getattr(import_module(f"ringsmith.cli.{module}"), attribute)
        app.command(name, short_help=summary)(function)
    return app


def run(arguments: Sequence[str]) -> int:
    try:
        app = build(arguments)
        return int(app(args=list(arguments), prog_name="ringsmith", standalone_mode=False) or 0)
    except typer.TyperException as error:
        raise InputError(error.format_message()) from None
    except typer.Abort:
        return 130
