"""The `shares` check: in a whole core's netlist the two domains meet only in gadgets, no share
reaches control, and no random bit has two users."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from ringsmith import toolchain
from ringsmith.check import taint
from ringsmith.check.case import Case, Counts, Effort, require, some_of
from ringsmith.check.masking import places
from ringsmith.check.masking.colours import Colours
from ringsmith.check.masking.places import Instance
from ringsmith.design import Design
from ringsmith.flow import xc7
from ringsmith.flow.netlist import Bit, Netlist

User = tuple[str, int]  # a gadget, and one of its bits


def cases(design: Design, effort: Effort) -> Iterator[Case]:
    """It is exhaustive at any effort. Mapping takes minutes, so the lowest leaves that out."""
    by = f"by Yosys {toolchain.yosys().version}"
    yield Case(f"the source's netlist, {by}", partial(follow, design, mapped=False))
    if effort is not Effort.QUICK:
        yield Case(f"the xc7 netlist, {by}", partial(follow, design, mapped=True))


def follow(design: Design, *, mapped: bool) -> Counts:
    every = places.instances(design.sources, design.top)
    gates = [one for one in every if one.module == places.GATE]
    unlisted = [gate.path[:-1] for gate in gates if not places.opener_of(gate)]
    require(not unlisted, f"{some_of(unlisted)} opens a value, and is not a listed gate")
    flat = Netlist(xc7.synthesize(design) / "netlist.json") if mapped else None
    graph = taint.Netlist(design, flat)
    colours = Colours(graph, places.roles(every))
    steered = [name for name, bits in graph.control.items() if colours.domains(bits)]
    require(not steered, f"a share reaches {some_of(sorted(steered))}")
    require_apart(colours)
    bare = [name for name, bits in graph.flat.outputs.items() if colours.domains(bits)]
    require(not bare, f"a share reaches {some_of(bare)} without a gate")
    # Were the shares lost on their way, there would be nothing to see.
    stored = [colours.domains(bits) for bits in graph.rams.values()]
    require({0} in stored and {1} in stored, "the shares reach no RAM")
    held = [len(graph.state & reached.keys()) for reached in colours.reached]
    counts = {
        "bits in domain 0": held[0],
        "bits in domain 1": held[1],
        "public bits": len(graph.state) - sum(held),
        "gates": len(gates),
        "random bits": _require_one_user(colours, every),
    }
    return {f"{'mapped' if mapped else 'source'} {name}": n for name, n in counts.items()}


def require_apart(colours: Colours) -> None:
    """Every wire ends at a register, so it is enough that none of those sees both domains."""
    graph, name = colours.graph, colours.graph.flat.signal_of_bit
    if mixed := [bit for bit in graph.state if len(colours.domains([bit])) == 2]:
        # All that follows a meeting is mixed too. Name the register that is nearest to both.
        ranks = [{bit: at for at, bit in enumerate(reached)} for reached in colours.reached]
        first = min(mixed, key=lambda bit: max(rank[bit] for rank in ranks))
        zero, one = (" from ".join(colours.route(first, d)[:3]) or "an input" for d in (0, 1))
        require(False, f"the domains meet in {name(first)}: 0 from {zero}, and 1 from {one}")
    for ram, bits in graph.rams.items():
        require(len(colours.domains(bits)) < 2, f"the domains meet in {ram}")
    for bit, (role, _) in colours.roles.items():
        sources = colours.sources(colours.before[bit]) - {bit}
        for domain in colours.domains(sources) - set(role.takes):
            require(False, f"the domains meet before {role.net}, which domain {domain} reaches")
        if role.holds is not None and len(role.takes) == 2:  # a cross product of chi
            crossing = sum(source in colours.reached[1 - role.holds] for source in sources)
            require(crossing == 1, f"{role.net} sees {crossing} bits of the other domain")


def _require_one_user(colours: Colours, every: Sequence[Instance]) -> int:
    """Return how many bits of the generator are used."""
    nets, name = colours.graph.nets, colours.graph.flat.signal_of_bit
    made = [
        bit
        for one in every
        if one.module == places.GENERATOR
        for word in range(one.parameters["Words"])
        for bit in nets.get(f"{one.path}gen_word[{word}].random_q", ())
    ]
    # A round of Keccak takes two cycles, and the masks of both: its register is a second source.
    kept = [one.path + "random_q" for one in every if one.module == "rs_masked_keccak"]
    second = {bit for net in kept for bit in nets.get(net, ())}
    given: Counter[User] = Counter()
    used, fed = 0, set()
    for bit in (*made, *second):
        users, copies = _users(colours, bit, second)
        named = sorted(f"bit {at} of {path[:-1]}" for path, at in users)
        require(len(users) < 2, f"a bit of {name(bit)} has two users: {' and '.join(named[:2])}")
        require(len(copies) < 2 - (bit in second), f"a bit of {name(bit)} is kept twice")
        require(not copies or all("u_chi" in path for path, _ in users), f"{name(bit)} is reused")
        given.update(users)
        fed |= copies
        used += bool(users) and bit not in second
    require(fed == second, "a mask of chi does not come from the generator")
    for role, at in colours.roles.values():
        count = given[role.user, 0 if role.whole else at]
        require(count >= role.masks, f"{role.net} gets {count} of its {role.masks} random bits")
    return used


def _users(colours: Colours, source: Bit, second: set[int]) -> tuple[set[User], set[Bit]]:
    """Return the gadgets that a random bit reaches, and the registers of ``second``."""
    users: set[User] = set()
    seen, queue = {source}, [source]
    while queue:
        for bit in set(colours.graph.after.get(queue.pop(), ())) - seen:
            seen.add(bit)
            if bit in colours.roles:
                role, at = colours.roles[bit]
                users.add((role.user, 0 if role.whole else at))
            elif bit not in second:
                queue.append(bit)
    return users, (seen - {source}) & second
