"""The checks try both standards on the core that has both."""

import pytest

from ringsmith.check import answers
from ringsmith.check.case import Effort
from ringsmith.check.runner import CHECKS
from support.checks import run_cases, run_check
from support.cores import design_of

WITH_SLOTS = "ml-kem-dsa profile=compact slots=2"


@pytest.mark.parametrize(
    ("operations", "check", "tried"),
    [
        *(
            ("", check, ["ml-kem-512", "ml-dsa-44"])
            for check in ("constant-time", "wipe", "faults")
        ),
        ("operations=decaps,verify", "faults", ["ml-kem-512", "ml-dsa-44"]),
        ("operations=decaps,verify", "wipe", ["ml-kem-512"]),
        ("operations=decaps,verify", "constant-time", ["ml-kem-512"]),
        ("operations=decaps,sign", "faults", ["ml-kem-512"]),
    ],
)
def test_even_a_quick_check_has_cases_of_each_standard_that_it_applies_to(operations, check, tried):
    cases = CHECKS[check](design_of(f"ml-kem-dsa {operations}"), Effort.QUICK)
    assert list(dict.fromkeys(case.name.split()[0].rstrip(",") for case in cases)) == tried


@pytest.mark.parametrize(
    ("label", "least"), [("ml-kem-dsa", 16), pytest.param(WITH_SLOTS, 26, marks=pytest.mark.ci)]
)
def test_commands_of_both_in_any_order(label, least):
    cases = (one for one in answers.cases(design_of(label), Effort.QUICK) if "in turn" in one.name)
    assert run_cases(cases)["commands in turn"] >= least


@pytest.mark.ci
def test_abuse():
    assert run_check("abuse", design_of(WITH_SLOTS))["OK"] > 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "check", ["answers", "lint", "constant-time", "structure", "wipe", "faults"]
)
def test_the_other_checks(check):
    run_check(check, design_of(WITH_SLOTS))
