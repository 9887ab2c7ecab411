"""The checks reach the RTL."""

import pytest
import rtl_coverage


@pytest.mark.slow
def test_95_percent_of_lines():
    points = rtl_coverage.measure()
    print(*rtl_coverage.report(points), sep="\n")
    covered = rtl_coverage.lines(points)
    assert len(covered) > 300
    assert sum(covered.values()) >= 0.95 * len(covered)
