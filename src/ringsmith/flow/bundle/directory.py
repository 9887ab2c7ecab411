"""Puts an export in place, whole or not at all, and over nothing but an earlier export."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ringsmith import cache
from ringsmith.errors import InputError

MANIFEST = "manifest.json"
# What an export holds beside its sources, if its manifest does not list every file.
_EXTRAS = (MANIFEST, "README.md", "files.f")


def replace(directory: Path, files: Mapping[str, str]) -> None:
    """The directory must be new, empty, or an earlier export with nothing added to it."""
    try:
        target = Path(os.path.realpath(directory))
        if Path.cwd().is_relative_to(target):
            raise InputError(f"{directory} is or holds the current directory; name a new one")
        if target.exists():
            _check_replaceable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".ringsmith-", dir=target.parent) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            cache.write_tree(new, files)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    except OSError as error:
        raise InputError(f"cannot write {directory}: {error.strerror}") from error


def _check_replaceable(target: Path) -> None:
    if not target.is_dir():
        raise InputError(f"{target} exists and is not a directory")
    if not any(target.iterdir()):
        return
    try:
        manifest = json.loads((target / MANIFEST).read_bytes())
        if not manifest["generator"].startswith("ringsmith "):
            raise ValueError
        ours = {Path(name) for name in manifest.get("files") or (*manifest["sources"], *_EXTRAS)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{target} is not empty and is not an export; name a new one") from None
    ours |= {parent for path in ours for parent in path.parents}
    for path in target.rglob("*"):
        if path.relative_to(target) not in ours:
            raise InputError(f"{path} is not part of the earlier export; move it away first")
