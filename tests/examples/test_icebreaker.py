"""The iCEBreaker example: the host script against its simulated top level, and its bitstream."""

import json

import pytest

from support.boards import run_host, script, serial_port, simulator

pytestmark = pytest.mark.slow

BOARD = {
    "CYCLES_PER_BIT": 12,
    "CLOCK": "top.clk_12mhz",
    "IS_BUSY": "!top.led_busy_n",
    "RELEASE_BUTTON": "top.button_zeroize_n = 1",
    "PATIENCE": 2_000_000,
}


@pytest.mark.parametrize(
    ("operations", "said"),
    [("keygen,encaps,decaps", "keygen, encaps and decaps agree"), ("decaps", "decaps agrees")],
)
def test_the_host_script_checks_what_the_core_has(tmp_path, operations, said):
    manifest, library = simulator(tmp_path, "icebreaker", BOARD, operations)
    with serial_port(library) as port:
        done = run_host(port, manifest, "--timeout", "120")
    assert (done.returncode, done.stderr, done.stdout) == (0, "", f"{said} with kyber-py\n")
    # The simulated host waits for each wipe. A real one need not, if a header outlasts it.
    commands = json.loads(manifest.read_bytes())["commands"].values()
    assert max(command["wipe_cycles"] for command in commands) < 8 * 10 * BOARD["CYCLES_PER_BIT"]


def test_the_bitstream(tmp_path):
    print(script("icebreaker", "build").build(tmp_path))
    bitstream = (tmp_path / "icebreaker.bin").read_bytes()
    assert b"\x7e\xaa\x99\x7e" in bitstream[:64]  # the word on which an iCE40 synchronizes
    assert len(bitstream) > 100_000
    assert "PASS at 12.00 MHz" in (tmp_path / "nextpnr.log").read_text()
