"""The OpenSSL provider on the simulated `ml-kem-dsa`, against an `openssl` that is as it came."""

import fcntl
import subprocess
from pathlib import Path

import pytest

from integrations.openssl import handshake
from integrations.openssl.build import Provider, compile_c
from integrations.openssl.handshake import answered, openssl
from ringsmith.errors import ToolError
from support.cores import design_of

pytestmark = pytest.mark.ci
SLOW = pytest.mark.slow


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    # A configuration file would take each of these characters for its own.
    return Provider(design_of("ml-kem-dsa"), tmp_path_factory.mktemp("a $b #c"))


def commands(log):
    return {name: count for name, count in answered(log).items() if name != "identify"}


@pytest.mark.parametrize(
    ("role", "due"),
    [("server", {"encaps": 1, "sign": 1}), ("client", {"keygen": 1, "decaps": 1, "verify": 2})],
)
@pytest.mark.parametrize(
    ("group", "algorithm"), [("X25519MLKEM768", "ML-DSA-65"), ("MLKEM1024", "ML-DSA-44")]
)
def test_a_handshake_is_computed_in_the_core(provider, role, due, group, algorithm):
    """The client verifies the certificate, and the server's signature of the handshake."""
    done = handshake.run(provider, role, group, algorithm)
    assert done.reply == handshake.GREETING[::-1]
    for fact in ("TLSv1.3", group, algorithm.replace("-", "").lower(), "Verification: OK"):
        assert fact in done.summary
    assert done.commands == {"identify": 1, **due}


def both(provider, words, name):
    """A command must write the same file with the core as without. Return the core's commands."""
    ours, log = provider.simulated("both")
    written = []
    for configuration in (None, ours):
        openssl(provider.directory, f"{words} {name}", configuration)
        written.append((provider.directory / name).read_bytes())
    assert written[0] == written[1]
    return commands(log)


@pytest.mark.parametrize("level", [512, 768, pytest.param(1024, marks=SLOW)])
def test_ml_kem_gives_what_openssl_does(provider, level):
    seed, m = bytes(range(64)).hex(), bytes(range(32)).hex()
    generate = f"genpkey -algorithm ML-KEM-{level} -pkeyopt hexseed:{seed} -out"
    assert both(provider, generate, "kem.key") == {"keygen": 1}
    encapsulate = f"pkeyutl -encap -inkey kem.key -pkeyopt hexikme:{m} -secret sent -out"
    assert both(provider, encapsulate, "ciphertext") == {"encaps": 1}
    assert both(provider, "pkeyutl -decap -inkey kem.key -in ciphertext -secret", "got") == {
        "decaps": 1
    }
    assert (provider.directory / "got").read_bytes() == (provider.directory / "sent").read_bytes()


@pytest.mark.parametrize("level", [44, *(pytest.param(n, marks=SLOW) for n in (65, 87))])
def test_ml_dsa_gives_what_openssl_does(provider, level):
    directory, seed = provider.directory, bytes(range(32)).hex()
    generate = f"genpkey -algorithm ML-DSA-{level} -pkeyopt hexseed:{seed} -out"
    assert both(provider, generate, "dsa.key") == {"keygen": 1}
    (directory / "message").write_bytes(bytes(range(64)))
    common = "pkeyutl -inkey dsa.key -in message -pkeyopt"
    for how in ("mu:1", "message-encoding:0", f"hextest-entropy:{seed}", "context-string:abc"):
        sign = f"{common} {how} -pkeyopt deterministic:1 -sign -out"
        assert both(provider, sign, "signature") == {"sign": 1}
    ours, log = provider.simulated("verify")
    openssl(directory, f"{common} context-string:abc -verify -sigfile signature", ours)
    with pytest.raises(ToolError, match="openssl pkeyutl failed"):
        openssl(directory, f"{common} context-string:abd -verify -sigfile signature", ours)
    assert commands(log) == {"verify": 1} and "status 0x5a09" in log.read_text()


def test_a_certificate_that_the_core_signs(provider):
    ours, log = provider.simulated("certificate")
    made = "req -x509 -noenc -newkey ML-DSA-44 -subj /CN=a -keyout own.key -out own.crt"
    openssl(provider.directory, made, ours)
    assert {"keygen": 1, "sign": 1}.items() <= commands(log).items()
    openssl(provider.directory, "verify -check_ss_sig -CAfile own.crt own.crt")


@pytest.fixture(scope="module")
def client(provider):
    program = compile_c([Path(__file__).with_name("client.c")], provider.directory / "client")

    def run(scenario):
        ours, log = provider.simulated(scenario)
        environment = handshake.environment(ours)
        done = subprocess.run([program, scenario], env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout, commands(log)

    return run


def test_four_threads_share_the_core_and_two_keys(client):
    each = dict.fromkeys(("encaps", "decaps", "sign", "verify"), 4)
    assert client("threads") == ("", {"keygen": 1, **each})


def test_an_error_of_the_core_is_an_error_of_openssl(client):
    printed, answers = client("bad-key")
    assert "RS_ERROR_INVALID_KEY" in printed and answers == {"encaps": 1}


def test_a_core_that_is_not_there_is_an_error_and_no_fall_back(provider, tmp_path):
    """An ordinary file can be mapped as a UIO device is, but holds no core."""
    page = tmp_path / "page"
    page.write_bytes(bytes(1 << 16))

    def refused(cause, **settings):
        with pytest.raises(ToolError, match=cause):
            openssl(
                tmp_path, "genpkey -algorithm ML-KEM-512", provider.configuration("x", **settings)
            )

    refused("must set either device or simulator")
    refused("cannot open .*absent: No such file", device=tmp_path / "absent")
    refused("cannot load the simulator", simulator=page)
    refused("RS_ERROR_WRONG_CORE", device=page)
    with page.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        refused("page is in use", device=page)


@SLOW
def test_the_self_test_runs_at_the_start_unless_it_is_turned_off(provider):
    log = provider.directory / "start.responses"
    configuration = provider.configuration("start", simulator=provider.simulator(), log=log)
    assert "ringsmith core" in openssl(log.parent, "list -providers", configuration).stdout
    assert commands(log).keys() == {"keygen", "encaps", "decaps", "sign", "verify"}


@pytest.mark.parametrize(
    "label", ["ml-kem-768 profile=masked", "ml-dsa-87 profile=compact operations=verify"]
)
def test_it_builds_for_a_core_of_one_standard(tmp_path, label):
    assert Provider(design_of(label), tmp_path).module.stat().st_size


@SLOW
def test_a_masked_core_signs_as_openssl_does(tmp_path):
    provider = Provider(design_of("ml-dsa-44 profile=masked slots=1"), tmp_path)
    generate = f"genpkey -algorithm ML-DSA-44 -pkeyopt hexseed:{bytes(range(32)).hex()} -out"
    assert both(provider, generate, "dsa.key") == {"reseed": 1, "keygen": 1}
    (provider.directory / "message").write_bytes(bytes(range(64)))
    sign = "pkeyutl -inkey dsa.key -in message -pkeyopt deterministic:1 -sign -out"
    assert both(provider, sign, "signature") == {"reseed": 1, "sign": 1}
