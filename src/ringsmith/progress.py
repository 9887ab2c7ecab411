"""Progress of long steps, on standard error."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_REMINDER_SECONDS = 30
_steps = threading.local()


def say(message: str) -> None:
    """Report progress, unless RINGSMITH_QUIET is set."""
    if not switch("RINGSMITH_QUIET"):
        print(f"ringsmith: {message}", file=sys.stderr, flush=True)


def switch(variable: str) -> bool:
    """Return whether an on/off environment variable is on."""
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")


@contextmanager
def step(title: str) -> Iterator[None]:
    """Announce a step, and show that it is alive for as long as no step runs within it."""
    say(f"{title} ...")
    start = time.monotonic()
    done = threading.Event()
    running = _steps.__dict__.setdefault("running", [])
    running.append(done)

    def remind() -> None:
        while not done.wait(_REMINDER_SECONDS):
            if running[-1:] == [done]:
                say(f"{title} ... {time.monotonic() - start:.0f} s")

    threading.Thread(target=remind, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        running.remove(done)
