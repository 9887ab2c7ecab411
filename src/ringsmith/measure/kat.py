"""Runs known-answer cases on a simulated core."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ringsmith import progress
from ringsmith.design import Design
from ringsmith.errors import AttemptCapError, InputError, InvalidKeyError
from ringsmith.formats.cases import Accumulation, Case, Step
from ringsmith.options import fold
from ringsmith.sim import framing, open_core
from ringsmith.sim.model import Settings


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skips: Counter[str] = field(default_factory=Counter)  # reason -> cases


def run(design: Design, cases: Sequence[Case], settings: Settings) -> Tally:
    """A case runs those of its steps that the core has, and is skipped if it has none."""
    tally, runnable = Tally(), []
    for case in cases:
        steps = [step for step in case.steps if step.method in design.commands]
        if fold(case.scheme) != fold(design.config.scheme):
            tally.skips[f"for {case.scheme}, not {design.config.scheme}"] += 1
        elif case.accumulation and not {"keygen", "sign"} <= design.commands.keys():
            tally.skips["a digest needs both keygen and sign"] += 1
        elif not steps and not case.accumulation:
            tally.skips[case.skip or f"this core has no {case.steps[0].method}"] += 1
        else:
            runnable.append((case, steps))
    if not runnable:
        return tally
    with open_core(design, settings) as core, progress.step(f"running {len(runnable)} cases"):
        for case, steps in runnable:
            faults = [f"{s.method}: {fault}" for s in steps if (fault := _fault(core, design, s))]
            if case.accumulation and not _accumulates(core, case.accumulation):
                faults.append("wrong digest")
            if faults:
                tally.failures.append(f"{case.name}: {'; '.join(faults)}")
            else:
                tally.passed += 1
    return tally


def _accumulates(core: Any, wanted: Accumulation) -> bool:
    seeds, state = hashlib.shake_128().digest(32 * wanted.rounds), hashlib.shake_128()
    for at in range(0, len(seeds), 32):
        keys = core.keygen(randomness=seeds[at : at + 32])
        state.update(keys.public_key)
        state.update(core.sign(keys.secret_key, b"", deterministic=True).signature)
    return state.digest(32) == wanted.digest


def _fault(core: Any, design: Design, step: Step) -> str:
    sizes = framing.request_sizes(design, step.method)
    inputs = {name: bytes(size) for name, size in sizes.items()} | dict(step.inputs)
    try:
        result = getattr(core, step.method)(**inputs)
    except (InputError, AttemptCapError) as error:
        return "" if step.refused and isinstance(error, InvalidKeyError) else str(error)
    if step.refused:
        return "the core took a key that it must refuse"
    wrong = [name for name, value in step.expected.items() if getattr(result, name) != value]
    if wrong == ["valid"]:
        return f"the core {'accepted an invalid' if result.valid else 'refused a valid'} signature"
    return f"wrong {' and '.join(wrong)}" if wrong else ""
