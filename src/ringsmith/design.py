"""What the compiler hands to the tools: a configuration and its complete RTL."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ringsmith.protocol import WORD_BYTES

OptionValue = int | str


@dataclass(frozen=True)
class Config:
    """A scheme with every option resolved, profile included."""

    scheme: str
    family: str
    options: Mapping[str, OptionValue]  # without `operations`
    operations: tuple[str, ...]  # Python method names, in the family's order

    def number(self, option: str) -> int:
        return int(self.options[option])


@dataclass(frozen=True)
class Field:
    """A named run of bytes in a payload."""

    name: str
    offset: int
    size: int


def _whole_words(fields: tuple[Field, ...]) -> int:
    size = max(f.offset + f.size for f in fields)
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
