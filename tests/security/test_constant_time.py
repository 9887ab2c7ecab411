"""With public inputs fixed, every handshake, address and sequencer state is the same in every
cycle, whatever the secrets. docs/security.md says what counts as public."""

from collections import defaultdict
from random import Random

import numpy as np
import pytest
from probe import Probe
from traces import decapsulations, fillings, varying

from ringsmith import Seed, Slot, catalog
from ringsmith.compiler import core
from ringsmith.measure import records
from ringsmith.schemes import ml_kem
from support.cores import beats_of, design_of, labels, planted, steps_of
from support.dsa_model import pack, rejections, with_extreme_t0
from support.unit_sim import Unit, per_level
from support.unit_streams import wipe


@pytest.mark.parametrize("label", labels("ml-kem"))
def test_encapsulation_and_decapsulation(label):
    design = design_of(label)
    probe, (keys, *_) = Probe(design), steps_of(design, 0)
    public = {"public_key": keys.expected["public_key"]}
    messages = [{**public, "randomness": m} for m in fillings(32, Random(1))]
    assert varying(probe, design, "encaps", messages) == []
    variants = decapsulations(design)
    assert varying(probe, design, "decaps", variants) == []
    seed = Seed(keys.inputs["randomness"])
    assert varying(probe, design, "decaps", [v | {"secret_key": seed} for v in variants]) == []
    if design.slots:
        loads = [{**v, "slot": 0} for v in variants]
        assert varying(probe, design, "load_secret_key", loads) == []
        uses = [{**v, "secret_key": Slot(0), "key": v["secret_key"]} for v in variants]

        def load(inputs):
            return beats_of(design, "load_secret_key", {"secret_key": inputs["key"], "slot": 0})

        assert varying(probe, design, "decaps", uses, load) == []


@pytest.mark.slow
@pytest.mark.parametrize("label", labels("ml-kem"))
def test_key_generation(label, monkeypatch):
    """No two seeds give one rho, so this build takes rho from the seed's second half instead."""

    def expand_seed(hw, p, seed, matrix=None):
        d, rho = seed.split(32, 32)
        return *ml_kem.pke_keygen(hw, p, rho, ml_kem.hash_g(hw, "d", d)[1], matrix=matrix), rho

    monkeypatch.setattr(ml_kem, "expand_seed", expand_seed)
    monkeypatch.setattr(core, "routine", core.routine.__wrapped__)
    design = catalog.compile_design(records.config_of(label))
    probe, seeds = Probe(design), [d + bytes(range(32)) for d in fillings(32, Random(2))]
    assert varying(probe, design, "keygen", [{"randomness": seed} for seed in seeds]) == []
    c = decapsulations(design)[0]["ciphertext"]
    variants = [{"secret_key": Seed(seed), "ciphertext": c} for seed in seeds]
    assert varying(probe, design, "decaps", variants) == []


def signings(design):
    """Keys with one rho, K and tr, and so the same masks and challenges, that need the same number
    of attempts. s1, s2 and t0 are random or extreme."""
    random, sk = Random(3), steps_of(design, 0)[0].expected["secret_key"]
    alike = defaultdict(list)
    for number in range(40):
        fields = random.choices([0, 4] if number % 2 else range(5), k=2048)
        key = with_extreme_t0(sk[:128] + pack(fields, 3) + sk[896:], 44, number % 4 // 2, random)
        rejected = len(rejections(44, key, b"same", most=12))
        alike[rejected].append({"secret_key": key, "randomness": bytes(32), "message": b"same"})
        if 0 < rejected < 12 and len(alike[rejected]) == 4:
            return alike[rejected]
    raise AssertionError("no four keys take the same time")


@pytest.mark.parametrize("label", labels("ml-dsa-44"))
def test_signing_until_the_accepted_signature_is_encoded(label):
    design = design_of(label)
    probe, variants = Probe(design), signings(design)
    (program,) = probe.named(r"u_phases\.program_q")
    state = probe.model.state()
    run = probe.exchange(beats := beats_of(design, "sign", variants[0]))
    probe.restore(state)
    programs = probe.trace([program], beats, run.received_at[0])[1][:, 0]
    ending = int(np.argmax(programs == programs[-1]))
    probe.restore(state)
    assert ending > 0.9 * run.received_at[0]
    assert varying(probe, design, "sign", variants, until=lambda run: ending) == []
    # From there on the hints, which the signature shows anyway, set the pace.
    assert any("hint_encoder" in name for name in varying(probe, design, "sign", variants))


@pytest.mark.parametrize("eta", [2, 4])
def test_sampling_a_secret_shows_where_it_rejected_and_not_what_it_kept(eta):
    unit = Unit("rs_bounded_sampler", Eta=per_level(2, 4, 2), Candidates=8)
    unit.poke(level_i=int(eta == 4))
    bound, flags = (15, 9)[eta == 4], ["in_ready_o", "out_valid_o", "enough_o", "starved_o"]

    def trace(pattern, values):
        where, what = Random(pattern), Random(values)
        halves = [
            what.randrange(bound) if where.random() < 0.7 else what.randrange(bound, 16)
            for _ in range(16 * 40)
        ]
        data, rows = np.frombuffer(pack(halves, 4), "<u8").tolist(), []
        wipe(unit)
        for _ in range(300):
            unit.poke(in_valid_i=bool(data), in_data_i=data[0] if data else 0, out_ready_i=1)
            unit.poke(in_last_i=len(data) == 1)
            rows.append([unit[name] for name in flags])
            data = data[rows[-1][0] :]
            unit.tick()
        return rows

    assert trace(0, 0) == trace(0, 1) == trace(0, 2) != trace(1, 0)


def test_public_inputs_do_show():
    design = design_of("ml-kem-768")
    keys = [steps_of(design, seed)[1].inputs for seed in range(2)]
    assert any("u_sampler" in name for name in varying(Probe(design), design, "encaps", keys))


@pytest.mark.slow
def test_a_planted_dependence_is_seen_though_the_total_is_the_same():
    design = planted(
        design_of("ml-kem-768"),
        "memory/rs_word_unit.sv",
        "keep_valid_o <= fire && job_i.kind == WordKeep;",
        "keep_valid_o <= fire && equal == '1;",
    )
    probe, variants = Probe(design), decapsulations(design)[:2]
    totals = {probe.exchange(beats_of(design, "decaps", v)).received_at for v in variants}
    assert len(totals) == 1
    assert "u_datapath.u_words.keep_valid_o" in varying(probe, design, "decaps", variants)
