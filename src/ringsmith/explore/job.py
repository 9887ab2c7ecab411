"""One measurement of one point, and the program that makes it in a process of its own."""

import hashlib
import json
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

from ringsmith import __version__, parts, toolchain
from ringsmith.design import Design
from ringsmith.errors import RingsmithError
from ringsmith.explore.results import Figures, Status
from ringsmith.flow import ecp5, xc7
from ringsmith.measure import bench, sustained, timeline
from ringsmith.measure.trial import Span, Trial
from ringsmith.sim.model import Settings

Environment = dict[str, str]
Outcome = dict[str, Any]  # a status, with figures and their environment, or with a reason

_TIMELINE_COLUMNS = 160
_TOOLS = {"cycles": ("verilator",), "area": ("yosys",), "clock": ("yosys", "nextpnr")}


@dataclass(frozen=True)
class Job:
    """It carries its RTL, so it needs no file of the process that made it."""

    design: Design
    kind: str
    repeats: int = 1  # inputs to simulate, or placer seeds to try
    seed: int = 0

    def key(self, environment: Environment) -> object:
        """Return all that its figures depend on."""
        config = self.design.config
        what = [config.scheme, sorted(config.options.items()), config.operations]
        return [what, dict(self.design.sources), self.kind, self.repeats, self.seed, environment]


def environment(kind: str) -> Environment:
    """Return the versions of all that measures here, installing the tools if need be."""
    tools = {name: getattr(toolchain, name)().version for name in _TOOLS[kind]}
    return {**tools, "ringsmith": __version__, "code": _code_digest()}


@cache
def _code_digest() -> str:
    """In a checkout, the code that checks and counts changes while the version stays."""
    package = Path(__file__).parents[1]
    paths = [path for part in ("sim", "measure", "flow") for path in (package / part).rglob("*")]
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for path in sorted(paths):
        if path.suffix in (".py", ".cpp", ".h"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def measure(job: Job) -> Figures:
    if job.kind == "cycles":
        return _simulate(job)
    figures = xc7.area(job.design) if job.kind == "area" else ecp5.clock(job.design, job.repeats)
    return {name: value for name, value in figures.items() if name != "logs"}


def _simulate(job: Job) -> Figures:
    """Of two standards, each operation is counted at the top level of the last that has it."""
    merged: dict[str, Any] = {}
    for part in parts.of(job.design):
        for name, figures in _count(replace(job, design=part)).items():
            merged[name] = {**merged.get(name, {}), **figures}
    merged["checked"]["against"] = bench.reference_name(job.design)
    return merged


def _count(job: Job) -> Figures:
    settings = Settings(0.0, job.seed, timeline=True)
    trials = bench.run_trials(job.design, settings, job.repeats, Random(job.seed))
    summary = bench.summarize(job.design, trials)  # raises on any wrong answer
    if job.repeats >= sustained.LEAST_DISTANCES:  # a quick look is not held up for it
        summary["sustained"] = sustained.cycles(job.design, job.repeats, job.seed)
    traced = {trial.method: trial for trial in reversed(trials) if trial.activity}
    checked = {
        "against": bench.reference_name(job.design),
        "runs": job.repeats,
        "seed": job.seed,
        "tools": {"verilator": toolchain.verilator().version},
    }
    timelines = {m: _timeline(traced[m]) for m in summary["cycles"] if m in traced}
    return {"checked": checked, **summary, "timelines": timelines}


def _timeline(trial: Trial) -> Figures:
    """Return a digit for each unit and stretch of cycles, from 0, idle, to 9, always busy."""
    step = ceil(trial.cycles / _TIMELINE_COLUMNS)

    def digits(spans: Iterable[Span]) -> str:
        columns = timeline.columns(spans, trial.cycles, step)
        return "".join(str(ceil(9 * busy / length)) for busy, length in columns)

    units = {unit: digits(spans) for unit, spans in trial.activity.items()}
    return {"cycles": trial.cycles, "step": step, "units": units}


def _end_with_the_parent() -> None:
    """The parent holds standard input open. However it dies, no compiler or Yosys lives on."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def serve() -> None:
    """Read a pickled job from the parent, and answer with its outcome in JSON."""
    job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    with open(os.dup(sys.stdout.fileno()), "w") as answer:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # the RTL may print
        try:
            versions = environment(job.kind)
            outcome = {"status": Status.OK, "environment": versions, "figures": measure(job)}
        except RingsmithError as error:
            outcome = {"status": Status.FAILED, "reason": str(error)}
        json.dump(outcome, answer)
