"""NIST's ACVP JSON: a prompt joined with its expected results on ``tcId``."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ringsmith.errors import InputError
from ringsmith.formats.cases import Case, Record, Step, decaps_step, encaps_step, keygen_step

Document = Mapping[str, Any]

_KEY_CHECKS = {
    "encapsulationKeyCheck": ("encaps", "public_key", "ek"),
    "decapsulationKeyCheck": ("decaps", "secret_key", "dk"),
}


def parse(text: str, path: Path) -> Document | None:
    """Return the vector set in a JSON text, or None if it is JSON of another kind."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if isinstance(document, list) and document:  # the protocol puts a version record first
        document = document[-1]
    if not isinstance(document, dict) or "testGroups" not in document:
        return None
    groups = document["testGroups"]
    if not _is_table(groups) or not all(_is_table(group.get("tests")) for group in groups):
        raise InputError(f"{path}: testGroups must list groups that each list tests")
    ids = [test.get("tcId") for group in groups for test in group["tests"]]
    if not all(isinstance(id_, int) for id_ in ids) or len(set(ids)) != len(ids):
        raise InputError(f"{path}: every test needs a whole number of its own as tcId")
    return document


def _is_table(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def is_prompt(document: Document) -> bool:
    groups = document["testGroups"]
    return not groups or any("testType" in group or "parameterSet" in group for group in groups)


def belong_together(prompt: Document, results: Document) -> bool:
    names = ("vsId", "algorithm", "mode", "revision")
    return all(results.get(name, prompt.get(name)) == prompt.get(name) for name in names)


def read(prompt: Document, results: Document | None, file: str) -> Iterator[Case]:
    """Without ``results`` the prompt must hold the answers too, as an internal projection does."""
    answers = {t["tcId"]: t for g in (results or prompt)["testGroups"] for t in g["tests"]}
    hint = "" if results else " (no expectedResults.json goes with it)"
    for group in prompt["testGroups"]:
        scheme = str(group.get("parameterSet", prompt.get("algorithm")))
        function = str(group.get("function", prompt.get("mode")))
        for test in group["tests"]:
            name = f"{file}, tcId {test['tcId']}"
            record = Record(name + hint, {**group, **test, **answers.get(test["tcId"], {})})
            if prompt.get("algorithm") != "ML-KEM":
                yield Case(name, scheme, skip=f"no core reads {prompt.get('algorithm')} cases")
            elif group.get("keyFormat") == "seed":
                yield Case(name, scheme, skip="the key is a seed, and the core takes expanded keys")
            else:
                yield Case(name, scheme, (_step(function, record),))


def _step(function: str, case: Record) -> Step:
    if function == "keyGen":
        return keygen_step(case["d"] + case["z"], case["ek"], case["dk"])
    if function == "encapsulation":
        return encaps_step(case["ek"], case["m"], case["c"], case["k"])
    if function == "decapsulation":
        return decaps_step(case["dk"], case["c"], case["k"])
    if function not in _KEY_CHECKS:
        raise InputError(f"{case.place}: unknown function {function[:40]!r}")
    passes = case.values.get("testPassed")
    if not isinstance(passes, bool):
        raise InputError(f"{case.place}: testPassed must be true or false")
    method, field, name = _KEY_CHECKS[function]
    return Step(method, {field: case[name]}, refused=not passes)
