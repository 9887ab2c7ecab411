"""What can be on record, and where. It imports nothing heavy, so the command line starts fast."""

from enum import StrEnum
from pathlib import Path

DEFAULT_PATH = Path("benchmarks/records.json")


class Kind(StrEnum):
    CYCLES = "cycles"
    XC7 = "xc7"
    ECP5 = "ecp5"
    ICE40 = "ice40"
