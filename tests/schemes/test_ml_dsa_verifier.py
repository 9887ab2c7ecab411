"""Each condition of verification (FIPS 204, Algorithms 8 and 21), failing alone."""

from random import Random

import pytest

import ringsmith
from ringsmith import catalog
from ringsmith.check.inputs import flipped
from ringsmith.check.signers import LEVELS, Forger, library
from ringsmith.protocol import Status
from ringsmith.sim import framing, message
from support.cores import tier
from support.hints import malformed_hints
from support.host import TAG, status_word

CORES = [
    pytest.param((level, options), marks=tier(f"ml-dsa-{level}", **options))
    for level, options in (
        *((level, {}) for level in LEVELS),
        (87, {"profile": "compact", "operations": "verify"}),
        (44, {"profile": "compact"}),
        (87, {"profile": "tiny", "operations": "verify"}),
    )
]


class Verifier(Forger):
    def __init__(self, level, core):
        super().__init__(level, Random(level))
        self.level, self.core = level, core

    def accepts(self, signature):
        check = self.core.verify(self.public_key, self.message, signature)
        assert bool(check) is check.valid
        return check.valid


@pytest.fixture(scope="module", params=CORES, ids=str)
def forger(request):
    level, options = request.param
    with ringsmith.simulate(f"ml-dsa-{level}", **options) as core:
        yield Verifier(level, core)


def test_the_forger_agrees_with_dilithium_py(forger):
    signature = forger.sign([(0, 5), (1, 0)])
    assert forger.dsa.verify(forger.public_key, forger.message, signature)
    assert forger.accepts(signature)


def test_z_at_its_bound_and_just_inside(forger):
    z, bound, gamma1 = forger.z, forger.bound, forger.dsa.gamma_1
    edges = (bound - 1, 1 - bound, bound, -bound)
    cases = [(at, value) for at in (0, len(z) - 1) for value in (*edges, gamma1, 1 - gamma1)]
    cases += [(at, edges[2 + at % 2]) for at in (1, 2, 3, 255, 256, len(z) - 2)]
    for at, value in cases:
        forger.steer([*z[:at], value, *z[at + 1 :]])
        assert forger.accepts(forger.sign()) == (abs(value) < bound), (at, value)
    forger.steer(z)


def test_every_word_of_the_commitment_hash_is_compared(forger):
    signature, bits = forger.sign(), 8 * forger.dsa.c_tilde_bytes
    for bit in [*range(0, bits, 65), bits - 1]:
        assert not forger.accepts(flipped(signature, bit)), bit


def test_hints_at_the_edges_are_used(forger):
    k, omega = forger.dsa.k, forger.dsa.omega
    plain = forger.sign()[-omega - k :]
    for ones in (
        [(0, 0)],
        [(k - 1, 255)],
        [(0, 255), (1, 0)],
        [(row, 7) for row in range(k)],
        [(0, index) for index in range(omega)],
        [(k - 1, 255 - index) for index in range(omega)],
        [(n % k, 3 * n) for n in range(omega)],
    ):
        assert forger.accepts(forger.sign(ones)), ones
        assert not forger.accepts(forger.sign(ones, plain)), ones


def test_every_malformed_hint(forger):
    for name, indices, counts, readings in malformed_hints(forger.dsa.k, forger.dsa.omega):
        encoded = forger.encode_hint(indices, counts)
        with pytest.raises(ValueError, match=r"h_bytes|hints"):
            forger.dsa._unpack_h(encoded)
        for ones in readings:
            assert not forger.accepts(forger.sign(ones, encoded)), (name, ones)
    assert forger.accepts(forger.sign())


def test_wrong_length_is_invalid(forger):
    signature = forger.sign()
    for wrong in (b"", signature[:-1], signature + b"\0", signature * 2):
        assert not forger.accepts(wrong)


def test_default_values_are_never_valid(forger):
    good, size = forger.sign(), forger.dsa.c_tilde_bytes
    z = forger.z
    forger.steer([0] * len(z))
    zero_z = bytes(size) + forger.sign()[size:]  # passes every check but the comparison
    forger.steer(z)
    real, _ = library(forger.level).key_derive(bytes(32))
    for signature in (bytes(len(good)), b"\xff" * len(good), zero_z, b"\xff" * size + good[size:]):
        assert forger.accepts(good)  # nothing of this verdict may carry over
        for key in (bytes(len(real)), real):
            assert not forger.core.verify(key, b"", signature)
        assert not forger.core.verify(real, bytes(64), signature, interface="external-mu")


def test_the_host_wants_both_the_status_and_the_hash():
    design, c_tilde = catalog.compile_design(catalog.configure("ml-dsa-44")), bytes(range(32))
    values = {"public_key": bytes(1312), "signature": c_tilde.ljust(2420), "message": b""}
    (request,) = message.packets(design, "verify", values, TAG)

    def valid(status, payload):
        response = status_word(status, 6, size=len(payload)) + payload
        return framing.parse(design.commands["verify"], request, response)["valid"]

    assert valid(Status.OK, c_tilde)
    assert not valid(Status.OK, flipped(c_tilde, 255))
    assert not valid(Status.INVALID_SIGNATURE, c_tilde)
    for status, payload in ((0, c_tilde), (Status.OK, b"")):
        with pytest.raises(ringsmith.SimulationError):
            valid(status, payload)
