"""The core gives an independent implementation's answers, to sound and to altered inputs."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from random import Random

from ringsmith import parts
from ringsmith.check.abuse.campaign import Campaign
from ringsmith.check.abuse.wire_model import OK
from ringsmith.check.case import Case, Counts, Effort, require
from ringsmith.check.inputs import beats_of, flipped, is_cold, sharings, steps_of
from ringsmith.design import EXTRAS, Design
from ringsmith.measure import bench
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Streams


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    rounds, flips = effort.pick((1, 2), (5, 10), (100, 100))
    for name, level in design.levels.items():
        for how, shared in sharings(level).items():
            for stall in (0.0, 0.3):
                title = f"{name}, {rounds} keys{how}, stalls in {stall:.0%} of cycles"
                yield Case(title, partial(_sound, level, rounds, stall, shared))
            if design.commands:
                title = f"{name}, {flips} altered inputs{how}"
                yield Case(title, partial(_altered, design, level, flips, shared))
    if len(parts.of(design)) > 1 or any(map(design.config.has, EXTRAS)):
        for seed in range(effort.pick(1, 3, 50)):
            yield Case(f"every command in turn, seed {seed}", partial(_in_turn, design, seed))


def _sound(level: Design, rounds: int, stall: float, shared: bool) -> Counts:
    seed = round(10 * stall)
    trials = bench.run_trials(level, Settings(stall, seed, shared=shared), rounds, Random(seed))
    for trial in trials:
        require(trial.agrees, f"{trial.method} differs from {bench.reference_name(level)}")
    return {"operations": len(trials)}


def _in_turn(design: Design, seed: int) -> Counts:
    """Send every command of one level of each standard, shuffled and back to back; and again with
    a key of each in the slot that the commands name."""
    streams = Streams(design, Settings(seed=seed))
    with closing(streams.model):
        judge = Campaign(design, streams, seed)
        abuser, random, statuses = judge.abuser, judge.random, []
        keys = [
            random.choice([key for key in abuser.keys if key.level.config.scheme in part.levels])
            for part in parts.of(design)
        ]
        every = [(name, key) for key in keys for name in key.level.commands]
        loads = [(name, key) for name, key in every if key.level.commands[name].store]
        uses = [use for use in every if use not in loads and use[0] != "erase"]
        for key in keys:
            judge.seed_masks()
            load = [one for one in loads if one[1] is key]
            turn = random.sample(uses, len(uses))
            turn = [random.choice(load), *turn] if load else turn
            packets = (packet for name, own in turn for packet in abuser.good(name, own, slot=0))
            statuses += judge.send([beat for packet in packets for beat in packet])
            judge.send([], zeroize_at=0)  # the key may be locked
    require(statuses.count(OK) > len(statuses) / 2, "most sound commands were refused")
    return {"commands in turn": len(statuses)}


def _altered(design: Design, level: Design, flips: int, shared: bool) -> Counts:
    """Flip the first, the last and random bits of each ciphertext and signature."""
    streams, random, sent = Streams(design, Settings()), Random(0), 0
    with closing(streams.model):
        judge = Campaign(design, streams, 0)
        judge.seed_masks()
        for step in (one for one in steps_of(level, 0) if is_cold(level.commands[one.method])):
            for name in sorted({"ciphertext", "signature"} & step.inputs.keys()):
                value = step.inputs[name]
                for bit in (0, -1, *random.sample(range(8 * len(value)), flips - 2)):
                    inputs = {**step.inputs, name: flipped(value, bit)}
                    judge.send(beats_of(level, step.method, inputs, shared))
                    sent += 1
    return {"altered inputs": sent}
