"""The two tests of the masking checks, and how far chance alone can take them."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

FALSE_ALARM = 1e-4  # the chance that one case of a check fails a sound core
_RARE = 16  # patterns seen fewer times are pooled

Moments = NDArray[np.uint32]  # its last axis is the sum of some values, and that of their squares


def threshold(tests: int, freedom: int | None = None) -> float:
    """Return what none of so many statistics should pass, on either side, by Bonferroni's bound.
    They are normal, or Student's with this many degrees of freedom."""
    z = -NormalDist().inv_cdf(FALSE_ALARM / (2 * max(tests, 1)))
    if freedom is None:
        return z
    # Fisher's expansion of the quantile.
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def welch(one: Moments, one_count: int, other: Moments, other_count: int) -> NDArray[np.float64]:
    """Return |t| of each sample. It is infinite for two unequal constants."""
    means, errors = [], []
    for moments, count in ((one, one_count), (other, other_count)):
        total, squares = moments[..., 0].astype(np.int64), moments[..., 1].astype(np.int64)
        means.append(total / count)
        errors.append((count * squares - total * total) / (count * count * (count - 1)))
    difference = np.abs(means[0] - means[1])
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(difference == 0, 0.0, difference / np.sqrt(errors[0] + errors[1]))


def pearson(table: NDArray[np.uint32]) -> float:
    """Return how strongly the counts of [class, pattern] depend on the class: Pearson's statistic,
    as a normal deviate by Wilson and Hilferty."""
    totals = table.sum(axis=0)
    common = table[:, totals >= _RARE].astype(np.float64)
    sizes = table.sum(axis=1, keepdims=True)
    rare = sizes - common.sum(axis=1, keepdims=True)
    if rare.sum() >= _RARE:
        common = np.hstack([common, rare])
    if (freedom := (common.shape[0] - 1) * (common.shape[1] - 1)) <= 0:
        return 0.0
    expected = sizes * common.sum(axis=0) / sizes.sum()
    statistic, spread = ((common - expected) ** 2 / expected).sum(), 2 / (9 * freedom)
    return float(((statistic / freedom) ** (1 / 3) - 1 + spread) / spread**0.5)
