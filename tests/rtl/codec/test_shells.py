"""rs_unpacker and rs_packer with stalls on every side. The bench plays the lane module."""

from collections import deque
from random import Random

import pytest

from ringsmith import SimulationError
from support.unit_sim import Unit
from support.unit_streams import lanes, struct, unlanes, wipe

UNPACK_JOB = {"valid": 1, "direct": 1, "addend": 1, "mirror": 1, "bits": 5, "beats": 20}
PACK_JOB = {"valid": 1, "use_x": 1, "use_y": 1, "mirror": 1, "bits": 5, "beats": 20}
WIDTH = 12
EVERY_WIDTH = "32'h1ffe"
# How often the inputs and the outputs stall. The last keeps the queue full.
each_stall = pytest.mark.parametrize("stalls", [(0, 0), (0.3, 0.3), (0.8, 0), (0, 0.95)], ids=str)


def to_words(fields, bits, mirror):
    words = unlanes(lanes(fields, len(fields), bits), len(fields) * bits // 64, 64)
    if mirror:
        return [sum((word >> (b ^ 7) & 1) << b for b in range(64)) for word in words]
    return words


def random_jobs(random, count, *flags):
    """Return a job of each width, twice over, each a whole number of words long."""
    return [
        {flag: random.getrandbits(1) for flag in flags}
        | {"valid": 1, "bits": bits, "beats": random.choice((1, 2)) * 64 // count}
        for bits in random.sample([*range(1, WIDTH + 1)] * 2, 2 * WIDTH)
    ]


class Bench:
    """Offers the sources, takes from the sinks, and answers for a lane module, a cycle a step."""

    def __init__(self, unit, layout, jobs, sources, sinks, stalls):
        wipe(unit, 30)
        self.unit, self.stalls, self.random = unit, stalls, Random(1)
        self.jobs = deque(struct(layout, **job) for job in jobs)
        self.sources = {name: deque(beats) for name, beats in sources.items()}
        self.offered = dict.fromkeys(sources, False)
        self.got = {name: [] for name in sinks}
        self.started = []  # lane_valid_o in each cycle so far
        self.answers = {}  # cycle -> what the lane module gives in it

    @property
    def cycle(self):
        return len(self.started)

    def drive(self):
        unit = self.unit
        for name, queue in self.sources.items():
            self.offered[name] |= bool(queue) and self.random.random() >= self.stalls[0]
            noise = self.random.getrandbits(unit.ports[f"{name}_data_i"].bits)
            unit.poke(**{f"{name}_valid_i": int(self.offered[name])})
            unit.poke(**{f"{name}_data_i": queue[0] if self.offered[name] else noise})
        unit.poke(job_i=self.jobs[0] if self.jobs else 0)
        unit.poke(lane_valid_i=int(self.cycle in self.answers))
        unit.poke(lane_data_i=self.answers.pop(self.cycle, 0))
        for name, got in self.got.items():
            ready = self.random.random() >= self.stalls[1]
            unit.poke(**{f"{name}_ready_i": int(ready)})
            if ready and unit[f"{name}_valid_o"]:
                got.append(unit[f"{name}_data_o"])

    def tick(self):
        unit = self.unit
        assert unit["busy_o"] == any(self.started[-1:])
        assert self.cycle < 50_000, "it has stopped"
        for name, queue in self.sources.items():
            if self.offered[name] and unit[f"{name}_ready_o"]:
                self.offered[name] = False
                queue.popleft()
        if unit["done_o"]:
            self.jobs.popleft()
        self.started.append(unit["lane_valid_o"])
        unit.tick()

    def ran_without_a_gap(self):
        return "0" not in "".join(map(str, self.started)).strip("0")


def unpacker(count=4, at_top=1, latency=4):
    parameters = {"AtTop": at_top, "LaneLatency": latency, "MaxBeats": max(64, 128 // count)}
    return Unit("rs_unpacker", Lanes=count, Widths=EVERY_WIDTH, **parameters)


def packer(count=4, at_top=1, buffer_y=1, latency=6):
    parameters = {"AtTop": at_top, "BufferY": buffer_y, "LaneLatency": latency}
    parameters["MaxBeats"] = max(64, 128 // count)
    return Unit("rs_packer", Lanes=count, Widths=EVERY_WIDTH, **parameters)


@pytest.mark.ci
@each_stall
@pytest.mark.parametrize(("count", "at_top", "latency"), [(4, 1, 4), (2, 0, 7), (1, 1, 4)])
def test_the_unpacker_routes_and_cuts_every_width(count, at_top, latency, stalls):
    random, unit = Random(0), unpacker(count, at_top, latency)
    jobs = random_jobs(random, count, "direct", "addend", "mirror")
    sources, expected = {"in": [], "direct": []}, {"out": [], "addend": []}
    for job in jobs:
        bits, mirror = job["bits"], job["mirror"] and not job["direct"]
        fields = [random.getrandbits(bits) for _ in range(count * job["beats"])]
        sources["direct" if job["direct"] else "in"] += to_words(fields, bits, mirror)
        placed = [field << at_top * (WIDTH - bits) for field in fields]
        expected["addend" if job["addend"] else "out"] += lanes(placed, count, WIDTH)
    bench = Bench(unit, UNPACK_JOB, jobs, sources, expected, stalls)
    while sum(map(len, bench.got.values())) < sum(map(len, expected.values())):
        bench.drive()
        if bench.cycle >= 2 and bench.started[-2]:
            bench.answers[bench.cycle + latency - 2] = unit["lane_data_o"]
        assert unit["idle_o"] == (not any(bench.started[-latency:]))
        bench.tick()
    assert bench.got == expected
    assert not bench.jobs
    assert any(stalls) or bench.ran_without_a_gap()


@pytest.mark.ci
@each_stall
@pytest.mark.parametrize(
    ("count", "at_top", "buffer_y", "latency"), [(4, 1, 1, 6), (2, 0, 0, 1), (1, 1, 0, 3)]
)
def test_the_packer_joins_every_width(count, at_top, buffer_y, latency, stalls):
    random, unit = Random(0), packer(count, at_top, buffer_y, latency)
    jobs, sources, expected, ends = (
        random_jobs(random, count, "mirror"),
        {"x": [], "y": []},
        [],
        [0],
    )
    for job in jobs:
        bits, values = job["bits"], [0] * count * job["beats"]
        for name in random.choice(("x", "y", "xy")):
            job[f"use_{name}"] = 1
            term = [random.getrandbits(WIDTH) for _ in values]
            sources[name] += lanes(term, count, WIDTH)
            values = [a ^ b for a, b in zip(values, term, strict=True)]
        fields = [(value >> at_top * (WIDTH - bits)) % 2**bits for value in values]
        expected += to_words(fields, bits, job["mirror"])
        ends += [ends[-1] + count * bits * (beat + 1) for beat in range(job["beats"])]
    bench, taken = Bench(unit, PACK_JOB, jobs, sources, ["out"], stalls), 0
    while len(bench.got["out"]) < len(expected):
        assert not unit["idle_o"] or ends[taken] == 64 * len(bench.got["out"])
        bench.drive()
        if unit["lane_valid_o"]:
            bench.answers[bench.cycle + latency] = unit["lane_x_o"] ^ unit["lane_y_o"]
            taken += 1
        bench.tick()
    assert bench.got["out"] == expected
    assert unit["idle_o"]
    assert not bench.jobs
    assert any(stalls) or bench.ran_without_a_gap()


def wide_jobs(random, count, width, *flags):
    """Return a polynomial's job of each width."""
    return [
        {flag: random.getrandbits(1) for flag in flags}
        | {"valid": 1, "bits": bits, "beats": 256 // count}
        for bits in random.sample(range(1, width + 1), width)
    ]


def least_cycles(jobs):
    """A beat a cycle or a word a cycle, whichever is slower."""
    return sum(max(job["beats"], 4 * job["bits"]) for job in jobs)


each_wide_beat = pytest.mark.parametrize(("count", "width"), [(4, 20), (8, 12)])


@each_stall
@each_wide_beat
def test_the_unpacker_cuts_beats_longer_than_a_word(count, width, stalls):
    random, widths = Random(0), f"32'h{2 ** (width + 1) - 2:x}"
    unit = Unit("rs_unpacker", Lanes=count, FieldWidth=width, Width=width, Widths=widths)
    jobs = wide_jobs(random, count, width, "direct", "mirror")
    sources, expected = {"in": [], "direct": []}, []
    for job in jobs:
        fields = [random.getrandbits(job["bits"]) for _ in range(256)]
        words = to_words(fields, job["bits"], job["mirror"] and not job["direct"])
        sources["direct" if job["direct"] else "in"] += words
        expected += lanes(fields, count, width)
    bench = Bench(unit, UNPACK_JOB, jobs, sources, ["out"], stalls)
    while len(bench.got["out"]) < len(expected):
        bench.drive()
        if bench.cycle >= 2 and bench.started[-2]:
            bench.answers[bench.cycle + 2] = unit["lane_data_o"]
        bench.tick()
    assert bench.got["out"] == expected
    assert any(stalls) or bench.cycle <= least_cycles(jobs) + 10


@each_stall
@each_wide_beat
def test_the_packer_joins_beats_longer_than_a_word(count, width, stalls):
    random, widths = Random(0), f"32'h{2 ** (width + 1) - 2:x}"
    unit = Unit("rs_packer", Lanes=count, Width=width, Widths=widths)
    jobs = [job | {"use_x": 1} for job in wide_jobs(random, count, width, "mirror")]
    source, expected = [], []
    for job in jobs:
        fields = [random.getrandbits(job["bits"]) for _ in range(256)]
        source += lanes(fields, count, width)
        expected += to_words(fields, job["bits"], job["mirror"])
    bench = Bench(unit, PACK_JOB, jobs, {"x": source}, ["out"], stalls)
    while len(bench.got["out"]) < len(expected):
        assert not (unit["idle_o"] and unit["out_valid_o"])
        bench.drive()
        if unit["lane_valid_o"]:
            bench.answers[bench.cycle + 6] = unit["lane_x_o"]
        bench.tick()
    assert bench.got["out"] == expected
    assert unit["idle_o"]
    assert any(stalls) or bench.cycle <= least_cycles(jobs) + 20


@pytest.mark.parametrize("shell", [unpacker, packer])
def test_an_answer_out_of_turn_stops_the_simulation(shell):
    unit = shell()
    wipe(unit, 30)
    unit.assertions(True)
    unit.poke(lane_valid_i=1)
    with pytest.raises(SimulationError, match="LaneOnTime_A"):
        unit.tick()
