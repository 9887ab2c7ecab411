"""The constraints of rs_core_cdc name every path between its clocks, and nothing else."""

import json
import re
from fnmatch import fnmatchcase

import pytest

from ringsmith.flow import yosys
from support.exports import Exported, around_loopback, in_tcl

TOP = "rs_core_cdc"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return Exported(tmp_path_factory.mktemp("cdc") / "core", "ml-kem-512", profile="compact")


@pytest.fixture(scope="module")
def crossings():
    """Return (clock, register) for each register that a path from another clock ends in."""
    script = "proc; flatten; memory_map; opt_clean; write_json flat.json"
    made = yosys.run(around_loopback(TOP), TOP, script, TOP) / "flat.json"
    module = json.loads(made.read_text())["modules"][TOP]
    clocks = {module["ports"][name]["bits"][0]: name for name in ("aclk", "core_clk")}

    def bits(cell, direction):
        ports = (port for port, way in cell["port_directions"].items() if way == direction)
        return [bit for port in ports for bit in cell["connections"][port]]

    cells = module["cells"]
    driver = {bit: name for name, cell in cells.items() for bit in bits(cell, "output")}
    clock_of = {
        n: clocks[c["connections"]["CLK"][0]] for n, c in cells.items() if "dff" in c["type"]
    }
    found = set()
    for name, clock in clock_of.items():
        seen, pending = set(), [name]
        while pending:
            before = {driver[b] for b in bits(cells[pending.pop()], "input") if b in driver} - seen
            seen |= before
            pending += before - clock_of.keys()
        for other in {clock_of[cell] for cell in seen & clock_of.keys()} - {clock}:
            # Only a register that the vendors' tools are told to keep is sure to keep its name.
            (register,) = (
                net
                for net, facts in module["netnames"].items()
                if facts["bits"] == cells[name]["connections"]["Q"]
                and "dont_touch" in facts["attributes"]
            )
            found.add((other, register))
    assert len(found) > 8
    return found


@pytest.mark.parametrize(
    ("kind", "limit", "spelling"),
    [
        ("xdc", "-datapath_only 7.5", lambda name: f"{name.replace('.', '/')}_reg[0]"),
        ("sdc", "10.000", lambda name: f"u_mine|{name.replace('.', '|')}[0]"),
    ],
)
def test_each_crossing_has_one_limit(exported, crossings, tmp_path, kind, limit, spelling):
    log = in_tcl(exported, tmp_path, exported["wrappers"]["cdc"]["crossing"][kind])
    matched = [
        [(clock, name) for _, name in crossings if fnmatchcase(spelling(name), pattern)]
        for clock, pattern in re.findall(rf"set_max_delay {limit} -from (\w+) -to (\S+)", log)
    ]
    assert sorted(matched) == sorted([crossing] for crossing in crossings)


def test_the_xdc_keeps_to_the_tcl_that_vivado_allows_there(exported):
    text = (exported.directory / exported["wrappers"]["cdc"]["crossing"]["xdc"]).read_text()
    commands = set(re.findall(r"(?:^|\[)(\w+)", text, re.MULTILINE))
    assert {name for name in commands if not name.startswith("get_")} == {"set", "set_max_delay"}


def test_the_vivado_script_reads_both_clocks_and_then_the_crossing(exported, tmp_path):
    log = in_tcl(exported, tmp_path, exported["vivado"], f"xc7part {TOP}")
    steps = re.findall(r"^(create_clock -name \w+|set_max_delay|place_design)", log, re.MULTILINE)
    clocks = ["create_clock -name aclk", "create_clock -name core_clk"]
    assert list(dict.fromkeys(steps)) == [*clocks, "set_max_delay", "place_design"]
    assert "set_max_delay" not in in_tcl(exported, tmp_path, exported["vivado"], "xc7part")
