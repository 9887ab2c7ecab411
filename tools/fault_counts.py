"""Prints the rows of the table of faults in docs/security.md.

python -m tools.fault_counts LABEL...
"""

import sys
from collections import Counter

from ringsmith.check import faults
from ringsmith.check.case import Effort
from ringsmith.measure.labels import design_of


def row(label: str, kind: str) -> str:
    design = design_of(label)
    levels = filter(faults.can_reject, Effort.QUICK.levels(design))
    rejects = [beats for level in levels for beats in faults.rejects(level).values()]
    outcomes = [faults.campaign(design, beats, kind, faults.WIDE[kind]) for beats in rejects]
    accepts = sum((outcome.accepts for outcome in outcomes), Counter[str]())
    flips = sum(outcome.flips for outcome in outcomes)
    cells = f"`{label}` | {kind} | {outcomes[0].bits:,} | {flips:,} | {accepts.total()}"
    return f"| {cells} |" + (f" in {dict(accepts)}" if accepts else "")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for part in faults.WIDE:
            print(row(name, part), flush=True)
