"""The steps of ring and module LWE, as jobs for rtl/cores/ring."""

from typing import cast

from ringsmith.compiler import products
from ringsmith.compiler.builder import source_of, words_of
from ringsmith.compiler.jobs import Datapath, Job, Owner, Setting, Unit
from ringsmith.compiler.xof_builder import XofBuilder
from ringsmith.errors import CompileError
from ringsmith.schemes.language import Bytes, Generator, Hash, Poly, Sum, Trivium
from ringsmith.schemes.ring import Ring, RingMachine

WIRING = products.wiring("cores/ring", "ring")
MESSAGE_BYTES = 32


class RingBuilder(XofBuilder, RingMachine):
    def __init__(self, name: str, datapath: Datapath, ring: Ring, candidates: int) -> None:
        super().__init__(name, datapath)
        self._ring, self._candidates = ring, candidates
        if ring.root:
            self.vector_sources = (Unit.NTT_OUT, Unit.UNPACK)

    def uniform(self, name: str, function: Generator, seed: Bytes, suffix: bytes) -> Poly:
        # Each candidate has a Trivium of its own; a sponge gives them in turn.
        size = 2 * self._ring.n * (1 if isinstance(function, Trivium) else self._candidates)
        return self.poly(self.squeeze(name, function, seed, size, suffix=suffix, feeds=Unit.QUEUE))

    def uniform_blocks(self, name: str, seed: Bytes) -> Poly:
        times, size = self._ring.n // 64, 2 * 168
        return self.poly(
            self.squeeze(
                name, Hash.SHAKE128, seed, size, suffix=b"\0", times=times, feeds=Unit.QUEUE
            )
        )

    def _unpack(self, name: str, kind: str, data: Bytes, bits: int, adds: bool = False) -> Job:
        if 8 * len(data) != bits * (8 * MESSAGE_BYTES if kind == "RingMessage" else self._ring.n):
            raise CompileError(f"{name}: {len(data)} bytes do not suit {kind}")
        settings: dict[str, Setting] = {"kind": kind, "bits": bits, "add_message": int(adds)}
        return self.add(Job(Unit.UNPACK, name, settings, words_of(data)))

    def binomial(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        if message is not None:
            self._unpack("the message", "RingMessage", message, 1)
        bits = 2 * self._ring.spread
        return self.poly(self._unpack(name, "RingNoise", data, bits, message is not None))

    def decode(self, name: str, data: Bytes) -> Poly:
        if len(data) == self._ring.poly_bytes:
            return self.poly(self._unpack(name, "RingResidue", data, self._ring.q.bit_length()))
        return self.poly(self._unpack(name, "RingRounded", data, 3))

    def encode(self, name: str, value: Poly | Sum, bits: int = 0) -> Bytes:
        """The packer forms x + y or x - y, with x from the NTT."""
        bits, subtract = (
            bits or self._ring.q.bit_length(),
            isinstance(value, Sum) and value.subtract,
        )
        terms = [value] if isinstance(value, Poly) else [value.left, value.right]
        if not subtract:
            terms.sort(key=lambda term: cast(Job, term.source).unit is not Unit.NTT_OUT)
        streams = (
            source_of(terms[0], Unit.NTT_OUT),
            *(self.merged(y, Unit.PACK) for y in terms[1:]),
        )
        settings: dict[str, Setting] = {"use_y": len(terms) - 1, "subtract": int(subtract)}
        job = self.add(Job(Unit.PACK, name, {**settings, "bits": bits}, streams=streams))
        size = MESSAGE_BYTES if bits == 1 else bits * self._ring.n // 8
        return self.allocate(Owner.PACK, size, job)
