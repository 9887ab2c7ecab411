"""The steps of the tiny machines, which record a polynomial's jobs only when it is needed."""

import pytest

from ringsmith import catalog
from ringsmith.errors import CompileError
from ringsmith.machines.tiny_kem import TinyKemSteps
from ringsmith.schemes import ml_kem
from support.descriptions import traced, transform

TINY = ml_kem.core(catalog.configure("ml-kem-512", profile="tiny")).machine  # it holds two entries


def jobs(describe):
    """Return the kind and the slot of each job of the arithmetic."""
    rows = (job.rows["poly"] for job in traced(describe, TINY, TinyKemSteps).jobs("poly"))
    return [f"{row['kind'].removeprefix('Poly')} {row['slot']}" for row in rows]


def send(hw, *polys):
    for number, poly in enumerate(polys):
        hw.send(f"part{number}", hw.encode("f", poly))


def test_a_transform_that_is_still_held_is_not_made_again():
    def describe(hw, data):
        f = transform(hw, data)
        send(hw, f, hw.dot([hw.decode("a", data)], [f]))

    assert jobs(describe) == ["Add 2", "Forward 2", "Give 2", "Product 2", "Fold 1", "Give 0"]


def test_a_new_transform_takes_the_place_of_the_oldest_which_is_then_made_again():
    def describe(hw, data):
        f, g, h = (transform(hw, data, name) for name in "fgh")
        send(hw, f, g, h, g, f)

    made = [job for job in jobs(describe) if not job.startswith("Add")]
    assert made == [
        *("Forward 2", "Give 2", "Forward 3", "Give 3", "Forward 2", "Give 2"),
        *("Give 3", "Forward 3", "Give 3"),
    ]


def test_nothing_is_held_from_one_program_to_the_next():
    def describe(hw, data):
        f = transform(hw, data)
        first = hw.encode("f", f)
        hw.then("again")
        hw.send("both", first + hw.encode("f", f))

    assert jobs(describe).count("Forward 2") == 2


def an_unused_check(hw, data):
    hw.decode("t", data, check=True)
    send(hw, transform(hw, data))


def too_long_a_vector(hw, data):
    vector = [transform(hw, data, name) for name in "fgh"]
    send(hw, hw.dot([hw.decode("a", data) for _ in vector], vector))


def a_product_of_two_transforms(hw, data):
    send(hw, hw.dot([transform(hw, data, "f")], [transform(hw, data, "g")]))


def a_sum_in_a_vector(hw, data):
    inner = hw.dot([hw.decode("a", data)], [transform(hw, data)])
    send(hw, hw.dot([hw.decode("b", data)], [inner]))


def a_result_taken_from_a_stream(hw, data):
    v, w = hw.decompress("v", data.part(0, 128)), hw.intt(hw.decode("w", data))
    hw.send("difference", hw.compress("v - w", v - w, 4))


@pytest.mark.parametrize(
    ("describe", "cause"),
    [
        (an_unused_check, "t is never used"),
        (too_long_a_vector, "only 2 entries can be held"),
        (a_product_of_two_transforms, r"no room to compute NTT\(f\)"),
        (a_sum_in_a_vector, "cannot be in a vector"),
        (a_result_taken_from_a_stream, "must come from another unit"),
    ],
)
def test_what_the_unit_cannot_do_is_refused(describe, cause):
    with pytest.raises(CompileError, match=cause):
        jobs(describe)
