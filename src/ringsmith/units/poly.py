"""The unit that does all polynomial arithmetic in place, on one butterfly; and its steps.

It does one thing at a time and holds few polynomials, so it cannot follow a description's own
order, which starts many things at once. Its steps are therefore lazy. Each returns a `Deferred`
that records no job. The jobs follow when a codec needs the value, and again if it is needed again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ringsmith.compiler.jobs import End, Job, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly, Ring, Sum
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.structs import VALID, Choice, Field, Struct, Value
from ringsmith.compiler.unit import (
    Constant,
    Parameter,
    Payload,
    Port,
    Report,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)
from ringsmith.errors import CompileError
from ringsmith.units import reductions, twiddles
from ringsmith.units.samplers import SamplerSteps

_KIND = Choice(
    "poly_e",
    "What rs_poly_unit does, with s the job's slot and w its input:",
    {
        "PolyGive": "give s",
        "PolyAdd": "s += w",
        "PolyProduct": "the sum += w s",
        "PolyScale": "the sum *= s, if the NTT is complete; set `fresh`",
        "PolyFold": "finish a sum of products of pairs; s is 1",
        "PolyForward": "s = NTT(s)",
        "PolyInverse": "s = NTT^-1(s)",
    },
)
POLY_JOB = Struct(
    "poly_job_t",
    "For rs_poly_unit.",
    VALID,
    Field("kind", _KIND),
    Field("slot", 4),
    Field("fresh", 2, "bit 0: add to zero, not to what is there; bit 1: likewise for sum 1"),
    Field("negate", 1, "subtract, and do not add"),
)
SUM = 0  # the slot


@dataclass(frozen=True)
class PolyUnit(Unit):
    ring: Ring
    vectors: int  # transforms that it can hold, beside a sum of products
    reduction: str = "table"

    job_types = (POLY_JOB,)

    @property
    def module(self) -> str:
        return "rs_poly_unit"

    @property
    def layers(self) -> int:
        return twiddles.most_layers(self.ring.q, self.ring.n)

    @property
    def sums(self) -> int:
        """The slots that a sum of products takes: two, if its factors are pairs."""
        return self.ring.n >> self.layers

    @property
    def payload(self) -> Payload:
        return Payload(1, self.ring.bits, self.ring.n)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        q, n, blocks = self.ring.q, self.ring.n, 2**self.layers
        words = twiddles.twiddle_words(q, n, self.layers, self.reduction)
        # The inverse takes the layers last first, and the blocks of each in order.
        order = sorted(range(1, blocks), key=lambda block: -block.bit_length())
        table = (*words[: blocks + 1], *(words[blocks + block] for block in order))
        about = "zeta^BitRev(i); then half of each one's inverse, in the order of use."
        return {
            "Q": q,
            "N": n,
            "Layers": self.layers,
            "Slots": self.sums + self.vectors,
            "Reduction": f"rs_arith_pkg::{reductions.find_reduction(self.reduction, q).enumerator}",
            "Twiddles": Constant("Twiddles", about, self.ring.bits, table),
        }

    def shared_sources(self, units: Sequence[Unit]) -> Mapping[str, str]:
        return reductions.reduction_sources([self.reduction])

    @property
    def ports(self) -> Mapping[str, Port]:
        taken = stream_in("in", self.payload).but(masked=True)
        return {"in": taken, "out": stream_out("out", self.payload)}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY}

    def cycles(self, kind: str) -> int:
        if kind in ("PolyForward", "PolyInverse"):
            return self.layers * self.ring.n // 2
        return self.ring.n * (self.sums if kind == "PolyProduct" else 1)

    def wipe(self, routine: Routine) -> Wipe:
        """It writes its own zeros, row 0 first, and its reads rest on that row."""
        return Wipe(alone=(self.sums + self.vectors) * self.ring.n // 2 + 2, output=5)


@dataclass(frozen=True)
class Deferred(Poly):
    """A polynomial whose jobs are not yet recorded. Its ``maker`` only carries its name."""


@dataclass(frozen=True)
class Streamed(Deferred):
    """The sum of some streams from other units. Each of ``terms`` starts one."""

    terms: tuple[Callable[[], Poly], ...]


@dataclass(frozen=True)
class Transformed(Deferred):
    source: Poly


@dataclass(frozen=True)
class Products(Deferred):
    factors: tuple[tuple[Poly, Poly], ...]  # each with its entry of the vector


def _unbound(name: str) -> tuple[Job, End]:
    return Job("", name, 0), End("", "")


class PolySteps(SamplerSteps):
    """In place of the steps of an NTT and a multiplier."""

    def __init__(self, name: str, machine: Machine) -> None:
        super().__init__(name, machine)
        self._unit = self.bind(PolyUnit)
        self._unused: list[Job] = []  # the makers of the streams that are not yet started

    def _begin(self, name: str) -> None:
        super()._begin(name)
        self._held: dict[Job, int] = {}  # the slot of each transform, the oldest first

    def finish(self) -> Routine:
        """A stream that nothing needs is never started, and any check on it would be lost."""
        if self._unused:
            raise CompileError(f"{self._unused[0].name} is never used")
        return super().finish()

    # ---- The steps.

    def deferred(self, name: str, domain: Domain, secret: bool, *terms: Callable[[], Poly]) -> Poly:
        """Return the sum of the streams that these steps will give."""
        poly = Streamed(*_unbound(name), self._unit.ring, domain, secret, terms)
        self._unused.append(poly.maker)
        return poly

    def sample_ntt(self, name: str, seed: Bytes, suffix: bytes) -> Poly:
        step = super().sample_ntt
        return self.deferred(name, Domain.NTT, False, lambda: step(name, seed, suffix))

    def ntt(self, poly: Poly) -> Poly:
        return self._transformed("NTT", poly, Domain.COEFFICIENTS, Domain.NTT)

    def intt(self, poly: Poly) -> Poly:
        return self._transformed("NTT^-1", poly, Domain.NTT, Domain.COEFFICIENTS)

    def dot(self, streamed: Sequence[Poly], vector: Sequence[Poly], *, late: bool = False) -> Poly:
        if not streamed or len(streamed) != len(vector):
            raise CompileError(f"cannot multiply {len(streamed)} polynomials by {len(vector)}")
        polys = (*streamed, *vector)
        for poly in polys:
            poly.require(self._unit.ring, Domain.NTT, "a product")
        name, secret = f"{streamed[0].name} * {vector[0].name}", any(p.secret for p in polys)
        name += " + ..." * (len(vector) > 1)
        factors = tuple(zip(streamed, vector, strict=True))
        return Products(*_unbound(name), self._unit.ring, Domain.NTT, secret, factors)

    @property
    def keeps_operands(self) -> bool:
        return False

    def keep(self, poly: Poly, *, aside: bool = False) -> Poly:
        """Nothing is kept: a polynomial is made anew wherever it is used."""
        return poly

    def _transformed(self, label: str, poly: Poly, before: Domain, after: Domain) -> Poly:
        poly.require(self._unit.ring, before, label)
        return Transformed(*_unbound(f"{label}({poly.name})"), poly.ring, after, poly.secret, poly)

    # ---- Their jobs.

    def realized(self, value: Poly | Sum) -> Poly:
        """Record all that a value needs, and return the stream on which it comes."""
        if isinstance(value, Sum):
            self._add_up(value)
            name = f"{value.left.name} {'-' if value.subtract else '+'} {value.right.name}"
            return self._give(name, SUM, value.left, value.left.secret or value.right.secret)
        if not isinstance(value, Deferred):
            return value
        if isinstance(value, Streamed) and len(value.terms) == 1:
            return next(self._started(value))
        if isinstance(value, Transformed) and value.domain is Domain.NTT:
            return self._give(value.name, self._entry(value), value, value.secret)
        self._place(value, SUM)
        return self._give(value.name, SUM, value, value.secret)

    def _started(self, poly: Streamed) -> Iterator[Poly]:
        """Start each term when the one before it has been taken."""
        self._unused = [maker for maker in self._unused if maker is not poly.maker]
        return (term() for term in poly.terms)

    def _job(self, name: str, kind: str, slot: int, **fields: Value) -> Job:
        unit, row = self._unit, {"kind": kind, "slot": slot, **fields}
        return self.add(Job(unit.name, name, unit.cycles(kind), {unit.name: row}))

    def _give(self, name: str, slot: int, like: Poly, secret: bool) -> Poly:
        job = self._job(name, "PolyGive", slot)
        return self.stream(Poly(job, self._unit.end("out"), like.ring, like.domain, secret))

    def _take(self, stream: Poly, name: str, kind: str, slot: int, **fields: Value) -> None:
        self.feed(stream, self._unit.end("in"), self._job(name, kind, slot, **fields))

    def _place(self, poly: Poly, slot: int) -> None:
        """Leave a polynomial in a slot."""
        if isinstance(poly, Transformed):
            self._place(poly.source, slot)
            self._job(
                poly.name, "PolyForward" if poly.domain is Domain.NTT else "PolyInverse", slot
            )
        elif isinstance(poly, Products):
            if slot != SUM:
                raise CompileError(f"{poly.name} is a sum of products, and cannot be in a vector")
            self._multiply(poly, None)
        else:
            self._add(poly, slot, fresh=True)

    def _add(self, poly: Poly, slot: int, *, fresh: bool = False, negate: bool = False) -> None:
        if isinstance(poly, Deferred) and not isinstance(poly, Streamed):
            raise CompileError(f"{poly.name} must come from another unit, to be added to a result")
        for at, stream in enumerate(self._started(poly) if isinstance(poly, Streamed) else [poly]):
            self._take(stream, stream.name, "PolyAdd", slot, fresh=fresh and not at, negate=negate)

    def _add_up(self, total: Sum) -> None:
        if isinstance(total.left, Products) and not total.subtract:
            self._multiply(total.left, total.right)
        else:
            self._place(total.left, SUM)
            self._add(total.right, SUM, negate=total.subtract)

    def _entry(self, poly: Poly) -> int:
        """Return the slot that holds an entry of a vector. A new one takes the oldest one's."""
        if poly.maker not in self._held:
            slot = self._unit.sums + len(self._held)
            if len(self._held) == self._unit.vectors:
                slot = self._held.pop(next(iter(self._held)))
            self._place(poly, slot)
            self._held[poly.maker] = slot
        return self._held[poly.maker]

    def _multiply(self, products: Products, addend: Poly | None) -> None:
        """The sum starts from ``addend``, or from the one factor that is not a stream, or zero."""
        slots = [self._entry(entry) for _, entry in products.factors]
        if any(entry.maker not in self._held for _, entry in products.factors):
            raise CompileError(f"{products.name}: only {self._unit.vectors} entries can be held")
        terms = sorted(
            zip(products.factors, slots, strict=True),
            key=lambda term: not isinstance(term[0][0], Transformed),
        )
        if addend:
            self._place(addend, SUM)
        fresh = (2**self._unit.sums - 1) & ~bool(addend)
        for (factor, entry), slot in terms:
            name = f"{factor.name} * {entry.name}"
            if not isinstance(factor, Deferred) or isinstance(factor, Streamed):
                self._take(self.realized(factor), name, "PolyProduct", slot, fresh=fresh)
            elif fresh == 1:
                self._place(factor, SUM)
                self._job(name, "PolyScale", slot, fresh=fresh)
            else:
                raise CompileError(f"{name}: there is no room to compute {factor.name}")
            fresh = 0
        if self._unit.sums == 2:
            self._job(products.name, "PolyFold", SUM + 1)
