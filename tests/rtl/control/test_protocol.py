"""The wire protocol of docs/protocol.md, beat by beat. The harness holds the AXI rules."""

from random import Random

import pytest

import ringsmith
from ringsmith.protocol import RESPONSE, Operation, Status, unpack_word
from ringsmith.sim import framing
from ringsmith.sim.stream import Beat, to_beats
from support.host import END, NOTHING, REACTION, TAG, Host, moments, status_word, unended

METHODS = ["keygen", "encaps", "decaps"]
KEMS = [("ml-kem-768", "fast"), ("ml-kem-768", "compact")]
SIGNERS = [("ml-dsa-44", "fast"), pytest.param(("ml-dsa-44", "compact"), marks=pytest.mark.slow)]


@pytest.fixture(params=[*KEMS, *SIGNERS], ids=" ".join)
def host(request):
    """A new one for each test, so that its stalls do not depend on which tests ran before."""
    return Host(*request.param)


@pytest.fixture(params=KEMS, ids=" ".join)
def kem(request):
    return Host(*request.param)


@pytest.fixture(params=range(3))
def method(host, request):
    return host.methods[request.param]


def test_identify():
    with ringsmith.simulate("ml-kem-768") as core:
        identity = core.identify()
    assert (identity.version, identity.largest_response, identity.slots) == (1, 2408, 0)
    assert identity.operations == ("identify", *METHODS)
    assert (identity.parameter_sets, identity.key_sources) == ((2,), (0, 1))
    with ringsmith.simulate("kyber-768") as core:
        identity = core.identify()
    assert identity.operations == ("identify", *METHODS, "pke_keygen", "encrypt", "decrypt")
    assert identity.parameter_sets == (5,)


def test_identify_on_the_wire_ignores_the_parameter_set(kem):
    (packet,) = kem.send(to_beats(bytes([1, 0x77, 0, 0, 0, 0, 0xEF, 0xBE]))).packets
    words = b"ring\x01\x03\0\0" + bytes([0b11110, 0, 0, 0, 0x68, 9, 0, 0]) + bytes([4] + [0] * 7)
    assert packet == status_word(0xA5C3, 1, size=24) + words


@pytest.mark.ci
@pytest.mark.parametrize("stall", [(0, 0), (0.9, 0), (0, 0.9), (0.5, 0.5)])
def test_commands_back_to_back_in_every_order(host, stall):
    order = list(enumerate(host.methods[int(at)] for at in "0010211220"))
    exchange = host.send([b for tag, method in order for b in host.beats(method, tag)], stall=stall)
    assert exchange.packets == [host.response(method, tag) for tag, method in order]


def test_kyber_modes_back_to_back():
    host = Host("kyber-768")
    order = [*host.steps, *reversed(host.steps)]
    exchange = host.send([b for method in order for b in host.beats(method)], stall=(0.3, 0.3))
    assert exchange.packets == [host.response(method) for method in order]


def test_host_may_write_everything_before_it_reads(host, method):
    exchange = host.send(host.beats(method), write_first=True, read_from=20_000)
    assert exchange.packets == [host.response(method)]


def test_nothing_is_sent_before_tlast(host, method):
    waiting = host.send(unended(host.beats(method)), stop_at=20_000)
    assert -1 not in waiting.sent_at
    assert waiting.received == ()
    assert host.send([END]).packets == [host.response(method)]


def test_busy_covers_the_published_wipe(host, method):
    exchange = host.send(host.beats(method))
    wipe = host.design.commands[method].wipe_cycles
    assert abs(exchange.idle_at - exchange.received_at[-1] - wipe) <= 16


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        *(({"operation": code}, Status.UNKNOWN_OPERATION) for code in (0, 0x0D, 0x13, 0x83, 0xFF)),
        *(({"operation": code}, Status.UNSUPPORTED) for code in range(5, 13)),
        *(({"parameter_set": code}, Status.UNSUPPORTED) for code in (0, 1, 3, 5, 0x82)),
        *(
            ({name: value}, Status.UNSUPPORTED)
            for name in ("key_source", "message_form", "slot", "context_bytes")
            for value in (1, 2)
        ),
        *(({name: 1}, Status.UNSUPPORTED) for name in ("chip_random", "more", "store")),
        ({"reserved0": 1}, Status.RESERVED_BITS),
        ({"reserved1": 1}, Status.RESERVED_BITS),
        ({"reserved1": 0x80, "operation": 0xFF}, Status.RESERVED_BITS),
        ({"operation": 0xFF, "slot": 1}, Status.UNKNOWN_OPERATION),
    ],
    ids=str,
)
def test_bad_header(kem, fields, status):
    kem.expect(kem.with_header("encaps", **fields), status, fields.get("operation", 3))


def test_short_packets(host, method):
    packet = host.packet(method)
    size = len(packet)
    cuts = {8, 9, 16, 40, size // 16 * 8, size - 40, size - 32, size - 8, size - 1}
    for cut in sorted(cuts - {0, size}):
        host.expect(to_beats(packet[:cut]), Status.TOO_SHORT, packet[0], then=method)
    host.expect([*unended(to_beats(packet[:-8])), END], Status.TOO_SHORT, packet[0])


@pytest.mark.parametrize("size", [0, 1, 7])
def test_less_than_a_header_echoes_zero(host, size):
    beat = host.beats("keygen")[0]._replace(keep=(1 << size) - 1, last=True)
    host.expect([beat], Status.TOO_SHORT, 0, tag=0)


@pytest.mark.parametrize("extra", [1, 8, 16, 40_000])
def test_long_packets(host, extra):
    identify = framing.header(operation=Operation.IDENTIFY, tag=TAG)
    for packet in (identify, *map(host.packet, host.methods)):
        host.expect(to_beats(packet + b"\x03" * extra), Status.TOO_LONG, packet[0])


def test_empty_words_are_ignored_but_their_tlast_counts(host, method):
    random, beats = Random(2), [NOTHING]
    for beat in unended(host.beats(method)):
        beats += [beat, *[NOTHING] * random.choice([0, 0, 1, 3])]
    assert host.send([*beats, END]).packets == [host.response(method)]


@pytest.mark.parametrize(
    ("at", "keep"), [(1, 0x0F), (70, 0x7F), (-2, 0x01), (-1, 0xF0), (-1, 0x05), (-1, 0xFE)]
)
def test_bad_keep(host, at, keep):
    beats = host.beats(host.methods[1])
    beats[at] = beats[at]._replace(keep=keep)
    host.expect(beats, Status.BAD_KEEP, Operation[host.methods[1].upper()])


def test_bad_keep_in_the_header(host):
    header, *rest = host.beats("keygen")
    refusal, answer = host.send([header._replace(keep=0x0F), *rest, header, *rest]).packets
    assert unpack_word(RESPONSE, int.from_bytes(refusal, "little"))["status"] == Status.BAD_KEEP
    assert (len(refusal), answer) == (8, host.response("keygen"))


def test_the_first_fault_decides(host):
    good, gap = unended(host.beats("keygen")), Beat(0, keep=0x81)
    host.expect([*good[:3], gap, END], Status.BAD_KEEP, Operation.KEYGEN)
    host.expect([*good[:3], gap, *good, END], Status.BAD_KEEP, Operation.KEYGEN)
    host.expect([*good, Beat(0), gap, END], Status.TOO_LONG, Operation.KEYGEN)
    header = host.with_header("keygen", reserved0=1)[0]
    host.expect([header, gap, END], Status.RESERVED_BITS, Operation.KEYGEN)
    host.expect([header._replace(last=True)], Status.RESERVED_BITS, Operation.KEYGEN)


def test_invalid_keys_get_no_payload(kem):
    kem.expect(kem.beats("encaps", public_key=b"\xff" * 1184), Status.INVALID_KEY, 3)
    kem.expect(kem.beats("decaps", secret_key=bytes(2400)), Status.INVALID_KEY, 4, then="decaps")


def test_handshakes_do_not_depend_on_secrets(kem):
    key, random = kem.steps["decaps"].inputs["secret_key"], Random(3)
    other_key = random.randbytes(1152) + key[1152:-32] + random.randbytes(32)
    for method, changed in [
        ("encaps", {"randomness": random.randbytes(32)}),
        ("decaps", {"ciphertext": random.randbytes(1088)}),
        ("decaps", {"secret_key": other_key}),
    ]:
        one, other = (kem.send(kem.beats(method, **c), activity=True) for c in ({}, changed))
        assert one.packets != other.packets
        assert (one.sent_at, one.received_at) == (other.sent_at, other.received_at)
        assert (one.idle_at, one.changes) == (other.idle_at, other.changes)


@pytest.mark.ci
@pytest.mark.parametrize("stall", [0, 0.3])
def test_zeroize_at_any_moment(host, method, stall):
    beats, whole = host.beats(method), host.response(method)
    refusal = status_word(Status.ZEROIZED, host.design.commands[method].code)
    seen = set()
    for cycle in moments(host.send(beats, stall=(stall, stall))):
        exchange = host.send(beats + beats, zeroize_at=cycle, stall=(stall, stall))
        first, second = exchange.packets
        if cycle < exchange.sent_at[len(beats)] - REACTION:
            assert second == whole, cycle
        end = [beat.last for beat in exchange.received].index(True)
        late = sum(at > cycle + REACTION for at in exchange.received_at[: end + 1])
        if first == refusal:
            seen.add("refused")
            assert exchange.sent_at[0] - REACTION <= cycle < exchange.received_at[0]
        elif first == whole:
            seen.add("whole")
            assert cycle <= exchange.sent_at[0] or late <= 1, cycle
            if second not in (whole, refusal):  # it overlapped the wipe, and was being answered
                assert (
                    host.design.flush_cycles and cycle >= exchange.received_at[end + 1] - REACTION
                )
                assert second == whole[: len(second)], cycle
                assert exchange.received[-1] == Beat(0, keep=0, last=True)
        else:
            seen.add("cut")
            assert first == whole[: max(len(first), 8)], cycle
            assert exchange.received[end] == Beat(0, keep=0, last=True)
            assert late <= 2, cycle  # the word on offer, and the empty one
    assert seen == {"refused", "whole", "cut"}


def test_zeroize_when_idle_wipes_without_a_response(host):
    exchange = host.send([], zeroize_at=0)
    assert exchange.received == ()
    assert exchange.idle_at >= max(c.wipe_cycles for c in host.design.commands.values())


def test_zeroize_does_not_wait_for_a_stalled_host(host):
    exchange = host.send(host.beats("keygen"), zeroize_at=20_000, read_from=30_000)
    assert exchange.packets == [host.response("keygen")[:8]]
    assert exchange.received[1:] == (Beat(0, keep=0, last=True),)
    assert exchange.idle_at < 30_016  # the wipe ran while the port was stalled

    method = host.methods[2]
    beats, refusal = host.beats(method), status_word(Status.ZEROIZED, Operation[method.upper()])
    assert host.send(unended(beats[:200]), zeroize_at=5_000, stop_at=10_000).received == ()
    exchange = host.send(beats[200:] + beats)
    assert exchange.packets == [refusal, host.response(method)]


@pytest.mark.ci
def test_reset_at_any_moment(host, method):
    beats = host.beats(method)
    for cycle in moments(host.send(beats))[1:]:
        exchange = host.send(beats, reset_at=cycle)
        assert all(at < cycle for at in exchange.received_at), cycle
        assert host.send(beats).packets == [host.response(method)], cycle
