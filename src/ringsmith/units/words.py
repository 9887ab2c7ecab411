"""The word unit, which sends, compares and selects byte strings; and the keyring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ringsmith.compiler.fabric import HOST, Stage
from ringsmith.compiler.jobs import End, Job, Routine
from ringsmith.compiler.language import Bytes, padded, words_in
from ringsmith.compiler.structs import VALID, Choice, Field, Struct
from ringsmith.compiler.tracer import PUBLIC_FIELDS, Tracer
from ringsmith.compiler.unit import (
    WORD,
    Parameter,
    Payload,
    Port,
    Release,
    Report,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)
from ringsmith.design import Field as PacketField
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES

_KIND = Choice(
    "word_e",
    "What the word unit does with the words that it reads.",
    {
        "WordSend": "to the host",
        "WordPass": "to the unit's other output",
        "WordCheck": "pairs must be equal, or the command fails",
        "WordCompare": "a pair that differs sets the secret reject flag",
        "WordSelect": "pass the first of each pair, or the second if the flag is set",
        "WordKeep": "in the command's key slot",
        "WordAnswer": "as WordSelect, but to the host",
    },
)
WORD_JOB = Struct("word_job_t", "For rs_word_unit.", VALID, Field("kind", _KIND))


@dataclass(frozen=True)
class WordUnit(Unit):
    twin: bool = False  # it has a second reader, and so compares a pair of words in each cycle

    has_wipe = False
    job_types = (WORD_JOB,)

    @property
    def module(self) -> str:
        return "rs_word_unit"

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Twin": "1'b1"} if self.twin else {}

    @property
    def ports(self) -> Mapping[str, Port]:
        return {
            "in": stream_in("in", last="in_last_i"),
            "twin": stream_in("twin"),
            "send": stream_out("send", data="out_data_o"),
            "pass": stream_out("pass", data="out_data_o"),
            "keep": Port(True, WORD, {"valid": "keep_valid_o", "data": "out_data_o"}),
        }

    @property
    def reports(self) -> Mapping[str, Report]:
        return {
            "busy_o": Report.BUSY,
            "idle_o": Report.IDLE,
            "bad_o": Report.BAD,
            "passed_o": Report.PASSED,
            "sent_o": Report.SENT,
        }

    @property
    def releases(self) -> Sequence[Release]:
        return [Release("comparison", ("failed", "passed"))]

    def wipe(self, routine: Routine) -> Wipe:
        """Its data registers follow the input during the reset."""
        return Wipe(fed=2)


@dataclass(frozen=True)
class Keyring(Stage):
    """The byte strings of resident keys. It lies on a link into the memory, and puts a key's
    words at the head of that stream."""

    payload: Payload = WORD
    slots: int = 1
    words: int = 0  # of a slot; by default, as many as the commands recall

    outlasts_programs = shows_what_it_holds = True

    @property
    def module(self) -> str:
        return "rs_keyring"

    def sized(self, routines: Sequence[Routine]) -> Self:
        return replace(self, words=max(routine.slot_words for routine in routines))

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {"Slots": self.slots, "Words": self.words}

    @property
    def ports(self) -> Mapping[str, Port]:
        keep = Port(False, WORD, {"valid": "keep_valid_i", "data": "keep_data_i"})
        return {**super().ports, "keep": keep}

    @property
    def ties(self) -> Mapping[str, str]:
        return {
            "empty_i": "control_i.empty",
            "slot_i": "control_i.slot",
            "recall_i": "control_i.phase.reads_slot",
        }

    def wipe(self, routine: Routine) -> Wipe:
        """A slot has 16 rows. Only a command that fills one can leave anything there."""
        fills = any(program.fills_slot for program in routine.programs)
        return Wipe(fed=16 * self.slots * fills + 1)


class WordSteps(Tracer):
    def word_job(self, name: str, kind: str, data: Bytes, pairs: Bytes | None = None) -> Job:
        """Add a job of the word unit, for other steps."""
        if pairs is not None and len(data) != len(pairs):
            raise CompileError(f"{name}: {len(data)} bytes cannot be paired with {len(pairs)}")
        unit, second = self.bind(WordUnit), pairs.words if pairs else ()
        twinned = unit.twin and kind == "WordCompare"
        cycles, rows = len(data.words if twinned else data.words + second), {"kind": kind}
        return self.add(
            Job(unit.name, name, cycles, {unit.name: rows}, data.words, second, twinned)
        )

    def send(self, name: str, value: Bytes, size: int | None = None, **parts: Bytes) -> None:
        """The next field of the response: ``size`` bytes and padding. ``parts`` are runs in it."""
        for field, data in {name: value, **parts}.items():
            if field in PUBLIC_FIELDS:
                data.require_public(f"the field {field}")
        offset = self._respond(name, self.sending(name, value), size or len(value))
        for part_name, part in parts.items():
            count = len(part.words)
            found = [i for i in range(len(value.words)) if value.words[i : i + count] == part.words]
            if not found:
                raise CompileError(f"{part_name} is not a run within {name}")
            at = offset + WORD_BYTES * found[0]
            self.routine.response.append(PacketField(part_name, at, len(part)))

    def sending(self, name: str, value: Bytes) -> Job:
        """Add the job that gives a field's words to the host."""
        return self.word_job(name, "WordSend", value)

    def _respond(self, name: str, job: Job, size: int) -> int:
        """Make a job's words the next field of the response, and return its offset."""
        response = self.routine.response
        offset = padded(max((field.offset + field.size for field in response), default=0))
        response.append(PacketField(name, offset, size))
        job.responds = True
        self.connect(End(job.unit, "send"), HOST.end("payload"))
        return offset

    def require_equal(self, name: str, a: Bytes, b: Bytes) -> None:
        """Fail the command unless ``a == b``."""
        job = self.word_job(name, "WordCheck", a, b)
        job.checks = job.compares = True

    def select(self, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes) -> Bytes:
        """``equal if a == b else otherwise``, in constant time. Once a command."""
        self._compare(name, a, b)
        job = self.word_job("the chosen secret", "WordSelect", equal, otherwise)
        secret = (a + b + equal + otherwise).secret
        return self.allocate(End(job.unit, "pass"), len(equal), job, secret=secret)

    def send_selected(
        self, field: str, name: str, a: Bytes, b: Bytes, *, equal: Bytes, otherwise: Bytes
    ) -> None:
        """`send` what `select` gives, with no trip through the store."""
        if field in PUBLIC_FIELDS:
            (a + b + equal + otherwise).require_public(f"the field {field}")
        self._compare(name, a, b)
        self._respond(field, self.word_job(field, "WordAnswer", equal, otherwise), len(equal))

    def _compare(self, name: str, a: Bytes, b: Bytes) -> None:
        unit = self.bind(WordUnit).name
        if any(job.rows[unit]["kind"] == "WordCompare" for job in self.routine.jobs(unit)):
            raise CompileError(f"{name}: there is one reject flag, so one select a command")
        self.word_job(name, "WordCompare", a, b)

    def store_bytes(self, data: Bytes) -> None:
        """Put bytes into the command's slot."""
        data.part(0, WORD_BYTES).require_public("a slot's first word, on which its reader rests,")
        job = self.word_job("the slot's bytes", "WordKeep", data)
        self.connect(End(job.unit, "keep"), self.bind(Keyring).end("keep"))

    def recall_bytes(self, size: int) -> Bytes:
        """The bytes of the command's slot, with zeros after them. Before any hash."""
        keyring = self.bind(Keyring)
        (link,) = (link for link in self.machine.links if keyring in link.through)
        region = End(*link.after.split("."))
        if region in self.routine.region_words:
            raise CompileError("a slot's bytes come before any hash")
        self.routine.slot_words = max(words_in(size), keyring.words)
        whole = self.allocate(region, WORD_BYTES * self.routine.slot_words, None, secret=True)
        return whole.part(0, size)
