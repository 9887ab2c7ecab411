"""The C driver: the hand-written files, and the tables that make it this core's."""

from ringsmith import parts, protocol, sources
from ringsmith.design import EXTRAS, Command, Design, Field
from ringsmith.flow.bundle import manifest, vectors
from ringsmith.flow.bundle.template import render
from ringsmith.protocol import HASHES, WORD_BYTES, Operation, Status

DRIVER_DIR = sources.RTL_DIR.with_name("driver")

_ERRORS = {
    "ARGUMENT": "a null pointer, a wrong size, or a slot that the core lacks",
    "STATE": "no rs_init, or a call out of order",
    "ENTROPY": "there is no entropy callback, or it failed",
    "TIMEOUT": "the core did not answer within timeout_polls",
    "BUS": "the wrapper refused an access, or memory refused its DMA engine",
    "PROTOCOL": "the response had a wrong status, tag, operation or length",
    "WRONG_CORE": "the registers are not those of this export's core",
    "MISMATCH": "the core gave an answer that is known to be wrong",
}
# A driver has no name for a code that its core cannot have.
_ONLY_WITH = {
    "masks": (Status.NOT_SEEDED, Operation.RESEED),
    "hashing": HASHES,
    "entropy_port": (Status.NO_ENTROPY,),
    "secret_port": (Status.NO_SEED, Status.BOUND),
    "slot_lock": (Status.SLOT_LOCKED,),
}
_BARE_ENCRYPTION = (Operation.PKE_KEYGEN, Operation.ENCRYPT, Operation.DECRYPT)


def sizes(level: Design) -> dict[str, int]:
    """Return the size of each kind of value at one level."""
    found = {}
    for command in (one for one in level.commands.values() if one.code not in HASHES):
        for field in (*command.request, *command.response):
            name = field.name
            if command.code in _BARE_ENCRYPTION:
                name = f"pke_{name}"
            if (command.code, name) == (Operation.KEYGEN, "randomness"):
                name = "seed"
            found[name] = field.size
    return dict(sorted(found.items()))


def _largest(design: Design) -> dict[str, int]:
    """Return the greatest size of each kind of value, at any level."""
    every = [sizes(level) for level in design.levels.values()]
    names = sorted({name for own in every for name in own})
    return {name: max(own.get(name, 0) for own in every) for name in names}


def _share_bytes(command: Command) -> int:
    """Return the most that the driver holds at once: both shares of every input, or the first of
    an output that is to be compared."""
    sent = command.shared_request_bytes - command.request_bytes
    return max(2 * sent, command.shared_response_bytes - command.response_bytes)


def files(design: Design) -> dict[str, str]:
    identity = Field("identity", 0, len(protocol.IDENTITY) * WORD_BYTES)
    commands = [(0, Command(Operation.IDENTIFY, (), (identity,), 0))]
    for level in design.levels.values():
        commands += [
            (level.parameter_set, c) for c in level.commands.values() if c.code not in HASHES
        ]
    by_name = parts.commands(design)
    commands += [(0, command) for command in by_name.values() if command.code in HASHES]
    if "erase" in by_name.keys() - design.commands.keys():  # rs_erase names the last level
        commands.append((design.parameter_set, by_name["erase"]))
    fields = [field for _, command in commands for field in command.request]
    most_randomness = max([1, *(f.size for f in fields if f.name in ("randomness", "entropy"))])
    built = {*filter(design.config.has, EXTRAS), *["masks"] * design.masked}
    lacking = [one for option, codes in _ONLY_WITH.items() if option not in built for one in codes]
    config = render(
        "config.h",
        design=design,
        commands=commands,
        sizes={scheme: sizes(level) for scheme, level in design.levels.items()},
        largest=_largest(design),
        names=list(by_name),
        most_randomness=most_randomness,
        most_drawn=max(most_randomness, *(_share_bytes(c) for _, c in commands)),
        largest_response=manifest.largest_response(design),
        built={
            "key_sources": {c.key_source for c in by_name.values()},
            "operations": {c.code for _, c in commands},
            "parameter_sets": {level.parameter_set for level in design.levels.values()},
        },
        errors=_ERRORS,
        core_errors=[one for one in Status if one is not Status.OK and one not in lacking],
        operations=[one for one in Operation if one not in lacking],
        extras={name: name in built for name in EXTRAS},
        header=manifest.header(design),
        places=manifest.places,
    )
    extras = bool(built & EXTRAS.keys())
    wanted = {"rs_masks": design.masked, "rs_extras": extras}
    written = sorted(path for path in DRIVER_DIR.glob("*.[ch]") if wanted.get(path.stem, True))
    return {
        **{f"driver/{path.name}": path.read_text(encoding="utf-8") for path in written},
        "driver/rs_config.h": config,
        "driver/rs_commands.c": render(
            "commands.c", design=design, commands=commands, extras=extras
        ),
        "driver/rs_self_test.c": _self_test(design),
    }


def _self_test(design: Design) -> str:
    cases = list(vectors.without_slots(design))
    arrays: dict[bytes, str] = {}  # each value is stored once, since firmware pays for it
    for case in cases:
        values = {"message": case.message, "context": case.context, **case.inputs, **case.outputs}
        for name, value in values.items():
            if value:
                arrays.setdefault(value, f"{name}_{len(arrays)}")
    return render("self_test.c", design=design, vectors=cases, arrays=arrays)
