"""Commands that run one operation on files: keygen, encaps and decaps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ringsmith import progress
from ringsmith.cli import common
from ringsmith.design import Design
from ringsmith.errors import InputError
from ringsmith.formats import files, values
from ringsmith.formats.values import Format
from ringsmith.sim import framing, open_core

In = Annotated[Path, typer.Option(metavar="FILE", help="To read, raw or in hex.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="To write.")]
Form = Annotated[Format, typer.Option("--format", help="Of the files written.")]
KeyForm = Annotated[
    Format, typer.Option("--format", help="Scripts should name it: the default may become PEM.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing secret key.")]


def keygen(
    scheme: common.Scheme,
    public_key: Out,
    secret_key: Out,
    form: KeyForm = Format.RAW,
    force: Force = False,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Make a key pair on the simulated core."""
    outputs = {"secret_key": secret_key, "public_key": public_key}
    _operate(common.compile_design(scheme, profile, options), "keygen", {}, outputs, form, force)


def encaps(
    scheme: common.Scheme,
    public_key: In,
    ciphertext: Out,
    shared_secret: Out,
    form: Form = Format.RAW,
    force: Force = False,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Make a shared secret and its ciphertext on the simulated core."""
    design = common.compile_design(scheme, profile, options)
    outputs = {"shared_secret": shared_secret, "ciphertext": ciphertext}
    _operate(design, "encaps", {"public_key": public_key}, outputs, form, force)


def decaps(
    scheme: common.Scheme,
    secret_key: In,
    ciphertext: In,
    shared_secret: Out,
    form: Form = Format.RAW,
    force: Force = False,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Recover a shared secret on the simulated core."""
    design = common.compile_design(scheme, profile, options)
    inputs = {"secret_key": secret_key, "ciphertext": ciphertext}
    _operate(design, "decaps", inputs, {"shared_secret": shared_secret}, form, force)


def _operate(
    design: Design,
    method: str,
    inputs: Mapping[str, Path],
    outputs: Mapping[str, Path],
    form: Format,
    force: bool,
) -> None:
    sizes = framing.request_sizes(design, method)
    arguments = {
        name: values.read(
            path, sizes[name], f"the {name.replace('_', ' ')} of {design.config.scheme}"
        )
        for name, path in inputs.items()
    }
    plan = {
        name: files.Output(path, secret="secret" in name, replace=force or name != "secret_key")
        for name, path in outputs.items()
    }
    files.check_outputs(list(plan.values()), list(inputs.values()))
    if not force:
        _spare_secret_keys(design, outputs)
    with open_core(design) as core:
        result = getattr(core, method)(**arguments)
    files.write_all([(plan[name], values.encode(getattr(result, name), form)) for name in plan])
    progress.say(f"{method} took {result.cycles:,} cycles")


def _spare_secret_keys(design: Design, outputs: Mapping[str, Path]) -> None:
    """Two swapped arguments must not cost a key."""
    fields = (f for c in design.commands.values() for f in (*c.request, *c.response))
    size = max((field.size for field in fields if field.name == "secret_key"), default=-1)
    for path in outputs.values():
        if values.holds_secret_key(path, size):
            raise InputError(f"{path} looks like a secret key; pass --force to replace it")
