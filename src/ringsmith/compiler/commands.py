"""Which commands a configuration has, and how each is named on the wire."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ringsmith.compiler.jobs import Routine
from ringsmith.design import Command, Config, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Option
from ringsmith.protocol import KeySource, Operation

KEY_OPTIONS = (
    Option("seed_keys", "decaps and sign also take the key as a seed", ("yes", "no")),
    Option("slots", "keys that stay in the core", (0, 1, 2, 4, 8)),
)
KEY_DEFAULTS: Mapping[str, OptionValue] = {"seed_keys": "yes", "slots": 0}
ERASE = Command(Operation.ERASE, (), (), 0, method="erase")

_SECRET = {"decaps", "sign"}
_PUBLIC = {"encaps", "verify"}
_SOURCES = {"seed": KeySource.SEED, "slot": KeySource.SLOT, "store": KeySource.EXPANDED}


def require_use_of_slots(config: Config) -> None:
    if config.slots and not set(config.operations) & (_SECRET | _PUBLIC):
        raise ConfigError("option slots needs an operation that uses a key; keygen does not")


def chosen(config: Config, described: Iterable[str]) -> list[str]:
    """Return the described commands that this configuration builds."""
    built, seeds = set(config.operations), config.options.get("seed_keys") == "yes"
    names = built | {f"{method}_seed" for method in built if seeds}
    if config.slots and built & (_SECRET | _PUBLIC):
        names |= {f"{method}_slot" for method in built}
        if built & _PUBLIC:
            names.add("load_public_key")
        if built & _SECRET:
            names.add("load_secret_key")
        # Making a key in a slot is also how a seed is loaded.
        if "keygen" in built or (seeds and built & _SECRET):
            names.add("keygen_store")
    return [name for name in described if name in names or name == "reseed"]


def command(
    name: str, routine: Routine, wipe_cycles: int, message_forms: tuple[int, ...], *, masked: bool
) -> Command:
    method, _, suffix = name.rpartition("_")
    method = method if suffix in _SOURCES else name
    return Command(
        Operation[method.upper()],
        tuple(routine.request),
        tuple(routine.response),
        wipe_cycles,
        message_forms,
        method=method,
        key_source=_SOURCES.get(suffix, KeySource.EXPANDED),
        store=suffix == "store" or name.startswith("load_"),
        shareable=masked and not (routine.clear_only or routine.reseeds),
        sized=routine.sized,
    )


def with_extras(command: Command, config: Config) -> Command:
    """Return a command with the uses that it may make of the side ports and the locks.

    A seed from the secret port must not come back as a secret key, so `keygen` takes one only
    into a slot.
    """
    request, response = ({f.name for f in own} for own in (command.request, command.response))
    random = "randomness" * ("randomness" in request)
    seed = "seed" if "seed" in request else random * command.store
    return replace(
        command,
        from_entropy_port=random * config.has("entropy_port"),
        from_secret_port=seed * config.has("secret_port"),
        to_secret_port="shared_secret" in response and config.has("secret_port"),
        lockable=command.store and config.has("slot_lock"),
    )


def is_secret(command: Command) -> bool:
    """Return whether the key that a command puts into a slot, or takes from it, is secret."""
    return command.method not in (*_PUBLIC, "load_public_key")
