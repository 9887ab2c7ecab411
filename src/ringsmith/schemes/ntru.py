"""NTRU-HPS and NTRU-HRSS, round 3, in the symbols of their specification.

A polynomial here is a recipe, and costs a pass of the mover each time that a step takes it. Steps
run in the order written, while the multipliers, the inverter and the sorter work on behind them.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

from ringsmith.schemes.language import Bytes, Hash, Poly, Scheme, XofMachine, padded

KEY_BYTES = 32  # of the rejection key, the shared secret, and the seed of seeding=shake


@dataclass(frozen=True)
class Parameters:
    n: int
    log_q: int
    hrss: bool = False
    expands: bool = False  # SHAKE256 of a seed stands for the long draw

    @property
    def weight(self) -> int:
        """Of g and m in HPS."""
        return (1 << self.log_q) // 8 - 2

    @property
    def s3_bytes(self) -> int:
        return -((1 - self.n) // 5)

    @property
    def q_bytes(self) -> int:
        return -((1 - self.n) * self.log_q // 8)

    @property
    def sample_bytes(self) -> int:
        return self.n - 1 + (self.n - 1) * (8 if self.hrss else 30) // 8

    @property
    def draw_bytes(self) -> int:
        return KEY_BYTES if self.expands else self.sample_bytes

    @property
    def secret_key_bytes(self) -> int:
        return 2 * self.s3_bytes + self.q_bytes + KEY_BYTES


@dataclass(frozen=True)
class Factor:
    """The first of two polynomials to multiply, already on its way into a multiplier."""

    handle: Hashable


class NtruMachine(XofMachine, Protocol):
    """The further steps of NTRU. ``at`` counts bytes."""

    def ternary(self, name: str, data: Bytes, at: int) -> Poly:
        """Ternary: a byte a coefficient."""

    def fixed_type(self, name: str, data: Bytes, at: int) -> Poly:
        """Fixed_Type. Once a command; the sort starts now."""

    def unpack_s3(self, name: str, data: Bytes, at: int) -> Poly:
        """unpack_S3."""

    def unpack_q(self, name: str, data: Bytes, at: int, *, balanced: bool) -> Poly:
        """unpack_Rq0 if ``balanced``, which is then a check on the unused bits; else unpack_Sq."""

    def keep(self, name: str, a: Poly) -> Poly:
        """Hold it in memory. A unit's result can otherwise be taken only once."""

    def correlate(self, a: Poly) -> Poly:
        """The sign fix of Ternary_Plus, of the polynomial that was kept last."""

    def add_lift(self, a: Poly, m: Poly, sign: int) -> Poly:
        """a + sign * Lift(m), for the m that was kept last."""

    def from_two(self, a: Poly) -> Poly:
        """2 - a."""

    def triple(self, product: Poly) -> Poly:
        """3 * product in HPS, and 3 * (x - 1) * product in HRSS."""

    def sq(self, product: Poly) -> Poly:
        """The representative modulo (q, Phi)."""

    def s3(self, product: Poly) -> Poly:
        """The representative modulo (3, Phi) of the centred coefficients."""

    def factor(self, a: Poly, bits: int = 2) -> Factor:
        """Something congruent to a modulo 2^bits, the same each time: a itself if it is ternary."""

    def multiply(self, a: Factor, b: Poly) -> Poly:
        """a * b modulo (q, x^n - 1). The product before it must have been taken, at most as b."""

    def invert(self, a: Poly, p: int) -> Poly:
        """1 / a modulo (p, Phi), for p = 2 or a ternary a and p = 3. One at a time."""

    def pack_s3(self, a: Poly, *, weighed: bool = False) -> None:
        """Append pack_S3(a), and check that a is ternary; if ``weighed``, of the fixed weight."""

    def pack_q(self, a: Poly) -> None:
        """Append pack_Sq(a), or pack_Rq0(a)."""

    def pack_bytes(self, name: str, data: Bytes, at: int, size: int) -> None:
        """Append whole words' worth of bytes."""

    def packed(self) -> Bytes:
        """All that was appended since the last call, and zeros up to a word."""

    def verdict(self) -> tuple[Bytes, Bytes]:
        """Two strings that are equal only if every check so far has passed."""


def long_draw(hw: NtruMachine, p: Parameters, randomness: Bytes) -> Bytes:
    if not p.expands:
        return randomness
    seed = randomness.part(0, KEY_BYTES)
    return hw.digest("the long draw", Hash.SHAKE256, seed, padded(p.sample_bytes))


def ternary_plus(hw: NtruMachine, name: str, draw: Bytes, at: int) -> Poly:
    return hw.keep(name, hw.correlate(hw.keep(f"{name}, unfixed", hw.ternary(name, draw, at))))


def shared_secret(hw: NtruMachine, p: Parameters, rm: Bytes) -> Bytes:
    return hw.digest("H(r || m)", Hash.SHA3_256, rm, KEY_BYTES, length=2 * p.s3_bytes)


def newton(hw: NtruMachine, a: Poly, v: Poly, bits: int) -> Poly:
    """From v = 1 / a modulo 2 to modulo 2^bits. A step doubles the bits that are right, and only
    those enter its products."""
    if bits == 1:
        return v
    known = -(-bits // 2)
    v = newton(hw, a, v, known)
    av = hw.multiply(hw.factor(v, known), a)
    return hw.keep("v", hw.multiply(hw.factor(v, known), hw.from_two(av)))


def keygen(hw: NtruMachine, p: Parameters) -> None:
    randomness = hw.receive("randomness", p.draw_bytes + KEY_BYTES)
    draw = long_draw(hw, p, randomness)
    if p.hrss:
        g = ternary_plus(hw, "g", draw, p.n - 1)
        f = ternary_plus(hw, "f", draw, 0)
    else:
        g = hw.fixed_type("g", draw, p.n - 1)
        f = hw.keep("f", hw.ternary("f", draw, 0))
    hw.pack_s3(f)
    by_f = hw.factor(f)
    if not p.hrss:
        g = hw.keep("g", g)

    # The specification's g is triple(g); scaling each product instead keeps the factor ternary.
    a = hw.keep("g f", hw.triple(hw.multiply(by_f, g)))
    v = hw.keep("v", hw.invert(a, 2))
    f_p = hw.invert(f, 3)
    v = newton(hw, a, v, p.log_q)
    vf = hw.multiply(hw.factor(f), v)
    hw.pack_s3(f_p)
    h_q = hw.multiply(hw.factor(f), vf)
    by_g = hw.factor(g)
    hw.pack_q(hw.sq(h_q))
    vg = hw.multiply(by_g, v)
    hw.pack_bytes("the rejection key", randomness, p.draw_bytes, KEY_BYTES)
    secret_key = hw.packed()
    hw.pack_q(hw.triple(hw.multiply(hw.factor(g), hw.triple(vg))))
    hw.send("secret_key", secret_key, p.secret_key_bytes)
    hw.send("public_key", hw.packed(), p.q_bytes)


def encaps(hw: NtruMachine, p: Parameters) -> None:
    draw = long_draw(hw, p, hw.receive("randomness", p.draw_bytes))
    h = hw.unpack_q("h", hw.receive("public_key", p.q_bytes), 0, balanced=True)
    m = (hw.ternary if p.hrss else hw.fixed_type)("m", draw, p.n - 1)
    r = hw.ternary("r", draw, 0)
    rh = hw.multiply(hw.factor(r), h)
    hw.pack_s3(r)
    m = hw.keep("m", m)
    hw.pack_s3(m)
    secret = shared_secret(hw, p, hw.packed())
    hw.pack_q(hw.add_lift(rh, m, 1))
    hw.send("ciphertext", hw.packed(), p.q_bytes)
    hw.send("shared_secret", secret)


def decaps(hw: NtruMachine, p: Parameters) -> None:
    ciphertext = hw.receive("ciphertext", p.q_bytes)
    secret_key = hw.receive("secret_key", p.secret_key_bytes)
    c = hw.unpack_q("c", ciphertext, 0, balanced=True)
    f = hw.unpack_s3("f", secret_key, 0)
    f_p = hw.unpack_s3("f_p", secret_key, p.s3_bytes)
    h_q = hw.unpack_q("h_q", secret_key, 2 * p.s3_bytes, balanced=False)

    a = hw.multiply(hw.factor(f), c)
    m = hw.multiply(hw.factor(f_p), hw.s3(a))
    hw.pack_bytes("the rejection key", secret_key, p.secret_key_bytes - KEY_BYTES, KEY_BYTES)
    rejection = hw.packed() + ciphertext
    other = hw.digest("H(key || c)", Hash.SHA3_256, rejection, 32, length=KEY_BYTES + p.q_bytes)
    by_h_q = hw.factor(h_q, p.log_q)
    m = hw.keep("m", hw.s3(m))
    hw.pack_s3(hw.sq(hw.multiply(by_h_q, hw.add_lift(c, m, -1))))
    hw.pack_s3(m, weighed=not p.hrss)
    secret = shared_secret(hw, p, hw.packed())
    hw.send("shared_secret", hw.select("valid", *hw.verdict(), equal=secret, otherwise=other))


_OPERATIONS = {"keygen": keygen, "encaps": encaps, "decaps": decaps}
SCHEMES: dict[str, Scheme[NtruMachine, Parameters]] = {
    "ntru-hps-2048-509": Scheme(16, Parameters(509, 11), _OPERATIONS),
    "ntru-hps-2048-677": Scheme(17, Parameters(677, 11), _OPERATIONS),
    "ntru-hps-4096-821": Scheme(18, Parameters(821, 12), _OPERATIONS),
    "ntru-hrss-701": Scheme(19, Parameters(701, 13, hrss=True), _OPERATIONS),
}
