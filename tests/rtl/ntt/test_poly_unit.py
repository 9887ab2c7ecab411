"""rs_poly_unit against the schoolbook product, with stalls and at the ends of the range."""

from random import Random

import numpy as np
import pytest

from ringsmith.compiler.language import Ring
from ringsmith.units.poly import POLY_JOB, PolyUnit
from support.unit_sim import Unit
from support.unit_streams import lanes, pump, wipe

N = 256


def job(kind, slot, **fields):
    return POLY_JOB.pack({"valid": 1, "kind": f"Poly{kind}", "slot": slot, **fields})


def product(a, b, q):
    """In Z_q[X] / (X^N + 1)."""
    whole = np.append(np.convolve(np.array(a, object), np.array(b, object)), 0)
    return (whole[:N] - whole[N:]) % q


@pytest.fixture(scope="module", params=[3329, pytest.param(8380417, marks=pytest.mark.ci)])
def bench(request):
    """The unit's type, and a function that runs jobs on polynomials and returns the one given."""
    poly = PolyUnit("poly", Ring(request.param, N), vectors=2)
    sizes = {name: poly.parameters[name] for name in ("Q", "Layers", "Slots")}
    words = poly.parameters["Twiddles"].words
    (table,) = lanes(words, len(words), poly.ring.bits)
    unit = Unit("rs_poly_unit", **sizes, Twiddles=f"{len(words) * poly.ring.bits}'h{table:x}")
    wipe(unit)

    def run(jobs, *inputs, stall):
        values = [value for poly in inputs for value in poly]
        return pump(unit, {"in": values}, N, jobs=jobs, stall=stall)

    return poly, run


def polynomials(q, extreme, count):
    random = Random(count)
    values = (0, 1, q - 1, q - 1) if extreme else range(q)
    return [random.choices(values, k=N) for _ in range(count)]


each_case = pytest.mark.parametrize(("extreme", "stall"), [(False, 0), (True, 0.5)])


@each_case
def test_a_sum_of_products_plus_one_term_and_less_another(bench, extreme, stall):
    poly, run = bench
    q, first = poly.ring.q, poly.sums
    a0, a1, b0, b1, plus, minus = polynomials(q, extreme, 6)
    transform = [job("Add", 0, fresh=1), job("Forward", 0), job("Give", 0)]
    streamed = [run(transform, a, stall=stall) for a in (a0, a1)]
    jobs = [
        *(one for s in (first, first + 1) for one in (job("Add", s, fresh=1), job("Forward", s))),
        job("Product", first, fresh=3),
        job("Product", first + 1),
        *[job("Fold", 1)] * (poly.sums - 1),
        job("Inverse", 0),
        job("Add", 0),
        job("Add", 0, negate=1),
        job("Give", 0),
    ]
    expected = (product(a0, b0, q) + product(a1, b1, q) + plus - np.array(minus)) % q
    assert run(jobs, b0, b1, *streamed, plus, minus, stall=stall) == list(expected)


@pytest.mark.ci
@pytest.mark.parametrize("bench", [8380417], indirect=True)
@each_case
def test_a_product_of_two_polynomials_that_it_holds(bench, extreme, stall):
    poly, run = bench
    a, b = polynomials(poly.ring.q, extreme, 2)
    jobs = [one for s in (0, 1) for one in (job("Add", s, fresh=1), job("Forward", s))]
    jobs += [job("Scale", 1, fresh=1), job("Inverse", 0), job("Give", 0)]
    assert run(jobs, a, b, stall=stall) == list(product(a, b, poly.ring.q))
