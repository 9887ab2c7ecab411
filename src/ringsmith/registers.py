"""The registers of the AXI4-Lite wrapper: the source for RTL, C, Python and the docs."""

from dataclasses import dataclass

from ringsmith import protocol

ADDRESS_BITS = 5
ID_VALUE = protocol.IDENTIFY_MAGIC


@dataclass(frozen=True)
class Bits:
    name: str
    shift: int
    meaning: str
    width: int = 1

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    @property
    def place(self) -> str:
        return f"{self.shift + self.width - 1}:{self.shift}" if self.width > 1 else str(self.shift)


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    access: str
    meaning: str
    fields: tuple[Bits, ...] = ()

    def __getitem__(self, name: str) -> Bits:
        return {bits.name: bits for bits in self.fields}[name]


ID = Register("ID", 0x00, "read", f"0x{ID_VALUE:08X}, the bytes `ring`")
STATUS = Register(
    "STATUS",
    0x04,
    "read",
    "reading it changes nothing",
    (
        Bits("TX_READY", 0, "there is room for a word: two writes, to `TX_DATA` or `TX_END`"),
        Bits("RX_VALID", 1, "a word of the response is waiting: two reads of `RX_DATA`"),
        Bits("RX_LAST", 2, "that word ends the response"),
        Bits("RX_EMPTY", 3, "that word carries nothing: the core cut the response short"),
        Bits("IDLE", 4, "no command and no wipe is under way"),
        Bits("ERROR", 5, "an access was answered with `SLVERR`; sticky"),
        Bits("ZEROIZED", 6, "the `zeroize` pin was high; sticky, and holds off all data"),
    ),
)
CONTROL = Register(
    "CONTROL",
    0x08,
    "write",
    "each bit acts once",
    (
        Bits("ZEROIZE", 0, "drop the command and the response; wipe the core and its slots"),
        Bits("CLEAR", 1, "clear `ERROR` and `ZEROIZED`"),
    ),
)
IRQ_ENABLE = Register(
    "IRQ_ENABLE", 0x0C, "read, write", "`irq` is high while `STATUS` and this share a set bit"
)
TX_DATA = Register("TX_DATA", 0x10, "write", "the next 4 bytes of the command, first byte lowest")
TX_END = Register(
    "TX_END",
    0x14,
    "write",
    "ends the packet",
    (Bits("DATA", 0, "its last bytes", 24), Bits("BYTES", 24, "how many, from 0 to 3", 2)),
)
RX_DATA = Register("RX_DATA", 0x18, "read", "takes the next 4 bytes of the response")

REGISTERS = (ID, STATUS, CONTROL, IRQ_ENABLE, TX_DATA, TX_END, RX_DATA)


def markdown() -> str:
    """Return the register map as a table."""
    lines = ["| offset | register | access | bits | meaning |", "|---|---|---|---|---|"]
    for r in REGISTERS:
        lines.append(f"| 0x{r.offset:02X} | `{r.name}` | {r.access} | | {r.meaning} |")
        lines += [f"| | | | {b.place} `{b.name}` | {b.meaning} |" for b in r.fields]
    return "\n".join(lines)
