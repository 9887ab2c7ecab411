"""The machine of ML-KEM and Kyber."""

from ringsmith.compiler.fabric import Memory
from ringsmith.compiler.jobs import TWIN
from ringsmith.compiler.language import Ring
from ringsmith.compiler.machine import Link, Machine
from ringsmith.compiler.unit import power_of_two
from ringsmith.design import Config, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.machines import options, tiny
from ringsmith.options import Option
from ringsmith.units.codec import Packer, Unpacker
from ringsmith.units.hash import HashUnit
from ringsmith.units.kem_codec import Compress, Decompress, KemCodecSteps
from ringsmith.units.ntt import MergedNtts, Ntt, NttSteps
from ringsmith.units.products import Mac, MacSteps, Operands
from ringsmith.units.samplers import SamplerSteps, UniformSampler
from ringsmith.units.words import Keyring, WordUnit

RING = Ring(3329, 256)
PROFILES: options.Profiles = {
    "fast": {
        "lanes": 4,
        "butterflies": "pipeline",
        "arrangement": "flat",
        "mac_rate": "double",
        "candidates": 6,
        "sponges": 1,
        "sponge_buffers": 2,
        "read_ports": 2,
        "reduction": "table",
        "overlap": "yes",
        "keccak": "round",
    },
    "compact": {
        "lanes": 2,
        "butterflies": 4,
        "arrangement": "flat",
        "mac_rate": "half",
        "candidates": 2,
        "sponges": 1,
        "sponge_buffers": 1,
        "read_ports": 1,
        "reduction": "table",
        "overlap": "no",
        "keccak": "round",
    },
    "turbo": {
        "lanes": 8,
        "butterflies": "pipeline",
        "arrangement": "flat",
        "mac_rate": "double",
        "candidates": 6,
        "sponges": 2,
        "sponge_buffers": 2,
        "read_ports": 4,
        "reduction": "table",
        "overlap": "yes",
        "keccak": "round",
    },
    "tiny": {**tiny.OPTIONS, "arrangement": "flat", "overlap": "no"},
}
OPTIONS = (
    *options.profiled(PROFILES, (1, 2, 4, 6), RING.q, lanes=(1, 2, 4, 8)),
    Option("arrangement", "2x2: k NTTs in place, each of two rows of two", ("flat", "2x2")),
    options.SPONGES,
    options.OVERLAP,
    options.KECCAK,
)
_ROWS = ("sponge", "sampler", "unpack", "ntt", "mac", "pack", "words")


class KemSteps(SamplerSteps, KemCodecSteps, NttSteps, MacSteps):
    """All that a description of ML-KEM can say."""

    @property
    def waits_for_matrix(self) -> bool:
        """The products outrun its sampling, unless a plan has two sponges, or it is in a slot."""
        early = len(self.able(HashUnit)) > 1 or self.routine.slot_words
        return not (self.machine.planned and early)


def complete(
    defaults: options.Options, given: options.Options, profiles: options.Profiles = PROFILES
) -> dict[str, OptionValue]:
    chosen = tiny.checked(options.from_profile(profiles, defaults, given), RING)
    if chosen["arrangement"] == "2x2":
        if (butterflies := given.get("butterflies", 4)) != 4:
            raise ConfigError(f"arrangement=2x2 has 4 butterflies, not butterflies={butterflies}")
        chosen["butterflies"] = 4
    elif chosen["lanes"] == 8 and chosen["butterflies"] != "pipeline":
        raise ConfigError(
            "lanes=8 needs butterflies=pipeline or arrangement=2x2; "
            "a flat in-place NTT takes 2 or 4 lanes"
        )
    return chosen


def _ntt(config: Config, k: int) -> Ntt:
    """Bisheh-Niasar et al. (5.2) have a 2x2 core for each polynomial of a vector."""
    if config.options["arrangement"] == "flat":
        return options.ntt(config, RING)
    reduction = str(config.options["reduction"])
    return MergedNtts("ntt", RING, config.number("lanes"), reduction=reduction, engines=k)


def _readers(sponges: tuple[str, ...], planned: bool) -> tuple[str, ...]:
    """Return the store's readers. The last ones share a port, and the earlier has priority."""
    if len(sponges) > 1:
        return (*sponges, "words", "unpack", "words" + TWIN)
    # A plan ends with the hash of the ciphertext, which must not starve its comparison.
    return ("sponge", "unpack", "words") if planned else ("unpack", "sponge", "words")


def machine(config: Config, k: int) -> Machine:
    """Return the machine for vectors of up to k polynomials."""
    lanes, slots, overlaps = config.number("lanes"), config.slots, options.overlaps(config)
    sponges, samplers = options.numbered("sponge", config), options.numbered("sampler", config)
    ntt, buffers = _ntt(config, k), config.number("sponge_buffers")
    # Operands that are recalled by number can be made in whatever order keeps the sponges busy. A
    # FIFO is smaller: it holds a whole key, and lets the matrix run ahead of the transforms.
    kept = overlaps or len(sponges) > 1 or config.options["profile"] != "compact"
    polys = k * (k + 2) if kept else power_of_two(k + 1) - 1
    rate = options.mac_rate(config)
    sums = 2 if kept and rate > lanes else 1  # only then can products outrun the transforms
    mac = Mac("mac", RING, power_of_two(k), lanes, rate, sums, sweeps=overlaps)
    keyring = Link((Keyring("keyring", slots=slots),), after="sponge.to_memory")
    rows = {"sponge": sponges, "sampler": samplers}
    return Machine(
        units=(
            *(
                HashUnit(name, ("memory", sampler), buffers, keccak=options.keccak(config))
                for name, sampler in zip(sponges, samplers, strict=True)
            ),
            *(
                UniformSampler(
                    name, RING, lanes, blocks=3, candidates=config.number("candidates"), stride=12
                )
                for name in samplers
            ),
            Unpacker("unpack", Decompress(ring=RING, lanes=lanes)),
            ntt,
            Operands("operands", ntt.payload, mac.operand, polys, kept, slots, sweeps=overlaps),
            mac,
            Packer("pack", Compress(ring=RING, lanes=lanes), y_from=("unpack", "mac")),
            WordUnit("words", twin=len(sponges) > 1),
        ),
        memory=Memory(
            "memory",
            writers=(*sponges, "pack", "words"),
            readers=_readers(sponges, kept),
            copies=config.number("read_ports"),
            halves=2 if overlaps else 1,
        ),
        links=(keyring,) if slots else (),
        timeline=tuple((name, rows.get(name, (name,))) for name in _ROWS),
        planned=kept,
    )
