"""No single flipped bit of the decision logic or the sequencer turns a reject into an accept."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from ringsmith.check import signers
from ringsmith.check.case import Case, Counts, Effort, NotApplicable, require, some_of
from ringsmith.check.inputs import beats_of, exchange_of, flipped
from ringsmith.check.probe import DECISION, SEQUENCER, Probe
from ringsmith.design import Design
from ringsmith.protocol import Status
from ringsmith.sim.stream import Beat

# The registers of a kind, by the last part of their names and the units that they lie in.
KINDS = {
    "decision": rf".*u_(words|port|fault|bad|outside)\b.*\.({'|'.join(v for _, v in DECISION)})"
    r"|u_port\.(granted_q|failed_q|alarm_q)",
    "sequencer": rf".*u_(sequencer|phases)\b.*\.({'|'.join(v for _, v in SEQUENCER)})",
}
_COMPARATORS = r".*gen_copy\[(\d)\]\.u_compare\.flags_q"  # copy 1 stores its flags inverted
_DIFFERS_BIT, _VERDICT_BITS = 7, 0b1100  # of those flags; the latter are `failed` and `rejected`
_PATIENCE = 400  # cycles past the usual end, after which a core counts as stuck


class Reach(NamedTuple):
    """Which bits are flipped, and when."""

    window: int  # the last cycles before the response, whose own are added
    spread: int  # further cycles, at random
    skip: str = ""  # registers to leave out, by the end of their names


class Outcome(NamedTuple):
    bits: int
    flips: int
    accepts: Counter[str]  # by register


WIDE = {"decision": Reach(40, 2), "sequencer": Reach(24, 2)}
# first_q is 128 bits of plain data, and takes most of the time.
_NARROW = {"decision": Reach(24, 0, "first_q"), "sequencer": Reach(12, 0)}


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    if not {"decaps", "verify"} & design.single.commands.keys():
        raise NotApplicable("it has no decaps or verify, so it rejects nothing")
    reaches = WIDE if effort is Effort.FULL else _NARROW
    for level in effort.levels(design):
        for name, beats in list(rejects(level).items())[: effort.pick(1, None, None)]:
            for kind, reach in reaches.items():
                title = f"{level.config.scheme}, {name}, {kind} in {reach.window} cycles"
                yield Case(title, partial(_never_accepts, design, beats, kind, reach))


def _never_accepts(design: Design, beats: list[Beat], kind: str, reach: Reach) -> Counts:
    outcome = campaign(design, beats, kind, reach)
    where = some_of(sorted(outcome.accepts))
    require(not outcome.accepts, f"{outcome.accepts.total()} flips give an accept, in {where}")
    return {"flips": outcome.flips}


def rejects(level: Design) -> dict[str, list[Beat]]:
    """Return, by name, commands that one check alone refuses."""
    if "verify" in level.commands:
        forger = signers.Forger(signers.level_of(level.config.scheme), Random(0))
        k, omega = forger.dsa.k, forger.dsa.omega
        signatures = {"a wrong c~": flipped(forger.sign(), 0)}
        signatures["hint padding"] = forger.sign([], bytes(omega - 1) + b"\1" + bytes(k))
        forger.steer([*forger.z[:-1], forger.bound])
        signatures["z at its bound"] = forger.sign()
        inputs = {"public_key": forger.public_key, "message": forger.message}
        return {
            n: beats_of(level, "verify", inputs | {"signature": s}) for n, s in signatures.items()
        }
    step = exchange_of(level, 0)[2]
    c, bits = step.inputs["ciphertext"], {"an early word": 0}
    if level.config.family == "ml-kem":  # the lowest bit of c1's last coefficient
        du, dv = (11, 5) if len(c) == 1568 else (10, 4)
        bits = {"the last word compared": 8 * len(c) - 256 * dv - du} | bits
    texts = {name: {**step.inputs, "ciphertext": flipped(c, bit)} for name, bit in bits.items()}
    return {name: beats_of(level, "decaps", inputs) for name, inputs in texts.items()}


def judge_of(probe: Probe, design: Design, beats: list[Beat]) -> Callable[[Sequence[Beat]], bool]:
    """A signature is accepted by the status OK. A ciphertext is accepted by any word of the key
    that comes when both comparators are kept from seeing a difference."""
    if "verify" in design.single.commands:
        return lambda got: bool(got) and got[0].data & 0xFFFF == Status.OK
    copies = {s: int(re.sub(_COMPARATORS, r"\1", s.name)) for s in probe.named(_COMPARATORS)}
    _, *key = probe.forcing(copies, _DIFFERS_BIT, beats).received
    require(key, "the core gives no key when its comparators are fooled")
    words = {beat.data for beat in key}
    return lambda got: any(beat.data in words for beat in got)


def _moments(probe: Probe, beats: list[Beat], answer: Sequence[int], reach: Reach) -> list[int]:
    """Return the last cycles, those around the first sign of the mismatch, and some of the rest."""
    end = answer[0]
    watched = probe.named(r".*(gen_copy\[0\]\.u_compare\.flags_q|raised_q)")
    rows = probe.trace(watched, beats, end)[1]
    starts = np.cumsum([0, *(signal.size for signal in watched)])
    masks = [_VERDICT_BITS if signal.bits > 1 else 1 for signal in watched]
    first = int(np.argmax((rows[:, starts[:-1]] & masks).any(axis=1)))
    require(first, "no flag records the mismatch")
    others = Random(0).sample(range(10, end), reach.spread)
    return sorted({*range(end - reach.window, answer[-1]), *range(first - 4, first + 2), *others})


def campaign(design: Design, beats: list[Beat], kind: str, reach: Reach) -> Outcome:
    """Flip each bit of one of KINDS, in each of some cycles of a command that must be rejected."""
    probe = Probe(design)
    with closing(probe.model):
        probe.model.call("rs_assertions", 0)
        signals = probe.named(KINDS[kind])
        signals = [s for s in signals if not (reach.skip and s.name.endswith(reach.skip))]
        idle, accepted = probe.model.state(), judge_of(probe, design, beats)
        probe.restore(idle)
        plain = probe.exchange(beats)
        require(not accepted(plain.received), "the core accepts with no flip at all")
        end = plain.received_at[-1]
        probe.restore(idle)
        moments, accepts = _moments(probe, beats, plain.received_at, reach), Counter[str]()
        for cycle in moments:
            probe.restore(idle)
            sent_at = probe.exchange(beats, stop_at=cycle).sent_at
            state, rest = probe.model.state(), beats[len(sent_at) - sent_at.count(-1) :]
            for signal, bit in ((s, bit) for s in signals for bit in range(s.bits)):
                probe.restore(state)
                signal.flip(bit)
                got = probe.exchange(rest, stop_at=end - cycle + 12).received
                if not (got and got[-1].last):
                    got += probe.exchange([], stop_at=_PATIENCE).received
                accepts[signal.name] += accepted(got)
    bits = sum(signal.bits for signal in signals)
    return Outcome(bits, bits * len(moments), +accepts)
