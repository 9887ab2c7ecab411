"""Gathers known-answer cases from files and folders. A file's content tells its format."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ringsmith.errors import InputError
from ringsmith.formats import acvp, cctv, files, rsp
from ringsmith.formats.cases import Case

LIMIT = 64 << 20
_IN_FOLDERS = re.compile(r".*\.(rsp|json)|ML-KEM.*\.txt", re.IGNORECASE)


def load(paths: Sequence[Path], assumed_scheme: str) -> list[Case]:
    cases: list[Case] = []
    documents: dict[Path, acvp.Document] = {}
    for path in _expand(paths):
        text = _text(path)
        if not text.strip():
            raise InputError(f"{path} is empty")
        if path.suffix.lower() == ".json" or re.match(r"\s*(\{|\[\s*\{)", text):
            content = files.parse_json(text, path)
            if isinstance(content, dict) and "keygen_sign" in content:
                cases += cctv.read_accumulated(content["keygen_sign"], str(path))
            elif document := acvp.parse(content, path):
                documents[path] = document
            elif path in paths:
                raise InputError(f"{path} has no testGroups, so it is not an ACVP vector set")
        elif rsp.recognizes(text):
            cases += rsp.read(text, str(path), assumed_scheme)
        else:
            cases += cctv.read(text, str(path))
    return cases + list(_join(documents))


def _text(path: Path) -> str:
    return (
        files.decode_text(files.read_bytes(path, LIMIT)).replace("\r\n", "\n").replace("\r", "\n")
    )


def _expand(paths: Sequence[Path]) -> list[Path]:
    """Return each file once, however often it is named."""
    found: dict[str, Path] = {}
    for path in paths:
        inside = (p for p in path.rglob("*") if _IN_FOLDERS.fullmatch(p.name) and p.is_file())
        for file in sorted(inside) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _join(documents: Mapping[Path, acvp.Document]) -> Iterator[Case]:
    prompts = {path: doc for path, doc in documents.items() if acvp.is_prompt(doc)}
    results = {path: doc for path, doc in documents.items() if path not in prompts}
    used = set()
    for path, prompt in prompts.items():
        fitting = [other for other, doc in results.items() if acvp.belong_together(prompt, doc)]
        fitting = [other for other in fitting if other.parent == path.parent] or fitting
        if len(fitting) > 1:
            raise InputError(f"{path} could go with {fitting[0]} or {fitting[1]}; name one pair")
        used.update(fitting)
        yield from acvp.read(
            prompt, results[fitting[0]] if fitting else _beside(path, prompt), str(path)
        )
    for path in results.keys() - used:
        raise InputError(f"{path} holds expected results; name its prompt.json too")


def _beside(path: Path, prompt: acvp.Document) -> acvp.Document | None:
    sibling = path.with_name("expectedResults.json")
    if not sibling.is_file():
        return None
    document = acvp.parse(files.parse_json(_text(sibling), sibling), sibling)
    return document if document and acvp.belong_together(prompt, document) else None
