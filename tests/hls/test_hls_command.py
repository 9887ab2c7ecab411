"""`ringsmith hls`, and the ladders on record."""

import json
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from ringsmith import catalog
from ringsmith.hls import answers, measure
from ringsmith.hls.ladders import LADDERS, STEPS
from ringsmith.measure import fingerprint, published
from support import ROOT
from tools import hls_figures

RECORDED = hls_figures.load(ROOT)
AGAIN = "run python -m tools.hls_figures, and make docs"


@pytest.mark.slow
@pytest.mark.parametrize("scheme", LADDERS)
def test_every_step_is_right_and_takes_its_recorded_cycles(cli, scheme):
    ran = cli(f"hls {scheme} --json")
    assert ran.status == 0, ran
    steps = json.loads(ran.out)["steps"]
    assert [(step["name"], step["checked"]) for step in steps] == [(name, True) for name in STEPS]
    for step, recorded in zip(steps, RECORDED[scheme]["steps"], strict=True):
        assert (step["cycles"], step["rtl"]) == (recorded["cycles"], recorded["rtl"]), AGAIN


@pytest.mark.parametrize("scheme", LADDERS)
def test_the_recorded_ladder_descends_and_beats_the_study(scheme):
    *_, tasks, last = steps = RECORDED[scheme]["steps"]
    # Banks pay only once the loops are unrolled.
    totals = [sum(step["cycles"].values()) for step in steps[:-1] if step["name"] != "partition"]
    assert all(before > after for before, after in pairwise(totals))
    assert (last["cycles"], last["area"]["lut"] < tasks["area"]["lut"]) == (tasks["cycles"], True)
    (study,) = (d for d in published.comparable(catalog.configure(scheme), "hls") if not d.baseline)
    assert all(last["cycles"][method] < study.cycles[method] for method in study.cycles)
    assert last["estimate_mhz"] >= 50


@pytest.mark.ci
@pytest.mark.parametrize("scheme", LADDERS)
def test_the_last_step_on_record_is_of_todays_source(scheme):
    design = measure.design_of(scheme, STEPS[-1])
    today = fingerprint.of_files(design.top, [design.verilog])
    assert today == RECORDED[scheme]["steps"][-1]["rtl"], AGAIN


@pytest.mark.slow
@pytest.mark.parametrize("scheme", LADDERS)
def test_the_last_step_has_its_recorded_area_and_clock(cli, scheme):
    (step,) = json.loads(cli(f"hls {scheme} --step share --area --json").out)["steps"]
    recorded = RECORDED[scheme]["steps"][-1]
    assert {name: step["area"][name] for name in recorded["area"]} == recorded["area"]
    assert step["estimate_mhz"] == recorded["estimate_mhz"]


@pytest.mark.ci
def test_one_step_is_printed_beside_the_others_and_written_out(cli):
    ran = cli("hls Kyber768 --step share --verilog kyber.sv")
    assert ran.status == 0, ran
    rows = ran.out.split("cycles of each step\n\n")[1].split("\n\n")[0].splitlines()[1:]
    assert [row.split("  ")[0] for row in rows] == [
        "share",
        "the study's baseline",
        "the study's optimised",
        "kyber-768 profile=fast",
    ]
    assert f"{RECORDED['kyber-768']['steps'][-1]['cycles']['decaps']:,}" in rows[0]
    assert "\nntt_layer " in ran.out
    assert Path("kyber.sv").read_text() == measure.design_of("kyber-768", "share").verilog


@pytest.mark.ci
def test_a_wrong_answer_fails_the_command_and_writes_nothing(cli, monkeypatch):
    right = answers.genuine("kyber-768", 1)[-1]
    wrong = replace(right, expected={"shared_secret": bytes(32)})
    monkeypatch.setattr(answers, "altered", lambda scheme: [wrong])
    ran = cli("hls kyber-768 --step share --verilog kyber.sv --json")
    assert (ran.status, json.loads(ran.out)["steps"][0]["checked"]) == (1, False)
    assert "share: wrong shared_secret of decaps, altered" in ran.err
    assert not Path("kyber.sv").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ml-kem-768", "hls takes kyber-768, saber, dilithium-3, ntru-hrss-701"),
        ("sabre", "sabre"),
        ("saber --step fastest", "the steps are baseline, pipeline"),
        ("saber --verilog nowhere/saber.sv", "its directory does not exist"),
    ],
)
def test_bad_arguments_are_refused(cli, words, cause):
    assert cli(f"hls {words}").refused(cause)


@pytest.mark.parametrize("module", ["veriloggen", "xls"])
def test_without_the_extra_it_says_how_to_install_it(cli, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert cli("hls saber").refused("pip install 'ringsmith[hls]'")
