"""Commands that check and time a core: run and bench.

Each imports what it needs only when it is called, so that --help does not wait for that.
"""

from dataclasses import asdict
from pathlib import Path
from random import Random, SystemRandom
from typing import Annotated, Any

import typer

from ringsmith import parts
from ringsmith.cli import common
from ringsmith.design import Design
from ringsmith.errors import InputError

Vcd = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a waveform.")]

_RUNS = "50; 200 for ML-KEM, Kyber and a core that signs; 1 with --vcd"


def run(
    scheme: common.Scheme,
    profile: common.Profile = None,
    options: common.Set = None,
    stall: common.Stall = 0.0,
    seed: Annotated[int | None, typer.Option(help="Fix the inputs, else random.")] = None,
    vcd: Vcd = None,
    level: common.Level = None,
    clear: common.Clear = False,
) -> None:
    """Run every operation on the RTL, and check the answers.

    They are held against an independent implementation.
    """
    from ringsmith.cli import checks_text as show
    from ringsmith.measure import bench
    from ringsmith.sim.model import Settings

    levels = common.levels(common.compile_design(scheme, profile, options, level))
    if vcd and len(levels) > 1:
        raise InputError("a waveform shows one level; give --level with --vcd")
    random = SystemRandom() if seed is None else Random(seed)
    agreed: list[bool] = []
    for design in levels.values():
        settings = Settings(stall, seed or 0, vcd, shared=not clear)
        trials = bench.run_trials(design, settings, 1, random)
        if agreed:
            print()
        agreed.append(all(trial.agrees for trial in trials))
        show.trials(design, trials)
        if agreed[-1] and not stall:
            show.beside_published(design, {trial.method: trial.cycles for trial in trials})
    if not all(agreed):
        raise typer.Exit(1)


def bench_(
    scheme: common.Scheme,
    profile: common.Profile = None,
    options: common.Set = None,
    runs: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help=f"[default: {_RUNS}]"),
    ] = None,
    messages: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Sign these instead: a CCTV ML-DSA benchmark file."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the inputs.")] = 0,
    draw: Annotated[bool, typer.Option("--timeline", help="Show when each unit is busy.")] = False,
    vcd: Vcd = None,
    level: common.Level = None,
    clear: common.Clear = False,
    as_json: common.Json = False,
) -> None:
    """Count the cycles of every operation, cold and sustained.

    The inputs are seeded, and the streams do not stall.
    """
    from ringsmith.cli import checks_text as show
    from ringsmith.formats import cctv, files
    from ringsmith.measure import bench, published, sustained
    from ringsmith.measure.trial import Trial
    from ringsmith.sim.model import Settings

    whole = common.compile_design(scheme, profile, options, level)
    timed = parts.serving(whole, "sign") if messages and not whole.has_level else whole
    *lower, design = common.levels(timed).values()
    if messages and runs:
        raise InputError("give --runs or --messages, not both")
    if messages and vcd:
        files.check_outputs([files.Output(vcd)], [messages])
    texts = cctv.read_messages(messages) if messages else []
    runs = len(texts) or runs or (1 if vcd else bench.default_runs(design.config))

    # The text shows the top level of each standard.
    others = [] if vcd else [part.single for part in parts.of(timed)[:-1]]

    def measure(one: Design, waveform: Path | None = None) -> list[Trial]:
        settings = Settings(0.0, seed, waveform, timeline=draw, shared=not clear)
        if texts:
            return bench.run_messages(one, settings, texts)
        return bench.run_trials(one, settings, runs, Random(seed))

    def summarize(one: Design, trials: list[Trial]) -> dict[str, Any]:
        cold = bench.summarize(one, trials)
        # A waveform is for a close look, which a second simulator would only hold up.
        steady = {} if vcd else sustained.cycles(one, runs, seed, shared=not clear)
        return {**cold, "sustained": steady}

    def first_traced(found: dict[str, Any], trials: list[Trial]) -> list[Trial]:
        traced = {t.method: t for t in reversed(trials) if t.activity}
        return [traced[method] for method in found["cycles"] if method in traced]

    trials = measure(design, vcd)
    summary = summarize(design, trials)
    drawn = first_traced(summary, trials)
    if as_json:
        if lower:
            below = {one.config.scheme: summarize(one, measure(one)) for one in lower}
            summary["levels"] = {**below, design.config.scheme: dict(summary)}
        summary["published"] = [asdict(other) for other in published.comparable(design.config)]
        if draw:
            summary["timeline"] = {
                trial.method: {unit: list(spans) for unit, spans in trial.activity.items()}
                for trial in drawn
            }
        common.print_json(whole, {"runs": runs, "seed": seed, **summary})
        return
    for other in others:
        found = summarize(other, own := measure(other))
        show.summary(other, runs, found)
        show.timelines(first_traced(found, own))
        print()
    show.summary(design, runs, summary)
    show.timelines(drawn)
