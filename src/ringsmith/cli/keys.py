"""Commands that run one operation on files: keygen, public-key, encaps, decaps, sign, verify."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import ringsmith
from ringsmith import key_checks, parts, progress
from ringsmith.cli import common
from ringsmith.design import Design, fold
from ringsmith.errors import InputError, InvalidKeyError
from ringsmith.formats import algorithms, files, keys, values
from ringsmith.formats.keys import Key, KeyFormat
from ringsmith.formats.values import Format
from ringsmith.key_checks import run
from ringsmith.sim import framing
from ringsmith.sim.message import CONTEXT_LIMIT, PREHASHES

In = Annotated[Path, typer.Option(metavar="FILE", help="To read, raw or in hex.")]
KeyIn = Annotated[
    Path, typer.Option(metavar="FILE", help="To read: PEM, DER, JWK, COSE, raw or hex.")
]
Message = Annotated[Path, typer.Option(metavar="FILE", help="To read, as it is; of any size.")]
Out = Annotated[Path, typer.Option(metavar="FILE", help="To write.")]
Form = Annotated[Format, typer.Option("--format", help="Of the files written.")]
KeyForm = Annotated[
    KeyFormat | None,
    typer.Option("--format", help="[default: pem if the scheme has an OID, else raw]"),
]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing secret key.")]
PublicForm = Annotated[
    KeyFormat | None, typer.Option("--format", help="[default: that of the secret key]")
]
Context = Annotated[str | None, typer.Option(metavar="TEXT", help="Up to 255 bytes.")]
ContextHex = Annotated[
    str | None, typer.Option(metavar="HEX", help="The context in hex, so that any byte will do.")
]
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
    clear: common.Clear = False,
) -> None:
    """Make a key pair on the simulated core."""
    design = common.compile_design(scheme, profile, options, level)
    design = _only_level(design, "keygen")
    seed = os.urandom(framing.request_sizes(design, "keygen")["randomness"])
    scheme, form = design.config.scheme, keys.choose_format(design.config.scheme, form)
    plan = _plan(design, {"secret_key": secret_key, "public_key": public_key}, [], force, "keygen")
    pair = run(design, "keygen", not clear, randomness=seed)
    files.write_all([(plan[n], keys.encode(scheme, n, getattr(pair, n), seed, form)) for n in plan])


def public_key(
    scheme: common.Scheme,
    secret_key: KeyIn,
    public_key: Out,
    form: PublicForm = None,
    force: Force = False,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Check a secret key, and write its public key."""
    design = key_checks.having(common.compile_design(scheme, profile, options, level), "keygen")
    plan = _plan(design, {"public_key": public_key}, [secret_key], force, "keygen")
    design, key = _read_key(design, "keygen", "secret_key", secret_key)
    scheme, form = design.config.scheme, keys.choose_format(design.config.scheme, form or key.form)
    with _checking(secret_key):
        value = key_checks.public_key_of(design, key)
    content = keys.encode(scheme, "public_key", value, b"", form, key.prehash)
    files.write_all([(plan["public_key"], content)])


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
    clear: common.Clear = False,
) -> None:
    """Make a shared secret and its ciphertext on the simulated core."""
    design = parts.serving(common.compile_design(scheme, profile, options, level), "encaps")
    outputs = {"shared_secret": shared_secret, "ciphertext": ciphertext}
    plan = _plan(design, outputs, [public_key], force, "encaps")
    design, key = _read_key(design, "encaps", "public_key", public_key)
    _write(plan, run(design, "encaps", not clear, public_key=key.value), form)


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
    clear: common.Clear = False,
) -> None:
    """Recover a shared secret on the simulated core."""
    design = parts.serving(common.compile_design(scheme, profile, options, level), "decaps")
    plan = _plan(
        design, {"shared_secret": shared_secret}, [secret_key, ciphertext], force, "decaps"
    )
    design, key = _read_key(design, "decaps", "secret_key", secret_key)
    size = framing.request_sizes(design, "decaps")["ciphertext"]
    value = values.read(ciphertext, size, f"the ciphertext of {design.config.scheme}")
    usable = _usable(design, "decaps", key, secret_key)
    result = run(design, "decaps", not clear, secret_key=usable, ciphertext=value)
    _write(plan, result, form)


def sign(
    scheme: common.Scheme,
    secret_key: KeyIn,
    message: Message,
    signature: Out,
    context: Context = None,
    context_hex: ContextHex = None,
    prehash: Prehash = None,
    deterministic: Annotated[
        bool, typer.Option("--deterministic", help="Use no randomness.")
    ] = False,
    form: Form = Format.RAW,
    force: Force = False,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
    clear: common.Clear = False,
) -> None:
    """Sign a file on the simulated core."""
    design = parts.serving(common.compile_design(scheme, profile, options, level), "sign")
    plan = _plan(design, {"signature": signature}, [secret_key, message], force, "sign")
    with files.open_binary(message) as file:
        design, key = _read_key(design, "sign", "secret_key", secret_key)
        how = _interface(context, context_hex, prehash, key, secret_key)
        how["secret_key"] = _usable(design, "sign", key, secret_key)
        signed = run(design, "sign", not clear, message=file, deterministic=deterministic, **how)
        _write(plan, signed, form)


def verify(
    scheme: common.Scheme,
    public_key: KeyIn,
    message: Message,
    signature: In,
    context: Context = None,
    context_hex: ContextHex = None,
    prehash: Prehash = None,
    level: common.Level = None,
    profile: common.Profile = None,
    options: common.Set = None,
) -> None:
    """Check a file's signature on the simulated core; the exit status is 1 if it is invalid."""
    design = parts.serving(common.compile_design(scheme, profile, options, level), "verify")
    design, key = _read_key(design, "verify", "public_key", public_key)
    how = _interface(context, context_hex, prehash, key, public_key)
    data = files.read_bytes(signature, values.LIMIT)
    size = framing.request_sizes(design, "verify")["signature"]
    value = values.decode(data, size) or data
    with files.open_binary(message) as file:
        check = run(design, "verify", public_key=key.value, message=file, signature=value, **how)
    if len(value) != size:
        progress.say(str(values.wrong_size(signature, data, size, "a signature")))
    print("valid" if check else "invalid")
    if not check:
        raise typer.Exit(1)


def _only_level(design: Design, what: str) -> Design:
    first, *others = (levels := common.levels(design)).values()
    if others:
        short = len(parts.of(design)) == 1
        numbers = ", ".join(name.rpartition("-")[2] if short else name for name in levels)
        raise InputError(f"{what} on {design.config.scheme} needs --level, one of {numbers}")
    return first


def _interface(
    text: str | None, digits: str | None, prehash: str | None, key: Key, path: Path
) -> dict[str, object]:
    """Return the keywords that say how a message is signed, if the key may sign in that way."""
    if text is not None and digits is not None:
        raise InputError("give --context or --context-hex, not both")
    context = values.from_hex(digits) if digits else os.fsencode(text or "")
    if context is None:
        raise InputError(f"--context-hex takes whole bytes in hex, got {digits!r:.40}")
    if len(context) > CONTEXT_LIMIT:
        raise InputError(f"context must be at most {CONTEXT_LIMIT} bytes, got {len(context)}")
    if key.prehash and fold(prehash or "") not in map(fold, (key.prehash, PREHASHES[key.prehash])):
        raise InputError(
            f"{path} holds a HashML-DSA key, whose OID allows only --prehash {key.prehash}"
        )
    return {"context": context, "prehash": prehash}


def _key_size(design: Design, method: str, name: str) -> int:
    command = framing.find_command(design, method)
    return next(f.size for f in (*command.request, *command.response) if f.name == name)


def _read_key(design: Design, method: str, name: str, path: Path) -> tuple[Design, Key]:
    """Return the core at the level of the key in a file, and that key."""
    levels = common.levels(design)
    key = keys.read(path, name, {s: _key_size(one, method, name) for s, one in levels.items()})
    design = levels[key.scheme] if key.scheme else _only_level(design, f"the bare seed in {path}")
    return design, key


@contextmanager
def _checking(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidKeyError as error:
        raise InvalidKeyError(f"{path} holds an inconsistent key: {error}") from error


def _usable(design: Design, method: str, key: Key, path: Path) -> object:
    """Check a secret key, and return it as the core takes it: as a seed, if both allow."""
    with _checking(path):
        key_checks.check(design, key)
    if key.seed is None:
        return key.value
    seed = ringsmith.Seed(key.seed)
    if framing.command_name(method, {"secret_key": seed}) in design.commands:
        return seed
    return key.value or key_checks.expand(design, key.seed).secret_key


def _plan(
    design: Design, outputs: Mapping[str, Path], inputs: Sequence[Path], force: bool, method: str
) -> dict[str, files.Output]:
    """Refuse bad outputs before the slow work. Two swapped arguments must not cost a key."""
    framing.find_command(design, method)
    plan = {
        name: files.Output(path, secret="secret" in name, replace=force or name != "secret_key")
        for name, path in outputs.items()
    }
    files.check_outputs(list(plan.values()), inputs)
    # The bare keys that these commands read. A core without keygen must spare them too.
    levels = key_checks.having(design, "keygen").levels.values()
    sizes = [_key_size(level, "keygen", "secret_key") for level in levels]
    sizes += filter(None, (algorithms.seed_size(one.config.scheme) for one in parts.of(design)))
    for path in outputs.values():
        if not force and keys.holds_secret_key(path, sizes):
            raise InputError(f"{path} looks like a secret key; pass --force to replace it")
    return plan


def _write(plan: Mapping[str, files.Output], result: object, form: Format) -> None:
    files.write_all([(plan[name], values.encode(getattr(result, name), form)) for name in plan])
