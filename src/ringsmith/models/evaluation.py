"""Number-theoretic transforms as plain matrices."""

from functools import cache

import numpy as np

from ringsmith.models.common import Ints


def reversed_indices(n: int) -> Ints:
    return np.array([int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2) for i in range(n)])


@cache
def matrices(q: int, n: int, root: int) -> tuple[Ints, Ints]:
    """Return the matrix whose row i evaluates at root^(2i + 1), and its inverse."""
    powers = np.array([pow(root, e, q) for e in range(2 * n)])
    exponents = np.outer(2 * np.arange(n) + 1, np.arange(n))
    return powers[exponents % (2 * n)], powers[-exponents.T % (2 * n)] * pow(n, -1, q) % q
