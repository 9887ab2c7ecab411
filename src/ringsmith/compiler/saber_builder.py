"""The steps of Saber, as jobs for rtl/cores/saber with either multiplier."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from ringsmith.compiler import products
from ringsmith.compiler.builder import source_of, words_of
from ringsmith.compiler.jobs import Job, Owner, Setting, Unit, Wiring
from ringsmith.compiler.xof_builder import XofBuilder
from ringsmith.schemes.language import Bytes, Hash, Poly, Sum
from ringsmith.schemes.saber import Q_BITS, N, SaberMachine

NTT_WIRING = products.wiring("cores/saber", "lwr", "cores/saber/ntt")
SCHOOLBOOK_WIRING = Wiring(
    "cores/saber",
    merges={},
    splits={Unit.UNPACK: (Unit.QUEUE, Unit.MULTIPLY, Unit.PACK)},
    samplers=(),
    kinds={
        Unit.UNPACK: "lwr_unpack",
        Unit.MULTIPLY: "mac",
        Unit.PACK: "lwr_pack",
        Unit.WORD: "word",
    },
    packages=NTT_WIRING.packages,
    variant="cores/saber/schoolbook",
)


class NttBuilder(XofBuilder, SaberMachine):
    def _unpack(self, name: str, data: Bytes, noise: bool) -> Poly:
        settings: dict[str, Setting] = {"direct": 0, "noise": int(noise), "check": 0}
        settings["bits"] = len(data) // 32
        return Poly(self.add(Job(Unit.UNPACK, name, settings, words_of(data))))

    def unpack(self, name: str, data: Bytes) -> Poly:
        return self._unpack(name, data, False)

    def binomial(self, name: str, data: Bytes) -> Poly:
        return self._unpack(name, data, True)

    def expand(self, name: str, seed: Bytes, count: int) -> Iterator[Poly]:
        self.squeeze(name, Hash.SHAKE128, seed, count * Q_BITS * N // 8, feeds=Unit.UNPACK)
        settings: dict[str, Setting] = {"direct": 1, "noise": 0, "check": 0, "bits": Q_BITS}
        return (Poly(self.add(Job(Unit.UNPACK, f"{name}[{i}]", settings))) for i in range(count))

    def _pack(self, name: str, x: Job | None, y: Job | None, bias: int, bits: int) -> Bytes:
        settings: dict[str, Setting] = {"use_x": int(bool(x)), "use_y": int(bool(y))}
        settings |= {"bias": bias, "bits": bits}
        job = self.add(Job(Unit.PACK, name, settings, streams=tuple(filter(None, (x, y)))))
        return self.allocate(Owner.PACK, bits * N // 8, job)

    def round(self, name: str, value: Poly | Sum, bias: int, bits: int) -> Bytes:
        x, y = (value, None) if isinstance(value, Poly) else (value.left, value.right)
        addend = source_of(y, Unit.UNPACK) if y else None
        return self._pack(name, source_of(x, Unit.NTT_OUT, Unit.MULTIPLY), addend, bias, bits)

    def pack_secret(self, s: Poly) -> Bytes:
        """The NTT has had the samples, so they are made again."""
        again = self.add(replace(source_of(s, Unit.UNPACK), takers=[]))
        return self._pack(again.name, None, again, 0, Q_BITS)


class SchoolbookBuilder(NttBuilder):
    """Unit.QUEUE stands for the way into the memory of small polynomials."""

    def ntt(self, poly: Poly) -> Poly:
        return poly

    def intt(self, poly: Poly) -> Poly:
        return poly

    def dot(self, streamed: Sequence[Poly], kept: Sequence[Poly]) -> Poly:
        stored = self.program.jobs[Unit.QUEUE]
        for small in (source_of(poly, Unit.UNPACK) for poly in kept):
            if not small.takers:
                self.add(Job(Unit.QUEUE, small.name, streams=(small,)))
        for i, (a, b) in enumerate(zip(streamed, kept, strict=True)):
            operand, vector = source_of(a, Unit.UNPACK), cast(Job, b.source).takers[0]
            settings: dict[str, Setting] = {"vector": stored.index(vector), "first": int(i == 0)}
            settings["last"] = int(i == len(kept) - 1)
            name = f"{'... + ' if i else ''}{operand.name} * {vector.name}"
            job = self.add(Job(Unit.MULTIPLY, name, settings, streams=(operand,), vector=vector))
        return self.poly(job)

    def pack_secret(self, s: Poly) -> Bytes:
        """That memory never stalls, so the packer can take the same samples."""
        job = source_of(s, Unit.UNPACK)
        return self._pack(job.name, None, job, 0, Q_BITS)
