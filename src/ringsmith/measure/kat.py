"""Runs known-answer cases on a simulated core."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from ringsmith import progress
from ringsmith.design import Design, fold
from ringsmith.errors import AttemptCapError, InputError, InvalidKeyError
from ringsmith.formats.cases import Accumulation, Case, Step
from ringsmith.sim import framing, open_core
from ringsmith.sim.model import Settings


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skips: Counter[str] = field(default_factory=Counter)  # reason -> cases


def run(design: Design, cases: Sequence[Case], settings: Settings) -> Tally:
    tally = Tally()
    for core, level, case in on_cores(design, cases, settings, tally.skips):
        faults = [f"{s.method}: {fault}" for s in case.steps if (fault := _fault(core, level, s))]
        if case.accumulation and not _accumulates(core, case.accumulation):
            faults.append("wrong digest")
        if faults:
            tally.failures.append(f"{case.name}: {'; '.join(faults)}")
        else:
            tally.passed += 1
    return tally


def on_cores(
    design: Design, cases: Sequence[Case], settings: Settings, skips: Counter[str]
) -> Iterator[tuple[Any, Design, Case]]:
    """Yield each case, cut down to the steps that the core has, with the core at its level.

    The cases that are left with no step are counted in ``skips``, by reason.
    """
    levels = {fold(name): level for name, level in design.levels.items()}
    runnable: dict[str, list[Case]] = {}
    for case in cases:
        if (level := levels.get(fold(case.scheme))) is None:
            skips[f"for {case.scheme}, not {design.config.scheme}"] += 1
            continue
        commands = [framing.command_name(step.method, step.inputs) for step in case.steps]
        steps = tuple(compress(case.steps, (name in level.commands for name in commands)))
        if case.accumulation and not {"keygen", "sign"} <= level.commands.keys():
            skips["a digest needs both keygen and sign"] += 1
        elif not steps and not case.accumulation:
            skips[case.skip or f"this core has no {commands[0]}"] += 1
        else:
            runnable.setdefault(level.config.scheme, []).append(replace(case, steps=steps))
    for name, own in runnable.items():
        level = design.levels[name]
        with open_core(level, settings) as core, progress.step(f"running {len(own)} {name} cases"):
            for case in own:
                yield core, level, case


def perform(core: Any, level: Design, step: Step) -> Any:
    """Return the result of a step, with zeros for the inputs that it leaves out."""
    sizes = framing.request_sizes(level, framing.command_name(step.method, step.inputs))
    spare = {name: bytes(sizes[name]) for name in ("randomness", "ciphertext") if name in sizes}
    return getattr(core, step.method)(**spare | dict(step.inputs))


def _accumulates(core: Any, wanted: Accumulation) -> bool:
    seeds, state = hashlib.shake_128().digest(32 * wanted.rounds), hashlib.shake_128()
    for at in range(0, len(seeds), 32):
        keys = core.keygen(randomness=seeds[at : at + 32])
        state.update(keys.public_key)
        state.update(core.sign(keys.secret_key, b"", deterministic=True).signature)
    return state.digest(32) == wanted.digest


def _fault(core: Any, design: Design, step: Step) -> str:
    try:
        result = perform(core, design, step)
    except (InputError, AttemptCapError) as error:
        return "" if step.refused and isinstance(error, InvalidKeyError) else str(error)
    if step.refused:
        return "the core took a key that it must refuse"
    wrong = [name for name, value in step.expected.items() if getattr(result, name) != value]
    if wrong == ["valid"]:
        return f"the core {'accepted an invalid' if result.valid else 'refused a valid'} signature"
    return f"wrong {' and '.join(wrong)}" if wrong else ""
