"""What the passes make of a description, what they refuse, and what scheduling gains."""

import re
from dataclasses import replace

import pytest

from ringsmith import catalog
from ringsmith.compiler.fabric import Memory, Merge, Resize, Split
from ringsmith.compiler.layout import Layout
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.schedule import schedule
from ringsmith.compiler.timing import Timing
from ringsmith.compiler.tracer import trace
from ringsmith.errors import CompileError
from ringsmith.machines.kem import KemSteps
from ringsmith.schemes import ml_kem
from ringsmith.units.hash import Hash
from support import ROOT
from support.descriptions import COMPACT, FAST, routed, traced, transform


def small(hw, data):
    digest = hw.hash("digest", Hash.SHAKE128, data, 176, b"\x07")
    hw.send("out", hw.encode("f", transform(hw, data)) + digest)


def test_a_small_description_becomes_these_rows():
    _, rows = routed(small)
    assert [row["squeeze"] for row in rows["sponge"]] == [
        {"mode": "Shake128", "blocks": 1, "words": 1}
    ]
    # The regions: 48 words from the host, 22 from the sponge, 48 from the packer.
    spans = [
        (r["region"].name, r["first"], r["final_addr"], r["last"]) for r in rows["words_reads"]
    ]
    assert spans == [("FromPack", 70, 117, 0), ("FromSponge", 48, 69, 1)]


def test_only_what_is_used_is_built():
    netlist, rows = routed(small)
    assert set(netlist.units) == {"host", "memory", "sponge", "unpack", "ntt", "pack", "words"}
    assert not {"mac", "ntt_merge", "ntt_split"} & rows.keys()


def two_ways(hw, data):
    total = hw.intt(hw.decode("g", data)) + hw.decompress("h", data.part(0, 128))
    hw.send("out", hw.compress("sum", total, 4))


def test_a_port_with_two_takers_gets_a_split():
    netlist, rows = routed(two_ways)
    assert isinstance(netlist.units["unpack_split"], Split)
    assert [row["ports"].name for row in rows["unpack_split"]] == [
        "UnpackSplitNtt",
        "UnpackSplitPack",
    ]


def test_a_port_with_two_makers_gets_a_merge():
    def describe(hw, data):
        first = hw.intt(hw.sample_ntt("a", data, b""))
        hw.send("out", hw.compress("a", first, 4) + hw.encode("f", transform(hw, data)))

    netlist, rows = routed(describe)
    assert isinstance(netlist.units["ntt_merge"], Merge)
    assert [row["ports"].name for row in rows["ntt_merge"]] == ["NttMergeSampler", "NttMergeUnpack"]


def test_ports_of_unlike_lanes_get_a_resize():
    netlist, _ = routed(small, FAST.replacing(COMPACT.unit("unpack")))
    assert [name for name, unit in netlist.units.items() if isinstance(unit, Resize)] == ["widen"]


def crossed(hw, data):
    a, b = (hw.decode(name, data) for name in "ab")
    hw.send("out", hw.compress("b", hw.intt(b), 4) + hw.compress("a", hw.intt(a), 4))


def sent_before_checked(hw, data):
    hw.send("early", data)
    hw.send("out", hw.encode("f", hw.decode("f", data, check=True)))


def too_many_vectors_alive(hw, data):
    kept = [transform(hw, data, f"v{i}") for i in range(5)]
    sums = hw.dot([hw.sample_ntt(f"a{i}", data, b"") for i in range(5)], kept)
    hw.send("out", hw.encode("sum", sums))


def used_twice(hw, data):
    f = transform(hw, data)
    hw.send("out", hw.encode("once", f) + hw.encode("again", f))


def unused(hw, data):
    transform(hw, data)
    hw.send("out", data)


def two_selects(hw, data):
    for _ in range(2):
        hw.send("out", hw.select("s", data, data, equal=data, otherwise=data))


def a_stream_across_programs(hw, data):
    f = transform(hw, data)
    hw.then("later")
    hw.send("out", hw.encode("f", f))


def too_many_vectors_to_number(hw, data):
    sums = (hw.dot([hw.sample_ntt("a", data, b"")], [transform(hw, data)]) for _ in range(9))
    for total in sums:
        data += hw.encode("sum", total)
        data = data.part(len(data) - 384, 384)
    hw.send("out", data)


@pytest.mark.parametrize(
    ("describe", "cause"),
    [
        (crossed, "deadlock among"),
        (sent_before_checked, "early may be sent before the check on f"),
        (too_many_vectors_alive, r"NTT\(v4\) may overwrite an entry of the vector"),
        (used_twice, "only once"),
        (unused, "never used"),
        (two_selects, "one reject flag"),
        (a_stream_across_programs, "does not outlast its program"),
        (too_many_vectors_to_number, "mac_job_t.vector has 3 bits; 8 does not fit"),
        (lambda hw, data: hw.sample_blocks("a", data), "the machine has no BlockSampler"),
        (lambda hw, data: data.split(4, 380), "multiples of 8"),
        (lambda hw, data: hw.hash("h", Hash.SHA3_256, data, 32, b"abc"), "up to 2 bytes"),
        (lambda hw, data: hw.send("out", hw.receive("more", 2**17)), "the store has 16383"),
    ],
)
def test_refusals(describe, cause):
    with pytest.raises(CompileError, match=cause):
        routed(describe)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"units": FAST.units * 2}, "two units named mac"),
        ({"links": (Link((), after="nothing.out"),)}, "no unit named nothing"),
        ({"memory": Memory("memory", ("sponge",), FAST.memory.readers)}, "pack is not among the w"),
        ({"memory": Memory("memory", FAST.memory.writers, ("words",))}, "is not among the readers"),
    ],
)
def test_a_machine_that_cannot_serve(change, cause):
    with pytest.raises(CompileError, match=cause):
        routed(small, replace(FAST, **change))


def decaps(machine: Machine):
    return trace(KemSteps("decaps", machine), ml_kem.decaps, ml_kem.LEVELS[768])


def test_a_key_that_does_not_fit_the_operand_fifo_is_a_deadlock():
    machine = COMPACT.replacing(replace(COMPACT.unit("operands"), polys=2))
    with pytest.raises(CompileError, match="deadlock"):
        schedule(decaps(machine), machine)


def test_an_operand_fifo_keeps_nothing():
    with pytest.raises(CompileError, match="keeps no operands"):
        routed(lambda hw, data: hw.keep(transform(hw, data)), COMPACT)


def test_scheduling_only_moves_decodes_and_gains_by_it():
    machine = COMPACT
    routine = decaps(machine)
    (program,) = routine.programs
    timing, before = Timing(program, machine), list(program.queue("unpack"))
    written = max(timing.finish_times(program.queues))
    schedule(routine, machine)
    assert max(timing.finish_times(program.queues)) < written
    for decodes in (True, False):
        assert [j for j in before if ("_hat" in j.name) == decodes] == [
            j for j in program.queue("unpack") if ("_hat" in j.name) == decodes
        ]


@pytest.mark.ci
def test_options_that_bear_on_the_schedule_compile_together():
    for lanes in (2, 4):
        for butterflies in (1, 16, "pipeline"):
            for scheme in ("kyber-1024", "ml-dsa-87"):
                config = catalog.configure(scheme, lanes=lanes, butterflies=butterflies)
                assert set(catalog.compile_design(config).commands) >= set(config.operations)


def test_a_later_program_writes_over_words_that_are_dead():
    made = []

    def describe(hw, data):
        made.append(hw.hash("live", Hash.SHAKE128, data, 16))
        hw.hash("dead", Hash.SHAKE128, data, 80)
        hw.then("more")
        made.append(hw.hash("late", Hash.SHAKE128, made[0], 24))
        hw.send("out", made[1])

    layout = Layout(traced(describe), FAST.memory.regions)
    assert [layout.address(word) for word in (made[0] + made[1]).words] == [48, 49, 50, 51, 52]
    assert layout.words == 60


def test_the_passes_name_no_unit_and_no_family():
    for path in (ROOT / "src/ringsmith/compiler").rglob("*.py"):
        imports = re.findall(r"^\s*(?:from|import) (\S+)", path.read_text(), re.MULTILINE)
        assert not [name for name in imports if re.match(r"ringsmith\.(units|mach|schemes)", name)]
        assert not re.search(r'"(sponge|unpack|ntt|mac|pack|ml-kem|ml-dsa)"', path.read_text())
