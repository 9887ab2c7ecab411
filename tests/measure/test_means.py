"""Sustained cycles, and means of signing that do not rest on luck."""

import json
from dataclasses import replace

import pytest

from ringsmith import SimulationError
from ringsmith.measure import bench, records, reference, sustained
from ringsmith.measure.trial import Trial
from support.cores import design_of


def signatures(*attempts, command="sign", setup=2000):
    return [Trial(command, setup + 3000 * n, True, attempts=n) for n in attempts]


def test_lucky_and_unlucky_samples_give_the_same_mean_to_quote():
    design = records.design_of("ml-dsa-44")
    for sample in ((1, 1, 2), (9, 4, 14)):
        seeded = signatures(*sample[:2], 7, command="sign_seed", setup=5000)
        summary = bench.summarize(design, signatures(*sample) + seeded)
        assert summary["cycles"]["sign"]["mean"] == 2000 + 1000 * sum(sample)
        assert summary["attempts"]["max"] == max(sample)
        assert bench.means(summary) == {"sign": 15_080}  # at 4.36 attempts
        assert bench.means(summary, "other_keys") == {"sign_seed": 18_080}
    assert "expected" not in bench.summarize(design, signatures(3, 3))


def test_sustained_cycles_pay_for_the_wipe(cli):
    """Back to back, a response follows the last as a command follows the one before it."""
    found = json.loads(cli("bench ml-kem-768 --profile compact --runs 21 --json").out)
    assert list(found["sustained"]) == ["keygen", "encaps", "decaps"]
    for method, cycles in found["sustained"].items():
        assert cycles == pytest.approx(found["command_to_command"][method]["mean"], rel=0.01)
        assert cycles > 1.1 * found["cycles"][method]["mean"]


def test_overlap_leaves_only_the_flush_to_pay_for(cli):
    found = json.loads(cli("bench ml-kem-768 --runs 21 --json").out)
    flush = design_of("ml-kem-768").flush_cycles
    for method, cycles in found["sustained"].items():
        cold, wiped = (found[count][method]["mean"] for count in ("cycles", "command_to_command"))
        assert cycles < cold + flush + 10 < wiped - 300


def test_a_wrong_answer_back_to_back_earns_no_figure(monkeypatch):
    right = reference.Reference.keygen

    def wrong(self, randomness):
        return replace(right(self, randomness), inputs={"randomness": bytes(64)})

    monkeypatch.setattr(reference.Reference, "keygen", wrong)
    monkeypatch.setattr(sustained, "LEAST_DISTANCES", 1)
    with pytest.raises(SimulationError, match="back to back, the core's keygen differs"):
        sustained.cycles(records.design_of("ml-kem-768"), 1)
