"""The page that says how to talk to a core, made to stand alone in an export."""

import re
import textwrap

from ringsmith import sources
from ringsmith.design import Design

PATH = "protocol.md"

_DOCS = sources.RTL_DIR.with_name("docs")
_PICTURE = re.compile(r"!\[[^\]]*\]\(([^)]+)\)")
_LINK_TO_ANOTHER_PAGE = re.compile(r"(?<!!)\[([^\]]+)\]\((?!#)[^)]+\)")
_MARKER = re.compile(r"^<!--.*-->\n\n?", re.MULTILINE)


def files(design: Design) -> dict[str, str]:
    """Return the page and its pictures."""
    if not design.commands:
        return {PATH: _from_header(design)}
    page = (_DOCS / PATH).read_text(encoding="utf-8")
    pictures = {name: (_DOCS / name).read_text(encoding="utf-8") for name in _PICTURE.findall(page)}
    return {PATH: _MARKER.sub("", _LINK_TO_ANOTHER_PAGE.sub(r"\1", page)), **pictures}


def _from_header(design: Design) -> str:
    """A block has no wire protocol. The comment at the head of its top is the contract."""
    header = "\n".join(sources.header(list(design.sources.values())[-1]))
    return f"# The ports of {design.top}\n\n{textwrap.indent(header, '    ')}\n"
