"""The registers of the bus wrappers: the source for RTL, C, Python and the docs."""

from collections.abc import Sequence
from dataclasses import dataclass

from ringsmith import protocol

ADDRESS_BITS = 5  # enough for REGISTERS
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
        Bits("ERROR", 5, "an access was refused; sticky"),
        Bits("ZEROIZED", 6, "the `zeroize` pin was high; sticky, and holds off all data"),
        Bits("DMA_DONE", 7, "there is a DMA engine; it has no transfer left, and is wiped"),
        Bits("DMA_ERROR", 8, "memory answered the engine with an error; sticky"),
        Bits("DMA_CUT", 9, "the response did not end where the transfers said; sticky"),
        Bits("DMA_LAST", 10, "the status word that the engine took ended the response"),
    ),
)
CONTROL = Register(
    "CONTROL",
    0x08,
    "write",
    "each bit acts once",
    (
        Bits("ZEROIZE", 0, "drop the command and the response; wipe the core and its slots"),
        Bits("CLEAR", 1, "clear the sticky bits of `STATUS`"),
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

DMA_ACTIONS = ("SEND", "STATUS", "STORE", "SKIP")  # in the order of their codes
DMA_ADDRESS = Register(
    "DMA_ADDRESS", 0x20, "write", "where the next transfer's buffer starts; clears bits 63:32"
)
DMA_ADDRESS_HIGH = Register(
    "DMA_ADDRESS_HIGH", 0x24, "write", "bits 63:32; refused if any is set beyond `MemoryBits`"
)
DMA_QUEUE = Register(
    "DMA_QUEUE",
    0x28,
    "write",
    "queues a transfer; there is room for 14",
    (
        Bits("BYTES", 0, "its length", 28),
        Bits("ACTION", 28, ", ".join(f"{n} `{name}`" for n, name in enumerate(DMA_ACTIONS)), 2),
        Bits("LAST", 30, "it ends the command, or must end the response"),
    ),
)
DMA_STATUS_LOW = Register("DMA_STATUS_LOW", 0x2C, "read", "bits 31:0 of the status word")
DMA_STATUS_HIGH = Register("DMA_STATUS_HIGH", 0x30, "read", "bits 63:32")

DMA_REGISTERS = (DMA_ADDRESS, DMA_ADDRESS_HIGH, DMA_QUEUE, DMA_STATUS_LOW, DMA_STATUS_HIGH)


def markdown(some: Sequence[Register] = REGISTERS) -> str:
    """Return a register map as a table."""
    lines = ["| offset | register | access | bits | meaning |", "|---|---|---|---|---|"]
    for r in some:
        lines.append(f"| 0x{r.offset:02X} | `{r.name}` | {r.access} | | {r.meaning} |")
        lines += [f"| | | | {b.place} `{b.name}` | {b.meaning} |" for b in r.fields]
    return "\n".join(lines)
