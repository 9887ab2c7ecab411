"""Checks and counts the cycles of every operation of a core."""

from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

from ringsmith import catalog, progress
from ringsmith.design import Config, Design
from ringsmith.errors import ConfigError, SimulationError
from ringsmith.measure import attempts, commands, ntt
from ringsmith.measure.reference import SignatureReference
from ringsmith.measure.trial import Trial, Trials
from ringsmith.sim.model import Settings

DEFAULT_RUNS = 50
MANY_RUNS = 200  # where the cycles vary widely with the input


def default_runs(config: Config) -> int:
    varies = "sign" in config.operations or catalog.family_of(config).replays
    return MANY_RUNS if varies else DEFAULT_RUNS


def reference_name(design: Design) -> str:
    return catalog.family_of(design.config).checked_against


def run_trials(design: Design, settings: Settings, rounds: int, random: Random) -> list[Trial]:
    with progress.step(f"simulating {design.config.scheme}"):
        trials: Trials = commands.trials if design.commands else ntt.trials
        return list(trials(design, settings, rounds, random))


def run_messages(design: Design, settings: Settings, messages: Sequence[bytes]) -> list[Trial]:
    if not {"sign", "verify"} & design.commands.keys():
        raise ConfigError(f"this {design.config.scheme} core takes no messages")
    design = design.single
    steps = SignatureReference(design.config.scheme).benchmark(messages)
    with progress.step(f"simulating {design.config.scheme}"):
        return list(commands.run_steps(design, settings, steps))


def _spread(counts: Sequence[int], digits: int) -> dict[str, float]:
    return {"mean": round(fmean(counts), digits), "min": min(counts), "max": max(counts)}


def summarize(design: Design, trials: Sequence[Trial]) -> dict[str, Any]:
    """Return mean, min and max of each count by method. Wrong answers earn no figures.

    ``cycles`` are cold. Commands on seeds and slots are apart, in ``other_keys``.
    ``first_run`` has each command's first count, which a single run of the same seed repeats.
    ``expected`` has the means of signing at the expected number of attempts.
    """
    summary: dict[str, Any] = {"cycles": {}, "command_to_command": {}}
    for method in dict.fromkeys(trial.method for trial in trials):
        own = [trial for trial in trials if trial.method == method]
        if not all(trial.agrees for trial in own):
            raise SimulationError(f"the core's {method} differs from {reference_name(design)}")
        if method not in design.config.operations and method in design.commands:
            summary.setdefault("other_keys", {})[method] = _spread([t.cycles for t in own], 1)
            continue
        for name in ("cycles", "command_to_command"):
            counts = [count for trial in own if (count := getattr(trial, name)) is not None]
            if counts:
                summary[name][method] = _spread(counts, 1)
    summary["first_run"] = {}
    for trial in trials:
        summary["first_run"].setdefault(trial.method, trial.cycles)
    if taken := [trial.attempts for trial in trials if trial.method == "sign" and trial.attempts]:
        summary["attempts"] = _spread(taken, 2)
        if expected := _expected(design.single.config.scheme, trials):
            summary["expected"] = expected
    return summary


def _expected(scheme: str, trials: Sequence[Trial]) -> dict[str, Any]:
    means = {}
    for command in dict.fromkeys(trial.method for trial in trials if trial.attempts):
        own = [trial for trial in trials if trial.method == command]
        taken, counts = [t.attempts or 0 for t in own], [t.cycles for t in own]
        if mean := attempts.at_expected(scheme, taken, counts):
            means[command] = mean
    return {"attempts": attempts.EXPECTED[scheme], "cycles": means} if means else {}


def means(summary: Mapping[str, Any], count: str = "cycles") -> dict[str, float]:
    """Return the means to quote: those of signing are at the expected attempts, where known."""
    expected = summary.get("expected", {}).get("cycles", {})
    return {name: expected.get(name, row["mean"]) for name, row in summary.get(count, {}).items()}


def cycles(design: Design, runs: int = DEFAULT_RUNS, seed: int = 0) -> dict[str, Any]:
    """Return the summary of the standard benchmark: seeded inputs, no stalls."""
    return summarize(design, run_trials(design, Settings(0.0, seed), runs, Random(seed)))
