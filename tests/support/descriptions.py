"""Compiles small descriptions, for the tests of the compiler."""

from ringsmith import catalog
from ringsmith.compiler import tables
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.schedule import schedule
from ringsmith.compiler.tracer import trace
from ringsmith.machines.kem import KemSteps
from ringsmith.schemes import ml_kem

FAST = ml_kem.core(catalog.configure("ml-kem-768")).machine
COMPACT = ml_kem.core(catalog.configure("ml-kem-768", profile="compact")).machine
TURBO = ml_kem.core(catalog.configure("ml-kem-768", profile="turbo")).machine


def traced(describe, machine=FAST, steps=KemSteps):
    """``describe`` takes the steps and 384 public bytes."""

    def operation(hw, parameters):
        describe(hw, hw.receive("public_key", 384))

    return trace(steps("test", machine), operation, None)


def routed(describe, machine=FAST):
    """Return the netlist, and each table's rows without the one that closes the program."""
    routines = [schedule(traced(describe, machine), machine)]
    netlist = Netlist(machine, routines)
    listings = tables.lower(netlist, routines)
    tables.sizes(netlist, list(listings.values()))
    return netlist, {name: [row.values for row in own.rows[:-1]] for name, own in listings.items()}


def transform(hw, data, name="f"):
    return hw.ntt(hw.decompress(name, data.part(0, 320)))
