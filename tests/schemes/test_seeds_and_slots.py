"""Seeds, slots, and the cores with all three levels."""

from random import Random

import pytest

import ringsmith
from ringsmith import ConfigError, InputError, InvalidKeyError, Seed, Slot, SlotError, catalog
from ringsmith.measure import bench, commands
from ringsmith.measure.reference import reference_for
from ringsmith.protocol import RESPONSE, Operation, Status, unpack_word
from ringsmith.sim import framing, open_core
from ringsmith.sim.model import Settings
from ringsmith.sim.stream import Beat, Streams, to_beats

slow = pytest.mark.slow


def build(scheme, **options):
    return catalog.compile_design(catalog.configure(scheme, **options))


@pytest.fixture(scope="module", params=["ml-kem", "ml-dsa"])
def design(request):
    return build(request.param, slots=2)


@pytest.fixture
def core(design):
    with open_core(design) as core:
        yield core


class Keys:
    """A key pair of one level, and a check of each half of it."""

    def __init__(self, design, level=0, seed=0):
        self.level = list(design.levels)[level]
        made, *self._uses = reference_for(self.level).exchange(Random(seed))
        self.seed = made.inputs["randomness"]
        self.public, self.secret = made.expected["public_key"], made.expected["secret_key"]

    def works(self, core, name, key, **more):
        (step,) = (step for step in self._uses if name in step.inputs)
        result = getattr(core, step.method)(**{**step.inputs, name: key}, **more)
        return all(getattr(result, field) == value for field, value in step.expected.items())


def status(streams, packet, **how):
    response, *_ = streams.exchange(to_beats(packet), **how).packets
    return Status(unpack_word(RESPONSE, int.from_bytes(response[:8], "little"))["status"])


def cycles(design, stall=0.0):
    trials = list(commands.trials(design, Settings(stall), 1, Random(1)))
    assert {trial.method for trial in trials} == set(design.commands)
    summary = bench.summarize(design, trials)  # refuses a wrong answer
    return {k: v["mean"] for k, v in (summary["cycles"] | summary.get("other_keys", {})).items()}


@pytest.mark.ci
@pytest.mark.parametrize("level", range(3))
def test_every_command_at_every_level(design, level):
    view = list(design.levels.values())[level]
    cycles(view, stall=0.3)
    counts = cycles(view)
    for method in design.config.operations[1:]:
        assert counts[f"{method}_slot"] < counts[method]


@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        pytest.param("ml-kem-1024", {"profile": "compact"}, marks=slow),
        pytest.param("ml-kem-512", {"mac_rate": "full", "operations": "decaps"}, marks=slow),
        pytest.param("ml-kem", {"profile": "turbo"}, marks=slow),
        pytest.param("ml-dsa-87", {"profile": "compact", "operations": "verify"}, marks=slow),
        pytest.param("ml-dsa-44", {"profile": "compact", "operations": "sign"}, marks=slow),
        pytest.param("ml-dsa-65", {"profile": "turbo"}, marks=slow),
    ],
    ids=str,
)
def test_slots_in_other_builds(scheme, options):
    assert "erase" in cycles(build(scheme, slots=1, **options), stall=0.2)


@pytest.mark.ci
@pytest.mark.parametrize("level", [0, *(pytest.param(n, marks=slow) for n in (1, 2))])
def test_all_levels_cost_under_a_tenth_more_cycles(design, level):
    name, view = list(design.levels.items())[level]
    shared = cycles(view)
    for command, alone in cycles(build(name)).items():
        assert shared[command] <= 1.1 * alone


def test_identify(design, core):
    identity = core.identify()
    assert identity.parameter_sets == tuple(v.parameter_set for v in design.levels.values())
    assert (identity.slots, identity.key_sources) == (2, (0, 1, 2))
    assert identity.operations[-3:] == ("load_secret_key", "load_public_key", "erase")


def test_the_level_comes_from_the_key_or_is_named(design, core):
    low, high = Keys(design, 0), Keys(design, 2)
    assert all(k.works(core, "secret_key", k.secret) for k in (low, high, low))
    number = int(low.level.rpartition("-")[2])
    assert core.keygen(randomness=low.seed, level=number).secret_key == low.secret
    assert high.works(core, "secret_key", Seed(high.seed), level=high.level.upper())
    with pytest.raises(InputError, match="needs a level"):
        low.works(core, "secret_key", Seed(low.seed))
    with pytest.raises(InputError, match="needs a level"):
        core.keygen()
    with pytest.raises(ConfigError, match="no level 7"):
        core.keygen(level=7)
    with pytest.raises(InvalidKeyError, match="must be"):
        low.works(core, "public_key", low.public, level=high.level)
    with pytest.raises(InvalidKeyError, match=r"must be \d+ or \d+ or \d+ bytes, got 5"):
        low.works(core, "public_key", bytes(5))
    with pytest.raises(InvalidKeyError, match="seed must be"):
        low.works(core, "secret_key", Seed(low.seed[1:]), level=low.level)


def test_slots_outlast_other_commands_and_each_other(design, core):
    a, b, cold = Keys(design, 0, 1), Keys(design, 1, 2), Keys(design, 2, 3)
    made = core.keygen(randomness=a.seed, slot=1, level=a.level)
    assert (made.public_key, made.secret_key) == (a.public, Slot(1))
    assert core.load(0, secret_key=b.secret).key == Slot(0)
    assert cold.works(core, "secret_key", cold.secret)
    for keys, slot in ((a, 1), (b, 0)):
        assert keys.works(core, "secret_key", Slot(slot))
        assert keys.works(core, "public_key", Slot(slot))
    core.erase(0)
    assert core.load(0, secret_key=Seed(cold.seed), level=cold.level).public_key == cold.public
    assert cold.works(core, "secret_key", Slot(0))
    assert a.works(core, "secret_key", Slot(1))


def test_refusals_leave_the_slots_as_they_were(design, core):
    keys, other = Keys(design), Keys(design, 1)
    with pytest.raises(SlotError, match="slot 0 holds no key"):
        keys.works(core, "public_key", Slot(0), level=keys.level)
    core.load(0, public_key=keys.public)
    with pytest.raises(SlotError, match="holds no key of the kind"):
        keys.works(core, "secret_key", Slot(0))
    with pytest.raises(SlotError, match="holds no key of the kind"):
        other.works(core, "public_key", Slot(0), level=other.level)
    with pytest.raises(SlotError, match="erase it first"):
        core.load(0, secret_key=other.secret)
    with pytest.raises(SlotError, match="no slot 2"):
        core.erase(2)
    for slot in (-1, "0", True):
        with pytest.raises(InputError, match="a slot is a whole number"):
            core.erase(slot)
    with pytest.raises(InputError, match="either"):
        core.load(1)
    assert keys.works(core, "public_key", Slot(0))


def damaged(key, at, value=None):
    return (
        key[:at] + bytes([key[at] ^ 1] if value is None else value) + key[at + len(value or "x") :]
    )


def test_a_key_is_checked_as_it_is_loaded(design, core):
    keys = Keys(design)
    if "encaps" in design.commands:  # in ek, in H(ek), and a residue that is not reduced
        bad = [{"secret_key": damaged(keys.secret, at)} for at in (800, 1632 - 64)]
        bad.append({"public_key": damaged(keys.public, 766, b"\xff\xff")})
    else:  # in rho, tr, s1, s2 and t0
        bad = [{"secret_key": damaged(keys.secret, at)} for at in (0, 127, 128, 600, 2559)]
    for key in bad:
        with pytest.raises(InvalidKeyError):
            core.load(1, **key)
        with pytest.raises(SlotError):
            keys.works(core, "public_key", Slot(1), level=keys.level)
    core.load(1, secret_key=keys.secret)
    assert keys.works(core, "secret_key", Slot(1))


def test_headers_that_misuse_slots(design):
    streams, view = Streams(design, Settings()), design.at(Keys(design).level)
    use = view.commands[design.config.operations[1]].code
    for fields in (
        {"operation": use, "key_source": 2, "slot": 2},
        {"operation": use, "key_source": 2, "slot": 8},
        {"operation": use, "key_source": 2, "store": 1},
        {"operation": use, "key_source": 3},
        {"operation": use, "slot": 1},
        {"operation": Operation.KEYGEN, "key_source": 2},
        {"operation": Operation.LOAD_SECRET_KEY},
        {"operation": Operation.ERASE, "slot": 2},
        {"operation": Operation.ERASE, "store": 1},
        {"operation": Operation.IDENTIFY, "slot": 1},
    ):
        header = framing.header(parameter_set=view.parameter_set, **fields)
        assert status(streams, header) == Status.UNSUPPORTED, fields
    load = framing.frame(view, "load_public_key", {"public_key": Keys(design).public, "slot": 1})
    assert status(streams, load) == Status.OK
    assert status(streams, framing.frame(view, "erase", {"slot": 1}) + bytes(8)) == Status.TOO_LONG
    assert status(streams, load) == Status.SLOT_IN_USE


def lingering(design, script):
    """Return how many bytes of state depend on the secret key, after a script has run on it."""
    states = []
    for seed in range(2):
        keys, streams = Keys(design, 0, seed), Streams(design, Settings(seed=3))
        view = design.at(keys.level)
        states.append(streams.model.state())
        load = framing.frame(view, "load_secret_key", {"secret_key": keys.secret, "slot": 1})
        script(streams, load, framing.frame(view, "erase", {"slot": 1}))
        streams.exchange([Beat(0, keep=0)] * 5, stop_at=4)
        states.append(streams.model.state())
    return sum(a == c and b != d for a, b, c, d in zip(*states, strict=True))


def kept(streams, load, erase):
    assert status(streams, load) == Status.OK


def erased(streams, load, erase):
    assert status(streams, load) == status(streams, erase) == Status.OK


def too_long(streams, load, erase):
    streams.exchange([b._replace(last=False) for b in to_beats(load)], stop_at=12_000)
    assert status(streams, bytes(8)) == Status.TOO_LONG


def zeroized(streams, load, erase):
    kept(streams, load, erase)
    streams.exchange([], zeroize_at=0)


def reset(streams, load, erase):
    kept(streams, load, erase)
    streams.exchange([], reset_at=0)


def test_a_resident_key_is_seen_in_the_state(design):
    assert lingering(design, kept) > 1000


@pytest.mark.parametrize("script", [erased, too_long, zeroized, reset])
def test_nothing_of_a_resident_key_lingers(design, script):
    assert lingering(design, script) == 0


def test_zeroize_around_the_end_of_a_load_leaves_the_slot_empty(design):
    keys = Keys(design)
    view, streams = design.at(keys.level), Streams(design, Settings())
    load = framing.frame(view, "load_public_key", {"public_key": keys.public, "slot": 1})
    whole = streams.exchange(to_beats(load))
    end = whole.received_at[-1]
    streams.exchange([], zeroize_at=0)
    for cycle in (*range(end - 6, end + 3), end + 200, whole.idle_at - 3):
        streams.exchange(to_beats(load), zeroize_at=cycle)
        assert status(streams, load[:16]) == Status.TOO_SHORT, cycle - end


def test_zeroize_in_the_wipe_of_a_command_still_wipes_the_slots(design):
    def script(streams, load, erase):
        streams.exchange(to_beats(load), until_sent=True)
        while not any(beat.last for beat in streams.exchange([], stop_at=200).received):
            pass
        streams.exchange([], zeroize_at=0)

    assert lingering(design, script) == 0


def test_cores_without_them_say_so():
    with ringsmith.simulate("ml-kem-768") as core:
        for call in (lambda: core.keygen(slot=0), lambda: core.erase(0)):
            with pytest.raises(ConfigError, match="has no slots"):
                call()
    with ringsmith.simulate("kyber-768") as core, pytest.raises(ConfigError, match="from a seed"):
        core.decaps(Seed(bytes(64)), bytes(1088))
    assert "sign_seed" not in build("ml-dsa-44", seed_keys="no").commands
    with pytest.raises(ConfigError, match="needs an operation that uses a key"):
        build("ml-kem-512", slots=1, operations="keygen")
    assert "0" not in repr(Seed(b"00"))
