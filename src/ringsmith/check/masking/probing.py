"""The `probing` check: no probe on one wire of a gadget or a lane learns anything of a secret, even
if it sees every register that feeds the wire (glitches), in two cycles running (transitions)."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ringsmith import toolchain
from ringsmith.check.case import Case, Counts, Effort, Measured, require, some_of
from ringsmith.check.masking import exhaustive, places, statistics
from ringsmith.check.masking.lanes import LANES, Inputs, Parameters, Source
from ringsmith.check.masking.probes import Probe, Probed, widest
from ringsmith.check.masking.simulator import ALL, RUNS, Simulator, Wires, tabulate
from ringsmith.check.taint import Bit
from ringsmith.design import Design
from ringsmith.units import gadgets

_RANDOM = "random_i"
_RUNS_A_PATTERN = 16  # on average, in the widest table
_PAIRED_BITS = 4  # of each output share, in the second-order control


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    by, runs = f"by Yosys {toolchain.yosys().version}", effort.pick(1 << 16, 1 << 20, 1 << 20)
    for gadget in gadgets.among(design.sources):
        yield Case(f"{gadget.module}, every input, {by}", partial(exhaustive.check, design, gadget))
    every = places.instances(design.sources, design.top)
    yield Case("every product lies in a lane", partial(_covered, every))
    built = {
        (one.module, tuple({**one.parameters, **LANES[one.module].smaller}.items()))
        for one in every
        if one.module in LANES
    }
    for module, parameters in sorted(built):
        name = " ".join([module, *(f"{name}={value}" for name, value in parameters)])
        run = partial(check_lane, design, module, dict(parameters), runs)
        yield Case(f"{name}, {runs} runs, {by}", run)


def _covered(every: Sequence[places.Instance]) -> Counts:
    products = [one for one in every if one.module in ("rs_masked_and", "rs_masked_chi")]
    loose = [
        one.path[:-1] for one in products if all(a.module not in LANES for a in one.ancestry())
    ]
    require(not loose, f"{some_of(loose)} lies in no lane that is probed")
    return {"gadgets in lanes": len(products)}


def check_lane(design: Design, module: str, parameters: Parameters, runs: int) -> Counts:
    lane = LANES[module]
    probed = Probed(design, module, parameters, lane.shares_in)
    tester = _Tester(probed, lane.shares_out, runs)
    source = Source(runs)
    for inputs, is_probed in lane.drive(source, parameters):
        masks = source.bits(len(probed.netlist.bits(_RANDOM)))
        tester.cycle({**inputs, _RANDOM: masks}, is_probed)
    limit = statistics.threshold(len(tester.results))
    z, probe, cycle = max(tester.results, key=lambda result: result[0])
    leak = f"{probed.describe(probe)} in cycle {cycle} tells the secrets apart"
    require(z <= limit, f"{leak} (z = {z:.1f}, where chance gives up to {limit:.1f})")
    for probe in tester.wide:
        domains = probed.colours.domains(probe)
        require(len(domains) < 2, f"{probed.describe(probe)} is too wide, and in both domains")
    require(tester.paired > limit, "not even both shares of the output tell the secrets apart")
    counts = {"lane probes": len(tester.narrow), "probes too wide, in one domain": len(tester.wide)}
    figures = {
        "module": module,
        "parameters": dict(parameters),
        "runs": runs,
        "probes": len(tester.narrow),
        "wide": len(tester.wide),
        "tables": len(tester.results),
        "highest": round(z, 2),
        "threshold": round(limit, 2),
    }
    return Measured({**counts, "tables": len(tester.results)}, figures)


class _Tester:
    """Counts what each probe sees in each class of runs.

    Two kinds of wire are left out, being independent of all else that it sees or of the secrets:
    public ones, and the masks of the later cycle, which nothing has used yet.
    """

    def __init__(self, probed: Probed, output: str, runs: int) -> None:
        self._masks = set(probed.netlist.bits(_RANDOM))
        self._most = (runs // _RUNS_A_PATTERN).bit_length() - 1
        telling = self._masks.union(*probed.colours.reached)
        every = {probe & telling for probe in probed.probes()} - {frozenset()}
        fitting = {p for p in every if 2 * len(p) - len(p & self._masks) <= self._most}
        self.narrow, self.wide = widest(fitting), widest(every - fitting)
        # In one cycle alone, a wide probe may still fit; and so may a whole share of the output.
        halves = [frozenset(probed.half(output, domain)) & telling for domain in (0, 1)]
        self._brief = [p for p in (*self.wide, *halves) if 0 < len(p) <= self._most]
        self._pair = [bit for d in (0, 1) for bit in probed.half(output, d)[-_PAIRED_BITS:]]
        self._bits = sorted({*self._pair}.union(*every, *halves), key=str)
        circuit = probed.circuit
        watched = {"all": [circuit.node(bit) for bit in self._bits]}
        self._simulator = Simulator(circuit, circuit.registers(), watched, runs // RUNS)
        self._before: dict[Bit, Wires] = {}
        self._cycle = 0
        self.results: list[tuple[float, Probe, int]] = []
        self.paired = 0.0

    def cycle(self, inputs: Inputs, is_probed: bool) -> None:
        for port, value in inputs.items():
            wires = self._simulator.inputs[port]
            if isinstance(value, int):
                for at, wire in enumerate(wires):
                    wire[:] = ALL if value >> at & 1 else 0
            else:
                wires[:] = value.reshape(wires.shape)
        self._simulator.cycle()
        shown = np.ascontiguousarray(self._simulator.outputs["all"]).reshape(len(self._bits), -1)
        now = dict(zip(self._bits, shown, strict=True))
        if is_probed:
            self._probe(now)
        self._before, self._cycle = now, self._cycle + 1

    def _probe(self, now: dict[Bit, Wires]) -> None:
        for probe in self.narrow:
            seen = [now[bit] for bit in probe - self._masks]
            self._note(probe, seen + [self._before[bit] for bit in probe if self._before])
        for probe in self._brief:
            self._note(probe, [now[bit] for bit in probe])
        self.paired = max(self.paired, _dependence([now[bit] for bit in self._pair]))

    def _note(self, probe: Probe, wires: Sequence[Wires]) -> None:
        if varying := [wire for wire in wires if wire[0] or wire.any()]:
            self.results.append((_dependence(varying), probe, self._cycle))


def _dependence(wires: Sequence[Wires]) -> float:
    quarter = len(wires[0]) // 4
    classes = (slice(quarter), slice(quarter, 2 * quarter), slice(2 * quarter, None))
    return statistics.pearson(np.stack([tabulate([wire[c] for wire in wires]) for c in classes]))
