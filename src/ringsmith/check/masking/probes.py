"""One module, mapped to 7-series cells by itself, and what a probe on each of its wires sees."""

from collections.abc import Mapping, Sequence

from ringsmith import sources
from ringsmith.check.masking.circuit import Circuit
from ringsmith.check.masking.colours import Colours
from ringsmith.check.masking.places import instances, roles
from ringsmith.check.taint import Bit, Graph
from ringsmith.design import Design
from ringsmith.flow import xc7, yosys
from ringsmith.flow.netlist import Netlist

Probe = frozenset[Bit]  # the registers and inputs whose glitches can reach a wire


class Probed:
    def __init__(
        self, design: Design, module: str, parameters: Mapping[str, int], shares: Sequence[str]
    ) -> None:
        """``shares`` names the inputs that have a half for each domain."""
        files = sources.closure(module, design.sources)
        flags = [f"-G {name}={value}" for name, value in parameters.items()]
        title = f"synthesizing {module} for xc7"
        directory = yosys.run(files, module, xc7.script(module), title, flags=flags)
        self.module, self.netlist = module, Netlist(directory / "netlist.json")
        self.circuit, self.graph = Circuit(self.netlist), Graph(self.netlist)
        inputs = [[bit for port in shares for bit in self.half(port, d)] for d in (0, 1)]
        self.colours = Colours(self.graph, roles(instances(files, module, parameters)), inputs)

    def half(self, port: str, domain: int) -> list[Bit]:
        bits = self.netlist.bits(port)
        return bits[len(bits) // 2 * domain :][: len(bits) // 2]

    def probes(self) -> set[Probe]:
        wires = {bit for bits in (*self.graph.after.values(), self.graph.after) for bit in bits}
        wires |= {bit for bits in self.netlist.outputs.values() for bit in bits}
        clock = set(self.netlist.bits("clk_i"))
        return {self.colours.sources([wire]) - clock for wire in wires} - {frozenset()}

    def describe(self, probe: Probe) -> str:
        names = sorted({self.netlist.signal_of_bit(bit) for bit in probe})
        return f"a probe that sees {', '.join(names)}"


def widest(probes: set[Probe]) -> list[Probe]:
    """Leave out each probe that sees only a part of what another does."""
    kept: list[Probe] = []
    for probe in sorted(probes, key=lambda probe: (-len(probe), sorted(map(str, probe)))):
        if not any(probe <= other for other in kept):
            kept.append(probe)
    return kept
