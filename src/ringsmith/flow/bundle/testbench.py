"""The self-checking testbench, and its vectors as $readmemh reads them."""

from collections.abc import Iterator, Sequence
from random import Random

from ringsmith.design import Design
from ringsmith.flow.bundle import vectors
from ringsmith.flow.bundle.template import render
from ringsmith.measure import ntt
from ringsmith.protocol import WORD_BYTES

PATHS = {"top": "rs_tb", "source": "tb/rs_tb.sv", "vectors": "tb/rs_vectors.mem"}

# The first digit of a line.
_KINDS = {"Send": 1, "Expect": 2, "Start": 3, "End": 15}
_SIDE_KINDS = {"entropy": 4, "seed": 5, "secret": 6}
# In the second digit of a line, beside tlast.
_SHARE, _MASK = 2, 4
_NTT_OPERATIONS = ("forward", "inverse", "pointwise", "multiply")


def files(design: Design) -> dict[str, str]:
    lines = list(_stream_lines(design) if design.commands else _ntt_lines(design))
    commands = (one for level in design.levels.values() for one in level.commands.values())
    masks = (one.shared_response_bytes - one.response_bytes for one in commands)
    bench = render(
        "stream_tb.sv" if design.commands else "ntt_tb.sv",
        patience=max(1_000_000, design.patience),
        entries=sum(not line.startswith("//") for line in lines),
        kinds=_KINDS,
        masked=design.masked,
        most_shares=max([WORD_BYTES, *masks]) // WORD_BYTES,
        has=design.config.has,
        sides=_SIDE_KINDS,
        options=design.config.options,
    )
    return {PATHS["source"]: bench, PATHS["vectors"]: "\n".join(lines) + "\n"}


def _stream_lines(design: Design) -> Iterator[str]:
    def words(kind: str, packet: bytes, shares: Sequence[int] = ()) -> Iterator[str]:
        count = len(packet) // WORD_BYTES
        roles = {1 + share: _SHARE for share in shares}  # behind the status word
        roles |= dict.fromkeys(range(count - len(shares), count), _MASK)
        for at in range(0, len(packet), WORD_BYTES):
            word, last = packet[at : at + WORD_BYTES], at + WORD_BYTES >= len(packet)
            keep, data = (1 << len(word)) - 1, int.from_bytes(word, "little")
            flags = last | roles.get(at // WORD_BYTES, 0)
            yield f"{(_KINDS | _SIDE_KINDS)[kind]:x}_{flags:d}_{keep:02x}_{data:016x}"

    cold = list(vectors.without_slots(design))
    cases = [*vectors.seeding(design), *cold]
    cases += vectors.in_shares(one for one in cold if one.command.shareable)
    cases += (one for one in vectors.by_side_ports(cold) if one.asks)
    cases += vectors.by_side_ports(vectors.in_shares(vectors.with_slots(design)))
    cases += vectors.locking(design)
    for tag, case in enumerate(cases, start=1):
        yield f"// command {tag}: {case.title}"
        yield from words("Send", case.request(tag))
        yield from words("Expect", case.response(tag), case.share_words)
        for port, data in case.sides.items():
            yield from words(port, data)
    yield from words("End", bytes(1))


def _ntt_lines(design: Design) -> Iterator[str]:
    q, n, layers = map(design.config.number, ("q", "n", "layers"))
    random = Random(q)
    a, b = ([random.randrange(q) for _ in range(n)] for _ in range(2))
    plain = [a, b, ntt.schoolbook(a, b, q)]
    hats = [ntt.remainders(poly, q, layers) for poly in plain]
    # Operands and result, each with whether it is an NTT.
    cases = {
        "forward": ([a], False, hats[0], True),
        "inverse": ([hats[1]], True, b, False),
        "pointwise": (hats[:2], True, hats[2], True),
        "multiply": (plain[:2], False, plain[2], False),
    }

    def entries(kind: str, how: int, values: Sequence[int]) -> Iterator[str]:
        return (f"{_KINDS[kind]:x}_{how:x}_{i:04x}_{value:08x}" for i, value in enumerate(values))

    for method in design.config.operations:
        operands, transformed_in, result, transformed_out = cases[method]
        yield f"// {method}"
        for slot, operand in enumerate(operands):
            yield from entries("Send", 2 * transformed_in + slot, operand)
        yield from entries("Start", _NTT_OPERATIONS.index(method), [0])
        yield from entries("Expect", 2 * transformed_out, result)
    yield from entries("End", 0, [0])
