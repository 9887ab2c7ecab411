"""``pytest --resume`` skips each test that has passed on these very files, and notes those that
pass now. The notes are in the cache, under ``passed``; delete that folder to start afresh."""

import hashlib
import os
import sys
from pathlib import Path

import pytest

from ringsmith import cache

# What any test may depend on. Besides, a test depends on its own file, and on the docs if that
# file names them; so mending one test or one page does not undo hours of the others.
SHARED = ("rtl", "src", "driver", "formal", "examples", "integrations", "tools")
SHARED += ("benchmarks", "tests")
SETTINGS = ("pyproject.toml",)
DOCS = ("docs", "README.md")
VARIABLES = ("RINGSMITH_SCALE", "RINGSMITH_VECTORS", "RINGSMITH_MUTANT")


def pytest_addoption(parser):
    parser.addoption("--resume", action="store_true", help="skip what has passed on these files")


def pytest_configure(config):
    if config.getoption("resume"):
        config.pluginmanager.register(Passed(config.rootpath))


def _files(root, names):
    found = (path for name in names for path in (root / name, *(root / name).rglob("*")))
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def _digests(root, paths):
    return [
        (path.relative_to(root).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in paths
    ]


class Passed:
    """One empty file for each test that has passed, so that a killed run loses nothing."""

    def __init__(self, root: Path):
        tests = list(root.glob("tests/**/test_*.py"))
        others = [path for path in _files(root, SHARED + SETTINGS) if path not in tests]
        shared = [_digests(root, others), [os.environ.get(name) for name in VARIABLES], sys.version]
        docs = _digests(root, _files(root, DOCS))
        self._folders, self._clean = {}, set()
        for path in tests:
            reads_docs = any(name in path.read_text(encoding="utf-8") for name in DOCS)
            inputs = [shared, _digests(root, [path]), docs * reads_docs]
            self._folders[path.relative_to(root).as_posix()] = cache.locate("passed", inputs)

    def _note(self, nodeid):
        folder = self._folders[nodeid.partition("::")[0]]
        return folder / hashlib.sha256(nodeid.encode()).hexdigest()[:20]

    def pytest_collection_modifyitems(self, items):
        for item in items:
            if self._note(item.nodeid).exists():
                item.add_marker(pytest.mark.skip(reason="has passed on these files"))

    def pytest_runtest_logreport(self, report):
        if report.passed and report.when == "call":
            self._clean.add(report.nodeid)
        elif report.passed and report.when == "teardown" and report.nodeid in self._clean:
            note = self._note(report.nodeid)
            note.parent.mkdir(parents=True, exist_ok=True)
            note.touch()
