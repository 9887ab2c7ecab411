"""Each unit's type says how long its wipe takes, and the core's wipe is derived from that. Here
every register and RAM of the RTL is watched, to see that no unit takes longer than it says."""

import numpy as np
import pytest

from ringsmith import catalog
from ringsmith.check.inputs import beats_of, steps_of
from ringsmith.check.probe import Probe
from ringsmith.compiler import wipe
from ringsmith.compiler.route import Netlist
from ringsmith.flow.netlist import unit_of
from ringsmith.measure import records
from ringsmith.units.samplers import SerialSampler
from support.cores import design_of


def measured(probe, runs, cycles):
    """Return, for each unit, the cycles of the wipe until two runs leave it in the same state."""
    (wiping,) = probe.named("wipe_q")
    signals = [s for s in probe.named(r"u_datapath\.u_.*") if unit_of(s.name) != "sequencer"]
    idle, traces = probe.model.state(), []
    for beats in runs:
        probe.restore(idle)
        end = probe.exchange(beats).received_at[-1]
        probe.restore(idle)
        sent = probe.exchange(beats, stop_at=end - 2).sent_at
        assert -1 not in sent
        rows = probe.trace([wiping, *signals], [], cycles + 16)[1]
        traces.append(rows[int(np.argmax(rows[:, 0])) :, 1:][: cycles + 4])
    probe.restore(idle)
    differs = traces[0] != traces[1]
    last = np.where(differs.any(axis=0), len(differs) - np.argmax(differs[::-1], axis=0), 0)
    owners = np.repeat([unit_of(s.name) for s in signals], [s.size for s in signals])
    names = np.repeat([s.name for s in signals], [s.size for s in signals])
    # An input port is another unit's output.
    own = np.array([not name.endswith("_i") for name in names])
    return {unit: int(last[own & (owners == unit)].max()) for unit in set(owners)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "label",
    [
        "ml-kem-512",
        "ml-kem-512 profile=compact",
        "ml-kem-512 profile=turbo",
        "ml-kem-512 arrangement=2x2 reduction=k2red",
        "ml-kem-512 arrangement=2x2 reduction=shift-add profile=compact",
        "ml-kem-512 profile=tiny",
        "ml-kem-512 profile=tiny keccak=lanes sponge_buffers=2",
        "ml-dsa-44 profile=tiny",
        "ml-dsa-44",
        "ml-dsa-44 profile=turbo",
        "saber",
        "saber multiplier=ntt",
        "newhope-512",
        "rlwe-1024 security=cpa prng=trivium butterflies=pipeline reduction=shift-add",
        "frodokem-640",
        "ntru-hps-2048-509 multiplier=toom",
    ],
)
def test_no_unit_takes_longer_than_it_says(label):
    config, design = records.config_of(label), design_of(label)
    core = catalog.family_of(config).core(config)
    routines = core.routines(config)
    netlist, probe = Netlist(core.machine, list(routines.values())), Probe(design, everything=True)
    steps = [{step.method: step for step in steps_of(design, seed)} for seed in range(2)]
    late, seen = {}, set()
    for (_, name), routine in routines.items():
        runs = [beats_of(design, name, own[name].inputs) for own in steps]
        said = wipe.clean_at(netlist, routine, core.machine.distant)
        if design.flush_cycles:  # a sweeper goes on after the flush, and its unit passes rows on
            swept = {name: unit.wipe(routine).swept for name, unit in netlist.units.items()}
            said |= {name: design.flush_cycles + cycles for name, cycles in swept.items() if cycles}
        said["memory"] = design.commands[name].wipe_cycles + 2  # its write lags
        for unit, cycles in measured(probe, runs, design.commands[name].wipe_cycles).items():
            seen |= {unit} if cycles else set()
            if cycles > said[unit]:
                late[name, unit] = cycles, said[unit]
    assert late == {}
    # The reset, which comes a cycle before the wipe, clears all of a serial sampler.
    cleared = {name for name, unit in netlist.units.items() if isinstance(unit, SerialSampler)}
    assert seen >= set(design.units[1:-1]) - cleared, "the comparison must see each unit's data"
