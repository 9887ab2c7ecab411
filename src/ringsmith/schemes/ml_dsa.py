"""ML-DSA (FIPS 204). Names and line numbers are the standard's.

Steps that do not depend on each other are in the order that suits the hardware, since each unit
works through its jobs in turn; a comment marks each such departure.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from ringsmith.compiler import commands
from ringsmith.compiler.core import Core, levels
from ringsmith.compiler.language import Bytes, Poly, Scheme, by_name, join, padded
from ringsmith.design import Config
from ringsmith.machines import dsa, masked, masked_dsa, options, tiny, tiny_dsa
from ringsmith.machines.dsa import DsaSteps
from ringsmith.machines.masked_dsa import MaskedDsaSteps
from ringsmith.options import Density, Family, Host
from ringsmith.protocol import Form
from ringsmith.schemes import extras
from ringsmith.units.hash import Hash
from ringsmith.units.masks import Mask

Q, N = dsa.RING.q, dsa.RING.n
D = 13
ATTEMPT_CAP = 1000  # Appendix C, with NIST's errata, allows any limit from 821 up


@dataclass(frozen=True)
class Parameters:
    """Table 1, and the sizes that follow from it. ``ell`` is the standard's l."""

    k: int
    ell: int
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    challenge_bytes: int  # lambda / 4
    tr_bytes: int = 64
    # Round 3 hashes neither k and l into the seed, nor rnd into the mask.
    final: bool = True

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def w1_bits(self) -> int:
        return ((Q - 1) // (2 * self.gamma2) - 1).bit_length()

    @property
    def s_bytes(self) -> int:
        return 32 * (2 * self.eta).bit_length()

    @property
    def z_bytes(self) -> int:
        return 32 * self.gamma1.bit_length()

    @property
    def pk_bytes(self) -> int:
        return 32 + self.k * T1_BYTES

    @property
    def signature_bytes(self) -> int:
        return self.challenge_bytes + self.ell * self.z_bytes + self.omega + self.k


LEVELS = {
    44: Parameters(4, 4, 2, 39, 2**17, (Q - 1) // 88, 80, 32),
    65: Parameters(6, 5, 4, 49, 2**19, (Q - 1) // 32, 55, 48),
    87: Parameters(8, 7, 2, 60, 2**19, (Q - 1) // 32, 75, 64),
}
T1_BYTES = 32 * ((Q - 1).bit_length() - D)
T0_BYTES = 32 * D


def hash_h(hw: DsaSteps, name: str, data: Bytes, size: int, suffix: bytes = b"") -> Bytes:
    return hw.hash(name, Hash.SHAKE256, data, size, suffix)


def matrix_entry(hw: DsaSteps, rho: Bytes, r: int, s: int) -> Poly:
    """Algorithm 32."""
    return hw.sample_ntt(f"A[{r}][{s}]", rho, bytes([s, r]))


class Matrix:
    """A, whose entries are made when the description finds room for them, or else when needed."""

    def __init__(self, p: Parameters, entries: Iterable[Poly]) -> None:
        self._ell, self._rest = p.ell, iter(entries)
        self.entries: list[Poly] = []

    def make(self, count: int) -> None:
        """Make so many more, if so many are left."""
        self.entries += islice(self._rest, count)

    def make_first(self, count: int) -> None:
        self.make(max(count - len(self.entries), 0))

    def row(self, r: int) -> list[Poly]:
        self.make_first((r + 1) * self._ell)
        return self.entries[r * self._ell : (r + 1) * self._ell]


def expand_a(hw: DsaSteps, p: Parameters, rho: Bytes) -> Matrix:
    entries = (matrix_entry(hw, rho, r, s) for r, s in product(range(p.k), range(p.ell)))
    return Matrix(p, map(hw.keep, entries) if hw.keeps_operands else entries)


@dataclass(frozen=True)
class SecretKey:
    """Algorithm 24. ``vectors`` are the encoded polynomials of s1, s2 and t0."""

    rho: Bytes
    key: Bytes
    tr: Bytes
    vectors: list[Bytes]


def secret_names(p: Parameters) -> list[str]:
    sizes = {"s1": p.ell, "s2": p.k, "t0": p.k}
    return [f"{name}[{i}]" for name, size in sizes.items() for i in range(size)]


def derive(
    hw: DsaSteps,
    p: Parameters,
    rho: Bytes,
    a_hat: Matrix,
    secret: Callable[[int], Bytes],
    below: int | None = None,
) -> tuple[Bytes, list[Bytes]]:
    """Algorithm 6, lines 5 to 8. Return pk and t0. ``secret`` gives a polynomial of s1 and s2.

    The secrets are asked for between entries of the matrix, so that neither sampler waits. With
    ``below``, a coefficient of theirs that is not smaller in size gets the key refused.
    """
    secret, s1_hat, t1, t0 = cache(secret), [], [], []
    for s in range(p.ell):
        s1_hat.append(hw.ntt(hw.unpack(f"s1[{s}]", secret(s), p.eta, below)))
        a_hat.make(s < p.ell - 1)
    # A secret that was sampled after a row of t would wait for that row at the packer.
    for r in range(p.k if hw.runs_ahead else 0):
        secret(p.ell + r)
        a_hat.make(1)
    for r in range(p.k):
        a_hat.make_first((r + 1) * p.ell - 1)
        error = secret(p.ell + r)
        a_s1 = hw.intt(hw.dot(a_hat.row(r), s1_hat))
        t = a_s1 + hw.unpack(f"s2[{r}]", error, p.eta, below)  # 5
        high, low = hw.power2round(r, hw.opened(f"t[{r}]", t))  # 6; 6.1 lets t0 be known
        t1.append(high)
        t0.append(low)
    return rho + join(t1).declassified(), t0  # 8


def expand_seed(hw: DsaSteps, p: Parameters, xi: Bytes) -> tuple[Bytes, SecretKey, Matrix]:
    """Algorithm 6."""
    seeds = hash_h(hw, "seeds", xi, 128, bytes([p.k, p.ell]) if p.final else b"")  # 1
    rho, rho_prime, key = seeds.split(32, 64, 32)
    rho = rho.declassified()
    secrets: dict[int, Bytes] = {}

    def sample(i: int) -> Bytes:
        bits = (2 * p.eta).bit_length()
        secrets[i] = hw.sample_secret(secret_names(p)[i], rho_prime, i, bits)  # 4
        return secrets[i]

    a_hat = expand_a(hw, p, rho)  # 3
    pk, t0 = derive(hw, p, rho, a_hat, sample)
    tr = hash_h(hw, "tr", pk, p.tr_bytes)  # 9
    return pk, SecretKey(rho, key, tr, [secrets[i] for i in sorted(secrets)] + t0), a_hat


def keygen(hw: DsaSteps, p: Parameters) -> None:
    """Algorithm 1."""
    pk, sk, _ = expand_seed(hw, p, hw.receive("randomness", 32))
    hw.send("public_key", pk)
    hw.send("secret_key", sk.rho + sk.key + sk.tr + join(sk.vectors))


def receive_secret_key(hw: DsaSteps, p: Parameters) -> SecretKey:
    """Algorithm 25. Only K, s1 and s2 are secret (6.1). A masked core checks their range here."""
    sizes = [32, 32, p.tr_bytes] + [p.s_bytes] * (p.ell + p.k) + [T0_BYTES] * p.k
    public = {*range(32), *range(64, sum(sizes[:3])), *range(sum(sizes[: -p.k]), sum(sizes))}
    rho, key, tr, *vectors = hw.receive("secret_key", sum(sizes), public=public).split(*sizes)
    if isinstance(hw, MaskedDsaSteps):
        named = zip(secret_names(p), vectors[: -p.k], strict=False)
        hw.require_short("s1 and s2", (hw.unpack(*one, p.eta) for one in named), p.eta + 1)
    return SecretKey(rho, key, tr, vectors)


def transformed_key(hw: DsaSteps, p: Parameters, sk: SecretKey) -> Iterator[Poly]:
    """Algorithm 7, lines 2 to 4. A key whose s1 or s2 is out of range is refused.

    Where the machine runs ahead, s1 is joined to s2, so that one product with c serves both.
    """
    s1, s2, t0 = sk.vectors[: p.ell], sk.vectors[p.ell : -p.k], sk.vectors[-p.k :]
    names = iter(key_names(hw, p))
    joined = p.ell if hw.runs_ahead else 0
    below = None if hw.machine.masked else p.eta + 1  # in shares, `receive_secret_key` checks
    for low, high in zip(s2[:joined], s1, strict=False):
        yield hw.ntt(hw.unpack_joint(next(names), low, high, p.eta))
    for data in s1[joined:] + s2[joined:]:
        yield hw.ntt(hw.unpack(next(names), data, p.eta, below))
    for data in t0:
        yield hw.ntt(hw.unpack(next(names), data, 2 ** (D - 1)))


def kept_key(hw: DsaSteps, p: Parameters, sk: SecretKey) -> Iterator[Poly]:
    return (hw.keep(poly, aside=hw.runs_ahead) for poly in transformed_key(hw, p, sk))


def key_names(hw: DsaSteps, p: Parameters) -> list[str]:
    """Return the names of `transformed_key`'s polynomials."""
    if not hw.runs_ahead:
        return secret_names(p)
    return [f"(s2 + 512 s1)[{i}]" for i in range(p.ell)] + secret_names(p)[2 * p.ell :]


def sign(hw: DsaSteps, p: Parameters) -> None:
    """Algorithm 7."""
    sk = receive_secret_key(hw, p)  # 1
    sign_with(hw, p, sk, hw.receive("randomness", 32) if p.final else Bytes())


def sign_with(hw: DsaSteps, p: Parameters, sk: SecretKey, rnd: Bytes) -> None:
    """Algorithm 7, from line 2."""
    a_hat, secrets = expand_a(hw, p, sk.rho), kept_key(hw, p, sk)  # 5, 2-4
    if not hw.runs_ahead:
        # Both go to one memory. Each of the matrix's last entries shares its time with a transform.
        kept = []
        for left in reversed(range(len(sk.vectors))):
            a_hat.make_first(p.k * p.ell - left)
            kept.append(next(secrets))
        secrets = iter(kept)
    sign_internal(hw, p, a_hat, secrets, sk.key, sk.tr, rnd)


def sign_internal(
    hw: DsaSteps,
    p: Parameters,
    a_hat: Matrix,
    secrets: Iterator[Poly],
    key: Bytes,
    tr: Bytes,
    rnd: Bytes,
) -> None:
    """Algorithm 7, from line 6."""
    a_hat.make((p.k - hw.sponges) * hw.sponges)  # until about when the message has come in
    # A digest takes a while to come back from the store. A lone sponge must not stand idle for it.
    filler = int(hw.sponges == 1)
    mu = hw.hash_message("mu", Hash.SHAKE256, tr, 64)  # 6
    a_hat.make(filler)
    mask_seed = hash_h(hw, "rho''", key + rnd + mu, 64)  # 7
    a_hat.make(filler)
    if isinstance(hw, MaskedDsaSteps):
        accepted = attempts_in_shares(hw, p, a_hat, secrets, mu, mask_seed)  # 8-32
    else:
        loop = overlapped_attempts if hw.runs_ahead else attempts_in_turn
        accepted = loop(hw, p, a_hat, secrets, mu, mask_seed)
    signature = accepted + hw.pack_hints(p.omega + p.k)  # 33
    hw.send("signature", signature.declassified(), p.signature_bytes)


def commit(hw: DsaSteps, p: Parameters, a_hat: Matrix, y_hat: list[Poly], mu: Bytes) -> Bytes:
    """Algorithm 7, lines 12 to 15. Return c~, which counts as public even if the attempt is
    rejected; docs/security.md says why."""
    w = (hw.intt(hw.dot(a_hat.row(r), y_hat, late=True)) for r in range(p.k))
    w1 = [hw.high_bits(r, entry, p.w1_bits) for r, entry in enumerate(w)]
    return hash_h(hw, "c~", mu + join(w1), p.challenge_bytes).declassified()


def commit_to_new_mask(
    hw: DsaSteps, p: Parameters, a_hat: Matrix, mu: Bytes, seed: Bytes
) -> tuple[list[Bytes], Bytes]:
    """Algorithm 7, lines 11 to 15. Return y, encoded, and c~. The core's counter is kappa."""
    y = [hw.hash_counted(f"y[{s}]", Hash.SHAKE256, seed, p.z_bytes, s) for s in range(p.ell)]
    y_hat = [hw.ntt(hw.unpack(f"y[{s}]", y[s], p.gamma1)) for s in range(p.ell)]
    return y, commit(hw, p, a_hat, y_hat, mu)


def attempts_in_turn(
    hw: DsaSteps, p: Parameters, a_hat: Matrix, secrets: Iterator[Poly], mu: Bytes, seed: Bytes
) -> Bytes:
    """Algorithm 7, lines 8 to 32. Return c~ and z."""
    k, ell = p.k, p.ell
    s1_hat, s2_hat, t0_hat = (list(islice(secrets, count)) for count in (ell, k, k))
    with hw.attempts():  # 8-10, 31
        y, c_tilde = commit_to_new_mask(hw, p, a_hat, mu, seed)  # 11-15
        c_hat = [hw.ntt(hw.sample_in_ball(c_tilde))]  # 16, 17
        z = []
        # Encoding z takes twice as long as a transform, so the hints go in between.
        for i in range(k):
            if i < ell:
                cs1 = hw.intt(hw.dot([s1_hat[i]], c_hat))  # 18
                total = hw.unpack(f"y[{i}]", y[i], p.gamma1) + cs1  # 20
                z.append(hw.response(i, total, p.gamma1.bit_length()))  # 23
            hw.low_bits(i, hw.intt(hw.dot([s2_hat[i]], c_hat)))  # 19, 21, 23
            hw.make_hint(i, hw.intt(hw.dot([t0_hat[i]], c_hat)))  # 25-28
    return c_tilde + join(z)


def attempts_in_shares(
    hw: MaskedDsaSteps,
    p: Parameters,
    a_hat: Matrix,
    secrets: Iterator[Poly],
    mu: Bytes,
    seed: Bytes,
) -> Bytes:
    """The same lines, masked. z and w - cs2 are opened only once both have passed their bounds
    (Azouaoui et al., IACR ePrint 2022/1406), and the hints are made from them in the open."""
    k, ell = p.k, p.ell
    s1_hat, s2_hat, t0_hat = (list(islice(secrets, count)) for count in (ell, k, k))
    with hw.attempts():  # 8-10, 31
        y, c_tilde = commit_to_new_mask(hw, p, a_hat, mu, seed)  # 11-15
        c_hat = [hw.ntt(hw.sample_in_ball(c_tilde))]  # 16, 17
        kept_z, kept_r = [], []
        for i in range(k):
            if i < ell:
                cs1 = hw.intt(hw.dot([s1_hat[i]], c_hat))  # 18
                total = hw.unpack(f"y[{i}]", y[i], p.gamma1) + cs1  # 20
                kept_z.append(hw.bound_response(i, total, p.gamma1 - p.beta))  # 23
            cs2 = hw.intt(hw.dot([s2_hat[i]], c_hat))  # 19
            kept_r.append(hw.bound_low_bits(i, cs2, p.gamma2, p.gamma2 - p.beta))  # 21, 23
        hw.open_verdict()
        # The multiplier's vector does not outlast a program. z is encoded while c is made again.
        c_hat = [hw.ntt(hw.sample_in_ball(c_tilde))]
        bits = p.gamma1.bit_length()
        z = [hw.response(i, hw.open_kept(kept_z[i]), bits) for i in range(ell)]
        for i in range(k):
            hw.low_bits(i, hw.open_kept(kept_r[i]))
            hw.make_hint(i, hw.intt(hw.dot([t0_hat[i]], c_hat)))  # 25-28
    return c_tilde + join(z)


def overlapped_attempts(
    hw: DsaSteps, p: Parameters, a_hat: Matrix, secrets: Iterator[Poly], mu: Bytes, seed: Bytes
) -> Bytes:
    """The same lines, with three attempts under way. While one is answered, the next one's mask is
    transformed and multiplied by A, and that of the one after is hashed."""
    k, ell = p.k, p.ell

    def expand_mask(later: int) -> Iterator[Mask]:
        """Algorithm 34, for the attempt so much later than the one whose kappa the core counts."""
        for s in range(ell):
            name, nonce = f"y{'+' * later}[{s}]", later * ell + s
            yield hw.hash_mask(name, Hash.SHAKE256, seed, p.z_bytes, nonce)

    s_hat, t0_hat = list(islice(secrets, k)), list(islice(secrets, k - 2))
    y = list(expand_mask(0))  # 11
    y_hat = [hw.ntt(hw.unpack_mask(mask, p.gamma1)) for mask in y]
    t0_hat += secrets  # while the first row of A y is summed
    # The last of these fill the time from the end of the matrix to the end of w1.
    second = expand_mask(1)
    y_next = list(islice(second, ell - 2 // hw.sponges))
    a_hat.make_first(k * ell)
    y_next += second
    for _ in hw.laps():  # 8-10, 31
        c_tilde = commit(hw, p, a_hat, y_hat, mu)  # 12-15
        # While c is sampled. The NTT then changes direction only twice an attempt.
        y_hat = [hw.ntt(hw.unpack_mask(mask, p.gamma1)) for mask in y_next]
        c_hat = [hw.ntt(hw.sample_in_ball(c_tilde))]  # 16, 17
        z = []
        for i in range(k):
            cs = hw.intt(hw.dot([s_hat[i]], c_hat))  # 18, 19
            if i < ell:
                addend = hw.unpack_mask(y[i], p.gamma1)
                z.append(hw.joint_response(i, addend, cs, p.gamma1.bit_length()))  # 20, 21, 23
            else:
                hw.low_bits(i, cs)  # 21, 23
            hw.make_hint(i, hw.intt(hw.dot([t0_hat[i]], c_hat)))  # 25-28
        y, y_next = y_next, list(expand_mask(2))
    return c_tilde + join(z)


def verify(hw: DsaSteps, p: Parameters) -> None:
    """Algorithm 8."""
    pk = hw.receive("public_key", p.pk_bytes)
    if not hw.runs_ahead:
        verify_in_turn(hw, p, pk, hash_h(hw, "tr", pk, p.tr_bytes))  # 6
        return
    rho, t1_hat = decoded(hw, p, pk)  # 1

    # The sponges set the pace, so all else is put where its input has come by then. The forward
    # transforms are all made early, and tr fills the time that the last row takes to reach w1.
    a_hat, kept, turn = expand_a(hw, p, rho), [], hw.sponges  # 5
    a_hat.make(turn)
    for r in range(p.k):
        if r == 2:
            signature = receive_signature(hw, p)
            a_hat.make((p.ell - 2) * turn)
        a_hat.make(turn)
        kept.append(hw.keep(next(t1_hat)))
    a_hat.make_first(p.k * p.ell - 2 * (turn - 1))
    tr = hash_h(hw, "tr", pk, p.tr_bytes)  # 6
    verify_internal(hw, p, signature, ([*a_hat.row(r), kept[r]] for r in range(p.k)), tr)


def decoded(hw: DsaSteps, p: Parameters, pk: Bytes) -> tuple[Bytes, Iterator[Poly]]:
    """Algorithm 23. Return rho, and the transforms of -t1 * 2^d, each made when it is asked for."""
    rho, *t1 = pk.split(32, *[T1_BYTES] * p.k)
    return rho, (hw.ntt(hw.unpack_t1(f"t1[{r}]", t1[r])) for r in range(p.k))


def verify_in_turn(hw: DsaSteps, p: Parameters, pk: Bytes, tr: Bytes) -> None:
    """Algorithm 8, with each entry of the matrix made just before its use."""
    rho, t1_hat = decoded(hw, p, pk)  # 1
    signature = receive_signature(hw, p)
    rows = (
        [*(matrix_entry(hw, rho, r, s) for s in range(p.ell)), next(t1_hat)]  # 5
        for r in range(p.k)
    )
    verify_internal(hw, p, signature, rows, tr)


class Signature(NamedTuple):
    c_tilde: Bytes
    vector: list[Poly]  # the transforms of z, and then that of c


def receive_signature(hw: DsaSteps, p: Parameters) -> Signature:
    """Algorithm 8, lines 2 to 4 and 8, and the bound on z of line 13."""
    sizes = [p.challenge_bytes, *[p.z_bytes] * p.ell, padded(p.omega + p.k)]
    c_tilde, *z, h = hw.receive("signature", p.signature_bytes).split(*sizes)
    hw.unpack_hints(h)
    c = hw.sample_in_ball(c_tilde)
    # A slow NTT takes c first, since the sponge is held up until then.
    early = [] if hw.runs_ahead else [hw.ntt(c)]
    z_hat = [
        hw.ntt(hw.unpack(f"z[{s}]", z[s], p.gamma1, below=p.gamma1 - p.beta)) for s in range(p.ell)
    ]
    return Signature(c_tilde, z_hat + (early or [hw.ntt(c)]))


def verify_internal(
    hw: DsaSteps, p: Parameters, signature: Signature, rows: Iterable[list[Poly]], tr: Bytes
) -> None:
    """The rest of Algorithm 8. Each of ``rows`` is one of the matrix, and its -t1 * 2^d.

    A valid signature is answered with the recomputed c~, never with a bare flag.
    """
    w = (hw.intt(hw.dot(row, signature.vector)) for row in rows)  # 9
    w1 = [hw.use_hint(r, entry, p.w1_bits) for r, entry in enumerate(w)]  # 10
    mu = hw.hash_message("mu", Hash.SHAKE256, tr, 64)  # 7, last because the message is
    again = hash_h(hw, "c~'", mu + join(w1), p.challenge_bytes)  # 12
    hw.require_equal("c~ == c~'", signature.c_tilde, again)  # 13
    hw.send("commitment_hash", again)


# ---- The key as a seed, or resident in a slot of the core. A slot holds the matrix by rows, then
# the transforms of -t1 * 2^d and of the secret key; and the bytes tr and K. Where the secret key is
# kept aside, a copy of t1[0] leads it, since a slot's first polynomial must be public.
# A masked slot holds bytes alone: tr, the public key, and the secret key from K on, without tr.


def sign_seed(hw: DsaSteps, p: Parameters) -> None:
    """Algorithms 6 and 7. The matrix is expanded once, for both."""
    xi, rnd = hw.receive("seed", 32), hw.receive("randomness", 32)
    _, sk, a_hat = expand_seed(hw, p, xi)
    hw.then("the prelude")
    sign_internal(hw, p, a_hat, kept_key(hw, p, sk), sk.key, sk.tr, rnd)


def _store(hw: DsaSteps, p: Parameters, pk: Bytes, tr: Bytes, sk: SecretKey | None) -> None:
    if isinstance(hw, MaskedDsaSteps):
        hw.store_bytes(tr + pk + (sk.key + join(sk.vectors) if sk else Bytes()))
    else:
        rho, t1_hat = decoded(hw, p, pk)
        polys = [matrix_entry(hw, rho, r, s) for r in range(p.k) for s in range(p.ell)]
        polys += t1_hat
        aside = [next(decoded(hw, p, pk)[1])] if sk and hw.runs_ahead else []
        if sk:
            (aside or polys).extend(transformed_key(hw, p, sk))
        hw.store(polys, tr + (sk.key if sk else Bytes()), aside)
    hw.then("the answer")


def keygen_store(hw: DsaSteps, p: Parameters) -> None:
    pk, sk, _ = expand_seed(hw, p, hw.receive("randomness", 32))
    hw.then("into the slot")
    _store(hw, p, pk, sk.tr, sk)
    hw.send("public_key", pk)


def load_secret_key(hw: DsaSteps, p: Parameters) -> None:
    """The public key is derived, so the slot verifies too; t0 and tr must agree with it."""
    sk = receive_secret_key(hw, p)
    t0 = sk.vectors[-p.k :]
    pk, low = derive(hw, p, sk.rho, expand_a(hw, p, sk.rho), sk.vectors.__getitem__)
    tr = hash_h(hw, "tr", pk, p.tr_bytes)
    hw.require_equal("t0 and tr", join(t0) + sk.tr, join(low) + tr)
    hw.then("into the slot")
    _store(hw, p, pk, tr, sk)
    hw.send("key_hash", tr)


def load_public_key(hw: DsaSteps, p: Parameters) -> None:
    pk = hw.receive("public_key", p.pk_bytes)
    tr = hash_h(hw, "tr", pk, p.tr_bytes)
    _store(hw, p, pk, tr, None)
    hw.send("key_hash", tr)


def _resident_matrix(hw: DsaSteps, p: Parameters) -> Matrix:
    places = enumerate(product(range(p.k), range(p.ell)))
    return Matrix(p, (hw.recall(f"A[{r}][{s}]", n, secret=False) for n, (r, s) in places))


def _recall_secret_key(hw: MaskedDsaSteps, p: Parameters) -> SecretKey:
    tr, rho = hw.recall_part("tr, rho", 0, p.tr_bytes + 32, secret=False).split(p.tr_bytes, 32)
    at, sizes = p.tr_bytes + p.pk_bytes, [32, *[p.s_bytes] * (p.ell + p.k)]
    key, *s = hw.recall_part("K, s1, s2", at, sum(sizes), secret=True).split(*sizes)
    t0 = hw.recall_part("t0", at + sum(sizes), p.k * T0_BYTES, secret=False)
    return SecretKey(rho, key, tr, s + t0.parts(p.k))


def sign_slot(hw: DsaSteps, p: Parameters) -> None:
    if isinstance(hw, MaskedDsaSteps):
        sign_with(hw, p, _recall_secret_key(hw, p), hw.receive("randomness", 32))
        return
    tr, key = hw.recall_bytes(p.tr_bytes + 32).split(p.tr_bytes, 32)
    names = enumerate(key_names(hw, p), start=1 if hw.runs_ahead else p.k * (p.ell + 1))
    secrets = (hw.recall(name, index, secret=True, aside=hw.runs_ahead) for index, name in names)
    sign_internal(hw, p, _resident_matrix(hw, p), secrets, key, tr, hw.receive("randomness", 32))


def verify_slot(hw: DsaSteps, p: Parameters) -> None:
    if isinstance(hw, MaskedDsaSteps):
        both = hw.recall_part("tr, pk", 0, p.tr_bytes + p.pk_bytes, secret=False)
        verify_in_turn(hw, p, both.part(p.tr_bytes, p.pk_bytes), both.part(0, p.tr_bytes))
        return
    tr, _ = hw.recall_bytes(p.tr_bytes + 32).split(p.tr_bytes, 32)
    a_hat = _resident_matrix(hw, p)
    rows = (
        [*a_hat.row(r), hw.recall(f"t1[{r}]", p.k * p.ell + r, secret=False)] for r in range(p.k)
    )
    verify_internal(hw, p, receive_signature(hw, p), rows, tr.declassified())


# ---- The cores.

OPERATIONS = by_name(keygen, sign, verify)
_WITH_KEYS = OPERATIONS | by_name(
    sign_seed, keygen_store, load_secret_key, load_public_key, sign_slot, verify_slot
)
SCHEMES = {
    f"ml-dsa-{level}": Scheme(code, p, _WITH_KEYS, counter_step=p.ell)
    for code, (level, p) in enumerate(LEVELS.items(), start=7)
}


def core(config: Config, schemes: Mapping[str, Scheme[Parameters]] = SCHEMES) -> Core:
    chosen = levels(config.scheme, schemes)
    parameters = [scheme.parameters for scheme in chosen.values()]
    forms = tuple(Form) if parameters[0].final else (Form.INTERNAL,)
    steps: type[DsaSteps]
    if masked.is_chosen(config):
        machine, steps = masked_dsa.machine(config, parameters), MaskedDsaSteps
        chosen = masked.seeded(chosen)
    elif tiny.is_chosen(config):
        machine, steps = tiny_dsa.machine(config, parameters), tiny_dsa.TinyDsaSteps
    else:
        machine, steps = dsa.machine(config, parameters), DsaSteps
    patience = options.patience(config)
    return extras.added(Core(machine, steps, chosen, forms, ATTEMPT_CAP, patience), config)


FAMILY = Family(
    "ml-dsa",
    "FIPS 204",
    (*SCHEMES, "ml-dsa"),
    tuple(OPERATIONS),
    masked_dsa.OPTIONS + commands.KEY_OPTIONS + extras.OPTIONS,
    lambda given: extras.checked(masked_dsa.complete(commands.KEY_DEFAULTS, given)),
    core,
    fit_for_use=True,
    host=Host.SIGNATURE,
    checked_against="dilithium-py",
    density=Density.ANCHORED,
)
