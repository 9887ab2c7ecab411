"""The ULX3S example: its host script against its own simulated top level, and its bitstream."""

import pytest
from kyber_py.ml_kem import ML_KEM_512

from support.boards import run_host, script, serial_port, simulator, terminal

BOARD = {
    "CYCLES_PER_BIT": 25,
    "CLOCK": "top.clk_25mhz",
    "IS_BUSY": "top.led_busy",
    "RELEASE_BUTTON": "top.button_zeroize = 0",
    "PATIENCE": 20_000,
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return simulator(tmp_path_factory.mktemp("example"), "ulx3s", BOARD)


@pytest.fixture
def port(built):
    with serial_port(built[1]) as name:
        yield name


@pytest.mark.ci
def test_the_host_script_exchanges_a_key(built, port):
    done = run_host(port, built[0], "--timeout", "300")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "keygen, encaps and decaps agree with kyber-py\n"


@pytest.mark.ci
def test_the_link_recovers_and_errors_have_names(built, port):
    host = script("ulx3s", "host")
    with host.serial.Serial(port, timeout=300) as line:
        line.write(b"\x02\x01half a command\xdb")
        board = host.Board(line, built[0])
        with pytest.raises(host.BoardError, match="INVALID_KEY"):
            board.run("encaps", public_key=b"\xff" * 800, randomness=b"\xc0\xdb\xdc\xdd" * 8)
        keys = board.run("keygen", randomness=b"\xc0\xdb\xdc\xdd" * 16)
    assert keys["secret_key"] == ML_KEM_512.key_derive(b"\xc0\xdb\xdc\xdd" * 16)[1]


@pytest.mark.ci
def test_a_silent_board_is_one_line_of_error(built):
    with terminal() as (_, name):
        done = run_host(name, built[0], "--timeout", "0.1")
    assert (done.returncode, done.stderr) == (1, "host.py: the board does not answer\n")


@pytest.mark.slow
def test_the_bitstream(tmp_path):
    print(script("ulx3s", "build").build(tmp_path))
    bitstream = (tmp_path / "ulx3s.bit").read_bytes()
    assert b"LFE5U-85F" in bitstream[:64]
    assert len(bitstream) > 300_000
    assert "PASS at 25.00 MHz" in (tmp_path / "nextpnr.log").read_text()
