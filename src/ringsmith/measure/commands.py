"""Trials of the cores with stream ports."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from random import Random

from ringsmith.design import Design
from ringsmith.errors import SimulationError
from ringsmith.formats.cases import Step
from ringsmith.key_forms import Seed, Slot
from ringsmith.measure import timeline
from ringsmith.measure.reference import reference_for
from ringsmith.measure.trial import Trial
from ringsmith.protocol import Operation
from ringsmith.sim import framing, message
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams, to_beats

SEEDED = 20  # rounds that also try a seed key; a core with slots tries everything in all of them


def trials(design: Design, settings: Settings, rounds: int, random: Random) -> Iterator[Trial]:
    """A core with several levels is tried at its last, unless it is a view of another."""
    design = design.single
    reference = reference_for(design.config.scheme, design.config.options)

    def steps() -> Iterator[Step]:
        for number in range(rounds):
            cold = reference.exchange(random)
            yield from with_other_keys(design, cold) if design.slots or number < SEEDED else cold

    return run_steps(design, settings, steps())


def with_other_keys(design: Design, steps: Sequence[Step]) -> Iterator[Step]:
    """Yield the steps of one key, keygen first; then the same from its seed, and from a slot."""
    yield from steps
    keys, *uses = steps
    seed, public_key = keys.inputs["randomness"], keys.expected["public_key"]
    for step in uses:
        if f"{step.method}_seed" in design.commands:
            yield replace(step, inputs={**step.inputs, "secret_key": Seed(seed)})
    if not design.slots:
        return
    key_hash = {"key_hash": reference_for(design.config.scheme).key_hash(public_key)}
    loads = [
        Step("keygen_store", {"randomness": seed, "slot": 0}, {"public_key": public_key}),
        Step("load_public_key", {"public_key": public_key, "slot": 0}, key_hash),
        Step("load_secret_key", {"secret_key": keys.expected["secret_key"], "slot": 0}, key_hash),
    ]
    for load in (load for load in loads if load.method in design.commands):
        yield load
        for step in uses:
            (name,) = (name for name in step.inputs if name.endswith("_key"))
            if name == "public_key" or load.method != "load_public_key":
                yield replace(step, inputs={**step.inputs, name: Slot(0)})
        yield Step("erase", {"slot": 0})


def run_steps(design: Design, settings: Settings, steps: Iterable[Step]) -> Iterator[Trial]:
    """Try those of the steps that the core has. Only the first of each command is traced."""
    streams, seen = Streams(design, settings), set()
    with closing(streams.model):
        streams.seed_masks(settings.seed)
        for step in steps:
            if (name := framing.command_name(step.method, step.inputs)) in design.commands:
                traced = settings.timeline and name not in seen
                yield _trial(design, streams, replace(step, method=name), settings.shared, traced)
                seen.add(name)


def _trial(
    design: Design, streams: Streams, step: Step, shared: bool, with_activity: bool
) -> Trial:
    request, *later = message.packets(design, step.method, step.inputs, shared=shared)
    beats = [beat for packet in (request, *later) for beat in to_beats(packet)]
    # A second command waits right behind; when it is taken, the wipe is over. A core whose
    # commands overlap would take it at once, so there the fall of `busy` tells.
    follower = [] if design.flush_cycles else to_beats(framing.header(operation=Operation.IDENTIFY))
    exchange = streams.exchange(beats + follower, activity=with_activity)
    if len(packets := exchange.packets) != (commands := 1 + len(follower)):
        raise SimulationError(f"{commands} commands got {len(packets)} whole responses")
    start = exchange.sent_at[0]
    end = exchange.received_at[[beat.last for beat in exchange.received].index(True)] + 1

    activity = timeline.of_exchange(exchange, design.units, start, end) if with_activity else {}
    command = design.commands[step.method]
    agrees = framing.parse(command, request, packets[0]) == step.expected
    attempts = exchange.attempts(design) if command.method == "sign" else None
    wiped = exchange.sent_at[-1] if follower else exchange.idle_at
    return Trial(step.method, end - start, agrees, wiped - start, activity, attempts)
