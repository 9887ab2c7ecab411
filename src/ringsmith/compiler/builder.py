"""Records a scheme description as jobs, refusing what the units or their wiring cannot do."""

from collections.abc import Sequence
from typing import cast

from ringsmith.compiler.jobs import Datapath, Job, Owner, Program, Routine, Setting, Unit, Word
from ringsmith.compiler.layout import Layout
from ringsmith.design import Field
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES
from ringsmith.schemes.language import Bytes, Hash, Machine, Poly, padded, words_in

MAX_SUFFIX = 2


def words_of(value: Bytes) -> tuple[Word, ...]:
    return cast(tuple[Word, ...], value.words)


def source_of(poly: Poly, *wired: Unit) -> Job:
    """Return the job that makes a polynomial, which must be on one of these units."""
    job = cast(Job, poly.source)
    if job.unit not in wired:
        names = " or ".join(unit.name for unit in wired)
        raise CompileError(f"{job.name} comes from {job.unit.name}; this step takes {names}")
    return job


class Builder(Machine):
    """The steps that every family has; a subclass adds its own."""

    vector_sources: tuple[Unit, ...] = (Unit.NTT_OUT,)  # of what a product can keep

    def __init__(self, name: str, datapath: Datapath) -> None:
        self.datapath = datapath
        self.routine = Routine()
        self._polys: list[Job] = []
        self._begin(name)

    def then(self, name: str) -> None:
        self._begin(f"{self.routine.programs[0].name}: {name}")

    def _begin(self, name: str) -> None:
        self.program = Program(name, tuple(self.routine.region_words))
        self.routine.programs.append(self.program)

    def finish(self) -> Routine:
        """Return the jobs, in the order of the description."""
        routine = self.routine
        kept = {job for program in routine.programs for job in program.vectors()}
        for job in self._polys:
            if len(job.takers) > 1:
                raise CompileError(f"{job.name} is a stream, and can be used only once")
            if not job.takers and job not in kept:
                raise CompileError(f"{job.name} is never used")
        if not routine.request or not routine.response:
            raise CompileError("an operation must receive and send at least one field")
        if (words := Layout(routine).words) > (most := self.datapath.wiring.store_words):
            raise CompileError(f"{words} words are needed; the store has {most}")
        return routine

    def add(self, job: Job) -> Job:
        for source in (*job.streams, *filter(None, [job.vector])):
            if source not in self.program.jobs[source.unit]:
                raise CompileError(f"{source.name} does not outlast its program; keep it")
        self.program.jobs[job.unit].append(job)
        for source in job.streams:
            source.takers.append(job)
        return job

    def poly(self, job: Job) -> Poly:
        self._polys.append(job)
        return Poly(job)

    def allocate(self, owner: Owner, size: int, writer: Job | None) -> Bytes:
        first = self.routine.region_words[owner]
        self.routine.region_words[owner] += words_in(size)
        return Bytes(tuple(Word(owner, first + i, writer) for i in range(words_in(size))))

    def receive(self, name: str, size: int) -> Bytes:
        if len(self.routine.programs) > 1:
            raise CompileError(f"{name}: every field is received in the first program")
        offset = WORD_BYTES * self.routine.region_words[Owner.HOST]
        self.routine.request.append(Field(name, offset, size))
        return self.allocate(Owner.HOST, padded(size), None)

    def send(self, name: str, value: Bytes, size: int | None = None, **parts: Bytes) -> None:
        response = self.routine.response
        offset = padded(max((f.offset + f.size for f in response), default=0))
        response.append(Field(name, offset, size or len(value)))
        for part_name, part in parts.items():
            count = len(part.words)
            found = [i for i in range(len(value.words)) if value.words[i : i + count] == part.words]
            if not found:
                raise CompileError(f"{part_name} is not a run within {name}")
            response.append(Field(part_name, offset + WORD_BYTES * found[0], len(part)))
        self.add(Job(Unit.WORD, name, {"kind": "WordSend"}, words_of(value)))

    def sponge(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes) -> Job:
        if len(suffix) > MAX_SUFFIX or not data.words:
            raise CompileError(f"{name}: a hash takes whole words, then up to {MAX_SUFFIX} bytes")
        mode, rate = function.value
        blocks, rest = divmod(words_in(size) - 1, rate)
        settings: dict[str, Setting] = {
            "squeeze": f"'{{{mode}, {blocks}, {rest + 1}}}",
            "suffix_bytes": len(suffix),
            "suffix": f"'h{int.from_bytes(suffix, 'little'):04x}",
            "counted": 0,
            "message": 0,
        }
        permutations = len(data.words) // rate + 1 + blocks
        return self.add(Job(Unit.HASH, name, settings, words_of(data), permutations=permutations))

    def sample(self, name: str, function: Hash, seed: Bytes, suffix: bytes, feeds: Unit) -> Poly:
        """Squeeze for the sampler that feeds a unit."""
        blocks = self.datapath.sampler_blocks[self.datapath.wiring.samplers.index(feeds)]
        size = blocks * function.value[1] * WORD_BYTES
        job = self.sponge(name, function, seed, size, suffix)
        job.feeds = feeds
        return self.poly(job)

    def hash(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes = b"") -> Bytes:
        return self.allocate(Owner.HASH, size, self.sponge(name, function, data, size, suffix))

    def sample_ntt(self, name: str, seed: Bytes, suffix: bytes) -> Poly:
        return self.sample(name, Hash.SHAKE128, seed, suffix, Unit.QUEUE)

    def pairwise(self, name: str, kind: str, a: Bytes, b: Bytes) -> Job:
        if len(a) != len(b):
            raise CompileError(f"{name}: {len(a)} bytes cannot be paired with {len(b)}")
        return self.add(Job(Unit.WORD, name, {"kind": kind}, words_of(a), words_of(b)))

    def require_equal(self, name: str, a: Bytes, b: Bytes) -> None:
        self.pairwise(name, "WordCheck", a, b).checks = True

    def select(self, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes) -> Bytes:
        if self.routine.region_words[Owner.WORD]:
            raise CompileError(f"{name}: there is one reject flag, so one select a command")
        self.pairwise(name, "WordCompare", a, b)
        job = self.pairwise("the chosen secret", "WordSelect", equal, otherwise)
        return self.allocate(Owner.WORD, len(equal), job)

    def merged(self, poly: Poly, unit: Unit) -> Job:
        """Return the source of a polynomial that goes through a unit's merge."""
        job = source_of(poly, *self.datapath.wiring.merges[unit])
        if job.feeds not in (None, unit):
            raise CompileError(f"the sampler of {job.name} is not wired to {unit.name}")
        return job

    def _transform(self, label: str, poly: Poly, inverse: int) -> Poly:
        source = self.merged(poly, Unit.NTT_IN)
        name = f"{label}({source.name})"
        load = self.add(Job(Unit.NTT_IN, name, {"inverse": inverse}, streams=(source,)))
        return self.poly(self.add(Job(Unit.NTT_OUT, name, streams=(load,))))

    def ntt(self, poly: Poly) -> Poly:
        return self._transform("NTT", poly, 0)

    def intt(self, poly: Poly) -> Poly:
        return self._transform("NTT^-1", poly, 1)

    def queue(self, poly: Poly) -> Job:
        if (job := cast(Job, poly.source)).unit is Unit.QUEUE:
            return job
        return self.add(Job(Unit.QUEUE, job.name, streams=(self.merged(poly, Unit.QUEUE),)))

    def store(self, polys: Sequence[Poly], data: Bytes) -> None:
        if self.program.jobs[Unit.QUEUE]:
            raise CompileError("a program that fills a slot can have no other operands")
        self.program.keeps = True
        for poly in polys:
            self.queue(poly)
        self.add(Job(Unit.WORD, "the slot's bytes", {"kind": "WordKeep"}, words_of(data)))

    def recall(self, name: str, index: int) -> Poly:
        return Poly(Job(Unit.QUEUE, name, recalled=index))

    def recall_bytes(self, size: int) -> Bytes:
        if self.routine.region_words[Owner.HASH]:
            raise CompileError("a slot's bytes come before any hash")
        self.routine.recalled_words = words_in(size)
        return self.allocate(Owner.HASH, size, None)

    def dot(self, streamed: Sequence[Poly], kept: Sequence[Poly]) -> Poly:
        if not streamed or len(streamed) != len(kept):
            raise CompileError(f"cannot multiply {len(streamed)} polynomials by {len(kept)}")
        for i, (a, b) in enumerate(zip(streamed, kept, strict=True)):
            operand, vector = self.queue(a), source_of(b, *self.vector_sources)
            name = f"{'... + ' if i else ''}{operand.name} * {vector.name}"
            settings: dict[str, Setting] = {"first": int(i == 0), "last": int(i == len(kept) - 1)}
            job = self.add(Job(Unit.MAC, name, settings, vector=vector, operand=operand))
        return self.poly(job)
