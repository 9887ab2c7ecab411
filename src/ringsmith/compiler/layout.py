"""Gives each word its address in the store.

Each writer has a region, and fills it in order. A later program writes over what no program from
then on reads, back to the last word that one does.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from ringsmith.compiler.jobs import End, Program, Routine, Word
from ringsmith.errors import CompileError

MOST_WORDS = 2**14 - 1  # that rs_wiper can count


class Layout:
    def __init__(self, routine: Routine, writers: Sequence[str]) -> None:
        self._places: dict[tuple[str, int], int] = {}
        self._starts: dict[str, list[int]] = {program.name: [] for program in routine.programs}
        *bases, self.words = accumulate((self._place(routine, w) for w in writers), initial=0)
        self._bases = dict(zip(writers, bases, strict=True))
        if self.words > MOST_WORDS:
            raise CompileError(f"{self.words} words are needed; the store has {MOST_WORDS}")

    def _place(self, routine: Routine, writer: str) -> int:
        """Return the size of a writer's region."""
        programs, size = routine.programs, 0
        counts = [*(program.written for program in programs), routine.region_words]
        marks = [_words_of(writer, count) for count in counts]
        for number, program in enumerate(programs):
            first, stop = marks[number : number + 2]
            goes_back = program.repeats and programs[number - 1].repeats
            jobs = (job for later in programs[number - goes_back :] for job in later.jobs)
            read = (word for job in jobs for word in job.reads + job.pairs)
            live = (w.index for w in read if w.region.unit == writer and w.index < first)
            start = max((self._places[writer, index] + 1 for index in live), default=0)
            self._places |= {(writer, i): start + i - first for i in range(first, stop)}
            self._starts[program.name].append(start)
            size = max(size, start + stop - first)
        return size

    def address(self, word: Word) -> int:
        return self._bases[word.region.unit] + self._places[word.region.unit, word.index]

    def heads(self, program: Program) -> list[int]:
        """Return where each writer starts."""
        starts = self._starts[program.name]
        return [base + start for base, start in zip(self._bases.values(), starts, strict=True)]

    def lap_heads(self, program: Program) -> list[int]:
        """Return where each writer starts a lap, if the program has any."""
        before = program.before_laps or program.written
        return [
            head + _words_of(writer, before) - _words_of(writer, program.written)
            for writer, head in zip(self._bases, self.heads(program), strict=True)
        ]


def _words_of(writer: str, counts: Mapping[End, int]) -> int:
    return sum(count for end, count in counts.items() if end.unit == writer)
