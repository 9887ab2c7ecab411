"""Trials of the cores with stream ports."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from random import Random

from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.formats.cases import Step
from ringsmith.measure.reference import reference_for
from ringsmith.measure.trial import Trial
from ringsmith.protocol import Operation
from ringsmith.sim import framing, message
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats


def trials(design: Design, settings: Settings, rounds: int, random: Random) -> Iterator[Trial]:
    reference = reference_for(design.config.scheme)
    return run_steps(
        design, settings, (s for _ in range(rounds) for s in reference.exchange(random))
    )


def run_steps(design: Design, settings: Settings, steps: Iterable[Step]) -> Iterator[Trial]:
    """Try those of the steps that the core has. The first of each method records its activity."""
    streams, seen = Streams(design, settings), set()
    with closing(streams.model):
        for step in steps:
            if step.method in design.commands:
                yield _trial(design, streams, step, with_activity=step.method not in seen)
                seen.add(step.method)


def _trial(design: Design, streams: Streams, step: Step, with_activity: bool) -> Trial:
    request, *later = message.packets(design, step.method, step.inputs)
    beats = [beat for packet in (request, *later) for beat in to_beats(packet)]
    # A second command waits right behind; when it is taken, the wipe is over.
    follower = to_beats(framing.header(operation=Operation.IDENTIFY))
    exchange = streams.exchange(beats + follower, activity=with_activity)
    if len(packets := exchange.packets) != 2:
        raise SimulationError(f"two commands got {len(packets)} whole responses")
    start = exchange.sent_at[0]
    end = exchange.received_at[[beat.last for beat in exchange.received].index(True)] + 1

    activity = {}
    if with_activity:
        window, sent, received = range(start, end), {*exchange.sent_at}, {*exchange.received_at}
        activity["input"] = [cycle in sent for cycle in window]
        for bit, unit in enumerate(design.units):
            activity[unit] = [bool(exchange.activity[cycle] >> bit & 1) for cycle in window]
        activity["output"] = [cycle in received for cycle in window]
    agrees = framing.parse(design.commands[step.method], request, packets[0]) == step.expected
    attempts = exchange.attempts if step.method == "sign" else None
    return Trial(step.method, end - start, agrees, exchange.sent_at[-1] - start, activity, attempts)
