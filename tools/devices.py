"""The table of common FPGAs, each with the fastest recorded core that it holds."""

from collections.abc import Mapping
from typing import NamedTuple

from ringsmith.explore import markup
from ringsmith.measure.records import Kind, Records
from tools.rows import Core

# Of a part's LUTs. A fuller one may not route; and a record of the UP5K has been routed there.
_FILL = {Kind.XC7: 0.9, Kind.ECP5: 0.9, Kind.ICE40: 1.0}


class Device(NamedTuple):
    name: str
    kind: Kind  # of the figures that are in its own cells
    has: Mapping[str, int]  # by the names of those figures; the first is its logic
    described: str  # a format for those numbers


def _xc7(name: str, lut: int, dsp: int, bram36: int) -> Device:
    has = {"lut": lut, "ff": 2 * lut, "dsp": dsp, "bram36": bram36}
    return Device(name, Kind.XC7, has, "{lut:,} LUT, {dsp} DSP, {bram36} BRAM36")


def _ecp5(name: str, lut4: int, mult18: int, bram18: int) -> Device:
    has = {"lut4": lut4, "mult18": mult18, "bram18": bram18}
    return Device(name, Kind.ECP5, has, "{lut4:,} LUT4, {mult18} multipliers, {bram18} RAMs")


# Lattice's sizes are nextpnr's, and AMD's are those of its overview of the 7 series, DS180.
DEVICES = (
    Device(
        "iCE40 UP5K",
        Kind.ICE40,
        {"cells": 5_280, "dsp": 8, "bram4": 30, "spram": 4},
        "{cells:,} cells, {dsp} DSP, {bram4} RAMs, {spram} SPRAMs",
    ),
    _ecp5("ECP5-25", 24_288, 28, 56),
    _ecp5("ECP5-45", 43_848, 72, 108),
    _ecp5("ECP5-85", 83_640, 156, 208),
    _xc7("Spartan-7 S6", 3_750, 10, 5),
    _xc7("Spartan-7 S15", 8_000, 20, 10),
    _xc7("Artix-7 15T", 10_400, 45, 25),
    _xc7("Artix-7 35T", 20_800, 90, 50),
    _xc7("Artix-7 100T", 63_400, 240, 135),
)
# A column: its heading, the scheme, and the operations whose cycles are summed.
_USES = (
    ("ML-KEM-768", "ml-kem-768", ("keygen", "encaps", "decaps")),
    ("ML-DSA-44, to verify", "ml-dsa-44", ("verify",)),
    ("ML-DSA-44, to sign", "ml-dsa-44", ("sign",)),
)


def _share(core: Core, device: Device) -> float | None:
    """Return the share of a device's logic that a core takes, if it is known to fit."""
    figures = core.figures(device.kind)
    if not all(name in figures and figures[name] <= most for name, most in device.has.items()):
        return None
    logic, most = next(iter(device.has.items()))
    share: float = figures[logic] / most
    return share if share <= _FILL[device.kind] else None


def _fastest(known: Records, device: Device, scheme: str, methods: tuple[str, ...]) -> markup.Cell:
    """Of two cores that are equally fast, the smaller is taken."""
    fitting = []
    for label in (label for label in known if label.split()[0] == scheme):
        core = Core(known, label)
        share = _share(core, device)
        if share is not None and all(method in core.means for method in methods):
            fitting.append((sum(core.means[method] for method in methods), share, label))
    if not fitting:
        return None
    _, share, label = min(fitting)
    options = label.removeprefix(scheme).strip() or "profile=fast"
    return markup.Markdown(f"`{options}`, {Core(known, label).mark(f'{share:.0%}', device.kind)}")


def table(known: Records) -> markup.Table:
    rows: list[list[markup.Cell]] = [
        [
            device.name,
            device.described.format(**device.has),
            *(_fastest(known, device, scheme, methods) for _, scheme, methods in _USES),
        ]
        for device in DEVICES
    ]
    return markup.Table("", ["part", "it has", *(heading for heading, _, _ in _USES)], rows)
