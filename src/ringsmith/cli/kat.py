"""The command that runs known-answer tests, or answers an ACVP prompt: kat."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ringsmith.cli import common
from ringsmith.design import Design
from ringsmith.errors import InputError
from ringsmith.formats import files, keys, vectors
from ringsmith.measure import acvp_response
from ringsmith.measure import kat as known_answers
from ringsmith.sim.model import Settings

_FAILURES_SHOWN = 20


def kat(
    scheme: common.Scheme,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    profile: common.Profile = None,
    options: common.Set = None,
    stall: common.Stall = 0.0,
    respond: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Answer one ACVP prompt: write the response here."),
    ] = None,
    clear: common.Clear = False,
    as_json: common.Json = False,
) -> None:
    """Run known-answer tests, or answer an ACVP prompt.

    It reads ACVP and Wycheproof JSON, NIST .rsp files and CCTV files.
    """
    design = common.compile_design(scheme, profile, options)
    settings = Settings(stall, shared=not clear)
    if respond:
        _respond(design, paths, respond, settings, as_json)
        return
    tally = known_answers.run(design, vectors.load(paths, design.config.scheme), settings)
    counts = {"passed": tally.passed, "failed": len(tally.failures), "skipped": tally.skips.total()}
    if as_json:
        common.print_json(design, {**counts, "failures": tally.failures, "skips": tally.skips})
    else:
        for failure in tally.failures[:_FAILURES_SHOWN]:
            print(f"FAIL {failure}")
        print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
        for reason, count in tally.skips.items():
            print(f"  {count} not run: {reason}")
    if not tally.passed and not tally.failures:
        print(f"ringsmith: error: no case was run for {design.config.scheme}", file=sys.stderr)
    if tally.failures or not tally.passed:
        raise typer.Exit(1)


def _respond(
    design: Design, paths: Sequence[Path], target: Path, settings: Settings, as_json: bool
) -> None:
    if len(paths) != 1:
        raise InputError(f"--respond answers one prompt file, but {len(paths)} are named")
    files.check_outputs([output := files.Output(target)], paths)
    if keys.holds_secret_key(target, ()):
        raise InputError(f"{target} looks like a secret key; name another file")
    response = acvp_response.respond(design, vectors.load_prompt(paths[0]), paths[0], settings)
    if response.answered:
        files.write_all([(output, json.dumps(response.content, indent=2).encode() + b"\n")])
    left_out = response.left_out.total()
    if as_json:
        counts = {"answered": response.answered, "left_out": left_out}
        common.print_json(design, {**counts, "reasons": response.left_out})
    else:
        print(f"{response.answered} answered, {left_out} left out")
        for reason, count in response.left_out.items():
            print(f"  {count} left out: {reason}")
    if not response.answered:
        print(f"ringsmith: error: no case was answered; {target} is not written", file=sys.stderr)
        raise typer.Exit(1)
