"""The schoolbook multiplier and the small products, against plain arithmetic."""

from itertools import product
from random import Random

import numpy as np
import pytest

from ringsmith.models.common import ring_product
from support.unit_sim import Unit
from support.unit_streams import lanes, pump, unlanes, wipe

N = 32
PAIR_LATENCY = 4 + 3  # of the products, and of the reduction


@pytest.mark.ci
@pytest.mark.parametrize(("unroll", "largest"), [(1, 5), (2, 3), (4, 4)])
def test_schoolbook_sums_of_products(unroll, largest):
    unit, random = Unit("rs_schoolbook", N=N, Unroll=unroll, Largest=largest, Vectors=4), Random(0)
    wipe(unit)
    smalls = [random.choices(range(-largest, largest + 1), k=N) for _ in range(2)]
    smalls += [[largest] * N, [-largest] * N]
    for beat in lanes([value % 16 for small in smalls for value in small], 4, 4):
        unit.poke(vector_push_i=1, vector_data_i=beat)
        unit.tick()
    unit.poke(vector_push_i=0)

    jobs, streamed, wanted = [], [], []
    for slots in ([0], [1], [2, 3, 0], [3], [1, 1]):
        polys = [random.choices((0, 8191, *random.choices(range(8192), k=8)), k=N) for _ in slots]
        for i, s in enumerate(slots):  # valid, vector, first and last of mac_job_t
            jobs.append(1 << 9 | s << 6 | (i == 0) << 2 | (i == len(slots) - 1) << 1)
        streamed += lanes([value for poly in polys for value in poly], 4, 13)
        pairs = zip(polys, slots, strict=True)
        wanted += (
            sum(ring_product(np.array(a), np.array(smalls[s])) for a, s in pairs) % 8192
        ).tolist()
    assert unlanes(pump(unit, {"in": streamed}, len(wanted) // 4, jobs=jobs), 4, 13) == wanted


@pytest.mark.ci
@pytest.mark.parametrize("paired", [0, 1])
def test_every_pair_of_small_factors(paired):
    random, factors = Random(paired), range(-15, 16)
    values = (0, 1, 0x7FFF, 0x8000, 0xFFFF, *random.choices(range(2**16), k=20))
    cases = [(a, e, f, random.getrandbits(32)) for a in values for e in factors for f in factors]
    inputs = {
        "a_i": [a for a, *_ in cases],
        "small_i": [e % 32 | f % 32 << 5 for _, e, f, _ in cases],
        "addends_i": [c for *_, c in cases],
    }
    got = Unit("rs_small_products", Paired=f"1'b{paired}").run(inputs, ["sums_o"], 3)["sums_o"]
    assert got == [(a * e + c) % 2**16 | (a * f + (c >> 16)) % 2**16 << 16 for a, e, f, c in cases]


@pytest.mark.ci
def test_a_pair_on_three_multipliers():
    """Every corner of the seven operands, where the signed terms are largest; and some others."""
    q, random = 3329, Random(0)
    cases = [
        *product((0, 1, q - 1), repeat=7),
        *(random.choices(range(q), k=7) for _ in range(999)),
    ]
    later = [(0,) * 7, *cases]  # c follows the factors by a cycle
    inputs = {
        "a_i": lanes([value for case in (*cases, later[0]) for value in case[:2]], 2, 12),
        "b_i": lanes([value for case in (*cases, later[0]) for value in case[2:5]], 3, 12),
        "c_i": lanes([value for case in later for value in case[5:]], 2, 12),
        "use_c_i": [1] * len(later),
    }
    unit = Unit("rs_mac_pair")
    got = unlanes(unit.run(inputs, ["sum_o"], PAIR_LATENCY)["sum_o"][:-1], 2, 12)
    due = [
        total % q
        for a0, a1, b0, b1, twisted, c0, c1 in cases
        for total in (a0 * b0 + a1 * twisted + c0, a0 * b1 + a1 * b0 + c1)
    ]
    assert got == due
