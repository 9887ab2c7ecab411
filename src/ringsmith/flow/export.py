"""Writes a design as a directory that stands alone."""

import hashlib
import json
import os
import re
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ringsmith import __version__, cache, catalog, protocol
from ringsmith.design import Command, Config, Design
from ringsmith.errors import ConfigError, InputError

FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_EXTRAS = (_MANIFEST, "README.md", "files.f")
_PREFIX = re.compile(r"(?<![\w$])rs_")
# A comment that opens with one of these is read as a directive, and comments name modules.
_DIRECTIVES = ("verilator", "synopsys", "synthesis", "pragma", "cadence", "ambit")


def default_name(config: Config) -> str:
    """Return a prefix that no other configuration gets."""
    name = re.sub(r"\W", "_", config.scheme)
    try:
        if config == catalog.configure(config.scheme):
            return name
    except ConfigError:  # a design from outside the catalog has no defaults
        return name
    options = json.dumps([sorted(config.options.items()), config.operations])
    return f"{name}_{hashlib.sha256(options.encode()).hexdigest()[:6]}"


def renamed(design: Design, name: str | None = None) -> tuple[str, dict[str, str]]:
    """Return the top and the sources, with ``name`` in place of the prefix ``rs``."""
    name = default_name(design.config) if name is None else name
    if len(name) > 48 or not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*_?", name):
        raise InputError(
            f"the name {name!r} must be a letter, then letters, digits and single underscores, "
            "48 characters at most"
        )
    if name.lower().startswith(_DIRECTIVES):
        raise InputError(f"the name {name!r} starts with a word that tools read as a directive")
    prefix = name.removesuffix("_") + "_"
    sources = {
        "rtl/" + _PREFIX.sub(prefix, path): _PREFIX.sub(prefix, text)
        for path, text in design.sources.items()
    }
    return _PREFIX.sub(prefix, design.top), sources


def plan(design: Design, name: str | None = None) -> dict[str, str]:
    """Return relative path -> text of every file of an export."""
    top, sources = renamed(design, name)
    manifest: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "generator": f"ringsmith {__version__}",
        "scheme": design.config.scheme,
        "options": dict(design.config.options),
        "operations": list(design.config.operations),
        "top": top,
        "sources": list(sources),
    }
    if design.commands:
        commands = design.commands.values()
        manifest |= {
            "protocol_version": protocol.VERSION,
            "parameter_set": design.parameter_set,
            "largest_response": protocol.WORD_BYTES + max(c.response_bytes for c in commands),
            "commands": {method: _describe(c) for method, c in design.commands.items()},
        }
    return {
        **sources,
        _MANIFEST: json.dumps(manifest, indent=2) + "\n",
        "README.md": _readme(design, top),
        "files.f": "".join(f"{path}\n" for path in sources),
    }


def _describe(command: Command) -> dict[str, Any]:
    forms = {protocol.Form(code).label: int(code) for code in command.message_forms}
    return asdict(command) | {"message_forms": forms}


def export(design: Design, directory: Path, name: str | None = None) -> dict[str, Any]:
    """Write an export, whole or not at all, and return its manifest.

    The directory must be new, empty, or an earlier export with nothing added to it.
    """
    files = plan(design, name)
    try:
        target = Path(os.path.realpath(directory))
        if Path.cwd().is_relative_to(target):
            raise InputError(f"{directory} is or holds the current directory; name a new one")
        if target.exists():
            _check_replaceable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".ringsmith-", dir=target.parent) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            cache.write_tree(new, files)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    except OSError as error:
        raise InputError(f"cannot write {directory}: {error.strerror}") from error
    manifest: dict[str, Any] = json.loads(files[_MANIFEST])
    return manifest


def _check_replaceable(target: Path) -> None:
    if not target.is_dir():
        raise InputError(f"{target} exists and is not a directory")
    if not any(target.iterdir()):
        return
    try:
        manifest = json.loads((target / _MANIFEST).read_bytes())
        if not manifest["generator"].startswith("ringsmith "):
            raise ValueError
        ours = {Path(name) for name in (*manifest["sources"], *_EXTRAS)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{target} is not empty and is not an export; name a new one") from None
    ours |= {parent for path in ours for parent in path.parents}
    for path in target.rglob("*"):
        if path.relative_to(target) not in ours:
            raise InputError(f"{path} is not part of the earlier export; move it away first")


def _readme(design: Design, top: str) -> str:
    config = design.config
    options = [f"{name}={value}" for name, value in config.options.items()]
    lines = [
        f"# {top}",
        "",
        f"The `{config.scheme}` core, generated by ringsmith {__version__}. Licence: Apache-2.0.",
        "",
        f"Options: `{' '.join([*options, 'operations=' + ','.join(config.operations)])}`",
        "",
        f"Compile the SystemVerilog files in the order of `files.f` and instantiate `{top}`; the",
        "comment at the head of its file describes the ports. No include path or vendor IP is",
        "needed. Define `SYNTHESIS`, as synthesis tools do, to leave out the assertions.",
    ]
    if design.commands:
        lines += [
            "",
            "A command is one AXI4-Stream packet of 64-bit words, first byte in the low lane: a",
            f"header word (byte 0 the code, byte 1 the parameter set, here {design.parameter_set},",
            "bytes 6 and 7 a tag, the rest zero), then the fields. The response is a status word",
            f"(bits 15:0 are {protocol.Status.OK:#x} for success, bits 47:24 count the payload's",
            "bytes), then the payload. Use a payload only if all of it arrived. `docs/protocol.md`",
            "in ringsmith has the rest. Fields are given as offset+size, in bytes:",
            "",
            "| operation | code | command | response |",
            "|---|---|---|---|",
        ]
        for method, command in design.commands.items():
            request, response = (
                ", ".join(f"`{field.name}` {field.offset}+{field.size}" for field in fields)
                for fields in (command.request, command.response)
            )
            lines.append(f"| `{method}` | {command.code} | {request} | {response} |")
        if forms := sorted({form for c in design.commands.values() for form in c.message_forms}):
            names = ", ".join(f"{form:d} {protocol.Form(form).label}" for form in forms)
            lines += [
                "",
                "To sign or verify, follow the fields with the context, padded to whole words, and",
                "the message. Header bits 39:32 give the context's length, bit 21 says that the",
                "message goes on in another packet, and bits 19:18 give its form:",
                f"{names}.",
            ]
    return "\n".join(lines) + "\n"
