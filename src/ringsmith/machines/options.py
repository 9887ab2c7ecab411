"""The options that several machines have, and the units that they choose."""

from collections.abc import Mapping
from dataclasses import replace

from ringsmith.compiler.fabric import Memory
from ringsmith.compiler.language import Ring
from ringsmith.design import PATIENCE, Config, OptionValue
from ringsmith.errors import ConfigError
from ringsmith.options import Option
from ringsmith.units import reductions
from ringsmith.units.hash import KECCAKS, Keccak
from ringsmith.units.ntt import Ntt

Options = Mapping[str, OptionValue]
Profiles = Mapping[str, Options]

MAC_RATES = {"half": 1, "full": 2, "double": 4}  # in halves of `lanes`
STORE = (
    Option("sponge_buffers", "1 buffers the sponge's input; 2 its output too", (1, 2)),
    Option("read_ports", "copies of the word store", (1, 2, 3, 4)),
)
LANES = Option("lanes", "coefficients a cycle between units", (2, 4))
SPONGES = Option("sponges", "each with its own sampler of the matrix", (1, 2))
KECCAK = Option("keccak", "how much of the permutation is computed in a cycle", tuple(KECCAKS))
OVERLAP = Option("overlap", "take a command while the last is finished and wiped", ("yes", "no"))
BUTTERFLIES = Option(
    "butterflies", "of an in-place NTT, or two a layer", (1, 2, 4, 8, 16, "pipeline")
)


def reduction(q: int) -> Option:
    usable = tuple(r.name for r in reductions.REDUCTIONS if not r.refusal(q))
    return Option("reduction", "modular reduction in the butterflies", usable)


def profiled(
    profiles: Profiles, candidates: tuple[int, ...], q: int, lanes: tuple[int, ...] = (1, 2, 4)
) -> tuple[Option, ...]:
    """Return the options of the two standards' machines."""
    return (
        Option("profile", "a named set of the options below", tuple(profiles)),
        replace(LANES, choices=lanes),
        BUTTERFLIES,
        Option("mac_rate", "products a cycle, against lanes", tuple(MAC_RATES)),
        Option("candidates", "values a cycle that the matrix sampler tests", candidates),
        *STORE,
        reduction(q),
    )


def from_profile(profiles: Profiles, defaults: Options, given: Options) -> dict[str, OptionValue]:
    profile = str(given.get("profile", "fast"))
    return {"profile": profile, **profiles[profile], **defaults, **given}


def require_fixed(chosen: Options, fixed: Options, reasons: Mapping[str, str]) -> None:
    """Raise ConfigError if an option that has a reason differs from what its profile fixes."""
    for name, why in reasons.items():
        if name in chosen and chosen[name] != fixed[name]:
            raise ConfigError(f"profile={chosen['profile']} needs {name}={fixed[name]}: {why}")


def keccak(config: Config) -> Keccak:
    return KECCAKS[str(config.options["keccak"])]


def mac_rate(config: Config) -> int:
    return config.number("lanes") * MAC_RATES[str(config.options["mac_rate"])] // 2


def patience(config: Config) -> int:
    """Return the cycles for which a core may be silent. The longest wait is for the first attempt
    of ML-DSA-87 from a seed: some 700 permutations, and on one butterfly 150,000 cycles more."""
    folded = 1000 * keccak(config).permutation * (config.options["keccak"] != "round")
    return PATIENCE * (2 if config.options["profile"] == "tiny" else 1) + folded


def numbered(name: str, config: Config) -> tuple[str, ...]:
    """Return the names of a unit that comes with each sponge: "sampler", "sampler2"."""
    return (name, *(f"{name}{n}" for n in range(2, config.number("sponges") + 1)))


def overlaps(config: Config) -> bool:
    return config.options.get("overlap") == "yes"


def ntt(config: Config, ring: Ring, root: int = 0) -> Ntt:
    chosen = config.options
    return Ntt(
        "ntt",
        ring,
        lanes=int(chosen.get("lanes", 4)),
        butterflies=0 if chosen["butterflies"] == "pipeline" else config.number("butterflies"),
        reduction=str(chosen["reduction"]),
        engines=int(chosen.get("ntts", 1)),
        root=root,
        sweeps=overlaps(config),
    )


def long_digests(config: Config) -> Memory:
    """Return the memory for schemes with long keys and digests. A long digest would starve the
    packer, so the packer writes first."""
    return Memory(
        "memory",
        writers=("pack", "sponge", "words"),
        readers=("unpack", "sponge", "words"),
        copies=config.number("read_ports"),
        whole_blocks=True,
    )
