"""What the compiler hands to the tools: a configuration and its complete RTL."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ringsmith.errors import ConfigError
from ringsmith.protocol import WORD_BYTES, KeySource
from ringsmith.spelling import fold as fold
from ringsmith.spelling import hint

OptionValue = int | str

# Cycles without a word on either stream, or a new signing attempt, before a core counts as hung.
PATIENCE = 200_000
# The options that add to a standard core what a root of trust needs. Each is "yes" or "no".
EXTRAS = {
    "hashing": "the host may use the sponge: SHA3-256, SHA3-512, SHAKE128 and SHAKE256",
    "entropy_port": "randomness may come from your own generator",
    "secret_port": "seeds may come from a key vault, and shared secrets go to a cipher",
    "slot_lock": "a key may be locked in its slot until reset or zeroize",
}


@dataclass(frozen=True)
class Config:
    """A scheme with every option resolved, profile included."""

    scheme: str
    family: str
    options: Mapping[str, OptionValue]  # without `operations`
    operations: tuple[str, ...]  # Python method names, in the family's order
    # How it was asked for, which names its export: the options that were not left to their
    # defaults, and whether the operations were listed. Two ways to ask give equal Configs.
    given: Mapping[str, OptionValue] = field(default_factory=dict, compare=False, repr=False)
    picked: bool = field(default=False, compare=False, repr=False)

    def number(self, option: str) -> int:
        return int(self.options[option])

    def has(self, extra: str) -> bool:
        return self.options.get(extra) == "yes"

    @property
    def slots(self) -> int:
        return int(self.options.get("slots", 0))


@dataclass(frozen=True)
class Field:
    """A named run of bytes in a payload."""

    name: str
    offset: int
    size: int
    # On a masked core: the offset within it, and the size, of each run that is secret.
    secret: tuple[tuple[int, int], ...] = ()

    @property
    def mask_bytes(self) -> int:
        """Of the mask that follows it, if the command's header says `shared`."""
        return sum(size for _, size in self.secret)


def _whole_words(fields: tuple[Field, ...]) -> int:
    size = max((f.offset + f.size for f in fields), default=0)
    return size + -size % WORD_BYTES


@dataclass(frozen=True)
class Command:
    """One operation on the wire. Response fields may overlap: an expanded key holds its own
    public key."""

    code: int
    request: tuple[Field, ...]
    response: tuple[Field, ...]
    wipe_cycles: int
    message_forms: tuple[int, ...] = ()  # if any, a context and a message follow the request
    method: str = ""  # that it serves: decaps for decaps_seed too
    key_source: int = KeySource.EXPANDED
    store: bool = False  # it puts a key into a slot
    shareable: bool = False  # its header may say `shared`
    sized: bool = False  # its header gives the size of its one response field, in place of 0
    # The request field that is left out if its header says `chip_random`, or `secret_in`:
    from_entropy_port: str = ""
    from_secret_port: str = ""
    to_secret_port: bool = False  # its header may say `secret_out`
    lockable: bool = False  # or `lock`

    @property
    def needs_masks(self) -> bool:
        """Whether it is refused until the core has been seeded."""
        return any(field.secret for field in self.request + self.response)

    @property
    def shared_request_bytes(self) -> int:
        return self.request_bytes + sum(f.mask_bytes for f in self.request if self.shareable)

    @property
    def shared_response_bytes(self) -> int:
        return self.response_bytes + sum(f.mask_bytes for f in self.response if self.shareable)

    @property
    def request_bytes(self) -> int:
        return _whole_words(self.request)

    @property
    def response_bytes(self) -> int:
        return _whole_words(self.response)


@dataclass(frozen=True)
class Design:
    """A configuration, compiled. Every module and package name starts with ``rs_``."""

    config: Config
    top: str
    sources: Mapping[str, str]  # relative path -> text, in compile order
    parameter_set: int = 0
    commands: Mapping[str, Command] = field(default_factory=dict)  # empty without stream ports
    units: tuple[str, ...] = ()  # names of the bits of the top's `activity` signal, bit 0 first
    # Of a core with several levels: name -> parameter set and commands. Its own are the last's.
    parameter_sets: Mapping[str, tuple[int, Mapping[str, Command]]] = field(default_factory=dict)
    # Of a core that joins two families: by the name of each level, that of its own family.
    level_configs: Mapping[str, Config] = field(default_factory=dict)
    patience: int = PATIENCE
    counter_steps: Mapping[str, int] = field(default_factory=dict)  # of each level's retry loop
    # For the structural check: the instances whose every net is control, and by the name of each
    # release, the nets through which data may steer control.
    controllers: tuple[str, ...] = ()
    releases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # If its commands overlap: the part of a wipe that the next command's program waits for.
    flush_cycles: int = 0
    masked: bool = False

    @property
    def slots(self) -> int:
        return self.config.slots

    @property
    def has_level(self) -> bool:
        """Whether it has one level, or is a view of one."""
        return self.config.scheme in self.levels

    @property
    def single(self) -> "Design":
        """Return itself if it has a level, and else its last."""
        return self if self.has_level else list(self.levels.values())[-1]

    @property
    def levels(self) -> Mapping[str, "Design"]:
        """Return the same RTL as each of its levels uses it, by the level's scheme name. Each has
        its own family's options and operations."""
        views = {
            name: replace(
                self,
                config=replace(self.level_configs.get(name, self.config), scheme=name),
                parameter_set=code,
                commands=own,
            )
            for name, (code, own) in self.parameter_sets.items()
        }
        return views or {self.config.scheme: self}

    def at(self, level: object) -> "Design":
        """Return one of ``levels``, named as ``ml-kem-768`` or just ``768``."""
        for name, view in self.levels.items():
            if fold(str(level)) in (fold(name), name.rpartition("-")[2]):
                return view
        names = [*self.levels, *(name.rpartition("-")[2] for name in self.levels)]
        raise ConfigError(
            f"this core has no level {level!r}{hint(level, names)}; it has {', '.join(self.levels)}"
        )
