"""Records what the gates of a masked core open, with none of them forced."""

from collections import defaultdict
from random import Random

import numpy as np

from ringsmith.check.masking import leakage, statistics
from ringsmith.check.masking.simulator import RUNS
from ringsmith.sim import framing, message

ENTROPY = Random(1).randbytes(32 * RUNS)
SEEDS = [{"entropy": ENTROPY[at : at + 32]} for at in range(0, len(ENTROPY), 32)]


def words(data):
    return np.frombuffer(data, "<u8").tolist()


def fields(data, bits):
    number = int.from_bytes(data, "little")
    return [(number >> at) % 2**bits for at in range(0, 8 * len(data), bits)]


def _numbers(wires, bits):
    """Turn [bit, word of 64 cores] into [number, core]."""
    cores = np.unpackbits(wires.view(np.uint8), axis=1, bitorder="little").astype(np.uint64)
    weights = np.uint64(1) << np.arange(bits, dtype=np.uint64)
    return weights @ cores.reshape(-1, bits, RUNS)


def opened_by(design, command, inputs, widths=None):
    """Return [number, core] of what each unit opens, its lanes in turn. ``widths`` has the bits of
    a number, for the units that open several at a time. Every core has masks of its own."""
    random, opened, lanes = Random(0), {}, defaultdict(list)
    packets = [
        next(message.packets(design, command, own, shared=True, entropy=random.randbytes))
        for own in (inputs if isinstance(inputs, list) else [inputs] * RUNS)
    ]
    responses = leakage.bench_of(design).exchange(packets, opened=opened)
    framing.parse(design.commands[command], packets[0], responses[0])  # it raises unless OK
    for gate, values in sorted(opened.items()):
        unit = "summands" if "u_summands" in gate else gate.split(".")[1]
        bits = (widths or {}).get(unit, len(values[0]))
        lanes[unit].append(np.stack([_numbers(value, bits) for value in values]))
    return {unit: np.concatenate(own, axis=1).reshape(-1, RUNS) for unit, own in lanes.items()}


def public(found, unit):
    """What is public does not depend on a mask."""
    values = found.get(unit, np.zeros((0, RUNS)))
    assert (values == values[:, :1]).all(), f"what {unit} opens depends on a mask"
    return values[:, 0].tolist()


def assert_uniform(values, q):
    """In up to 4,096 classes of residues."""
    classes = min(q, 4096)
    counts = np.bincount(values.ravel().astype(np.int64) * classes // q)
    uniform = np.random.default_rng(0).multinomial(values.size, [1 / classes] * classes)
    assert len(counts) == classes
    assert statistics.pearson(np.stack([counts, uniform])) < statistics.threshold(1)
