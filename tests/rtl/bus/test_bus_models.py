"""The bus wrappers under cocotbext's models, in Icarus. The benches are in bus_bench.py."""

import re

import pytest

from support.exports import Exported, around_loopback, netlist


@pytest.fixture
def bench(run_benches):
    def run(sources, top, *names):
        plain = netlist(sources, top, "proc; opt -keepdc; memory -nomap; opt_clean")
        run_benches([plain], top, "bus_bench", names)

    return run


def with_width(sources, bits):
    return {p: text.replace("HostBits = 32", f"HostBits = {bits}") for p, text in sources.items()}


@pytest.mark.ci
@pytest.mark.parametrize("bits", [8, 16, 32, 128])
def test_width_adapters(bench, bits):
    bench(with_width(around_loopback("rs_core_axis"), bits), "rs_core_axis", "stream_loopback")


def with_address(sources, bits):
    return {p: re.sub(r"AddressBits = \d+", f"AddressBits = {bits}", t) for p, t in sources.items()}


@pytest.mark.parametrize(
    ("top", "bits"),
    [
        ("rs_core_axil", 5),
        pytest.param("rs_core_axil", 12, marks=pytest.mark.ci),
        pytest.param("rs_core_axil", 32, marks=pytest.mark.ci),
        pytest.param("rs_core_wishbone", 5, marks=pytest.mark.ci),
        ("rs_core_wishbone", 32),
        ("rs_core_apb", 12),
        pytest.param("rs_core_apb", 32, marks=pytest.mark.ci),
    ],
)
def test_registers(bench, top, bits):
    names = [f"registers_{name}" for name in ("loopback", "misuse", "zeroize", "back_to_back")]
    if top != "rs_core_axil":  # an AXI master may not withdraw an offer
        names += ["half_a_request", "abandoned_access", "unaligned_access"]
    bench(with_address(around_loopback(top), bits), top, *names)


@pytest.mark.ci
@pytest.mark.parametrize(
    ("top", "buses", "name"),
    [
        pytest.param("rs_core", [], "stream_core", marks=pytest.mark.slow),
        ("rs_core_axis", ["axi4_stream"], "stream_core"),
        ("rs_core_axil", ["axi4_lite"], "registers_core"),
        pytest.param("rs_core_wishbone", ["wishbone"], "registers_core", marks=pytest.mark.slow),
        pytest.param("rs_core_apb", ["apb"], "registers_core", marks=pytest.mark.slow),
    ],
)
def test_a_real_core(bench, tmp_path, top, buses, name):
    core = Exported(tmp_path / "core", "ml-kem-512", operations="decaps", seed_keys="no")
    bench(with_width(core.sources(*buses), 128), top, name)
