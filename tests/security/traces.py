"""Compares the traces of a core's control signals between variants of one command."""

from random import Random

import numpy as np

from support.cores import beats_of, steps_of

# The probe shows these for the fault campaign; they carry the verdicts or data.
NOT_CONTROL = r".*\.(flags_q|first_q|raised_q|lowered_q)"


def varying(probe, design, method, variants, before=lambda inputs: [], until=None, behind=None):
    """Return the signals whose traces differ between the variants of a command's inputs.
    ``behind`` gives the beats of further commands, which are offered with no gap."""
    signals = sorted(set(probe.signals) - set(probe.named(NOT_CONTROL)))
    assert len(signals) > 250
    owners = np.array([signal.name for signal in signals for _ in range(signal.size)])
    start, first, names = probe.model.state(), None, set()
    for inputs in variants:
        probe.restore(start)
        probe.exchange(before(inputs))
        beats = beats_of(design, method, inputs) + (behind(inputs) if behind else [])
        if first is None:
            ready = probe.model.state()
            whole = probe.exchange(beats)
            assert min(map(len, whole.packets)) > 8, "every command must succeed"
            cycles = until(whole) if until else whole.idle_at
            probe.restore(ready)
        rows = probe.trace(signals, beats, cycles)[1]
        first = rows if first is None else first
        names.update(owners[(rows != first).any(axis=0)])
    probe.restore(start)
    return sorted(names)


def decapsulations(design):
    """One public key; secret vectors and z at random and at their extremes; right, nearly right
    and wholly wrong ciphertexts."""
    random, (_, _, step, *_) = Random(0), steps_of(design, 0)
    dk, c = step.inputs["secret_key"], step.inputs["ciphertext"]
    size = (len(dk) - 96) // 2
    nearly = [bytes([c[0] ^ 1]) + c[1:], c[:-1] + bytes([c[-1] ^ 1])]
    variants = [(dk, text) for text in (c, *nearly, *fillings(len(c), random))]
    for s, z in zip(fillings(size, random), fillings(32, random), strict=True):
        variants.append((s + dk[size:-32] + z, c))
    return [{"secret_key": key, "ciphertext": text} for key, text in variants]


def fillings(size, random):
    return [random.randbytes(size), bytes(size), b"\xff" * size, random.randbytes(size)]
