"""Sustained cycles: the mean distance between the ends of responses, when commands with different
keys are offered back to back. Unlike a cold count, it pays for every wipe."""

from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from random import Random
from statistics import fmean

from ringsmith import catalog, progress
from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.formats.cases import Step
from ringsmith.measure import attempts, bench
from ringsmith.measure.reference import reference_for
from ringsmith.sim import framing, message
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats

LEAST_DISTANCES = 20


def cycles(design: Design, runs: int, seed: int = 0, *, shared: bool = True) -> dict[str, float]:
    """Return method -> sustained cycles, on the inputs that `bench` draws from this seed.

    Signing is at the expected number of attempts. A block without stream ports has no such figure.
    """
    if not design.commands:
        return {}
    design = design.single
    config, random = design.config, Random(seed)
    count = LEAST_DISTANCES + 1
    if catalog.family_of(config).replays:  # only there does a longer queue give a better mean
        count = max(count, min(runs, bench.MANY_RUNS))
    with progress.step(f"simulating {config.scheme}, back to back"):
        reference = reference_for(config.scheme, config.options)
        steps = [step for _ in range(count) for step in reference.exchange(random)]
        streams = Streams(design, Settings(0.0, seed))
        with closing(streams.model):
            streams.seed_masks(seed)
            return {
                method: _mean(design, streams, [s for s in steps if s.method == method], shared)
                for method in config.operations
            }


def _mean(design: Design, streams: Streams, steps: Sequence[Step], shared: bool) -> float:
    method = steps[0].method
    requests = [list(message.packets(design, method, step.inputs, shared=shared)) for step in steps]
    beats = [[beat for packet in request for beat in to_beats(packet)] for request in requests]
    exchange = streams.exchange([beat for command in beats for beat in command])
    responses = exchange.packets
    if len(responses) != len(steps):
        raise SimulationError(f"{len(steps)} commands got {len(responses)} whole responses")
    for step, request, response in zip(steps, requests, responses, strict=True):
        if framing.parse(design.commands[method], request[0], response) != step.expected:
            raise SimulationError(
                f"back to back, the core's {method} differs from {bench.reference_name(design)}"
            )

    received = zip(exchange.received, exchange.received_at, strict=True)
    ends = [cycle for beat, cycle in received if beat.last]
    distances = [later - earlier for earlier, later in pairwise(ends)]
    if method == "sign":
        # The simulator tells the attempts of only one signature at a time.
        taken = [streams.exchange(command).attempts(design) for command in beats[1:]]
        if expected := attempts.at_expected(design.config.scheme, taken, distances):
            return expected
    return round(fmean(distances), 1)
