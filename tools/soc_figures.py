"""The table of what `examples/litex/run.py --record` has measured."""

import json
import textwrap
from pathlib import Path

from ringsmith.explore import markup

PATH = Path("benchmarks/litex.json")
_COLUMNS = {"core": "the core alone", "registers": "through the registers", "dma": "with DMA"}


def table(root: Path) -> str:
    figures = json.loads((root / PATH).read_bytes())
    cycles = figures["cycles"]
    kem, dsa = (scheme.upper() for scheme in figures["driver_code_bytes"])
    rows = [
        [f"{dsa if 'verify' in call else kem} {call}", *(cycles[c].get(call) for c in _COLUMNS)]
        for call in cycles["core"]
    ]
    method = (
        f"CPU cycles for the whole call, in simulation: LiteX {figures['litex']}, "
        f"{figures['cpu']}, GCC {figures['gcc']} with `{figures['flags']}`. "
        "Each call starts with empty caches and an idle core. Buffers are word-aligned, in "
        "on-chip RAM."
    )
    written = markup.markdown(markup.Table("", ["call", *_COLUMNS.values()], rows))
    return f"{written}\n\n{textwrap.fill(method, 100, break_on_hyphens=False)}"
