"""Compares the traces of a core's control signals between variants of one command."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ringsmith.check.case import require
from ringsmith.check.inputs import beats_of
from ringsmith.check.probe import DATA, Probe
from ringsmith.design import Design
from ringsmith.protocol import WORD_BYTES
from ringsmith.sim.stream import Beat

Inputs = Mapping[str, Any]
Beats = Callable[[Inputs], list[Beat]]

_LEAST_SIGNALS = 100  # the smallest core has more, so with fewer the probe has gone blind


def varying(
    probe: Probe,
    level: Design,
    method: str,
    variants: Sequence[Inputs],
    before: Beats = lambda _: [],
    until: int | None = None,
    behind: Beats = lambda _: [],
    shared: bool = False,
) -> list[str]:
    """Return the signals whose traces differ between the variants of a command's inputs.

    ``before`` gives commands to run first, and ``behind`` some to offer with no gap. The traces
    run until the core is idle, or ``until`` that cycle. ``shared`` sends the secrets in shares.
    """
    signals = sorted(set(probe.signals) - set(probe.named(DATA)))
    require(len(signals) >= _LEAST_SIGNALS, f"only {len(signals)} signals can be traced")
    owners = np.array([signal.name for signal in signals for _ in range(signal.size)])
    start = probe.model.state()

    def prepare(inputs: Inputs) -> list[Beat]:
        probe.restore(start)
        probe.exchange(before(inputs))
        return beats_of(level, method, inputs, shared) + behind(inputs)

    whole = probe.exchange(prepare(variants[0]))
    shortest = min(map(len, whole.packets), default=0)
    require(shortest > WORD_BYTES, f"{method} failed, so its trace is short")
    traces = (probe.trace(signals, prepare(one), until or whole.idle_at)[1] for one in variants)
    first = next(traces)
    names = {str(name) for rows in traces for name in owners[(rows != first).any(axis=0)]}
    probe.restore(start)
    return sorted(names)
