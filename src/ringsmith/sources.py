"""Finds the hand-written RTL, and the files that a module needs."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path

from ringsmith.design import Config

_HERE = Path(__file__).parent
# A wheel carries the RTL inside the package; a checkout keeps it at the top.
RTL_DIR = _HERE / "rtl" if (_HERE / "rtl").is_dir() else _HERE.parents[1] / "rtl"

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_OPTIONAL = re.compile(
    r"^`ifdef WITH_(?P<name>\w+)\n(?P<with>.*?)(?:^`else\n(?P<without>.*?))?^`endif\n",
    re.DOTALL | re.MULTILINE,
)


@cache
def library() -> Mapping[str, str]:
    """Return relative path -> text of every hand-written module and package."""
    return {
        path.relative_to(RTL_DIR).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(RTL_DIR.rglob("*.sv"))
    }


def purpose(module: str, generated: Mapping[str, str]) -> str:
    """Return the first sentence of a module's header, if it has one."""
    files = {**library(), **generated}
    text = next((text for path, text in files.items() if Path(path).stem == module), "")
    paragraph = " ".join(takewhile(bool, header(text)))
    return re.split(r"(?<=\.) ", paragraph)[0].strip()


def header(text: str) -> list[str]:
    """Return the lines of the comment that follows a file's licence, without their slashes."""
    comment = takewhile(lambda line: line.startswith("//"), text.splitlines()[2:])
    return [line[3:] for line in comment]


def with_ports(files: Mapping[str, str], config: Config) -> dict[str, str]:
    """Return the files with each `ifdef WITH_NAME decided by the option of that name.

    A parameter cannot add a port, and a port that is not asked for must not be there.
    """

    def decided(block: re.Match[str]) -> str:
        return block["with"] if config.has(block["name"].lower()) else block["without"] or ""

    return {path: _OPTIONAL.sub(decided, text) for path, text in files.items()}


def closure(top: str, generated: Mapping[str, str] | None = None) -> dict[str, str]:
    """Return ``top`` and all that it names, in compile order. A file is named as its module.

    A file in ``generated`` takes the place of the library's of the same path.
    """
    texts = {**library(), **(generated or {})}
    paths = {Path(path).stem: path for path in (*library(), *(generated or {}))}
    ordered: dict[str, str] = {}
    seen = set()

    def visit(name: str) -> None:
        seen.add(name)
        text = texts[paths[name]]
        for used in re.findall(r"\brs_\w+", _COMMENT_OR_STRING.sub("", text)):
            if used in paths and used not in seen:
                visit(used)
        ordered[paths[name]] = text

    visit(top)
    return ordered
