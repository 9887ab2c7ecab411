"""Arguments and output that several commands share."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from ringsmith import catalog
from ringsmith.design import Design
from ringsmith.options import parse_options

JSON_VERSION = 1

Scheme = Annotated[str, typer.Argument(metavar="SCHEME", help="One from `ringsmith list`.")]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="An option; repeatable.")
]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="Short for --set profile=NAME.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Stall = Annotated[float, typer.Option(help="Share of cycles in which each stream stalls.")]
Clear = Annotated[
    bool, typer.Option("--clear", help="Send a masked core its secrets whole, not in shares.")
]
Level = Annotated[
    str | None, typer.Option(metavar="N", help="Of a core with several, such as 768 or ml-dsa-65.")
]


def compile_design(
    scheme: str, profile: str | None, assignments: list[str] | None, level: str | None = None
) -> Design:
    shorthand = [] if profile is None else [f"profile={profile}"]
    options = parse_options([*shorthand, *(assignments or [])])
    design = catalog.compile_design(catalog.configure(scheme, **options))
    if caution := catalog.find_scheme(scheme)[0].caution(design.config.options):
        print(f"ringsmith: warning: {caution}", file=sys.stderr)
    return design if level is None else design.at(level)


def levels(design: Design) -> Mapping[str, Design]:
    """Return the levels to choose from: just the one, if ``--level`` has chosen."""
    return {design.config.scheme: design} if design.has_level else design.levels


def print_title(design: Design) -> None:
    options = " ".join(f"{name}={value}" for name, value in design.config.options.items())
    print(f"{design.config.scheme} ({options})\n")


def print_json(design: Design | None, fields: Mapping[str, Any]) -> None:
    document: dict[str, Any] = {"version": JSON_VERSION}
    if design:
        config = design.config
        document |= {"scheme": config.scheme, "options": dict(config.options)}
        document["operations"] = config.operations
    print(json.dumps(document | dict(fields), indent=2))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print columns, with those that hold numbers to the right."""

    def text(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:,.2f}".rstrip("0").rstrip(".")
        return "-" if value is None else str(value)

    columns = []
    for column in zip(*rows, strict=True):
        cells = [text(value) for value in column]
        align = str.rjust if any(isinstance(v, int | float) for v in column) else str.ljust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
