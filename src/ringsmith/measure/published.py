"""Figures that others have published, for showing beside ours.

All but Adams Bridge are round-3 designs. Their LUTs are Vivado's.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ringsmith.design import Config


@dataclass(frozen=True)
class Published:
    source: str
    design: str
    cycles: Mapping[str, int]
    lut: int | None = None
    dsp: int | None = None
    bram36: float | None = None


_BISHEH_NIASAR = "Bisheh-Niasar et al. 2021"
_DANG = "Dang et al. 2021"
_MALINA = "Malina et al. 2022"
_XING_LI = "Xing and Li 2021"
_KEM_METHODS = ("keygen", "encaps", "decaps", "pke_keygen", "encrypt", "decrypt")

# Source, level, cycles in the order above, LUTs, DSPs, block RAMs.
_KYBER = (
    # Their Table 3.
    (_BISHEH_NIASAR, 512, (1882, 2446, 3754), 10502, 8, 13),
    (_BISHEH_NIASAR, 768, (2667, 3251, 4805), 11783, 12, 14),
    (_BISHEH_NIASAR, 1024, (3459, 4122, 6257), 13347, 16, 16),
    # Their Table 11, Artix-7, which rounds cycles to hundreds.
    (_DANG, 512, (2200, 3200, 4500), 9457, 4, 4.5),
    (_DANG, 768, (2600, 3700, 4900), 10530, 6, 6.5),
    (_DANG, 1024, (3600, 4800, 5800), 11623, 8, 8.5),
    # Their Tables 4 and 5, UltraScale+.
    (_MALINA, 768, (3400, 4688, 6554, 3297, 4059, 2339), 15504, 182, 16),
    # As Table 3 of Bisheh-Niasar et al. gives them.
    (_XING_LI, 512, (3768, 5079, 6668), 7412, 2, 3),
    (_XING_LI, 768, (6316, 7925, 10049), 7412, 2, 3),
    (_XING_LI, 1024, (9380, 11321, 13908), 7412, 2, 3),
)
_BECKWITH = "Beckwith et al."
_ADAMS_BRIDGE = "Adams Bridge (masked; ours is not)"


def _signer(source: str, design: str, cycles: tuple[int, ...], *area: int) -> Published:
    methods = ("keygen", "sign", "verify")
    return Published(source, design, dict(zip(methods, cycles, strict=True)), *area)


# Signing is a mean. Beckwith et al. are as franos-cm/dilithium-comparison
# tabulates them, and Adams Bridge as its own documents do. The HLS study builds each operation as
# a design of its own, so it has no one area.
_SIGNERS = {
    ("dilithium-2", "ml-dsa-44"): [
        _signer(_BECKWITH, "Dilithium2", (4875, 29876, 6582), 53187, 16, 29),
    ],
    ("dilithium-3", "ml-dsa-65"): [
        _signer(_BECKWITH, "Dilithium3", (8291, 49437, 9724), 53187, 16, 29),
        _signer("HLS optimisation study", "Dilithium3", (140765, 583107, 141964)),
    ],
    ("dilithium-5", "ml-dsa-87"): [
        _signer(_BECKWITH, "Dilithium5", (14037, 55070, 14642), 53187, 16, 29),
        _signer(_ADAMS_BRIDGE, "ML-DSA-87", (15154, 134473, 18252)),
    ],
}
# Table 2 of Bisheh-Niasar et al., 2x2 butterflies: q, n, cycles either way, LUTs, DSPs, block RAMs.
_NTT = ((3329, 256, 324, 801, 4, 2), (12289, 1024, 1591, 798, 4, 2))


def comparable(config: Config) -> list[Published]:
    """Return the published designs that do the same job as a configuration."""
    for schemes, designs in _SIGNERS.items():
        if config.scheme in schemes:
            return list(designs)
    if config.family in ("ml-kem", "kyber"):
        return [
            Published(
                source,
                f"Kyber{level}",
                dict(zip(_KEM_METHODS, cycles, strict=False)),
                lut,
                dsp,
                bram,
            )
            for source, level, cycles, lut, dsp, bram in _KYBER
            if config.scheme.endswith(f"-{level}")
        ]
    return [
        Published(
            _BISHEH_NIASAR,
            f"NTT q={q} n={n}",
            {"forward": cycles, "inverse": cycles},
            lut,
            dsp,
            bram,
        )
        for q, n, cycles, lut, dsp, bram in _NTT
        if (config.family, config.options.get("q"), config.options.get("n")) == ("ntt", q, n)
    ]
