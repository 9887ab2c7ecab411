"""Runs a circuit hundreds of times at once, one bit of each machine word to a run. sliced.cpp is
the other half."""

import ctypes
from collections.abc import Mapping, Sequence
from functools import cache as once
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringsmith import cache, progress, toolchain
from ringsmith.check.case import CheckFailure
from ringsmith.check.masking.circuit import Circuit, Ram, Register
from ringsmith.check.masking.logic import ONE, ZERO, Node, Word
from ringsmith.check.masking.program import WIRE_BYTES, Program, Write
from ringsmith.sim.build import compiler

WORDS = WIRE_BYTES // 8
RUNS = 64 * WORDS  # in a block
SAMPLE_BITS = 32  # kSampleBits in sliced.cpp
ALL = np.uint64(2**64 - 1)

Wires = NDArray[np.uint64]  # its last axis is words of 64 runs

_COMPILE = ("-std=gnu++17", "-O2", "-fPIC", "-shared", "-Wno-psabi", "-o", "sliced.so")


@once
def _library() -> ctypes.CDLL:
    text = Path(__file__).with_name("sliced.cpp").read_text(encoding="utf-8")
    tool: toolchain.Tool = compiler()

    def fill(directory: Path) -> None:
        with progress.step("compiling the simulator of netlists (once)"):
            cache.write_tree(directory, {"sliced.cpp": text})
            tool.run([*_COMPILE, "sliced.cpp"], directory / "compile.log")

    directory = cache.entry("sim", [tool.version, _COMPILE, text], fill)
    library = ctypes.CDLL(str(directory / "sliced.so"))
    pointer, number = ctypes.c_void_p, ctypes.c_int64
    library.rs_cycle.argtypes = (pointer, pointer, number, pointer)
    library.rs_cycle.restype = number
    library.rs_tabulate.argtypes = (pointer, number, number, pointer)
    library.rs_tabulate.restype = None
    return library


def _wires(*shape: int) -> Wires:
    """Return zeros that start on a cache line."""
    size = int(np.prod(shape)) * WORDS
    room = np.zeros(size + WORDS, np.uint64)
    return room[-room.ctypes.data % WIRE_BYTES // 8 :][:size].reshape(*shape, WORDS)


def to_wires(rows: NDArray[np.uint8]) -> Wires:
    """Turn the bytes of each run into a wire for each bit."""
    bits = np.unpackbits(rows, axis=1, bitorder="little")
    return np.packbits(np.ascontiguousarray(bits.T), axis=1, bitorder="little").view(np.uint64)


def from_wires(wires: Wires) -> NDArray[np.uint8]:
    """The inverse of `to_wires`."""
    bits = np.unpackbits(np.ascontiguousarray(wires).view(np.uint8), axis=1, bitorder="little")
    return np.packbits(bits.T, axis=1, bitorder="little")


def tabulate(wires: Sequence[Wires]) -> NDArray[np.uint32]:
    """Return in how many runs some wires show each pattern. The first wire is its highest bit."""
    assert all(wire.flags.c_contiguous and wire.size % 4 == 0 for wire in wires)
    counts = np.zeros(1 << len(wires), np.uint32)
    starts = np.array([wire.ctypes.data for wire in wires], np.uintp)
    _library().rs_tabulate(starts.ctypes.data, len(wires), wires[0].size, counts.ctypes.data)
    return counts


class Simulator:
    """All state starts at zero. ``inputs`` and ``outputs`` hold [bit, block, word] of each name;
    the outputs are as they were just before the last clock edge. With RAMs there is one block."""

    def __init__(
        self,
        circuit: Circuit,
        registers: Sequence[Register],
        watched: Mapping[str, Word],
        blocks: int = 1,
    ) -> None:
        self._circuit, self._rams = circuit, circuit.rams()
        assert blocks == 1 or not self._rams
        sizes = [ram.rows * len(ram.data) for ram in self._rams.values()]
        starts = dict(zip(self._rams, accumulate(sizes, initial=0), strict=False))
        writes = [one for ram in self._rams.values() for one in self._writes(ram, starts[ram.name])]
        reads = {
            node: (starts[name] + column, len(self._rams[name].data))
            for node, (name, column) in circuit.columns.items()
        }
        count = len(registers)
        driven = [ZERO, ONE, *(node for word in circuit.inputs.values() for node in word)]
        fixed = {register.now: wire for wire, register in enumerate(registers)}
        fixed |= {node: wire for wire, node in enumerate(driven, start=2 * count)}
        shown, first = [node for word in watched.values() for node in word], 2 * count + len(driven)
        results = dict(enumerate((register.next for register in registers), start=count))
        results |= dict(enumerate(shown, start=first))
        program = Program(circuit.logic, fixed, results, first + len(shown), reads, writes)

        self._nodes, self._steps = program.nodes, np.array(program.steps, np.int32)
        self._wires, self._cells = _wires(blocks, program.wires), _wires(sum(sizes))
        self._one = fixed[ONE]
        self.clear()
        self.inputs = self._views(circuit.inputs, 2 * count + 2)
        self.outputs = self._views(watched, first)
        arrays: list[NDArray[Any]] = [self._steps, self._wires, self._cells]
        counts = [len(self._steps), program.wires, count, blocks, 0]
        self._machine = np.array([*(array.ctypes.data for array in arrays), *counts], np.int64)
        self._cycle = _library().rs_cycle

    def _writes(self, ram: Ram, start: int) -> list[Write]:
        logic, writes = self._circuit.logic, []
        for column, (enable, bit) in enumerate(zip(ram.enables, ram.data, strict=True)):
            value = logic.mux(enable, self._circuit.read(ram.name, column, ram.write_address), bit)
            writes.append(
                Write(logic.address(ram.write_address), value, (start + column, len(ram.data)))
            )
        return writes

    def _views(self, words: Mapping[str, Word], first: int) -> dict[str, Wires]:
        starts = accumulate(map(len, words.values()), initial=first)
        return {
            name: self._wires[:, at : at + len(word)].swapaxes(0, 1)
            for (name, word), at in zip(words.items(), starts, strict=False)
        }

    def clear(self) -> None:
        """Set all state and inputs to zero."""
        self._wires[:], self._cells[:] = 0, 0
        self._wires[:, self._one] = ALL

    def lead(self, word: int) -> None:
        """Have each COPY node follow the first run of this word."""
        self._machine[-1] = word

    def cycle(self) -> None:
        self._check(self._cycle(self._machine.ctypes.data, None, 0, None))

    def sampled_cycle(self, classes: NDArray[np.uint8], sums: NDArray[np.uint32]) -> None:
        """A sample is SAMPLE_BITS registers in a row, and its value how many of them toggle. Add
        each run's to sums[sample, class, 0], and its square to [..., 1]. A word has one class."""
        assert len(sums) * SAMPLE_BITS == self._machine[5] and sums.flags.c_contiguous
        arguments = classes.ctypes.data, sums.shape[1], sums.ctypes.data
        self._check(self._cycle(self._machine.ctypes.data, *arguments))

    def _check(self, step: int) -> None:
        if step >= 0:
            bit: Node = self._circuit.logic.operands[self._nodes[step]][1]
            name = next(
                name
                for name, ram in self._rams.items()
                if any(bit in word for word in (ram.write_address, *(at for at, _ in ram.reads)))
            )
            raise CheckFailure(f"an address of {name} depends on secrets or on masks")
