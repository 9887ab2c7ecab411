"""Checks and counts the cycles of every operation of a core."""

from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

from ringsmith import progress
from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.measure import kem, ntt
from ringsmith.measure.trial import Trial, Trials
from ringsmith.sim.model import Settings

DEFAULT_RUNS = 50

# Family -> what its answers are checked against, and its trials. Serves both `run` and `bench`.
_TRIALS: Mapping[str, tuple[str, Trials]] = {
    "ml-kem": ("kyber-py", kem.trials),
    "kyber": ("kyber-py", kem.trials),
    "ntt": ("the definitions", ntt.trials),
}


def reference_name(design: Design) -> str:
    return _TRIALS[design.config.family][0]


def run_trials(design: Design, settings: Settings, rounds: int, random: Random) -> list[Trial]:
    with progress.step(f"simulating {design.config.scheme}"):
        return list(_TRIALS[design.config.family][1](design, settings, rounds, random))


def summarize(design: Design, trials: Sequence[Trial]) -> dict[str, Any]:
    """Return mean, min and max of each count by method. Wrong answers earn no figures."""
    summary: dict[str, Any] = {"cycles": {}, "command_to_command": {}}
    for method in dict.fromkeys(trial.method for trial in trials):
        own = [trial for trial in trials if trial.method == method]
        if not all(trial.agrees for trial in own):
            raise SimulationError(f"the core's {method} differs from {reference_name(design)}")
        for name, table in summary.items():
            counts = [count for trial in own if (count := getattr(trial, name)) is not None]
            if counts:
                mean = round(fmean(counts), 1)
                table[method] = {"mean": mean, "min": min(counts), "max": max(counts)}
    return summary


def cycles(design: Design, runs: int = DEFAULT_RUNS) -> dict[str, Any]:
    """Return the summary of the standard benchmark: seed 0, no stalls."""
    return summarize(design, run_trials(design, Settings(), runs, Random(0)))
