"""With public inputs fixed, every handshake, address and sequencer state is the same in every
cycle, whatever the secrets."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from random import Random

import numpy as np

from ringsmith.check import block, variants
from ringsmith.check.case import Case, Counts, Effort, NotApplicable, require, some_of
from ringsmith.check.inputs import HASHED_BYTES, beats_of, exchange_of, fillings, hashes, sharings
from ringsmith.check.probe import Probe
from ringsmith.check.traces import Inputs, varying
from ringsmith.design import Design
from ringsmith.key_forms import Seed, Slot
from ringsmith.sim.stream import Beat

_DRAWING = ("encaps", "encrypt")
_DECRYPTING = ("decaps", "decrypt")
_FROM_A_KEY = ("decaps_seed", "load_secret_key", "decaps_slot")


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    if not design.commands:
        yield Case("the cycles of each operation", partial(block.constant_time, design))
        return
    if not any(map(commands_of, design.levels.values())):
        raise NotApplicable("it has no command whose secrets can vary while its public values stay")
    for level in effort.levels(design):
        for name in commands_of(level):
            for seed in range(effort.pick(1, 2, 10)):
                for how, shared in sharings(level, name).items():
                    title = f"{level.config.scheme} {name}{how}, seed {seed}"
                    yield Case(title, partial(_same_traces, design, level, name, seed, shared))


def commands_of(level: Design) -> list[str]:
    """Where the matrix is drawn by rejection, no two seeds take the same time to make a key, and
    that time is public. Such commands are left to the structural check."""
    names = [*_DRAWING, *_DECRYPTING, "sign", *hashes(level)]
    names += [] if "matrix" in level.releases else ["keygen"]
    names += _FROM_A_KEY if level.config.family == "ml-kem" else ()
    return [name for name in level.commands if name in names]


def _same_traces(design: Design, level: Design, name: str, seed: int, shared: bool) -> Counts:
    probe, inputs = Probe(design), _variants(level, name, seed)

    def load(own: Inputs) -> list[Beat]:
        values = {"secret_key": own.get("resident"), "slot": 0}
        return beats_of(level, "load_secret_key", values, shared) if "resident" in own else []

    with closing(probe.model):
        until = start_of_encoding(probe, level, inputs[0]) if name == "sign" else None
        differing = varying(probe, level, name, inputs, load, until, shared=shared)
    require(not differing, f"the secrets show in {some_of(differing)}")
    return {"commands": len(inputs)}


def _variants(level: Design, name: str, seed: int) -> Sequence[Inputs]:
    if name in hashes(level):
        return [{"message": text} for text in fillings(HASHED_BYTES, Random(seed))]
    steps = {step.method: step for step in exchange_of(level, seed)}
    if name == "sign":
        return variants.signings(level, seed)
    if name in (*_DRAWING, "keygen"):
        return variants.draws(steps[name], seed)
    cold = variants.decapsulations(level, seed, "decrypt" if name == "decrypt" else "decaps")
    if name == "decaps_seed":
        return [{**one, "secret_key": Seed(steps["keygen"].inputs["randomness"])} for one in cold]
    if name == "decaps_slot":
        return [{**one, "secret_key": Slot(0), "resident": one["secret_key"]} for one in cold]
    return [{**one, "slot": 0} for one in cold] if name == "load_secret_key" else cold


def start_of_encoding(probe: Probe, level: Design, inputs: Inputs) -> int:
    """Return the cycle at which signing's last program starts. From there on the hints, which the
    signature shows anyway, set the pace."""
    state, beats = probe.model.state(), beats_of(level, "sign", inputs)
    answered = probe.exchange(beats).received_at[0]
    probe.restore(state)
    programs = probe.trace(probe.named(r"u_phases\.program_o"), beats, answered)[1][:, 0]
    probe.restore(state)
    start = int(np.argmax(programs == programs[-1]))
    require(start > 0.8 * answered, "the trace would leave out much of the signing")
    return start
