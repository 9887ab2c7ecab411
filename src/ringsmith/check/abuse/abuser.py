"""Seeded commands for a core, most of them damaged. wire_model.py says what each must get."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

from ringsmith.check.abuse import oracle
from ringsmith.check.abuse.side_model import Sides
from ringsmith.check.abuse.wire_model import Request
from ringsmith.design import EXTRAS, Command, Design
from ringsmith.measure.reference import reference_for
from ringsmith.protocol import ENTROPY_BYTES, HASHES, Form, KeySource
from ringsmith.sim import framing, sharing
from ringsmith.sim.stream import Beat, to_beats

Packet = list[Beat]


class Key:
    """One key pair, and a few good values for every other field."""

    def __init__(self, level: Design, random: Random) -> None:
        self.level, self._of = level, oracle.at(level)
        reference = reference_for(level.config.scheme, level.config.options)
        keygen, use, *_ = steps = reference.exchange(random)
        self._inputs = {step.method: step.inputs for step in steps}
        seed, public_key = keygen.inputs["randomness"], keygen.expected["public_key"]
        self.values = {"randomness": bytes(32), **keygen.expected, **use.inputs, **use.expected}
        self.values["seed"] = seed
        self.secrets: set[int] = set()
        for step in steps:
            for name in ("randomness", "secret_key"):
                self.secrets |= words(step.inputs.get(name, b""))
        # A secret key may hold the public key and its hash, and a ciphertext a salt.
        for public in (
            public_key,
            reference.key_hash(public_key),
            self.values.get("ciphertext", b""),
        ):
            self.secrets -= words(public)
        # LWE's small coefficients make words, such as 1 << 32, that a harmless response has too.
        self.secrets = {word for word in self.secrets if word.bit_count() > 4}
        context, text = random.randbytes(random.choice((8, 11, 255))), random.randbytes(200)
        self.messages = [  # form, context, message
            (0, b"", text[: random.choice((0, 6, 70, 200))]),
            (random.randrange(2), context, text[: random.randrange(200)]),
            (2, b"", text[: random.randrange(200)]),
            (3, b"", text[:64]),
        ]

    def values_for(self, command: Command) -> dict[str, bytes]:
        """Commands may differ in what a name means: keygen's randomness is the seed."""
        return self.values | dict(self._inputs.get(command.method, {}))

    def signature(self, form: int, context: bytes, text: bytes) -> bytes:
        lead = bytes([form, len(context)]) + context if form < Form.INTERNAL else b""
        message = {"mu": text} if form == Form.EXTERNAL_MU else {"message": lead + text}
        values = {name: self.values[name] for name in ("secret_key", "randomness")}
        signed = self._of("sign", **values, **message)
        assert signed, "the reference made the key"
        return signed["signature"]


def words(data: bytes) -> set[int]:
    return {int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data), 8)}


class Abuser:
    def __init__(self, design: Design, seed: int) -> None:
        self.design, self.random = design, Random(seed)
        self._has_extras = any(map(design.config.has, EXTRAS))
        self.keys = [Key(level, self.random) for level in design.levels.values()]
        self.secrets = {word for key in self.keys for word in key.secrets}

    def good(self, name: str = "", key: Key | None = None, slot: int | None = None) -> list[Packet]:
        """Return the packets of a well-formed command."""
        random = self.random
        key = key or random.choice([k for k in self.keys if not name or name in k.level.commands])
        command = key.level.commands[name or random.choice(list(key.level.commands))]
        values, tail, cuts = key.values_for(command), b"", []
        fields = {
            "operation": command.code,
            "parameter_set": key.level.parameter_set,
            "key_source": command.key_source,
            "store": command.store,
            "tag": random.getrandbits(16),
        }
        if command.store or command.key_source == KeySource.SLOT or command.method == "erase":
            fields["slot"] = random.randrange(self.design.slots) if slot is None else slot
        wishes = self._wishes(command)
        fields |= dict.fromkeys(wishes, 1)
        if command.method == "reseed":
            values["entropy"] = random.randbytes(ENTROPY_BYTES)
        if command.message_forms:
            form, context, text = random.choice(
                [m for m in key.messages if m[0] in command.message_forms]
            )
            fields |= {"message_form": form, "context_bytes": len(context)}
            if command.method == "verify":
                values["signature"] = key.signature(form, context, text)
            tail = context + random.randbytes(-len(context) % 8)
            if form != Form.EXTERNAL_MU:
                cuts = random.choices(range(0, len(text) + 1, 8), k=random.choice((0, 1, 1, 3)))
            cuts = [len(tail) + cut for cut in sorted(cuts)]
            tail += text
        if command.code in HASHES:
            words = command.sized * random.choice((1, 4, 17, 21, 22, 300))
            fields |= {"parameter_set": 0, "slot": words % 256, "context_bytes": words // 256}
        body = bytearray(random.randbytes(command.request_bytes))  # the padding is noise
        for f in command.request:
            body[f.offset : f.offset + f.size] = values[f.name]
        for f in reversed(command.request):
            if f.name in wishes.values():
                del body[f.offset : f.offset + f.size]
        if command.shareable and random.getrandbits(1):
            fields["shared"] = 1
            body[:] = sharing.split(command.request, body, random.randbytes)
        cuts = [len(body) + cut for cut in cuts]
        return [
            to_beats(framing.header(**fields, more=end is not None) + (body + tail)[start:end])
            for start, end in pairwise((0, *cuts, None))
        ]

    def _wishes(self, command: Command) -> dict[str, str]:
        """Return some of the options' bits that a command may have, with any field left out."""
        able = {"chip_random": command.from_entropy_port, "secret_in": command.from_secret_port}
        wishes = {bit: name for bit, name in able.items() if name and self.random.random() < 0.4}
        if len(set(wishes.values())) < len(wishes):  # one field cannot come from both
            del wishes["chip_random"]
        if command.to_secret_port and self.random.random() < 0.4:
            wishes["secret_out"] = ""
        if command.lockable and self.random.random() < 0.3:
            wishes["lock"] = ""
        return wishes

    def supply(self, requests: Sequence[Request]) -> Sides:
        """Return a sound vault and generator, with just what these commands will want."""
        sizes = [request.brought for request in requests]
        seeds = [self.random.randbytes(size) for size, _ in sizes if size]
        return Sides(self.random.randbytes(sum(size for _, size in sizes)), seeds=seeds)

    def spoil(self, sides: Sides) -> None:
        """Bind the seed of one command, or let its vault or generator fail it, or do neither."""
        random = self.random
        sides.bound = random.random() < 0.4
        # Each starved port costs the core's whole patience, so that is rare.
        (harm,) = random.choices(("", "length", "alarm", "stuck", "starved"), (12, 5, 5, 5, 1))
        if harm == "length":
            sides.seeds = [
                random.randbytes(len(s) + random.choice((-8, 8, 32))) for s in sides.seeds
            ]
        elif harm == "stuck" and sides.entropy:
            at = random.randrange(8, len(sides.entropy), 8)
            sides.entropy = sides.entropy[:at] + sides.entropy[at - 8 :]
        elif harm == "starved":
            sides.entropy, sides.seeds = sides.entropy[:-8], []
        sides.failed = harm == "alarm"

    def command(self) -> list[Beat]:
        """Return the beats of a command with up to three kinds of damage, or of pure noise."""
        random = self.random
        makers: list[Callable[[], list[Packet]]] = [self.good, self._identify, self._noise]
        packets = random.choices(makers, (8, 1, 2))[0]()
        damages = (
            *(self._header, self._header, self._early, self._early, self._late, self._keep),
            *(self._empty_words, self._no_tlast, self._data),
        )
        for damage in random.choices(damages, k=random.choices(range(4), (1, 10, 6, 3))[0]):
            at = random.randrange(len(packets))
            packets[at] = damage(packets[at])
        return [beat for packet in packets for beat in packet]

    def _place(self, beats: Packet) -> int:
        """The ends of a packet are where the corners are."""
        at = self.random.choice((0, 1, 2, -1, -2, -9, *self.random.choices(range(1 << 16), k=3)))
        return at % len(beats)

    def _identify(self) -> list[Packet]:
        noise = self.random.getrandbits
        return [to_beats(framing.header(operation=1, parameter_set=noise(8), tag=noise(16)))]

    def _noise(self) -> list[Packet]:
        first, *rest = to_beats(self.random.randbytes(self.random.choice((0, 5, 8, 8, 24, 100))))
        mask = self.random.choice((2**64 - 1, 0xFFFF_00FF_FF7F_FFFF, 0xFFFF_0000_0143_0F0F))
        return [[first._replace(data=first.data & mask), *rest]]

    def _header(self, beats: Packet) -> Packet:
        bit = self.random.choice((*range(64), *[*range(4), *range(8, 10), *range(16, 26)] * 3))
        if self._has_extras and self.random.random() < 0.3:
            bit = self.random.choice((4, 20, 40, 41, 42))
        return [beats[0]._replace(data=beats[0].data ^ 1 << bit), *beats[1:]]

    def _early(self, beats: Packet) -> Packet:
        at, keep = self._place(beats), self.random.choice((0, 0x01, 0x0F, 0x7F, 0xFF, 0xFF))
        return [*beats[:at], beats[at]._replace(keep=keep, last=True)]

    def _late(self, beats: Packet) -> Packet:
        extra = self.random.randbytes(self.random.choice((1, 7, 8, 9, 16, 300)))
        return self._no_tlast(beats) + to_beats(extra)

    def _no_tlast(self, beats: Packet) -> Packet:
        return [beat._replace(last=False) for beat in beats]

    def _keep(self, beats: Packet) -> Packet:
        at = self._place(beats)
        keep = self.random.choice((0, 0x03, 0x7F, 0xFE, self.random.getrandbits(8)))
        return [*beats[:at], beats[at]._replace(keep=keep), *beats[at + 1 :]]

    def _empty_words(self, beats: Packet) -> Packet:
        beats = [*self._no_tlast(beats), Beat(self.random.getrandbits(64), 0, last=True)]
        for _ in range(3):
            beats.insert(self._place(beats), Beat(self.random.getrandbits(64), 0))
        return beats

    def _data(self, beats: Packet) -> Packet:
        at = self.random.randrange(len(beats))
        data = self.random.choice((2**64 - 1, beats[at].data ^ 1 << self.random.randrange(64)))
        return [*beats[:at], beats[at]._replace(data=data), *beats[at + 1 :]]
