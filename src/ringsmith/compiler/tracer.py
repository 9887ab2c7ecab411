"""Runs a description, binds each of its steps to a unit of the machine, and records the jobs.

The steps themselves are in `ringsmith.units`, each beside its unit, as subclasses of `Tracer`. A
machine's steps are one class that inherits from those that it needs.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import TypeVar

from ringsmith.compiler.fabric import HOST
from ringsmith.compiler.jobs import HOP, LAPS, End, Flow, Job, Plan, Program, Routine, Word
from ringsmith.compiler.language import Bytes, Operation, P, Poly, padded, words_in
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.unit import Unit
from ringsmith.design import Field
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES

U = TypeVar("U", bound=Unit)

# The fields of the wire protocol that anyone may see. Every other field is secret.
PUBLIC_FIELDS = ("public_key", "ciphertext", "signature", "key_hash", "commitment_hash")


class Tracer:
    """In every step, ``name`` labels the job in the generated tables and in errors."""

    def __init__(self, name: str, machine: Machine) -> None:
        self.machine = machine
        self.routine = Routine()
        self._streams: list[Poly] = []
        self._written: list[tuple[Program, Word]] = []
        self._jobs = 0
        self._lap = 0
        self.plan: Plan = {}
        self._begin(name)

    # ---- The steps that need no unit.

    def receive(self, name: str, size: int, *, public: Container[int] = ()) -> Bytes:
        """The next field of the command, with its padding. A secret field may have ``public`` bytes
        at some offsets, as a key holds its public key."""
        if len(self.routine.programs) > 1:
            raise CompileError(f"{name}: every field is received in the first program")
        region = HOST.end("fields")
        offset = WORD_BYTES * self.routine.region_words.get(region, 0)
        self.routine.request.append(Field(name, offset, size))
        field = self.allocate(region, padded(size), None, secret=name not in PUBLIC_FIELDS)
        words = list(field.words)
        for at, word in enumerate(words):
            if all(WORD_BYTES * at + byte in public for byte in range(WORD_BYTES)):
                words[at] = replace(word, secret=False)
        return Bytes(tuple(words))

    def then(self, name: str) -> None:
        """Let every step so far finish. Byte strings and kept operands last; streams do not."""
        self._begin(f"{self.routine.programs[0].name}: {name}")

    @contextmanager
    def attempts(self) -> Iterator[None]:
        """Repeat the block until no step in it rejects."""
        self.then("an attempt")
        self._repeat()
        yield
        self.then("the ending")

    def if_accepted(self) -> None:
        """Within `attempts`: the rest of the block runs only if no step so far has rejected."""
        if [program for program in self.routine.programs if program.repeats] != [self.program]:
            raise CompileError("only an attempt can be cut in two, and only once")
        self.then("an attempt's second half")
        self.program.repeats = True

    def laps(self) -> Iterator[int]:
        """Like `attempts`, for a ``for`` statement, but nothing waits for a lap to end. Streams may
        pass into the loop, and from one lap to the next. Byte strings made in a lap may not."""
        self._repeat()
        before = self.program.before_laps = dict(self.routine.region_words)
        for self._lap in range(1, LAPS + 1):
            self.routine.region_words = dict(before)
            yield self._lap
        self._lap = 0
        self.then("the ending")

    def _repeat(self) -> None:
        if any(program.repeats for program in self.routine.programs):
            raise CompileError("there is one retry branch, so one loop a command")
        self.program.repeats = True

    # ---- What steps are made of.

    def able(self, kind: type[U], fits: Callable[[U], bool] = lambda unit: True) -> list[U]:
        """Return the units that can do a step."""
        able = [u for u in self.machine.every_unit() if isinstance(u, kind) and fits(u)]
        if not able:
            raise CompileError(f"the machine has no {kind.__name__} that can do this step")
        return able

    def bind(self, kind: type[U], fits: Callable[[U], bool] = lambda unit: True) -> U:
        """Return a unit for the next job: the planned one, or else that with least work so far."""
        able = self.able(kind, fits)
        planned, _ = self.plan.get(self._jobs + 1, ("", 0))
        able = [unit for unit in able if unit.name == planned] or able
        return min(able, key=lambda unit: sum(job.cycles for job in self.program.queue(unit.name)))

    def add(self, job: Job) -> Job:
        self._jobs += 1
        job.origin = _line_of(walk_stack(inspect.currentframe()))
        job.serial, job.lap = self._jobs, self._lap
        self.program.queues[job.queue].append(job)
        return job

    def stream(self, poly: Poly) -> Poly:
        """Note a polynomial that its port offers exactly once, so that it must be taken."""
        self._streams.append(poly)
        return poly

    def feed(self, poly: Poly, sink: End, taker: Job | None) -> None:
        """Send a polynomial to a job; or with no job, to a memory that never stalls."""
        self.flow(Flow(poly.maker, poly.port, sink, taker))

    def flow(self, flow: Flow) -> None:
        maker = flow.maker
        if maker not in self.program.queue(maker.queue):
            raise CompileError(f"{maker.name} does not outlast its program; keep it")
        if flow.taker:
            if maker.takers:
                raise CompileError(f"{maker.name} is a stream, and can be used only once")
            maker.takers.append(flow.taker)
            flow.taker.follows[maker] = HOP
        if flow not in self.program.flows:
            self.program.flows.append(flow)

    def connect(self, source: End, sink: End) -> None:
        """Join two ports that nothing else uses, and that the units steer by themselves."""
        self.routine.links.add((source, sink))

    def allocate(self, region: End, size: int, writer: Job | None, *, secret: bool) -> Bytes:
        """Return the next bytes that a port writes to the store."""
        if region.unit not in self.machine.memory.regions:
            raise CompileError(f"{region.unit} is not among the writers of the machine's memory")
        first, count = self.routine.region_words.get(region, 0), words_in(size)
        self.routine.region_words[region] = first + count
        words = tuple(Word(region, first + i, writer, secret) for i in range(count))
        self._written += [(self.program, word) for word in words]
        return Bytes(words)

    def _follow_plan(self) -> None:
        """Order the jobs. A region is written in order, so its words are numbered anew."""

        def place(job: Job | None) -> int:
            return self.plan[job.serial][1] if job else -1

        indices: dict[Word, int] = {}
        for program in self.routine.programs:
            for jobs in program.queues.values():
                jobs.sort(key=place)
            heads = defaultdict(int, program.written)
            own = (word for owner, word in self._written if owner is program)
            for word in sorted(own, key=lambda word: place(word.writer)):
                indices[word] = heads[word.region]
                heads[word.region] += 1
        for job in (job for program in self.routine.programs for job in program.jobs):
            job.reads, job.pairs = (
                tuple(replace(word, index=indices[word]) for word in words)
                for words in (job.reads, job.pairs)
            )

    def _begin(self, name: str) -> None:
        self.program = Program(name, dict(self.routine.region_words))
        self.routine.programs.append(self.program)

    def finish(self) -> Routine:
        """Return the jobs, in the order of the plan, or else of the description."""
        routine = self.routine
        if self.plan:
            self._follow_plan()
        taken = {flow.maker for program in routine.programs for flow in program.flows}
        for poly in self._streams:
            if poly.maker not in taken and poly.maker.lap != LAPS:
                raise error_at(poly.maker, f"{poly.name} is never used")
        receives, sends = routine.request or routine.takes_message, routine.response
        if not receives or not (sends or routine.reseeds):
            raise CompileError("an operation must receive and send at least one field")
        for job in (job for program in routine.programs for job in program.jobs):
            if job.reads and job.unit not in self.machine.memory.readers:
                raise error_at(job, f"{job.unit} is not among the readers of the machine's memory")
        for program in routine.programs:
            self._check_laps(program)
        for unit in self.machine.every_unit():
            unit.finish(routine)
        return routine

    def _check_laps(self, program: Program) -> None:
        """Each lap writes over the words of the last, and gets a verdict of its own."""
        writers = {word.writer for _, word in self._written}
        for job in program.jobs if program.before_laps is not None else ():
            makers = {word.writer for word in job.reads + job.pairs if word.writer}
            laps = {maker.lap for maker in makers} - {0}
            if laps - {job.lap}:
                raise error_at(job, f"{job.name} reads bytes that its own lap has overwritten")
            waits = laps or job in writers or self.machine.rejects(job.unit)
            if waits and job.unit not in self.machine.judged:
                raise error_at(job, f"{job.name}: {job.unit} must wait for the last lap's verdict")


def trace(
    tracer: Tracer, operation: Operation[P], parameters: P, plan: Plan | None = None
) -> Routine:
    """Run a description. An error names its line."""
    tracer.plan = plan or {}
    try:
        operation(tracer, parameters)
    except CompileError as error:
        line = _line_of(reversed(list(walk_tb(error.__traceback__))))
        raise CompileError(f"{line}: {error}") from None
    return tracer.finish()


def error_at(job: Job, message: str) -> CompileError:
    return CompileError(f"{job.origin}: {message}")


def _line_of(frames: Iterable[tuple[FrameType, int]]) -> str:
    """Return the innermost line that is neither the compiler's nor a step's."""
    for frame, line in frames:
        module = frame.f_globals.get("__name__", "")
        ours = module.startswith(("ringsmith.compiler.", "ringsmith.units.", "contextlib"))
        in_a_step = frame.f_code.co_varnames[:1] == ("self",) and isinstance(
            frame.f_locals["self"], Tracer
        )
        if not ours and not in_a_step:
            return f"{Path(frame.f_code.co_filename).name}:{line}"
    return "the description"
