"""The user's cache: directories named by a hash of all that went into them."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from ringsmith import progress
from ringsmith.errors import ToolError

_COMPLETE = ".complete"


def root() -> Path:
    chosen = os.environ.get("RINGSMITH_CACHE")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("ringsmith")


def locate(kind: str, inputs: object) -> Path:
    """Return where the entry for these inputs, any JSON value, is or would be."""
    return root() / kind / hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:20]


def is_complete(directory: Path) -> bool:
    return (directory / _COMPLETE).exists()


def entry(kind: str, inputs: object, fill: Callable[[Path], None]) -> Path:
    """Return the directory for these inputs, calling ``fill`` on it first if it is new.

    One process fills while others wait. It fills in place, because a conda prefix cannot be moved;
    what a failure leaves behind stays for its logs, and is cleared by the next attempt.
    """
    directory = locate(kind, inputs)
    try:
        if is_complete(directory):
            return directory
        directory.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(directory.with_suffix(".lock"))
        try:
            lock.acquire(timeout=2)
        except Timeout:
            with progress.step(f"waiting for another process to finish {directory}"):
                lock.acquire()
        try:
            if not is_complete(directory):
                shutil.rmtree(directory, ignore_errors=True)
                directory.mkdir()
                fill(directory)
                (directory / _COMPLETE).touch()
        finally:
            lock.release()
    except OSError as error:
        raise ToolError(
            f"cannot build in the cache {root()} (RINGSMITH_CACHE moves it): {error}"
        ) from error
    return directory


def write_tree(directory: Path, files: Mapping[str, str]) -> None:
    """Write relative path -> text under a directory."""
    for name, text in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
