"""Colours each wire of a netlist as public, or with the domains whose shares reach it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ringsmith.check.case import require
from ringsmith.check.masking.places import Role
from ringsmith.check.taint import Bit, Graph


class Colours:
    """``reached[d]`` has each wire of domain d, in the order of its distance from a gadget."""

    def __init__(
        self, graph: Graph, roles: Iterable[Role], inputs: Sequence[Iterable[Bit]] = ((), ())
    ) -> None:
        """``inputs`` are the wires of each domain that come from outside."""
        self.graph = graph
        self.roles: dict[Bit, tuple[Role, int]] = {}  # and the bit's place in its register
        for role in roles:
            bits = graph.flat.bits(role.net)
            require(bits or role.optional, f"the netlist has no register {role.net}")
            for at, bit in enumerate(bits):
                if isinstance(bit, int):
                    require(bit in graph.state, f"{role.net} is not a register")
                    other = self.roles.setdefault(bit, (role, at))[0]
                    require(other == role, f"{role.net} and {other.net} are one register")
        self.reached = [self._spread(domain, inputs[domain]) for domain in (0, 1)]

    def _spread(self, domain: int, inputs: Iterable[Bit]) -> dict[Bit, Bit | None]:
        """Return wire -> the wire that it got the colour from."""
        seeds = [bit for bit, (role, _) in self.roles.items() if role.holds == domain]
        reached: dict[Bit, Bit | None] = dict.fromkeys([*inputs, *seeds])
        queue = deque(reached)
        while queue:
            for bit in self.graph.after.get(source := queue.popleft(), ()):
                if bit not in reached and bit not in self.roles:
                    reached[bit] = source
                    queue.append(bit)
        return reached

    def domains(self, bits: Iterable[Bit]) -> set[int]:
        return {domain for bit in bits for domain in (0, 1) if bit in self.reached[domain]}

    def route(self, bit: Bit, domain: int) -> list[str]:
        """Return the registers through which a domain reaches a wire, from the nearest."""
        names, at = [], self.reached[domain][bit]
        while at is not None:
            names += [self.graph.flat.signal_of_bit(at)] if at in self.graph.state else []
            at = self.reached[domain][at]
        return names

    @cached_property
    def before(self) -> Mapping[Bit, Sequence[Bit]]:
        before = defaultdict(list)
        for source, sinks in self.graph.after.items():
            for sink in sinks:
                before[sink].append(source)
        return before

    def sources(self, bits: Iterable[Bit]) -> frozenset[Bit]:
        """Return the registers and inputs that can make some wires glitch."""
        seen, found = set(bits), set()
        queue = list(seen)
        while queue:
            if (bit := queue.pop()) in self.graph.state or bit not in self.before:
                found.add(bit)
            else:
                queue += set(self.before[bit]) - seen
                seen.update(self.before[bit])
        return frozenset(bit for bit in found if isinstance(bit, int))
