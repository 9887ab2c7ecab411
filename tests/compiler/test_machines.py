"""A different core comes from a different machine, with the same description."""

from dataclasses import dataclass, replace
from random import Random

import pytest

from ringsmith import catalog, sources
from ringsmith.compiler.fabric import Fifo, Skid, Stage
from ringsmith.compiler.machine import Link
from ringsmith.compiler.unit import WORD, Wipe
from ringsmith.errors import CompileError
from ringsmith.measure import bench, records
from ringsmith.schemes import ml_kem
from ringsmith.sim.model import Settings
from ringsmith.units import library
from ringsmith.units.hash import HashUnit
from support.cores import design_of

CONFIG = catalog.configure("ml-kem-768", profile="compact", seed_keys="no")
CORE = ml_kem.core(CONFIG)


@pytest.mark.ci
def test_a_second_sponge_takes_the_matrix():
    machine = CORE.machine.replacing(
        HashUnit("sponge", feeds=("memory",), buffers=1),
        HashUnit("matrix_sponge", feeds=("sampler",), buffers=1),
    )
    memory = replace(machine.memory, readers=(*machine.memory.readers, "matrix_sponge"))
    design = replace(CORE, machine=replace(machine, memory=memory, timeline=())).compile(CONFIG)
    trials = bench.run_trials(design, Settings(timeline=True), 1, Random(0))
    assert [trial.method for trial in trials if trial.agrees] == ["keygen", "encaps", "decaps"]
    first, second = (
        {cycle for span in trials[0].activity[unit] for cycle in range(*span)}
        for unit in ("sponge", "matrix_sponge")
    )
    assert len(first & second) > 24, "the two must work at the same time"
    assert all(trial.agrees for trial in bench.run_trials(design, Settings(0.3), 3, Random(1)))


@pytest.mark.ci
def test_a_program_waits_for_words_that_are_still_on_their_way():
    """The last word of key generation is 40 cycles from the store when its tables run out, and the
    second program of `decaps_seed` reads it."""
    config = catalog.configure("ml-kem-512", profile="compact", operations="decaps")
    plain = ml_kem.core(config)
    delay = Link(tuple(Skid(f"delay_{i}", WORD) for i in range(40)), after="pack.out")
    design = replace(plain, machine=replace(plain.machine, links=(delay,))).compile(config)
    trials = bench.run_trials(design, Settings(), 2, Random(0))
    assert {trial.method for trial in trials} == {"decaps", "decaps_seed"}
    assert all(trial.agrees for trial in trials)


def test_a_buffer_that_could_hide_a_word_from_the_end_of_a_program_is_refused():
    link = Link((Fifo("late", replace(WORD, count=48), 16),), after="pack.out")
    with pytest.raises(CompileError, match="late does not say when it is idle"):
        replace(CORE, machine=replace(CORE.machine, links=(link,))).compile(CONFIG)


@dataclass(frozen=True)
class Mine(Stage):
    cycles: int

    module = "rs_mine"

    @property
    def sources(self):
        return {"mine/rs_mine.sv": "module rs_mine; endmodule\n"}

    def wipe(self, routine):
        return Wipe(fed=self.cycles)


def with_stages(*cycles):
    payload = CORE.machine.unit("ntt").payload
    stages = tuple(Mine(f"mine_{i}", payload, count) for i, count in enumerate(cycles))
    machine = replace(CORE.machine, links=(Link(stages, before="pack.y"),))
    return replace(CORE, machine=machine).compile(CONFIG)


def test_a_unit_from_outside_brings_its_rtl():
    files = with_stages(1).sources
    assert "mine/rs_mine.sv" in files and "rs_mine u_mine_0" in files["generated/rs_datapath.sv"]


def test_the_wipe_adds_up_along_a_chain():
    one, two = (with_stages(*chain).commands["keygen"] for chain in ([2000], [2000, 500]))
    assert one.wipe_cycles > 2000 and two.wipe_cycles == one.wipe_cycles + 500


def test_a_link_of_the_wrong_width_is_refused():
    stage = Mine("mine", replace(CORE.machine.unit("ntt").payload, bits=13), 1)
    machine = replace(CORE.machine, links=(Link((stage,), after="ntt.out"),))
    with pytest.raises(CompileError, match=r"ntt\.out gives values of 12 bits"):
        replace(CORE, machine=machine).compile(CONFIG)


@pytest.mark.parametrize(
    ("label", "rows"),
    [
        ("ntru-hps-2048-509", "sponge unpack sorter inverter ternary pack words"),
        ("ntru-hrss-701 multiplier=toom", "sponge unpack inverter ternary toom pack words"),
        ("ntru-hps-2048-509 operations=decaps", "sponge unpack ternary pack words"),
        (
            "ntru-hps-2048-509 operations=encaps multiplier=toom",
            "sponge unpack sorter ternary pack words",
        ),
        ("saber", "sponge unpack noise schoolbook pack words"),
        ("frodokem-640", "sponge unpack array pack words"),
    ],
)
def test_a_timeline_names_the_units_that_a_build_has(label, rows):
    assert records.design_of(label).units == ("input", *rows.split(), "output")


@pytest.mark.parametrize(
    "label",
    [
        *("ml-kem slots=2", "ml-dsa slots=2", "newhope-512", "ntru-hrss-701"),
        "ml-kem-512 profile=masked slots=2",
        "ml-dsa-44 profile=masked slots=1",
    ],
)
def test_generated_files_keep_to_100_columns(label):
    for path, text in design_of(label).sources.items():
        assert max(map(len, text.splitlines())) <= 100, path


def test_the_library_holds_the_packages_that_the_units_give():
    for path, text in library.files().items():
        assert sources.library()[path] == text, "run python -m ringsmith.units.library"
