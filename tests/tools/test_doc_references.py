"""What the Markdown files link to and name exists."""

import re
from functools import cache
from pathlib import Path

import pytest

from ringsmith.measure import records
from support import ROOT

PAGES = sorted(
    page.relative_to(ROOT)
    for pattern in ("*.md", "docs/*.md", "examples/**/*.md", "tests/**/*.md")
    for page in ROOT.glob(pattern)
)
TREES = ("benchmarks", "docs", "driver", "examples", "formal", "integrations", "rtl", "src")
TREES += ("tests", "tools")
SUFFIXES = "py|sv|svh|c|h|cpp|md|toml"
# Placeholders, C's own headers, and the files of an export or a report.
ELSEWHERE = re.compile(
    r"rs_reduce_mine|AREA|SWEEP|^std\w+\.h|^(tb/)?kem_|^tables\.md|^rtl/generated/|^rs_datapath\.sv"
)


def without_listings(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", without_listings(page.read_text(encoding="utf-8")), re.M)
    texts = (re.sub(r"\]\(.*?\)", "", heading).lower() for heading in headings)
    return {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in texts}


def broken_links(page, text):
    broken = []
    for link in re.findall(r"(?<!\\)\]\((?!\w+:)(\S+?)\)", without_listings(text)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@cache
def rtl_names():
    """Return each module and package of the library and of a generated core."""
    texts = [
        path.read_text(encoding="utf-8")
        for t in ("rtl", "formal")
        for path in ROOT.glob(f"{t}/**/*.sv")
    ]
    for label in ("ml-kem-768", "ntt"):
        texts += records.design_of(label).sources.values()
    return set(re.findall(r"^(?:module|package) (\w+)", "\n".join(texts), re.M))


@cache
def paths():
    found = [*ROOT.iterdir(), *(path for tree in TREES for path in (ROOT / tree).rglob("*"))]
    return [f"/{path.relative_to(ROOT).as_posix()}" for path in found]


def unknown_names(text):
    """A path may leave out its first folders, as in `schemes/ntru.py`."""
    unknown = []
    for span in re.findall(r"`([^`]+)`", without_listings(text)):
        for word in (word for word in span.split() if not ELSEWHERE.search(word)):
            if re.fullmatch(rf"[\w/.-]+\.({SUFFIXES})|({'|'.join(TREES)})/[\w/.-]*", word):
                if not any(path.endswith(f"/{word.rstrip('/')}") for path in paths()):
                    unknown.append(word)
            else:
                unknown += set(re.findall(r"\brs_\w+\b(?!\*)", word)) - rtl_names()
    return unknown


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_link_and_name_exists(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert broken_links(ROOT / page, text) == []
    assert unknown_names(text) == []


def test_what_does_not_exist_is_found():
    links = "[a](tool.md#export) [b](tool.md#import) [c](gone.md) [d](#gone) [e](https://a.b/c)"
    assert broken_links(ROOT / "docs/tool.md", links) == ["tool.md#import", "gone.md", "#gone"]
    names = "`rs_fifo` `rs_lifo Depth=4` `schemes/ntru.py` `compiler/ntru.py` `rtl/cores/kem`"
    assert unknown_names(names) == ["rs_lifo", "compiler/ntru.py", "rtl/cores/kem"]
    assert Path("docs/units.md") in PAGES
