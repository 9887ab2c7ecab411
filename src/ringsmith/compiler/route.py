"""Joins the ports that a core's commands use, with a split, a merge or a resize where needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ringsmith.compiler.fabric import BLOCK_ROWS, HOST, Memory, Merge, Resize, Split, Stage, Switch
from ringsmith.compiler.jobs import End, Flow, Job, Program, Routine, reader_port
from ringsmith.compiler.layout import Layout
from ringsmith.compiler.machine import Machine
from ringsmith.compiler.structs import Values
from ringsmith.compiler.unit import Constant, Payload, Port, Report, Unit, power_of_two
from ringsmith.errors import CompileError

Edge = tuple[End, End]


class Netlist:
    """The units that a core is built of, and the wires between their ports."""

    def __init__(self, machine: Machine, routines: Sequence[Routine]) -> None:
        self._machine, self._routines = machine, routines
        self._rank = {unit.name: rank for rank, unit in enumerate(machine.every_unit())}
        self.units: dict[str, Unit] = {HOST.name: HOST}
        self.wires: dict[End, End] = {}  # the source of each sink
        self._splits: dict[End, Split] = {}
        self._merges: dict[End, Merge] = {}

        programs = [program for routine in routines for program in routine.programs]
        has_laps = any(program.before_laps is not None for program in programs)
        self.judged = machine.judged if has_laps else ()
        self.most_rows_in_logic = dict.fromkeys(machine.tables_in_ram, machine.most_rows_in_logic)
        self._steered = {(flow.source, flow.sink) for p in programs for flow in p.flows}
        regions = {region for routine in routines for region in routine.region_words}
        readers = {reader for p in programs for job in p.jobs for reader in job.readers}
        self.memory = self._memory({region.unit for region in regions}, readers)
        edges = {
            *self._steered,
            *(link for routine in routines for link in routine.links),
            *((region, self.memory.end(f"from_{region.unit}")) for region in regions),
            *((self.memory.end(f"to_{name}"), reader_port(name)) for name in readers),
        }
        used = {end.unit for edge in edges for end in edge}
        used |= {job.unit for program in programs for job in program.jobs}
        for name in sorted(used - self.units.keys(), key=self._rank.__getitem__):
            self._add(machine.unit(name))
        self._join(sorted(edges, key=lambda edge: [(self._rank[e.unit], e.port) for e in edge]))

    def port(self, end: End) -> Port:
        return self.units[end.unit].ports[end.port]

    def writes(self, writers: Iterable[str] = ()) -> Iterator[End]:
        """Yield each port that offers words on their way into the memory: of these, or of all."""
        entries = {self.memory.end(f"from_{name}") for name in writers or self.memory.regions}
        for source in (source for sink, source in self.wires.items() if sink in entries):
            if source.unit == HOST.name and self.memory.halves > 1:
                continue  # its words may be the next command's; a program's end leaves them alone
            yield source
            while isinstance(stage := self.units[source.unit], Stage):
                if not stage.shows_what_it_holds and Report.IDLE not in stage.reports.values():
                    raise CompileError(f"{stage.name} does not say when it is idle")
                source = self.wires[stage.end("in")]
                if isinstance(self.units[source.unit], Stage):
                    yield source

    def in_order(self) -> list[Unit]:
        """Return the machine's units in its own order, each between the stages and switches that
        lead to it and those that lead from it."""
        listed = [HOST.name, self.memory.name, *(unit.name for unit in self._machine.units)]
        places: dict[str, float] = {name: rank for rank, name in enumerate(listed)}
        for _ in self.units:
            for sink, source in self.wires.items():
                if source.unit in places and not isinstance(self.units[sink.unit], Merge):
                    places.setdefault(sink.unit, places[source.unit] + 0.01)
                if sink.unit in places and not isinstance(self.units[source.unit], Split):
                    places.setdefault(source.unit, places[sink.unit] - 0.01)
        return sorted(self.units.values(), key=lambda unit: places[unit.name])

    def _add(self, unit: Unit) -> Unit:
        self.units[unit.name] = unit.sized(self._routines)
        return self.units[unit.name]

    def _memory(self, writers: set[str], readers: set[str]) -> Memory:
        spec = self._machine.memory
        memory = replace(
            spec,
            writers=tuple(name for name in spec.writers if name in writers),
            readers=tuple(name for name in spec.readers if name in readers),
        )
        self.layouts = [Layout(routine, memory.regions) for routine in self._routines]
        words = max(layout.words for layout in self.layouts)
        placed = [
            (program, layout)
            for routine, layout in zip(self._routines, self.layouts, strict=True)
            for program in routine.programs
        ]
        heads = (head for program, layout in placed for head in layout.heads(program))
        again = (head for program, layout in placed for head in layout.lap_heads(program))
        laps = Constant("LapBases", "Likewise where they start a lap.", 16, tuple(again))
        about = f"For each program, where these start to write: {', '.join(memory.regions)}."
        memory = replace(
            memory,
            depth=words + -words % BLOCK_ROWS if spec.whole_blocks else power_of_two(words),
            reach=self._reach(memory),
            bases=Constant("Bases", about, 16, tuple(heads)),
            lap_bases=laps if self.judged else None,
            rewinds=tuple(
                self._machine.unit(reader_port(name).unit).rewinds_reads for name in memory.readers
            ),
        )
        self._add(memory)
        return memory

    def _reach(self, memory: Memory) -> int:
        if not memory.shallow or min(memory.copies, len(memory.readers)) == 1:
            return 0
        both = zip(self._routines, self.layouts, strict=True)
        return power_of_two(
            max(layout.words for own, layout in both if own.jobs(memory.readers[0]))
        )

    # ---- From edges to wires.

    def _join(self, edges: Sequence[Edge]) -> None:
        sinks, sources = defaultdict(list), defaultdict(list)
        for source, sink in edges:
            sinks[source].append(sink)
            sources[sink].append(source)
        ends = {edge: end for sink in sources for edge, end in self._gather(sink, sources[sink])}
        for source, own in sinks.items():
            for sink, start in zip(own, self._scatter(source, own, ends), strict=True):
                stages = self._machine.between(source, sink)
                self._wire(self._through(start, stages), ends[source, sink])

    def _gather(self, sink: End, sources: Sequence[End]) -> Iterator[tuple[Edge, End]]:
        """Build the way into a port, and yield where each edge joins it."""
        entry = sink
        for stage in reversed(self._machine.between(None, sink)):
            self._wire(self._add(stage).end("out"), entry)
            entry = stage.end("in")
        if len(sources) == 1 and not self.port(sink).needs_zeros:
            yield (sources[0], sink), entry
            return
        self._require_steered([(source, sink) for source in sources], sink)
        name, port = self._name(sink, "merge"), self.port(entry)
        merge = Merge(name, port.payload, self._labels(sources), port.truncates)
        self._merges[sink] = merge
        self._wire(self._add(merge).end("out"), entry)
        for source, label in zip(sources, merge.others, strict=True):
            yield (source, sink), merge.end(f"from_{label}")

    def _scatter(self, source: End, sinks: Sequence[End], ends: dict[Edge, End]) -> list[End]:
        """Build the way out of a port, and return where each edge leaves it."""
        way = self._through(source, self._machine.between(source, None))
        if len(sinks) == 1:
            return [way]
        self._require_steered([(source, sink) for sink in sinks], source)
        wanted = [self.port(ends[source, sink]).payload for sink in sinks]
        if len({payload.lanes for payload in wanted}) == 1:  # then one resize serves them all
            way = self._resized(way, wanted[0])
        unstalled = tuple("ready" not in self.port(sink).pins for sink in sinks)
        split = self._splits[source] = Split(
            self._name(source, "split"), self.port(way).payload, self._labels(sinks), unstalled
        )
        self._wire(way, self._add(split).end("in"))
        return [split.end(f"to_{label}") for label in split.others]

    def _through(self, source: End, stages: Iterable[Unit]) -> End:
        for stage in stages:
            self._wire(source, self._add(stage).end("in"))
            source = stage.end("out")
        return source

    def _resized(self, source: End, wanted: Payload) -> End:
        given = self.port(source).payload
        if given.lanes == wanted.lanes:
            return source
        if max(given.lanes, wanted.lanes) != 2 * min(given.lanes, wanted.lanes):
            raise CompileError(f"{source} has {given.lanes} lanes, and cannot give {wanted.lanes}")
        name = "widen" if given.lanes < wanted.lanes else "narrow"
        name = f"{source.unit}_{name}" if name in self.units else name
        resize = self._add(Resize(name, given, replace(given, lanes=wanted.lanes)))
        self.wires[resize.end("in")] = source
        return resize.end("out")

    def _wire(self, source: End, sink: End) -> None:
        given, taken = self.port(source), self.port(sink)
        bits, wanted = given.payload.bits, taken.payload.bits
        if bits != wanted and not (taken.truncates and bits > wanted):
            raise CompileError(f"{source} gives values of {bits} bits, and {sink} takes {wanted}")
        self.wires[sink] = self._resized(source, taken.payload)

    def _require_steered(self, edges: Sequence[Edge], shared: End) -> None:
        if not self._steered.issuperset(edges) or not self.port(shared).payload.count:
            others = ", ".join(str(end) for edge in edges for end in edge if end != shared)
            raise CompileError(f"{shared} cannot be shared among {others}")

    def _name(self, end: End, kind: str) -> str:
        name = f"{self.port(end).label or end.unit}_{kind}"
        return f"{end.unit}_{end.port}_{kind}" if name in self.units else name

    def _labels(self, ends: Sequence[End]) -> tuple[str, ...]:
        labels = [self.port(end).label or end.unit for end in ends]
        return tuple(
            label if labels.count(label) == 1 else f"{end.unit}_{end.port}"
            for end, label in zip(ends, labels, strict=True)
        )

    # ---- The jobs of the merges and splits.

    def switch_rows(self, program: Program) -> Iterator[tuple[str, Job, Values]]:
        """Yield the table, the maker of the polynomial, and the row."""
        place = {job: at for queue in program.queues.values() for at, job in enumerate(queue)}

        def arrival(flow: Flow) -> int:
            return place[flow.taker] if flow.taker else flow.maker.serial

        for sink, merge in self._merges.items():
            for flow in sorted((f for f in program.flows if f.sink == sink), key=arrival):
                yield merge.name, flow.maker, self._row(merge, [flow], sink)
        for source, split in self._splits.items():
            by_maker = defaultdict(list)
            for flow in program.flows:
                if flow.source == source:
                    by_maker[flow.maker].append(flow)
            for maker in sorted(by_maker, key=place.__getitem__):
                yield split.name, maker, self._row(split, by_maker[maker], source)

    def _row(self, switch: Switch, flows: Sequence[Flow], shared: End) -> Values:
        others = [end for edge in self._steered if shared in edge for end in edge if end != shared]
        others.sort(key=lambda end: (self._rank[end.unit], end.port))
        chosen = {end for flow in flows for end in (flow.source, flow.sink)}
        labels = zip(switch.others, others, strict=True)
        return {"ports": switch.choice([label for label, end in labels if end in chosen])}
