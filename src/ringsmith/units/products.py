"""Sums of products of polynomials: in the NTT domain, or by the schoolbook method.

Of each product, one factor is streamed and the other is a *vector* entry, which the multiplier
holds and can use again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from ringsmith.compiler.fabric import BLOCK_ROWS, FIFO_WIPE
from ringsmith.compiler.jobs import HOP, Job, Program, Queues, Routine
from ringsmith.compiler.language import Bytes, Domain, Poly, Ring
from ringsmith.compiler.structs import VALID, Field, Struct
from ringsmith.compiler.tracer import Tracer, error_at
from ringsmith.compiler.unit import (
    SWEEPER_CLEARED,
    Constant,
    Hazard,
    Limit,
    Parameter,
    Payload,
    Port,
    Report,
    Table,
    Unit,
    Wipe,
    power_of_two,
    stream_in,
    stream_out,
)
from ringsmith.errors import CompileError
from ringsmith.units import twiddles
from ringsmith.units.codec import Unpacker
from ringsmith.units.words import WordSteps

MAC_JOB = Struct(
    "mac_job_t",
    "Multiply the next streamed polynomial by an entry of the vector, and accumulate.",
    VALID,
    Field("vector", 3, "the entry's number, in order of arrival, less those retired"),
    Field("retires", 3, "so many entries are then needed no more; for the last job of a lap"),
    # If every sum has one term, synthesis can then drop the memory of partial sums.
    Field("first", 1, "start from zero", steady=True),
    Field("last", 1, "send the sum on"),
    Field("second", 1, "of two sums that are open at once"),
)
RECALL_JOB = Struct("recall_job_t", "Stream a kept operand.", VALID, Field("operand", 7))
MAC_FIFO = 32
MAC_LATENCY = 12  # at most, for any modulus of up to 32 bits


@dataclass(eq=False, repr=False, kw_only=True)
class Product(Job):
    vector: Job
    operand: Job


@dataclass(eq=False, repr=False, kw_only=True)
class Resident(Job):
    """Stands for an operand that an earlier command has left in a key slot."""

    index: int


@dataclass(frozen=True)
class Multiplier(Unit):
    ring: Ring
    vectors: int  # entries that it can hold

    job_types = (MAC_JOB,)
    linear = True  # since one factor of each product is public

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY}

    def _products(self, program: Program) -> list[Product]:
        return [job for job in program.queue(self.name) if isinstance(job, Product)]

    def finish(self, routine: Routine) -> None:
        for program in routine.programs:
            entries = program.stored(self.end("vector"))
            products = self._products(program)
            step = sum(entry.lap == 1 for entry in entries)
            lasts = {job.lap: job for job in products if job.lap}.values()
            for job in products:
                number = entries.index(job.vector) - step * max(job.lap - 1, 0)
                job.rows[self.name] = {**job.rows[self.name], "vector": number}
                if job in lasts:
                    job.rows[self.name] = {**job.rows[self.name], "retires": step}

    def hazards(self, program: Program) -> Iterator[Hazard]:
        """The vector's memory is a ring that never stalls its writer."""
        entries = program.stored(self.end("vector"))
        for old, new in zip(entries, entries[self.vectors :], strict=False):
            for job in self._products(program):
                if job.vector is old:
                    yield Hazard(job, new, "may overwrite an entry of the vector before")


def _vector_port(payload: Payload) -> Port:
    pins = {"push": "vector_push_i", "data": "vector_data_i"}
    return Port(False, payload, pins, label="vector")


@dataclass(frozen=True)
class Mac(Multiplier):
    """Works in the NTT domain, on what an `Operands` streams to it."""

    lanes: int = 4
    rate: int = 4  # products a cycle: half, once or twice `lanes`
    sums: int = 1  # that can be open at once; 2 needs operands that are kept
    sweeps: bool = False  # the vector's memory finishes its wipe beside the next command
    aside: bool = False  # it works beside the main one, on the `Operands` that are `aside`
    frugal: bool = False  # a pair takes three multipliers and some logic, in place of four
    laps: bool = False  # some of its jobs are in a loop

    @property
    def module(self) -> str:
        return "rs_mac"

    def sized(self, routines: Sequence[Routine]) -> Self:
        return replace(self, laps=any(job.lap for own in routines for job in own.jobs(self.name)))

    @property
    def operand(self) -> Payload:
        return Payload(max(self.lanes, self.rate), self.ring.bits, self.ring.n)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        q, n = self.ring.q, self.ring.n
        layers = twiddles.most_layers(q, n)
        sizes: dict[str, Parameter] = {"Q": q, "N": n, "Lanes": self.lanes, "Rate": self.rate}
        sizes["Vectors"] = self.vectors
        sizes |= {"Sums": self.sums} if self.sums > 1 else {}
        sizes |= {"Sweeps": "1'b1"} if self.sweeps else {}
        sizes |= {"Frugal": "1'b1"} if self.frugal else {}
        sizes |= {"Laps": "1'b1"} if self.laps else {}
        if 2**layers == n:
            return {**sizes, "Paired": "1'b0"}
        root = twiddles.smallest_root(q, n)
        gammas = (pow(root, 2 * twiddles.bit_reverse(i, layers) + 1, q) for i in range(n // 2))
        about = "zeta^(2 BitRev(i) + 1), for the base-case products."
        table = Constant("Gammas", about, self.ring.bits, tuple(gammas))
        return {**sizes, "Paired": "1'b1", "Gammas": table}

    @property
    def ports(self) -> Mapping[str, Port]:
        values = Payload(self.lanes, self.ring.bits, self.ring.n)
        return {
            "vector": _vector_port(values),
            "in": stream_in("in", self.operand),
            "out": stream_out("out", values),
        }

    @property
    def buffered_jobs(self) -> int:
        return MAC_FIFO // self.operand.beats

    def wipe(self, routine: Routine) -> Wipe:
        """The vector's memory writes its own zeros, row 0 first, and the multipliers rest on that
        row. So products are zero after one pass of the pipeline, and overwrite the sums and the
        FIFO from then on."""
        products = 3 + MAC_LATENCY
        sums = products + self.ring.n // self.rate
        output = products + MAC_FIFO + 2
        rows = self.vectors * self.operand.beats
        if self.sweeps:  # an old entry may be read into the pipeline until it has been swept
            swept = max(rows - SWEEPER_CLEARED, 0) + products
            return Wipe(max(sums, output), MAC_LATENCY, output, swept)
        return Wipe(max(rows, sums, output), MAC_FIFO, output)


@dataclass(frozen=True)
class Operands(Unit):
    """Where the streamed factors of a `Mac` wait: a FIFO; or if ``kept``, a memory from which
    jobs recall them any number of times. It also holds the polynomials of resident keys."""

    taken: Payload
    given: Payload
    polys: int  # that must fit
    kept: bool = False
    slots: int = 0
    slot_polys: int = 0
    banked: bool = False  # if kept: all its block RAMs are wiped at once
    sweeps: bool = False  # or it finishes its wipe beside the next command
    aside: bool = False  # it takes only what is kept aside, for a second `Mac`

    outlasts_programs = linear = True
    job_types = (RECALL_JOB,)

    @property
    def module(self) -> str:
        return "rs_operand_source"

    @property
    def depth(self) -> int:
        """A FIFO always has two words free, and a power of two in all."""
        beats = self.polys * self.given.beats
        return beats if self.kept else power_of_two(beats + 2)

    def _stored(self, routines: Sequence[Routine]) -> int:
        filling = (p for routine in routines for p in routine.programs if p.fills_slot)
        return max((len(program.queue(self.name)) for program in filling), default=0)

    def _working(self, routine: Routine) -> list[Job]:
        return [job for p in routine.programs if not p.fills_slot for job in p.queue(self.name)]

    def sized(self, routines: Sequence[Routine]) -> Self:
        used = max(2, *(len(self._working(routine)) for routine in routines))
        polys = used if self.sweeps else self.polys  # a sweep covers only the rows in use
        stored = self._stored(routines)
        return replace(self, polys=polys, slots=self.slots if stored else 0, slot_polys=stored)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {
            "InWidth": self.taken.width,
            "OutWidth": self.given.width,
            "Beats": self.given.beats,
            "Depth": self.depth,
            "Kept": f"1'b{self.kept:d}",
            **({"Sweeps": "1'b1"} if self.sweeps else {}),
            **({"BankDepth": BLOCK_ROWS} if self.banked else {}),
            "Slots": self.slots,
            "SlotDepth": self.slot_polys * self.given.beats,
        }

    @property
    def ports(self) -> Mapping[str, Port]:
        taken = stream_in("in", self.taken).but(label="operand", needs_zeros=True)
        return {"in": taken, "out": stream_out("out", self.given)}

    @property
    def tables(self) -> Sequence[Table]:
        return [Table(self.name, RECALL_JOB, "The kept operand of each product.")]

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"idle_o": Report.IDLE}

    @property
    def ties(self) -> Mapping[str, str]:
        control = {f"{name}_i": f"control_i.{name}" for name in ("phase", "slot", "empty")}
        return {"rewind_i": "rst_i", **control}

    def finish(self, routine: Routine) -> None:
        own = self._working(routine)
        if self.kept and len(own) > self.polys:
            raise error_at(own[self.polys], f"{len(own)} operands do not fit in {self.polys}")
        for job in (job for program in routine.programs for job in program.jobs):
            if not isinstance(job, Product) or job.operand.unit != self.name:
                continue
            if isinstance(job.operand, Resident) != bool(routine.slot_words):
                raise error_at(
                    job, f"{job.name}: a command takes all operands from its slot, or none"
                )
            if isinstance(job.operand, Resident):
                job.rows[self.name] = {"operand": job.operand.index}
            elif self.kept:
                job.rows[self.name] = {"operand": own.index(job.operand)}

    def limits(self, queues: Queues) -> Iterator[Limit]:
        if not self.kept:
            jobs = (job for queue in queues.values() for job in queue)
            users = [j for j in jobs if isinstance(j, Product) and j.operand.unit == self.name]
            for user, waiter in zip(users, queues.get(self.name, [])[self.polys :], strict=False):
                yield Limit((waiter, False), (user, True))

    def wipe(self, routine: Routine) -> Wipe:
        """Row 0 is overwritten first, and the reader rests on it. A command that fails while it
        fills a slot must also overwrite what it has put there."""
        stored = self._stored([routine]) * self.given.beats
        widening = self.given.lanes // self.taken.lanes - 1
        jobs = (job for program in routine.programs for job in program.jobs)
        if not any(self.name in (job.unit, *job.rows) for job in jobs):
            return Wipe(fed=1 + widening, output=6)  # as when the command is another standard's
        if self.sweeps:  # an old row may be read into the multiplier until it has been swept
            rows = len(self._working(routine)) * self.given.beats
            swept = max(rows - SWEEPER_CLEARED, 0) + 6 + MAC_LATENCY
            return Wipe(fed=max(SWEEPER_CLEARED, stored) + widening, output=6, swept=swept)
        rows = max(self.depth, stored)
        return Wipe(fed=(min(rows, BLOCK_ROWS) if self.banked else rows) + widening, output=6)


@dataclass(frozen=True)
class Schoolbook(Multiplier):
    """Works on coefficients modulo a power of two. The vector's are at most ``largest`` in size."""

    largest: int
    unroll: int = 1

    @property
    def module(self) -> str:
        return "rs_schoolbook"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        sizes = {"N": self.ring.n, "Width": self.ring.bits, "Unroll": self.unroll}
        return {**sizes, "Largest": self.largest, "Vectors": self.vectors}

    @property
    def ports(self) -> Mapping[str, Port]:
        values = Payload(4, self.ring.bits, self.ring.n)
        return {
            "vector": _vector_port(replace(values, bits=4)).but(truncates=True),
            "in": stream_in("in", values),
            "out": stream_out("out", values),
        }

    def wipe(self, routine: Routine) -> Wipe:
        """The vector's memory writes its own zeros, row 0 first, and the reader rests on that row.
        Each of the two shadow registers shifts a polynomial's worth; a FIFO follows."""
        beats = self.ring.n // 4
        output = 2 * beats + 8 + FIFO_WIPE
        return Wipe(alone=max(self.vectors * beats, output), fed=8, output=output)


def _add_products(
    tracer: Tracer, unit: Multiplier, operands: Sequence[Job], vector: Sequence[Poly], cycles: int
) -> list[Job]:
    if not operands or len(operands) != len(vector):
        raise CompileError(f"cannot multiply {len(operands)} polynomials by {len(vector)}")
    jobs = []
    for i, (operand, entry) in enumerate(zip(operands, vector, strict=True)):
        name = f"{'... + ' if i else ''}{operand.name} * {entry.name}"
        row = {"first": i == 0, "last": i == len(vector) - 1}
        job = Product(
            unit.name, name, cycles, {unit.name: row}, vector=entry.maker, operand=operand
        )
        job.follows = {entry.maker: HOP, operand: HOP}
        tracer.feed(entry, unit.end("vector"), None)
        jobs.append(tracer.add(job))
    return jobs


def _require_public_factors(streamed: Sequence[Poly], vector: Sequence[Poly]) -> None:
    """Each domain multiplies by itself, so a product is in summands just if one factor is."""
    for a, b in zip(streamed, vector, strict=False):
        if a.secret and b.secret:
            raise CompileError(f"{a.name} and {b.name} are both in shares; one must be public")
    if len({a.secret or b.secret for a, b in zip(streamed, vector, strict=False)}) > 1:
        raise CompileError("a sum of products in shares cannot have a public one among them")


def _alternate(queue: list[Job], vector: Sequence[Poly]) -> None:
    """The first sum over a vector waits for each entry. If the queue ends with the second sum, let
    that one's jobs fill those waits. The two would then end together, and the second would wait for
    the first to leave; so the third sum starts between their ends."""
    makers, size = [entry.maker for entry in vector], len(vector)
    users = [job for job in queue if isinstance(job, Product) and job.vector in makers]
    if size == 1 or users != queue[-len(users) :]:
        return
    if len(users) == 3 * size:
        queue.insert(-size, queue.pop(-size))
    elif len(users) == 2 * size:
        for job in users[size:]:
            job.rows[job.unit] = {**job.rows[job.unit], "second": 1}
        queue[-2 * size :] = chain(*zip(users[:size], users[size:], strict=True))


class MacSteps(WordSteps):
    def dot(self, streamed: Sequence[Poly], vector: Sequence[Poly], *, late: bool = False) -> Poly:
        """The sum of products in the NTT domain. ``vector`` may be used again; ``streamed`` not.
        ``late`` says that the products wait for the vector, rather than for what is streamed."""
        sources = (self.machine.unit(poly.port.unit) for poly in streamed)
        aside = any(isinstance(source, Operands) and source.aside for source in sources)
        unit = self.bind(Mac, lambda u: u.aside == aside and all(p.ring == u.ring for p in vector))
        for poly in (*streamed, *vector):
            poly.require(unit.ring, Domain.NTT, "a product")
        if self.machine.masked:
            _require_public_factors(streamed, vector)
        operands = [self._queued(poly, aside) for poly in streamed]
        for operand in operands:
            self.connect(operand.port, unit.end("in"))
        makers = [operand.maker for operand in operands]
        *_, last = _add_products(self, unit, makers, vector, unit.ring.n // unit.rate)
        if late and unit.sums > 1:
            _alternate(self.program.queue(unit.name), vector)
        secret = any(poly.secret for poly in (*streamed, *vector))
        return self.stream(Poly(last, unit.end("out"), unit.ring, Domain.NTT, secret))

    @property
    def keeps_operands(self) -> bool:
        return self._operands(aside=False).kept

    def keep(self, poly: Poly, *, aside: bool = False) -> Poly:
        """Hold a transform, so that every later program can stream it into `dot`. Products with
        one that is kept ``aside`` go to a multiplier of their own."""
        if not self.keeps_operands:
            raise CompileError("this machine keeps no operands")
        return self._queued(poly, aside)

    def store(self, polys: Sequence[Poly], data: Bytes, aside: Sequence[Poly] = ()) -> None:
        """Put a key into the command's slot. The first of each of the three must be public."""
        if any(self.program.queue(unit.name) for unit in self.able(Operands)):
            raise CompileError("a program that fills a slot can have no other operands")
        for first in (polys[0], *aside[:1]):
            if first.secret:
                raise CompileError(f"a slot's reader rests on {first.name}, which must be public")
        self.program.fills_slot = True
        for poly in polys:
            self._queued(poly, aside=False)
        for poly in aside:
            self._queued(poly, aside=True)
        self.store_bytes(data)

    def recall(self, name: str, index: int, *, secret: bool, aside: bool = False) -> Poly:
        """Polynomial number ``index`` of the command's slot, to stream into `dot`."""
        unit = self._operands(aside)
        job = Resident(unit.name, name, 0, index=index)
        return Poly(job, unit.end("out"), self.bind(Mac).ring, Domain.NTT, secret)

    def _operands(self, aside: bool) -> Operands:
        return self.bind(Operands, lambda unit: unit.aside == aside)

    def _queued(self, poly: Poly, aside: bool) -> Poly:
        if isinstance(self.machine.unit(poly.port.unit), Operands):
            return poly
        poly.require(poly.ring, Domain.NTT, "an operand")
        unit = self.bind(Operands, lambda u: u.aside == aside and u.taken.bits == poly.ring.bits)
        job = self.add(Job(unit.name, poly.name, unit.taken.beats))
        job.eager = unit.kept and self.machine.planned and not self.program.fills_slot
        self.feed(poly, unit.end("in"), job)
        job.follows[poly.maker] += 2 * HOP * poly.maker.writes_last  # a block must first be sampled
        poly.maker.movable = isinstance(self.machine.unit(poly.maker.unit), Unpacker)
        return replace(poly, maker=job, port=unit.end("out"))


class SchoolbookSteps(Tracer):
    def dot(self, streamed: Sequence[Poly], vector: Sequence[Poly]) -> Poly:
        """The sum of products. ``vector`` is small, and may be used again; ``streamed`` not."""
        unit = self.bind(Schoolbook)
        for poly in (*streamed, *vector):
            poly.require(unit.ring, Domain.COEFFICIENTS, "a schoolbook product")
        makers = [poly.maker for poly in streamed]
        jobs = _add_products(self, unit, makers, vector, unit.ring.n // unit.unroll)
        for poly, job in zip(streamed, jobs, strict=True):
            self.feed(poly, unit.end("in"), job)
        secret = any(poly.secret for poly in (*streamed, *vector))
        return self.stream(Poly(jobs[-1], unit.end("out"), unit.ring, Domain.COEFFICIENTS, secret))
