"""NIST's ACVP JSON: a prompt joined with its expected results on ``tcId``."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ringsmith.errors import InputError
from ringsmith.formats.cases import (
    Case,
    Record,
    Step,
    decaps_step,
    encaps_step,
    keygen_step,
    sign_step,
    verify_step,
)

Document = Mapping[str, Any]

_KEY_CHECKS = {
    "encapsulationKeyCheck": ("encaps", "public_key", "ek"),
    "decapsulationKeyCheck": ("decaps", "secret_key", "dk"),
}


def parse(document: Any, path: Path) -> Document | None:
    """Return the vector set in a JSON value, or None if it is JSON of another kind."""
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
    step = {"ML-KEM": _kem_step, "ML-DSA": _dsa_step}.get(str(prompt.get("algorithm")))
    for group in prompt["testGroups"]:
        scheme = str(group.get("parameterSet", prompt.get("algorithm")))
        function = str(group.get("function", prompt.get("mode")))
        for test in group["tests"]:
            name = f"{file}, tcId {test['tcId']}"
            record = Record(name + hint, {**group, **test, **answers.get(test["tcId"], {})})
            if step is None:
                yield Case(name, scheme, skip=f"no core reads {prompt.get('algorithm')} cases")
            elif group.get("keyFormat") == "seed":
                yield Case(name, scheme, skip="the key is a seed, and the core takes expanded keys")
            else:
                yield Case(name, scheme, (step(function, record),))


def _kem_step(function: str, case: Record) -> Step:
    if function == "keyGen":
        return keygen_step(case["d"] + case["z"], case["ek"], case["dk"])
    if function == "encapsulation":
        return encaps_step(case["ek"], case["m"], case["c"], case["k"])
    if function == "decapsulation":
        return decaps_step(case["dk"], case["c"], case["k"])
    if function not in _KEY_CHECKS:
        raise InputError(f"{case.place}: unknown function {function[:40]!r}")
    method, field, name = _KEY_CHECKS[function]
    return Step(method, {field: case[name]}, refused=not case.flag("testPassed"))


def _dsa_step(mode: str, case: Record) -> Step:
    if mode == "keyGen":
        return keygen_step(case["seed"], case["pk"], case["sk"])
    if mode not in ("sigGen", "sigVer"):
        raise InputError(f"{case.place}: unknown mode {mode[:40]!r}")
    message, how = _message(case)
    if mode == "sigVer":
        signature = case.maybe_empty("signature")
        return verify_step(case["pk"], message, signature, case.flag("testPassed"), **how)
    rnd = bytes(32) if case.flag("deterministic") else case["rnd"]
    return sign_step(case["sk"], message, case["signature"], randomness=rnd, **how)


def _message(case: Record) -> tuple[bytes, dict[str, Any]]:
    """Return the message, and the keywords that say how it is signed."""
    # Sets that predate the external interfaces name none.
    interface = case.values.get("signatureInterface", "internal")
    if interface == "internal":
        if "externalMu" in case and case.flag("externalMu"):
            return case["mu"], {"interface": "external-mu"}
        return case.maybe_empty("message"), {"interface": "internal"}
    if interface != "external" or case.values.get("preHash") not in ("pure", "preHash"):
        raise InputError(f"{case.place}: unknown signatureInterface or preHash")
    how: dict[str, Any] = {"context": case.maybe_empty("context")}
    if case.values["preHash"] == "preHash":
        if "hashAlg" not in case:
            raise InputError(f"{case.place}: no value for hashAlg")
        how["prehash"] = str(case.values["hashAlg"])
    return case.maybe_empty("message"), how
