"""Commands that run one operation on files: keygen, encaps, decaps, sign and verify."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import ringsmith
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
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Make a key pair on the simulated core."""
    design = common.compile_design(scheme, profile, options, level)
    design = _only_level(design, "keygen")
    seed = os.urandom(framing.request_sizes(design, "keygen")["randomness"])
    scheme, form = design.config.scheme, keys.choose_format(design.config.scheme, form)
    plan = _plan(design, {"secret_key": secret_key, "public_key": public_key}, [], force, "keygen")
    pair = _run(design, "keygen", randomness=seed)
    files.write_all([(plan[n], keys.encode(scheme, n, getattr(pair, n), seed, form)) for n in plan])


def encaps(
    scheme: common.Scheme,
    public_key: KeyIn,
    ciphertext: Out,
    shared_secret: Out,
    form: Form = Format.RAW,
    force: Force = False,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Make a shared secret and its ciphertext on the simulated core."""
    design = common.compile_design(scheme, profile, options, level)
    outputs = {"shared_secret": shared_secret, "ciphertext": ciphertext}
    plan = _plan(design, outputs, [public_key], force, "encaps")
    design, key = _read_key(design, "encaps", "public_key", public_key)
    _write(plan, _run(design, "encaps", public_key=key), form)


def decaps(
    scheme: common.Scheme,
    secret_key: KeyIn,
    ciphertext: In,
    shared_secret: Out,
    form: Form = Format.RAW,
    force: Force = False,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Recover a shared secret on the simulated core."""
    design = common.compile_design(scheme, profile, options, level)
    plan = _plan(
        design, {"shared_secret": shared_secret}, [secret_key, ciphertext], force, "decaps"
    )
    design, key = _read_key(design, "decaps", "secret_key", secret_key)
    size = framing.request_sizes(design, "decaps")["ciphertext"]
    value = values.read(ciphertext, size, f"the ciphertext of {design.config.scheme}")
    _write(plan, _run(design, "decaps", secret_key=key, ciphertext=value), form)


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
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Sign a file on the simulated core."""
    design = common.compile_design(scheme, profile, options, level)
    plan = _plan(design, {"signature": signature}, [secret_key, message], force, "sign")
    with files.open_binary(message) as file:
        how = {"context": os.fsencode(context), "prehash": prehash, "deterministic": deterministic}
        design, key = _read_key(design, "sign", "secret_key", secret_key)
        _write(plan, _run(design, "sign", secret_key=key, message=file, **how), form)


def verify(
    scheme: common.Scheme,
    public_key: KeyIn,
    message: Message,
    signature: In,
    context: Context = "",
    prehash: Prehash = None,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Check a file's signature on the simulated core; the exit status is 1 if it is invalid."""
    design = common.compile_design(scheme, profile, options, level)
    design, key = _read_key(design, "verify", "public_key", public_key)
    data = files.read_bytes(signature, values.LIMIT)
    size = framing.request_sizes(design, "verify")["signature"]
    value = values.decode(data, size) or data
    with files.open_binary(message) as file:
        how = {"context": os.fsencode(context), "prehash": prehash}
        check = _run(design, "verify", public_key=key, message=file, signature=value, **how)
    if len(value) != size:
        progress.say(str(values.wrong_size(signature, data, size, "a signature")))
    print("valid" if check else "invalid")
    if not check:
        raise typer.Exit(1)


def _run(design: Design, method: str, **arguments: object) -> Any:
    with open_core(design) as core:
        result = getattr(core, method)(**arguments)
    progress.say(f"{method} took {result.cycles:,} cycles")
    return result


def _only_level(design: Design, what: str) -> Design:
    first, *others = (levels := common.levels(design)).values()
    if others:
        numbers = ", ".join(name.rpartition("-")[2] for name in levels)
        raise InputError(f"{what} on {design.config.scheme} needs --level, one of {numbers}")
    return first


def _read_key(design: Design, method: str, name: str, path: Path) -> tuple[Design, object]:
    """Return the core at the level of the key in a file, and that key as the core takes it."""
    levels = common.levels(design)
    sizes = {scheme: framing.request_sizes(one, method)[name] for scheme, one in levels.items()}
    key = keys.read(path, name, sizes)
    design = levels[key.scheme] if key.scheme else _only_level(design, f"the bare seed in {path}")
    if key.seed is None:
        return design, key.value
    if key.value is not None and key.value != _expand(design, key.seed):
        raise InvalidKeyError(f"{path} holds a seed and an expanded key that disagree")
    seed = ringsmith.Seed(key.seed)
    if framing.command_name(method, {name: seed}) in design.commands:
        return design, seed
    return design, key.value or _expand(design, key.seed)


def _expand(design: Design, seed: bytes) -> bytes:
    """Run a seed through keygen, on another core if this one has none."""
    if "keygen" not in design.commands:
        config = design.config
        design = catalog.compile_design(catalog.configure(config.scheme, **config.options))
    return bytes(_run(design, "keygen", randomness=seed).secret_key)


def _plan(
    design: Design, outputs: Mapping[str, Path], inputs: Sequence[Path], force: bool, method: str
) -> dict[str, files.Output]:
    """Refuse bad outputs before the slow work. Two swapped arguments must not cost a key."""
    levels = design.levels.values()
    framing.find_command(next(iter(levels)), method)
    plan = {
        name: files.Output(path, secret="secret" in name, replace=force or name != "secret_key")
        for name, path in outputs.items()
    }
    files.check_outputs(list(plan.values()), inputs)
    commands = (command for level in levels for command in level.commands.values())
    sizes = [f.size for c in commands for f in (*c.request, *c.response) if f.name == "secret_key"]
    sizes.append(keys.seed_size(design.config.scheme) or -1)
    for path in outputs.values():
        if not force and keys.holds_secret_key(path, sizes):
            raise InputError(f"{path} looks like a secret key; pass --force to replace it")
    return plan


def _write(plan: Mapping[str, files.Output], result: object, form: Format) -> None:
    files.write_all([(plan[name], values.encode(getattr(result, name), form)) for name in plan])
