"""Counts finished measurements, and estimates the time left."""

import time
from collections.abc import Iterable
from threading import Lock

from ringsmith import progress
from ringsmith.explore.job import Job

# Rough seconds for a whole core. They weigh jobs against each other; the run's pace scales them.
_SECONDS = {"cycles": 40, "area": 180, "clock": 900}
_BLOCK_SHARE = 0.15  # of that, for a block without stream ports


def _weight(job: Job) -> float:
    seeds = job.repeats if job.kind == "clock" else 1
    return _SECONDS[job.kind] * seeds * (1 if job.design.commands else _BLOCK_SHARE)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Meter:
    def __init__(self, jobs: Iterable[Job], slots: int) -> None:
        weights = [_weight(job) for job in jobs]
        self.total, self._count = len(weights), 0
        self._left, self._done = sum(weights), 0.0
        self._slots, self._start, self._lock = slots, time.monotonic(), Lock()

    def finish(self, job: Job, news: str) -> None:
        with self._lock:
            self._done += _weight(job)
        self.drop(job)
        self.say(news)

    def drop(self, job: Job) -> None:
        """Count a job that need not run after all."""
        with self._lock:
            self._count += 1
            self._left -= _weight(job)

    def say(self, news: str) -> None:
        with self._lock:
            elapsed = time.monotonic() - self._start
            pace = elapsed / self._done if self._done else 1 / self._slots
            left = f"; about {duration(self._left * pace)} left" if self._count < self.total else ""
            progress.say(f"[{self._count}/{self.total}] {news}{left}")
