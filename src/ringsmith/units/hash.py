"""The hash unit: FIPS 202 on a sponge, and Trivium."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import ClassVar, NamedTuple, Self

from ringsmith.compiler.fabric import FIFO_WIPE, ROW, camel, reads
from ringsmith.compiler.jobs import End, Job, Routine
from ringsmith.compiler.language import Bytes, words_in
from ringsmith.compiler.structs import VALID, Choice, Field, Hex, Named, RowOf, Size, Struct, Value
from ringsmith.compiler.tracer import Tracer
from ringsmith.compiler.unit import (
    WORD,
    Parameter,
    Payload,
    Port,
    Report,
    Rewind,
    Table,
    Unit,
    Wipe,
    stream_in,
    stream_out,
)
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES

ROUNDS = 24
GAP = 2  # cycles between two messages
MOST_AFFIX = 2  # bytes


class Keccak(NamedTuple):
    """How much of the permutation is built, and what that costs in cycles."""

    slices: int  # as rs_hash_unit takes it
    permutation: int
    word: int  # in or out, during which it cannot permute
    wipe: int


def _sliced(slices: int) -> Keccak:
    """Return the figures of rs_keccak_slices, which makes one pass more than there are rounds."""
    one_pass = 64 // slices
    return Keccak(slices, (ROUNDS + 1) * one_pass, one_pass, wipe=2 * one_pass + 3)


KECCAKS = {
    # The reset clears the state, and zeros pass six registers on their way to the FIFO.
    "round": Keccak(64, ROUNDS, 0, wipe=6 + FIFO_WIPE),
    **{f"slices{slices}": _sliced(slices) for slices in (32, 16, 8)},
    "lanes": Keccak(0, (ROUNDS + 1) * 42, 3, wipe=92),
}
WHOLE_ROUND = KECCAKS["round"]


class Hash(Enum):
    """The functions of FIPS 202; the value is the name in RTL and the rate in words."""

    SHA3_256 = ("Sha3_256", 17)
    SHA3_512 = ("Sha3_512", 9)
    SHAKE128 = ("Shake128", 21)
    SHAKE256 = ("Shake256", 17)

    @property
    def block_bytes(self) -> int:
        return WORD_BYTES * self.value[1]


class Trivium:
    """The stream cipher, as a generator. Its key is the first ten bytes of its seed."""

    SEED_BYTES = 16


Generator = Hash | Trivium

_MODE = Choice("hash_e", "The functions of FIPS 202.", {hash.value[0]: "" for hash in Hash})
_REPEATS = Size("RepeatBits", 1, "of the count of a job's further hashes")
SQUEEZE = Struct(
    "squeeze_t",
    "What a sponge gives: `blocks` whole blocks, then `words` words of one more.",
    Field("mode", _MODE),
    Field("blocks", Size("BlockBits", 4, "of the blocks in a squeeze, a replay's among them")),
    Field("words", 5),
)
HASH_JOB = Struct(
    "hash_job_t",
    "Hash the words read, with up to two bytes before or after them, or with the host's message "
    "after them. Trivium takes the first ten bytes of two words as its key, and `affix` as its IV.",
    VALID,
    Field("trivium", 1, "in place of the sponge"),
    Field("squeeze", SQUEEZE),
    Field("stream_words", Size("StreamBits", 1, "of Trivium's length"), "from Trivium, less one"),
    Field("prefix", 1, "the affix goes before the words"),
    Field("affix_bytes", 2),
    Field("affix", 16),
    Field("counted", 1, "add the retry loop's counter to the affix"),
    Field("tail_bytes", 3, "if not 0, only so many bytes of the last word count"),
    Field("again", _REPEATS, "further hashes of these words, each with the next affix"),
    Field("high", 1, "the affix then counts in its second byte"),
    Field("message", 1, "the host's message follows the words"),
    Field("wordless", 1, "and there are none"),
)
DIGEST_JOB = Struct(
    "digest_job_t",
    "Where the output of a hash job goes, and where to rewind to should a sampler need more.",
    VALID,
    Field("ports", Size("HashPorts", 1, "of a hash unit's outputs"), "one-hot"),
    Field("trivium"),
    Field("again", _REPEATS),
    Field("message", 1, "the host may give this digest in place of the message"),
    Field("hash_row", ROW),
    Field("read_row", ROW),
)


@dataclass(eq=False, repr=False)
class Squeeze(Job):
    target: str = ""
    trivium: bool = False
    repeats: bool = False
    replays: bool = False


@dataclass(frozen=True)
class HashUnit(Unit):
    """``feeds`` names the units that its output may go to; the memory, if any, comes first."""

    feeds: tuple[str, ...]
    buffers: int = 2  # 1 buffers the sponge's input; 2 its output too
    streams: int = 1  # copies of Trivium that run side by side for a sampler
    keccak: Keccak = WHOLE_ROUND
    # What its jobs need:
    has_sponge: bool = True
    has_trivium: bool = False
    seed_words: int = 0  # of the longest input that is hashed more than once
    replaying: tuple[str, ...] = ()  # the samplers that may ask for more

    job_types = (HASH_JOB, DIGEST_JOB)
    shares: ClassVar[int] = 1  # and so many cycles for a round

    @property
    def module(self) -> str:
        return "rs_hash_unit"

    def sized(self, routines: Sequence[Routine]) -> Self:
        jobs = [job for own in routines for job in own.jobs(self.name) if isinstance(job, Squeeze)]
        return replace(
            self,
            has_sponge=not all(job.trivium for job in jobs),
            has_trivium=any(job.trivium for job in jobs),
            seed_words=max((len(job.reads) for job in jobs if job.repeats), default=0),
            replaying=tuple(sorted({job.target for job in jobs if job.replays})),
        )

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        mask = "".join(f"{name in self.replaying:d}" for name in reversed(self.feeds))
        return {
            "Buffers": self.buffers if self.has_sponge else 0,
            "Triviums": self.streams if self.has_trivium else 0,
            "SeedWords": self.seed_words,
            "Outputs": len(self.feeds),
            "Replaying": f"{len(self.feeds)}'b{mask}",
            **({"Shares": self.shares} if self.shares > 1 else {}),
            **({"Slices": self.keccak.slices} if self.keccak != WHOLE_ROUND else {}),
        }

    @property
    def _wide(self) -> Payload:
        return Payload(1, 64 * self.streams) if self.has_trivium else WORD

    @property
    def ports(self) -> Mapping[str, Port]:
        message = stream_in("message", last="message_last_i", bytes="message_bytes_i")
        ports = {
            "in": stream_in("in", last="in_last_i"),
            "message": message.but(widths={"bytes": 3}),
        }
        for i, name in enumerate(self.feeds):
            wide = i > 0 and self._wide != WORD
            pins = {"data": "wide_data_o" if wide else "out_data_o", "last": "out_last_o"}
            pins |= {"valid": f"out_valid_o[{i}]", "ready": f"out_ready_i[{i}]"}
            pins |= {"enough": f"enough_i[{i}]", "starved": f"starved_i[{i}]"}
            ports[f"to_{name}"] = Port(True, self._wide if wide else WORD, pins)
        return ports

    @property
    def tables(self) -> Sequence[Table]:
        digests = f"Where each output of {self.name} goes."
        return [
            Table(self.name, HASH_JOB, f"Jobs of {self.name}.", rewind=self._rewind("hash_row")),
            Table(self.digests, DIGEST_JOB, digests, "digest_job_i", "digest_done_o"),
        ]

    @property
    def digests(self) -> str:
        return f"{self.name}_digest"

    def _rewind(self, row: str) -> Rewind:
        return Rewind(f"{self.name}_replay", f"{self.digests}_job.{row}")

    @property
    def rewinds_reads(self) -> Rewind:
        return self._rewind("read_row")

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"busy_o": Report.BUSY}

    @property
    def ties(self) -> Mapping[str, str]:
        control = {"counter_i": "control_i.counter", "digest_given_i": "control_i.digest_given"}
        return {**control, "random_i": "1'b0"}  # unless it takes masks

    @property
    def outputs(self) -> Mapping[str, str]:
        return {"replay_o": "logic", "wide_data_o": f"logic [{self._wide.width - 1}:0]"}

    def wipe(self, routine: Routine) -> Wipe:
        """A folded sponge gives zeros after at most 8 cycles. Its FIFO, if any, has 32 rows."""
        if self.keccak == WHOLE_ROUND:
            return Wipe(alone=self.keccak.wipe, fed=self.seed_words + 1)
        output = 8 + (32 + 2) * (self.buffers == 2)
        return Wipe(max(self.keccak.wipe, output), fed=self.seed_words + 2, output=output)


@dataclass(frozen=True)
class MaskedHashUnit(HashUnit):
    """Its one sponge serves public hashes too."""

    shares = 2
    shared_pins = ("in_data_i", "out_data_o")

    @property
    def random_bits(self) -> int:
        """One for each bit of the state, in every two cycles."""
        return 1600 // 2


@dataclass(frozen=True)
class MessageUnit(Unit):
    """Frames the host's message for a hash unit."""

    outlasts_programs = True

    @property
    def module(self) -> str:
        return "rs_message"

    @property
    def ports(self) -> Mapping[str, Port]:
        port = stream_out("out", last="out_last_o", bytes="out_bytes_o")
        return {"out": port.but(widths={"bytes": 3})}

    @property
    def reports(self) -> Mapping[str, Report]:
        return {"stall_o": Report.STALL}

    @property
    def ties(self) -> Mapping[str, str]:
        return {"message_i": "message_i", "data_i": "word_i"}

    def wipe(self, routine: Routine) -> Wipe:
        """Three registers, and then a FIFO of 32."""
        return Wipe(alone=3 + 32 + 2)


class HashSteps(Tracer):
    def hash(
        self,
        name: str,
        function: Generator,
        data: Bytes,
        size: int,
        suffix: bytes = b"",
        *,
        prefix: bytes = b"",
        length: int | None = None,
        times: int = 1,
    ) -> Bytes:
        """``size`` bytes of ``function(prefix + data[:length] + suffix)``, with at most one of the
        three; for Trivium the suffix is the IV. ``times`` such follow each other, while the last
        byte of the suffix counts up, or the prefix as a number."""
        job = self.squeeze(
            name, function, data, size, prefix=prefix, suffix=suffix, length=length, times=times
        )
        return self._digest(job, times * size, data.secret)

    def hash_counted(self, name: str, function: Hash, data: Bytes, size: int, index: int) -> Bytes:
        """``function(data || counter + index)``, with the retry loop's counter in two bytes."""
        suffix = index.to_bytes(2, "little")
        job = self.squeeze(name, function, data, size, suffix=suffix, counted=True)
        return self._digest(job, size, data.secret)

    def hash_message(self, name: str, function: Hash, data: Bytes, size: int) -> Bytes:
        """``function(data || M')`` of the host's message, or the digest that the host gave."""
        job = self.squeeze(name, function, data, size, message=True)
        self.connect(self.bind(MessageUnit).end("out"), End(job.unit, "message"))
        self.routine.takes_message = True
        return self._digest(job, size, data.secret)

    def _digest(self, job: Job, size: int, secret: bool) -> Bytes:
        region = End(job.unit, f"to_{self.machine.memory.name}")
        return self.allocate(region, size, job, secret=secret)

    def squeeze(
        self,
        name: str,
        function: Generator,
        data: Bytes,
        size: int,
        *,
        into: End | None = None,
        replays: bool = False,
        prefix: bytes = b"",
        suffix: bytes = b"",
        length: int | None = None,
        times: int = 1,
        counted: bool = False,
        message: bool = False,
    ) -> Job:
        """Add a hash job, for other steps. Its output goes ``into`` a port, or else to the store.
        If it ``replays``, the unit there says whether it has had enough."""
        affix, tail = prefix + suffix, (length or 0) % WORD_BYTES
        empty = not (data.words or message)
        if len(affix) > MOST_AFFIX or sum(map(bool, (prefix, suffix, tail))) > 1 or empty:
            raise CompileError(
                f"{name}: a hash takes whole words, and up to {MOST_AFFIX} bytes before or after"
            )
        if length is not None and not 0 <= len(data) - length < WORD_BYTES:
            raise CompileError(f"{name}: {length} bytes do not end in the last word of {len(data)}")
        if times > 1 and len(data.words) < 2:
            raise CompileError(f"{name}: a hash that repeats takes two words or more")
        target = into.unit if into else self.machine.memory.name
        able = self.able(HashUnit, lambda unit: target in (unit.feeds if into else unit.feeds[:1]))
        able = able[:1] if message else able  # the host's message is wired to only one
        unit = self.bind(HashUnit, able.__contains__)
        plain = prefix or tail or times > 1 or isinstance(function, Trivium)
        if unit.shares > 1 and plain:
            raise CompileError(f"{name}: a masked sponge takes whole words and what follows, once")
        if into:
            self.connect(unit.end(f"to_{target}"), into)

        row: dict[str, Value] = {
            "prefix": bool(prefix),
            "affix_bytes": len(affix),
            "affix": Hex(int.from_bytes(affix, "little")),
            "counted": counted,
            "tail_bytes": tail,
            "again": times - 1,
            "high": times > 1 and len(suffix) == 2,
            "message": message,
            "wordless": not data.words,
        }
        if isinstance(function, Trivium):
            if len(data) != Trivium.SEED_BYTES or tail or times > 1:
                raise CompileError(f"{name}: Trivium runs once, on {Trivium.SEED_BYTES} bytes")
            row |= {"trivium": 1, "stream_words": words_in(size) - 1}
        # Trivium is timed as SHAKE128, which is about as fast.
        mode, rate = (function if isinstance(function, Hash) else Hash.SHAKE128).value
        blocks, rest = divmod(words_in(size) - 1, rate)
        if isinstance(function, Hash):
            row["squeeze"] = {"mode": mode, "blocks": blocks, "words": rest + 1}

        port = Named(camel(f"{unit.name}_to_{target}"), 1 << unit.feeds.index(target))
        digest: dict[str, Value] = {"ports": port, "again": times - 1, "message": message}
        digest["trivium"] = isinstance(function, Trivium)
        if replays:
            digest |= {"hash_row": RowOf(unit.name), "read_row": RowOf(reads(unit.name))}
        permutation = unit.keccak.permutation * unit.shares
        moving_in, moving_out = (unit.keccak.word * n for n in (len(data.words), words_in(size)))
        closing = permutation * (1 + blocks) + moving_out
        return self.add(
            Squeeze(
                unit.name,
                name,
                cycles=times * (permutation * (len(data.words) // rate) + moving_in + closing)
                + GAP,
                rows={unit.name: row, unit.digests: digest},
                reads=data.words,
                writes_last=True,
                closing=closing,
                able=tuple(unit.name for unit in able),
                target=target,
                trivium=isinstance(function, Trivium),
                repeats=times > 1,
                replays=replays,
            )
        )
