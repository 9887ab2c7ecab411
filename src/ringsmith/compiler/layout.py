"""Gives each word its address in the store.

Each writer has a region, and fills it in order. A later program writes over what no program from
then on reads, back to the last word that one does.
"""

from itertools import accumulate

from ringsmith.compiler.jobs import Owner, Program, Routine, Word


class Layout:
    def __init__(self, routine: Routine) -> None:
        self._places: dict[tuple[Owner, int], int] = {}
        self._starts: dict[str, list[int]] = {program.name: [] for program in routine.programs}
        sizes = [self._place(routine, owner) for owner in Owner]
        *self._bases, self.words = accumulate(sizes, initial=0)

    def _place(self, routine: Routine, owner: Owner) -> int:
        programs, size = routine.programs, 0
        ends = [*(p.written[owner] for p in programs[1:]), routine.region_words[owner]]
        for number, (program, end) in enumerate(zip(programs, ends, strict=True)):
            first = program.written[owner]
            jobs = (job for p in programs[number:] for unit in p.jobs.values() for job in unit)
            read = (word for job in jobs for word in job.reads + job.pairs if word.owner is owner)
            start = max(
                (self._places[owner, w.index] + 1 for w in read if w.index < first), default=0
            )
            self._places |= {(owner, i): start + i - first for i in range(first, end)}
            self._starts[program.name].append(start)
            size = max(size, start + end - first)
        return size

    def address(self, word: Word) -> int:
        return self._bases[word.owner] + self._places[word.owner, word.index]

    def heads(self, program: Program) -> list[int]:
        """Return where each writer starts."""
        return [a + b for a, b in zip(self._bases, self._starts[program.name], strict=True)]
