"""Commands that run one operation on files: keygen, encaps, decaps, sign and verify."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ringsmith import catalog, progress
from ringsmith.cli import common
from ringsmith.design import Design
from ringsmith.errors import InputError, InvalidKeyError
from ringsmith.formats import files, keys, values
from ringsmith.formats.keys import KeyFormat
from ringsmith.formats.values import Format
from ringsmith.sim import framing, open_core

In = Annotated[Path, typer.Option(metavar="FILE", help="To read, raw or in hex.")]
KeyIn = Annotated[Path, typer.Option(metavar="FILE", help="To read: PEM, DER, raw or hex.")]
Message = Annotated[Path, typer.Option(metavar="FILE", help="To read, as it is; of any size.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="To write.")]
Form = Annotated[Format, typer.Option("--format", help="Of the files written.")]
KeyForm = Annotated[
    KeyFormat | None,
    typer.Option("--format", help="[default: pem if the scheme has an OID, else raw]"),
]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing secret key.")]
Context = Annotated[str, typer.Option(metavar="TEXT", help="Up to 255 bytes.")]
Prehash = Annotated[
    str | None, typer.Option(metavar="HASH", help="HashML-DSA with this, such as SHA2-512.")
]


def keygen(
    scheme: common.Scheme,
    public_key: Out,
    secret_key: Out,
    form: KeyForm = None,
    force: Force = False,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Make a key pair on the simulated core."""
    design = common.compile_design(scheme, profile, options)
    seed = os.urandom(framing.request_sizes(design, "keygen")["randomness"])
    scheme, form = design.config.scheme, keys.choose_format(design.config.scheme, form)
    plan = _plan(design, {"secret_key": secret_key, "public_key": public_key}, [], force)
    pair = _run(design, "keygen", randomness=seed)
    files.write_all([(plan[n], keys.encode(scheme, n, getattr(pair, n), seed, form)) for n in plan])


def encaps(
    scheme: common.Scheme,
    public_key: KeyIn,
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
    secret_key: KeyIn,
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


def sign(
    scheme: common.Scheme,
    secret_key: KeyIn,
    message: Message,
    signature: Out,
    context: Context = "",
    prehash: Prehash = None,
    deterministic: Annotated[
        bool, typer.Option("--deterministic", help="Use no randomness.")
    ] = False,
    form: Form = Format.RAW,
    force: Force = False,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Sign a file on the simulated core."""
    design = common.compile_design(scheme, profile, options)
    framing.find_command(design, "sign")
    plan = _plan(design, {"signature": signature}, [secret_key, message], force)
    with files.open_binary(message) as file:
        how = {"context": os.fsencode(context), "prehash": prehash, "deterministic": deterministic}
        inputs = _read(design, "sign", {"secret_key": secret_key})
        _write(plan, _run(design, "sign", message=file, **inputs, **how), form)


def verify(
    scheme: common.Scheme,
    public_key: KeyIn,
    message: Message,
    signature: In,
    context: Context = "",
    prehash: Prehash = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Check a file's signature on the simulated core; the exit status is 1 if it is invalid."""
    design = common.compile_design(scheme, profile, options)
    inputs = _read(design, "verify", {"public_key": public_key})
    data = files.read_bytes(signature, values.LIMIT)
    size = framing.request_sizes(design, "verify")["signature"]
    inputs["signature"] = values.decode(data, size) or data
    with files.open_binary(message) as file:
        how = {"context": os.fsencode(context), "prehash": prehash}
        check = _run(design, "verify", message=file, **inputs, **how)
    if len(inputs["signature"]) != size:
        progress.say(str(values.wrong_size(signature, data, size, "a signature")))
    print("valid" if check else "invalid")
    if not check:
        raise typer.Exit(1)


def _operate(
    design: Design,
    method: str,
    inputs: Mapping[str, Path],
    outputs: Mapping[str, Path],
    form: Format,
    force: bool,
) -> None:
    framing.find_command(design, method)
    plan = _plan(design, outputs, list(inputs.values()), force)
    _write(plan, _run(design, method, **_read(design, method, inputs)), form)


def _run(design: Design, method: str, **arguments: object) -> Any:
    with open_core(design) as core:
        result = getattr(core, method)(**arguments)
    progress.say(f"{method} took {result.cycles:,} cycles")
    return result


def _read(design: Design, method: str, inputs: Mapping[str, Path]) -> dict[str, bytes]:
    scheme, sizes, found = design.config.scheme, framing.request_sizes(design, method), {}
    for name, path in inputs.items():
        if name.endswith("_key"):
            found[name] = _expanded(design, keys.read(path, scheme, name, sizes[name]), path)
        else:
            found[name] = values.read(path, sizes[name], f"the {name} of {scheme}")
    return found


def _expanded(design: Design, key: keys.Key, path: Path) -> bytes:
    """Cores take expanded keys, so a seed first goes through keygen, on another core if need be."""
    if key.seed is None:
        assert key.value is not None, "a key file holds a key or a seed"
        return key.value
    if "keygen" not in design.commands:
        config = design.config
        design = catalog.compile_design(catalog.configure(config.scheme, **config.options))
    if len(key.seed) != (size := framing.request_sizes(design, "keygen")["randomness"]):
        raise InvalidKeyError(f"{path} holds a seed of {len(key.seed)} bytes, where {size} are due")
    secret_key: bytes = _run(design, "keygen", randomness=key.seed).secret_key
    if key.value not in (None, secret_key):
        raise InvalidKeyError(f"{path} holds a seed and an expanded key that disagree")
    return secret_key


def _plan(
    design: Design, outputs: Mapping[str, Path], inputs: Sequence[Path], force: bool
) -> dict[str, files.Output]:
    """Refuse bad outputs before the slow work. Two swapped arguments must not cost a key."""
    plan = {
        name: files.Output(path, secret="secret" in name, replace=force or name != "secret_key")
        for name, path in outputs.items()
    }
    files.check_outputs(list(plan.values()), inputs)
    fields = (f for c in design.commands.values() for f in (*c.request, *c.response))
    size = max((field.size for field in fields if field.name == "secret_key"), default=-1)
    for path in outputs.values():
        if not force and keys.holds_secret_key(path, size):
            raise InputError(f"{path} looks like a secret key; pass --force to replace it")
    return plan


def _write(plan: Mapping[str, files.Output], result: object, form: Format) -> None:
    files.write_all([(plan[name], values.encode(getattr(result, name), form)) for name in plan])
