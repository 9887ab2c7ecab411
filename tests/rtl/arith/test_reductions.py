"""Every modular reduction, and the butterfly built on it, against the plain formula."""

import random

import pytest

from ringsmith import sources
from ringsmith.errors import ConfigError
from ringsmith.units.reductions import REDUCTIONS, find_reduction, reduction_sources
from support.unit_sim import Unit

LARGER_PRIMES = (7681, 12289, 8380417, 33550337, 4293918721)
OTHER_PRIMES = (193, 257, 641, 769, 4481, 40961, 65537, 786433, 2013265921, 3221225473, 4294966657)


def bench(q: int) -> tuple[Unit, list]:
    """Return every reduction that serves q side by side, each alone and in a butterfly."""
    served = [r for r in REDUCTIONS if not r.refusal(q)]
    width = q.bit_length()
    ports, body = [], []
    for i, reduction in enumerate(served):
        chosen = f"rs_arith_pkg::{reduction.enumerator}"
        ports.append(f"output logic [{width - 1}:0] out{i}, x{i}, y{i}, latency{i}, whole{i}")
        body.append(f"""
          assign latency{i} = rs_arith_pkg::reduce_latency({chosen}, {q});
          assign whole{i} = rs_arith_pkg::butterfly_latency({chosen}, {q});
          rs_reduce #(32'd{q}, {chosen}) u_reduce{i} (.*, .out_o(out{i}));
          rs_butterfly #(32'd{q}, {chosen}) u_butterfly{i} (.*, .x_o(x{i}), .y_o(y{i}));""")
    text = f"""module bench (
        input logic clk_i, wipe_i, inverse_i, input logic [{2 * width - 1}:0] in_i,
        input logic [{width - 1}:0] a_i, b_i, twiddle_i, {", ".join(ports)});
        {"".join(body)}
        endmodule"""
    return Unit("bench", extra={"bench.sv": text}), served


def check_products(q: int, products: list[int] | range) -> None:
    unit, served = bench(q)
    for i, reduction in enumerate(served):
        scale = reduction.scale(q)
        got = unit.run({"in_i": products}, [f"out{i}"], unit[f"latency{i}"])[f"out{i}"]
        pairs = zip(products, got, strict=True)
        wrong = next((p for p, out in pairs if out != p * scale % q), None)
        assert wrong is None, f"{reduction.name} fails on {wrong}"


def edges(q: int) -> list[int]:
    powers = [2**bit + step for bit in range(q.bit_length()) for step in (-1, 0, 1)]
    return sorted({v % q for v in [*powers, -1, -2, q // 2, q // 2 + 1]})


@pytest.mark.ci
def test_every_product_of_3329():
    # Each product is one of these values, and each is checked once however many pairs give it.
    check_products(3329, sorted({a * b for a in range(3329) for b in range(a + 1)}))


@pytest.mark.slow
def test_every_value_up_to_the_largest_product_of_3329():
    check_products(3329, range(3328**2 + 1))


PRIMES = [*LARGER_PRIMES, *(pytest.param(q, marks=pytest.mark.slow) for q in OTHER_PRIMES)]


@pytest.mark.ci
@pytest.mark.parametrize("q", PRIMES)
def test_edge_and_seeded_products(q):
    rng = random.Random(q)
    products = [a * b for a in edges(q) for b in edges(q)]
    products += [rng.randrange(q) * rng.randrange(q) for _ in range(20_000)]
    # A quotient that is estimated wrongly shows first beside a multiple of q.
    products += [q * rng.randrange(1, q - 2) + step for _ in range(2000) for step in (-1, 0, 1)]
    check_products(q, products)


@pytest.mark.parametrize("q", [3329, *PRIMES])
@pytest.mark.parametrize("inverse", [0, 1])
def test_butterfly(q, inverse):
    rng = random.Random(q)
    corners = (0, 1, 2, q // 2, q - 2, q - 1)
    cases = [(a, b, w) for a in corners for b in corners for w in corners]
    cases += [(rng.randrange(q), rng.randrange(q), rng.randrange(q)) for _ in range(5000)]
    a_i, b_i, twiddles = zip(*cases, strict=True)
    inputs = {"a_i": [*a_i, 0], "b_i": [*b_i, 0], "twiddle_i": [0, *twiddles]}
    unit, served = bench(q)
    unit.poke(inverse_i=inverse)
    for i, reduction in enumerate(served):
        out = unit.run(inputs, [f"x{i}", f"y{i}"], unit[f"whole{i}"])
        scale = reduction.scale(q)
        for (a, b, w), x, y in zip(cases, out[f"x{i}"], out[f"y{i}"], strict=False):
            w *= scale
            want = ((a + b) * (q + 1) // 2, w * (a - b)) if inverse else (a + w * b, a - w * b)
            assert (x, y) == (want[0] % q, want[1] % q), reduction.name


def test_table_takes_any_sum_of_two_products():
    rng = random.Random(25)
    values = [*range(4096), *range(2**25 - 4096, 2**25)]
    values += [high << 11 | rng.choice((0, 2047, rng.randrange(2048))) for high in range(2**14)]
    unit = Unit("rs_reduce_table", Q=3329, InWidth=25)
    assert unit.run({"in_i": values}, ["out_o"], 3)["out_o"] == [v % 3329 for v in values]


def test_a_reduction_that_cannot_serve_q_says_why():
    with pytest.raises(ConfigError, match=r"k2red cannot serve q = 4294966657: .*k = 33554427"):
        find_reduction("k2red", 4294966657)


def test_the_checked_in_choice_follows_the_entries():
    for path, text in reduction_sources(r.name for r in REDUCTIONS).items():
        assert sources.library()[path] == text, "run python -m ringsmith.schemes.reductions"


@pytest.mark.ci
def test_products_split_for_18_bit_multipliers():
    widths = (19, 23, 25, 32)  # the ends of the range, and each case of the plain form
    ports = "".join(f", output logic [{2 * w - 1}:0] product{w}" for w in widths)
    body = "".join(
        f"rs_mul #({w}) u{w} (.clk_i, .a_i({w}'(a_i)), .b_i({w}'(b_i)), .product_o(product{w}));"
        for w in widths
    )
    text = f"module bench (input logic clk_i, input logic [31:0] a_i, b_i{ports}); {body} endmodule"
    split = "`define MULTIPLIERS_18X18\n" + sources.library()["arith/rs_mul.sv"]
    unit = Unit("bench", extra={"bench.sv": text, "arith/rs_mul.sv": split})
    rng = random.Random(18)
    corners = [0, 1, 2**18 - 1, 2**18, 2**32 - 2**18, 2**32 - 1]
    pairs = [(a, b) for a in corners for b in corners]
    pairs += [(rng.getrandbits(32), rng.getrandbits(32)) for _ in range(5000)]
    a_i, b_i = zip(*pairs, strict=True)
    out = unit.run({"a_i": a_i, "b_i": b_i}, [f"product{w}" for w in widths], latency=2)
    for w in widths:
        assert out[f"product{w}"] == [(a % 2**w) * (b % 2**w) for a, b in pairs]
