"""The figures on record for one exact configuration, for its data sheet."""

from pathlib import Path

from ringsmith import sources
from ringsmith.design import Config
from ringsmith.measure import records

# A wheel carries the records beside the RTL, as a checkout does.
PATH: Path = sources.RTL_DIR.parent / records.DEFAULT_PATH


def figures(config: Config) -> dict[str, records.Figures]:
    """Return kind -> figures, from every label that means this configuration."""
    found: dict[str, records.Figures] = {}
    for label, record in records.load(PATH).items():
        if label.split()[0] == config.scheme and records.config_of(label) == config:
            found |= record
    return found
