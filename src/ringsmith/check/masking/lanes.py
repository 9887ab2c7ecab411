"""How each lane is driven while it is probed.

A quarter of the runs has one fixed secret, a quarter another, and the rest random ones. A pipeline
cannot stall, but its source can: then it gets the same shares again. Each run stalls at random.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ringsmith.check.masking.simulator import ALL, Wires

Numbers = NDArray[np.uint32]  # one for each run
Inputs = dict[str, Wires | int]  # [bit, word] of a port, or the number that all runs have there
Parameters = Mapping[str, int]
Cycles = Iterator[tuple[Inputs, bool]]  # the inputs that change, and whether to probe this cycle


class Source:
    def __init__(self, runs: int) -> None:
        self.runs, self._random = runs, np.random.default_rng(0)
        self._last: dict[str, Wires] = {}

    def bits(self, width: int) -> Wires:
        return self._random.integers(
            ALL, size=(width, self.runs // 64), dtype=np.uint64, endpoint=True
        )

    def below(self, bound: int) -> Numbers:
        return self._random.integers(bound, size=self.runs, dtype=np.uint32)

    def secret(self, width: int, one: int, other: int) -> Wires:
        wires, quarter = self.bits(width), self.runs // 256
        for at in range(width):
            wires[at, :quarter] = ALL * np.uint64(one >> at & 1)
            wires[at, quarter : 2 * quarter] = ALL * np.uint64(other >> at & 1)
        return wires

    def residue(self, bound: int, one: int, other: int) -> Numbers:
        numbers, quarter = self.below(bound), self.runs // 4
        numbers[:quarter], numbers[quarter : 2 * quarter] = one, other
        return numbers

    def shared(self, secret: Wires) -> Wires:
        mask = self.bits(len(secret))
        return np.concatenate([secret ^ mask, mask])

    def stalling(self, **ports: Wires) -> Inputs:
        """In half of the runs, return what these ports had before instead."""
        stalled = self.bits(1)
        for name, new in ports.items():
            self._last[name] = new ^ stalled & (new ^ self._last.get(name, new))
        return dict(self._last)


def wires_of(numbers: Numbers, width: int) -> Wires:
    rows = [np.packbits(numbers & 1 << at != 0, bitorder="little") for at in range(width)]
    return np.stack(rows).view(np.uint64)


def _pipeline(latency: int, inputs: Callable[[], Inputs]) -> Cycles:
    """Once it is full, every stage is at work in every cycle."""
    for cycle in range(latency + 4):
        yield inputs(), cycle >= latency + 2


def _add(source: Source, given: Parameters) -> Cycles:
    width = given["Width"]

    def inputs() -> Inputs:
        secrets = {"a_i": (width, 0, -1), "b_i": (width, 0, 0), "carry_i": (1, 0, 1)}
        return source.stalling(**{p: source.shared(source.secret(*s)) for p, s in secrets.items()})

    return _pipeline(width, inputs)


def _binomial(source: Source, given: Parameters) -> Cycles:
    def inputs() -> Inputs:
        first, second = source.secret(3, 0, 7), source.secret(3, 7, 1)
        return source.stalling(first_i=source.shared(first), second_i=source.shared(second))

    return _pipeline(2, inputs)


def _select(source: Source, given: Parameters) -> Cycles:
    """The verdict is the same in every cycle, under a new mask."""
    width, verdict = given["Width"], source.secret(1, 1, 0)

    def inputs() -> Inputs:
        equal, otherwise = source.secret(width, -1, 0), source.secret(width, 0, 0)
        values = source.stalling(equal_i=source.shared(equal), otherwise_i=source.shared(otherwise))
        return values | {port: source.shared(verdict) for port in ("verdict_i", "other_verdict_i")}

    return _pipeline(3, inputs)


def _to_summands(source: Source, given: Parameters) -> Cycles:
    q = given["Q"]
    width = (q - 1).bit_length()

    def inputs() -> Inputs:
        x, carry = wires_of(source.residue(q - 1, 0, q - 2), width), source.secret(1, 0, 1)
        shares = source.stalling(x_i=source.shared(x), carry_i=source.shared(carry))
        return shares | {"valid_i": source.bits(1), "offset_i": source.bits(1)}

    return _pipeline(2 * width + 4, inputs)


def _summands(source: Source, q: int) -> Wires:
    mask, x = source.below(q), source.residue(q, 0, q // 2)
    return np.concatenate(
        [wires_of(one, (q - 1).bit_length()) for one in (mask, (x + q - mask) % q)]
    )


def _from_summands(source: Source, given: Parameters) -> Cycles:
    q = given["Q"]
    width = (q - 1).bit_length()

    def inputs() -> Inputs:
        summands = _summands(source, q)
        bits = np.minimum(1 + source.below(2 * width), width)  # half of the sums are left whole
        return source.stalling(summands_i=summands) | {"bits_i": wires_of(bits, 4)}

    return _pipeline(2 * width + 4, inputs)


def _round(source: Source, given: Parameters) -> Cycles:
    """Unless they are scaled, one fixed secret lies between the edges, and the other does not."""
    q, many = given["Q"], source.bits(1)
    width = (q - 1).bit_length()
    steady: Inputs = {"many_i": many, "edges_i": q // 2 | (q - q // 8) << width}

    def inputs() -> Inputs:
        return source.stalling(summands_i=_summands(source, q), scaled_i=source.bits(1)) | steady

    return _pipeline(5 + width + 2 * (given["ManyParts"] - 1).bit_length(), inputs)


def _half_byte(source: Source, given: Parameters) -> Cycles:
    steady: Inputs = {"eta4_i": source.bits(1)}
    return _pipeline(
        3, lambda: source.stalling(half_i=source.shared(source.secret(4, 0, 15))) | steady
    )


def _all_zero(source: Source, given: Parameters) -> Cycles:
    """Three groups back to back, of which the last has a gap. One fixed class has only zeros, and
    the other one bit that is set. Of the random ones, half have only zeros."""
    width, may_be_set = given["Width"], source.secret(1, 1, 1)
    depth = width.bit_length() + 7
    for _ in range(depth):
        yield {"rst_i": 1}, False
    for cycle in range(12):
        bits = source.shared(source.secret(width, 0, int(cycle == 1)) & may_be_set)
        control = {"rst_i": 0, "take_i": int(cycle != 9), "closes_i": int(cycle % 4 == 3)}
        yield {**control, "bits_i": bits}, True
    for _ in range(depth):
        yield {"take_i": 0, "closes_i": 0}, True


def _compare(source: Source, given: Parameters) -> Cycles:
    """Two pairs back to back, a stall, and a last pair. One fixed class has equal strings, and in
    the other they differ in one bit. Of the random ones, half are equal."""
    width, may_differ = given["Width"], source.secret(1, 1, 1)
    depth = width.bit_length() + 5
    for _ in range(depth):
        yield {"rst_i": 1}, False
    for pair in range(3):
        first = source.secret(width, 0, -1)
        difference = source.secret(width, 0, int(not pair)) & may_differ
        quiet = {"rst_i": 0, "second_i": 0, "compare_i": 0, "last_i": int(pair == 2)}
        yield {**quiet, "data_i": source.shared(first)}, True
        if pair == 2:
            yield {"second_i": 1}, True
        second = source.shared(first ^ difference)
        for quarter in range(4):
            yield {"second_i": 1, "compare_i": 1, "quarter_i": quarter, "data_i": second}, True
    for _ in range(depth):
        yield {"second_i": 0, "compare_i": 0}, True


def _keccak(source: Source, given: Parameters) -> Cycles:
    """The blank round that takes in a block, a round, one that adds a block, a stall, a round, and
    the clearing."""
    size = 25 * given["Width"]
    steps, blocks = (0, 2, 4, 8), (2, 6)
    for cycle in range(15):
        block = (
            source.shared(source.secret(size, 0, 0x5BD1E995 * 3**size)) if cycle in blocks else 0
        )
        yield {"step_i": int(cycle in steps), "clear_i": int(cycle == 12), "addend_i": block}, True


@dataclass(frozen=True)
class Lane:
    drive: Callable[[Source, Parameters], Cycles]
    shares_in: tuple[str, ...]
    shares_out: str
    smaller: Parameters = field(default_factory=dict)  # than the design's, where bits are all alike


LANES = {
    "rs_masked_add": Lane(_add, ("a_i", "b_i", "carry_i"), "sum_o"),
    "rs_masked_binomial": Lane(_binomial, ("first_i", "second_i"), "count_o"),
    "rs_to_summands": Lane(_to_summands, ("x_i", "carry_i"), "summands_o"),
    "rs_from_summands": Lane(_from_summands, ("summands_i",), "fraction_o"),
    "rs_masked_round_lane": Lane(_round, ("summands_i",), "high_o"),
    "rs_masked_half_byte": Lane(_half_byte, ("half_i",), "result_o"),
    "rs_masked_all_zero": Lane(_all_zero, ("bits_i",), "verdict_o"),
    "rs_masked_compare": Lane(_compare, ("data_i",), "equal_o"),
    "rs_masked_select": Lane(
        _select, ("verdict_i", "other_verdict_i", "equal_i", "otherwise_i"), "chosen_o"
    ),
    "rs_masked_keccak": Lane(_keccak, ("addend_i",), "state_o", {"Width": 4}),
}
