"""The body of docs/units.md, from the header and the port list of each file in rtl/."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.explore.markup import markdown_text

# The folders of rtl/, in the order of the page.
FOLDERS = {
    "cores": "Tops",
    "control": "Control",
    "memory": "Memories",
    "hash": "Hashing",
    "sample": "Samplers",
    "codec": "Codecs",
    "ntt": "Transforms",
    "arith": "Arithmetic",
    "mask": "Masking",
    "stream": "Streams",
    "bus": "Bus wrappers",
}
_FACT = re.compile(r"^(Latency|Throughput|Ranges|Wipe):", re.M)
# One declaration stands on a line. Its name is the last word before any range or default.
_DECLARATION = re.compile(
    r"(?P<kind>parameter|localparam|input|output)\b[^=]*?(?P<name>\w+)\s*(\[[^\]]*\]\s*)*(=.*|,)?"
)
_EVERYWHERE = ("clk_i", "rst_i", "wipe_i", "busy_o")


@dataclass
class Declared:
    """A parameter or a port."""

    kind: str
    name: str
    comment: str
    group: str  # the whole-line comment that it stands under, if any


@dataclass(frozen=True)
class Module:
    """A module or a package."""

    path: Path  # below the top of the checkout
    purpose: str  # the header's first paragraph
    facts: dict[str, str]
    declared: list[Declared]


def read(path: Path, text: str) -> Module:
    comment = re.match(r"// SPDX.*\n//\n((?://.*\n)+)", text)
    if not comment:
        raise InputError(f"{path} has no header")
    header = re.sub(r"^// ?", "", comment[1], flags=re.M)
    prose, *rest = _FACT.split(header)
    facts = dict(zip(rest[::2], map(_paragraph, rest[1::2]), strict=True))
    ports = re.search(r"^module .*?^\);", text, re.M | re.S)
    return Module(path, _paragraph(prose), facts, _declarations(ports[0]) if ports else [])


def _paragraph(text: str) -> str:
    return " ".join(text.split("\n\n")[0].split())


def _declarations(text: str) -> list[Declared]:
    found: list[Declared] = []
    group, under_comment = "", False
    for line in text.splitlines():
        code, _, comment = (part.strip() for part in line.partition("//"))
        if declaration := _DECLARATION.fullmatch(code):
            found.append(Declared(declaration["kind"], declaration["name"], comment, group))
        elif code or not comment:
            group = ""
        elif line.index("//") > 2 and found:  # it continues the comment beside a declaration
            found[-1].comment += f" {comment}"
        else:
            group = f"{group} {comment}" if under_comment else comment
        under_comment = bool(comment) and not code
    return found


def modules(root: Path) -> list[Module]:
    paths = sorted(path.relative_to(root) for path in root.glob("rtl/**/*.sv"))
    return [read(path, (root / path).read_text(encoding="utf-8")) for path in paths]


def instantiated(root: Path) -> set[str]:
    """Return the names in the `module` property of each unit type and lane module."""
    package = root / "src/ringsmith"
    return {
        node.value
        for path in (*package.glob("units/*.py"), package / "compiler/fabric.py")
        for function in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(function, ast.FunctionDef) and function.name == "module"
        for node in ast.walk(function)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def _prose(text: str) -> str:
    """Escape all that Markdown would read, but for what the RTL already sets as code."""
    parts = re.split(r"(`[^`]*`| )", text)
    return "".join(p if p.startswith(("`", " ")) else markdown_text(p) for p in parts)


def _listed(declared: list[Declared]) -> str:
    return ", ".join(
        f"`{one.name}` ({_prose(one.comment).rstrip(',')})" if one.comment else f"`{one.name}`"
        for one in declared
        if one.comment or one.name not in _EVERYWHERE
    )


def _link(module: Module) -> str:
    return f"[`{module.path.stem}`](../{module.path.as_posix()})"


def _entry(module: Module) -> Iterator[str]:
    yield from (f"### {_link(module)}", "", _prose(module.purpose), "")
    yield from (f"- **{name}:** {_prose(text)}" for name, text in module.facts.items())
    if parameters := _listed([one for one in module.declared if one.kind == "parameter"]):
        yield f"- **Parameters:** {parameters}"
    ports = [one for one in module.declared if one.kind in ("input", "output")]
    groups = [(group, _listed(list(own))) for group, own in groupby(ports, lambda one: one.group)]
    yield f"- **Ports:** {groups[0][1] if not groups[0][0] else ''}".rstrip()
    for group, names in groups if groups[0][0] else groups[1:]:
        yield f"  - {_prose(group).rstrip('.')}: {names}" if group else f"  - {names}"
    yield ""


def _row(module: Module) -> str:
    facts = "<br>".join(f"**{name}:** {_prose(text)}" for name, text in module.facts.items())
    return f"| {_link(module)} | {_prose(module.purpose)} | {facts} |"


def page(root: Path) -> str:
    """Return a section for each folder: a row for each part, then its units in full."""
    everything, units = modules(root), instantiated(root)
    if strays := sorted({one.path.parent.name for one in everything} - FOLDERS.keys()):
        raise InputError(f"rtl/{strays[0]} has no heading in tools/unit_reference.py")
    lines = [" · ".join(f"[{t}](#{t.lower().replace(' ', '-')})" for t in FOLDERS.values()), ""]
    for folder, title in FOLDERS.items():
        own = [one for one in everything if one.path.parent.name == folder]
        lines += [f"## {title}", ""]
        if others := [_row(one) for one in own if one.path.stem not in units]:
            lines += [f"| `rtl/{folder}` | purpose | timing and ranges |", "|---|---|---|"]
            lines += [*others, ""]
        lines += [line for one in own if one.path.stem in units for line in _entry(one)]
    return "\n".join(lines).rstrip()
