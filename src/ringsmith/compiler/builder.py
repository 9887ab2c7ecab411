"""Records a scheme description as jobs, refusing what the units or their wiring cannot do."""

from collections.abc import Callable, Sequence
from typing import cast

from ringsmith.compiler.jobs import Datapath, Job, Owner, Program, Setting, Unit, Word
from ringsmith.design import Field
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES
from ringsmith.schemes.language import Bytes, Hash, Machine, Poly, Sum, words_in

RESIDUE_BITS = 12
MAX_SUFFIX = 2
# For each unit that takes polynomials, the units wired to it, in the order of its merge's ports.
SOURCES = {
    Unit.QUEUE: (Unit.UNPACK, Unit.HASH),
    Unit.NTT_IN: (Unit.UNPACK, Unit.MAC),
    Unit.PACK: (Unit.UNPACK, Unit.MAC),
}


def record(describe: Callable[[Machine], None], datapath: Datapath) -> Program:
    """Return the jobs of one operation, in the order of its description."""
    builder = _Builder(datapath)
    describe(builder)
    program = builder.program
    kept = set(program.vectors())
    for job in builder.polys:
        if len(job.takers) > 1:
            raise CompileError(f"{job.name} is a stream, and can be used only once")
        if not job.takers and job not in kept:
            raise CompileError(f"{job.name} is never used")
    if not program.request or not program.response:
        raise CompileError("an operation must receive and send at least one field")
    return program


def _words(value: Bytes) -> tuple[Word, ...]:
    return cast(tuple[Word, ...], value.words)


def _source(poly: Poly, *wired: Unit) -> Job:
    job = cast(Job, poly.source)
    if job.unit not in wired:
        names = " or ".join(unit.name for unit in wired)
        raise CompileError(f"{job.name} comes from {job.unit.name}; this step takes {names}")
    return job


class _Builder(Machine):
    def __init__(self, datapath: Datapath) -> None:
        self.datapath = datapath
        self.program = Program()
        self.polys: list[Job] = []

    def _add(self, job: Job) -> Job:
        self.program.jobs[job.unit].append(job)
        for source in job.streams:
            source.takers.append(job)
        return job

    def _poly(self, job: Job) -> Poly:
        self.polys.append(job)
        return Poly(job)

    def _allocate(self, owner: Owner, size: int, writer: Job | None) -> Bytes:
        first = self.program.region_words[owner]
        self.program.region_words[owner] += words_in(size)
        return Bytes(tuple(Word(owner, first + i, writer) for i in range(words_in(size))))

    def receive(self, name: str, size: int) -> Bytes:
        offset = WORD_BYTES * self.program.region_words[Owner.HOST]
        self.program.request.append(Field(name, offset, size))
        return self._allocate(Owner.HOST, size, None)

    def send(self, name: str, value: Bytes, **parts: Bytes) -> None:
        offset = max((f.offset + f.size for f in self.program.response), default=0)
        self.program.response.append(Field(name, offset, len(value)))
        for part_name, part in parts.items():
            size = len(part.words)
            starts = [i for i in range(len(value.words)) if value.words[i : i + size] == part.words]
            if not starts:
                raise CompileError(f"{part_name} is not a run within {name}")
            self.program.response.append(
                Field(part_name, offset + WORD_BYTES * starts[0], len(part))
            )
        self._add(Job(Unit.WORD, name, {"kind": "WordSend"}, _words(value)))

    def _hash(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes) -> Job:
        if len(suffix) > MAX_SUFFIX or not data.words:
            raise CompileError(f"{name}: a hash takes whole words, then up to {MAX_SUFFIX} bytes")
        mode, rate = function.value
        blocks, rest = divmod(words_in(size) - 1, rate)
        settings: dict[str, Setting] = {
            "squeeze": f"'{{{mode}, {blocks}, {rest + 1}}}",
            "suffix_bytes": len(suffix),
            "suffix": f"'h{int.from_bytes(suffix, 'little'):04x}",
        }
        permutations = len(data.words) // rate + 1 + blocks
        return self._add(Job(Unit.HASH, name, settings, _words(data), permutations=permutations))

    def hash(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes = b"") -> Bytes:
        return self._allocate(Owner.HASH, size, self._hash(name, function, data, size, suffix))

    def sample_ntt(self, name: str, seed: Bytes, suffix: bytes) -> Poly:
        size = self.datapath.sampler_blocks * Hash.SHAKE128.value[1] * WORD_BYTES
        return self._poly(self._hash(name, Hash.SHAKE128, seed, size, suffix))

    def _pairwise(self, name: str, kind: str, a: Bytes, b: Bytes) -> Job:
        if len(a) != len(b):
            raise CompileError(f"{name}: {len(a)} bytes cannot be paired with {len(b)}")
        return self._add(Job(Unit.WORD, name, {"kind": kind}, _words(a), _words(b)))

    def require_equal(self, name: str, a: Bytes, b: Bytes) -> None:
        self._pairwise(name, "WordCheck", a, b)

    def select(self, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes) -> Bytes:
        if self.program.region_words[Owner.WORD]:
            raise CompileError(f"{name}: there is one reject flag, so one select a command")
        self._pairwise(name, "WordCompare", a, b)
        job = self._pairwise("the chosen secret", "WordSelect", equal, otherwise)
        return self._allocate(Owner.WORD, len(equal), job)

    def _unpack(
        self, name: str, kind: str, data: Bytes, widths: Sequence[int], **flags: bool
    ) -> Job:
        bits, rest = divmod(8 * len(data), self.datapath.n)
        if rest or bits not in widths:
            raise CompileError(f"{name}: {len(data)} bytes do not suit {kind}")
        settings: dict[str, Setting] = {"kind": kind, "bits": bits, "check": 0, "add_message": 0}
        settings.update({flag: int(value) for flag, value in flags.items()})
        return self._add(Job(Unit.UNPACK, name, settings, _words(data)))

    def sample_cbd(self, name: str, data: Bytes, message: Bytes | None = None) -> Poly:
        if message is not None:
            self._unpack("the message", "UnpackMessage", message, [1])
        job = self._unpack(name, "UnpackNoise", data, [4, 6], add_message=message is not None)
        return self._poly(job)

    def decode(self, name: str, data: Bytes, *, check: bool = False) -> Poly:
        return self._poly(self._unpack(name, "UnpackResidue", data, [RESIDUE_BITS], check=check))

    def decompress(self, name: str, data: Bytes) -> Poly:
        return self._poly(self._unpack(name, "UnpackDecompress", data, range(1, RESIDUE_BITS)))

    def _transform(self, label: str, poly: Poly, inverse: int) -> Poly:
        source = _source(poly, *SOURCES[Unit.NTT_IN])
        name = f"{label}({source.name})"
        load = self._add(Job(Unit.NTT_IN, name, {"inverse": inverse}, streams=(source,)))
        return self._poly(self._add(Job(Unit.NTT_OUT, name, streams=(load,))))

    def ntt(self, poly: Poly) -> Poly:
        return self._transform("NTT", poly, 0)

    def intt(self, poly: Poly) -> Poly:
        return self._transform("NTT^-1", poly, 1)

    def dot(self, streamed: Sequence[Poly], kept: Sequence[Poly]) -> Poly:
        if not streamed or len(streamed) != len(kept):
            raise CompileError(f"cannot multiply {len(streamed)} polynomials by {len(kept)}")
        for i, (a, b) in enumerate(zip(streamed, kept, strict=True)):
            source, vector = _source(a, *SOURCES[Unit.QUEUE]), _source(b, Unit.NTT_OUT)
            queued = self._add(Job(Unit.QUEUE, source.name, streams=(source,)))
            name = f"{'... + ' if i else ''}{source.name} * {vector.name}"
            settings: dict[str, Setting] = {"first": int(i == 0), "last": int(i == len(kept) - 1)}
            job = self._add(Job(Unit.MAC, name, settings, streams=(queued,), vector=vector))
        return self._poly(job)

    def encode(self, name: str, value: Poly | Sum) -> Bytes:
        return self._pack(name, value, RESIDUE_BITS)

    def compress(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        if not 1 <= bits < RESIDUE_BITS:
            raise CompileError(f"{name}: cannot compress to {bits} bits")
        return self._pack(name, value, bits)

    def _pack(self, name: str, value: Poly | Sum, bits: int) -> Bytes:
        """The packer forms y + x or y - x, with x from the NTT."""
        streams: tuple[Job, ...]
        if isinstance(value, Poly):
            streams, subtract = (_source(value, Unit.NTT_OUT),), False
        else:
            y, x, subtract = value.left, value.right, value.subtract
            if not subtract and cast(Job, y.source).unit is Unit.NTT_OUT:
                x, y = y, x
            streams = (_source(x, Unit.NTT_OUT), _source(y, *SOURCES[Unit.PACK]))
        settings: dict[str, Setting] = {
            "use_y": len(streams) - 1,
            "subtract": int(subtract),
            "bits": bits,
        }
        job = self._add(Job(Unit.PACK, name, settings, streams=streams))
        return self._allocate(Owner.PACK, bits * self.datapath.n // 8, job)
