"""`Unit` is the tests' name for `ringsmith.sim.module.Module`, which has the instructions."""

from ringsmith.sim.module import Module as Unit

__all__ = ["Unit", "grown_apart", "per_level"]


def per_level(*values: int) -> str:
    """Return the literal of a rs_job_pkg::per_level_t with three values."""
    return "96'h" + "".join(f"{value:08x}" for value in reversed(values))


def grown_apart(before: list[bytes], after: list[bytes]) -> int:
    """Return how many bytes of two simulators' states differ, that were alike before.

    What differed from the start is the simulators' own pointers. Some of those move, and any one
    byte of them may be alike by chance, so each is left out whole.
    """
    (a, b), (c, d) = before, after
    alike = (at for at in range(0, len(a), 8) if a[at : at + 8] == b[at : at + 8])
    return sum(x != y for at in alike for x, y in zip(c[at : at + 8], d[at : at + 8], strict=True))
