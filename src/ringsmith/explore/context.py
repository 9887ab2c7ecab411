"""Tables that put recorded cores in context: against a CPU, and many to a large part."""

from collections.abc import Mapping
from math import floor
from typing import Any

from ringsmith.explore.markup import Cell, Code, Table
from ringsmith.measure.records import Records

# The largest Artix-7, as Dang et al. give it. A full part does not route, so a fifth stays free.
PART = "XC7A200T"
_CAPACITY = {"lut": 134_600, "dsp": 740, "bram36": 365}
_FILL = 0.8


def software(records: Records, host: Mapping[str, Any]) -> Table:
    """Our time is our cycles at our own routed clock."""
    rows: list[list[Cell]] = []
    for label, record in records.items():
        mhz = record["ecp5"]["fmax_mhz"]
        for method, rate in host["per_second"][label.split()[0]].items():
            ours = record["cycles"]["cycles"][method]["mean"] / mhz
            rows.append([Code(label), method, ours, 1e6 / rate, 1e6 / rate / ours])
    theirs = f"µs in OpenSSL {host['openssl']}, one thread of {host['cpu']}"
    return Table("", ["core", "operation", "µs at its ECP5 clock", theirs, "times faster"], rows)


def projection(records: Records) -> Table:
    rows: list[list[Cell]] = []
    for label, record in records.items():
        area = record["xc7"]
        fits = {name: _FILL * most / area[name] for name, most in _CAPACITY.items() if area[name]}
        limit = min(fits, key=fits.__getitem__)
        cores = floor(fits[limit])
        method, period = list(record["cycles"]["command_to_command"].items())[-1]
        rate = cores * record["ecp5"]["fmax_mhz"] * 1e6 / period["mean"]
        rows.append([Code(label), cores, limit.upper(), method, round(rate, -3)])
    head = ["core", f"cores in an {PART} (projected)", "bound by", "operation"]
    return Table("", [*head, "a second, all cores (projected)"], rows)
