"""The steps of rtl/cores/rs_strings.sv, for every datapath that is built on it."""

from ringsmith.compiler.builder import MAX_SUFFIX, Builder, source_of, words_of
from ringsmith.compiler.jobs import Job, Owner, Setting, Unit
from ringsmith.errors import CompileError
from ringsmith.protocol import WORD_BYTES
from ringsmith.schemes.language import Bytes, Generator, Hash, Poly, Trivium, XofMachine, words_in


class XofBuilder(Builder, XofMachine):
    def squeeze(
        self,
        name: str,
        function: Generator,
        data: Bytes,
        size: int,
        *,
        prefix: bytes = b"",
        suffix: bytes = b"",
        length: int | None = None,
        times: int = 1,
        feeds: Unit | None = None,
    ) -> Job:
        """Add a job of rs_xof_pkg. Each of ``times`` hashes has the next affix, which counts up
        as a number if it is a prefix, and in its last byte if it is a suffix."""
        affix, tail = prefix + suffix, (length or 0) % WORD_BYTES
        if len(affix) > MAX_SUFFIX or sum(map(bool, (prefix, suffix, tail))) > 1 or not data.words:
            raise CompileError(f"{name}: a hash takes words, and a short prefix, suffix or tail")
        if length is not None and not 0 <= len(data) - length < WORD_BYTES:
            raise CompileError(f"{name}: {length} bytes do not end in the last word of {len(data)}")
        trivium = isinstance(function, Trivium)
        if trivium and (len(data) != Trivium.SEED_BYTES or tail or times > 1):
            raise CompileError(f"{name}: Trivium runs once, on {Trivium.SEED_BYTES} bytes")
        mode, rate = (Hash.SHAKE128 if isinstance(function, Trivium) else function).value
        blocks, rest = divmod(words_in(size) - 1, rate)
        settings: dict[str, Setting] = {
            "trivium": int(trivium),
            "direct": int(feeds is not None),
            "squeeze": "'0" if trivium else f"'{{{mode}, {blocks}, {rest + 1}}}",
            "words": words_in(size) - 1 if trivium else 0,
            "prefix": int(bool(prefix)),
            "affix_bytes": len(affix),
            "affix": f"'h{int.from_bytes(affix, 'little'):04x}",
            "tail_bytes": tail,
            "again": times - 1,
            "high": int(times > 1 and len(suffix) == 2),
        }
        permutations = times * (len(data.words) // rate + 1 + blocks)
        job = Job(Unit.HASH, name, settings, words_of(data), permutations=permutations, feeds=feeds)
        job.blocks = 0 if trivium else blocks
        return self.add(job)

    def checked(self, poly: Poly) -> Poly:
        """Have the unpacker fail the command if a value is out of range."""
        job = source_of(poly, Unit.UNPACK)
        job.settings["check"], job.checks = 1, True
        return poly

    def sponge(self, name: str, function: Hash, data: Bytes, size: int, suffix: bytes) -> Job:
        return self.squeeze(name, function, data, size, suffix=suffix)

    def digest(
        self,
        name: str,
        function: Generator,
        data: Bytes,
        size: int,
        *,
        prefix: bytes = b"",
        suffix: bytes = b"",
        length: int | None = None,
        times: int = 1,
    ) -> Bytes:
        job = self.squeeze(
            name, function, data, size, prefix=prefix, suffix=suffix, length=length, times=times
        )
        return self.allocate(Owner.HASH, times * size, job)
