"""The C driver, with strict warnings and sanitizers, on the simulated RTL through AXI4-Lite.

Most scenarios run twice: through the registers, and through the DMA engine into a memory that has
no coherence and nothing but the buffers.

The scenarios are in driver/kem.c and driver/dsa.c. Their entropy is the bytes 0, 1, 2 and so on.
Those of the masked cores are in driver/masked.c and driver/masked_dsa.c.
"""

import hashlib
import os
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768

from ringsmith import catalog, registers, toolchain
from ringsmith.design import EXTRAS
from ringsmith.flow.bundle import driver
from ringsmith.sim.build import CPP_DIR, build_library
from support import ROOT
from support.cores import design_of
from support.exports import Exported

HERE = Path(__file__).parent
GUIDE = ROOT / "docs" / "integration.md"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZE = ["-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
RISC_V = "riscv64-unknown-elf"
ENTROPY = bytes(range(256))
TEXT = bytes(i % 251 for i in range(5003))
OTHER_BUILDS = [
    ("kyber-512", {"profile": "compact"}),
    ("dilithium-2", {"profile": "compact"}),
    ("ml-dsa", {"profile": "compact", "operations": "verify"}),
    ("ntru-hps-2048-509", {}),
    ("efrodokem-640", {}),
    ("rlwe-512", {"security": "cpa", "prng": "trivium"}),
    ("ml-kem", {"profile": "masked", "operations": "encaps"}),
    ("ml-kem-dsa", {"profile": "compact", "operations": "decaps,verify"}),
    ("ml-dsa-44", {"profile": "compact", "entropy_port": "yes"}),
    ("ml-kem-512", {"profile": "masked", "slots": 1, "slot_lock": "yes"}),
    ("ml-dsa-87", {"profile": "masked", "operations": "keygen"}),
    ("ml-dsa", {}),
    ("ml-kem", {"profile": "tiny"}),
    ("ml-dsa-44", {"profile": "tiny", "operations": "verify"}),
]


def compile_c(directory, exports, more, flags):
    sources = [e.directory / path for e in exports for path in e["driver"]["sources"]]
    include = [f"-I{e.directory / 'driver'}" for e in exports]
    # The one compiler that is sure to be there is for C++, and must be told of each C file.
    as_c = [word for source in (*sources, *more) for word in ("-x", "c", source)]
    compiler = toolchain.compiler(toolchain.verilator())
    compiler.run([*STRICT, *include, *as_c, *flags], directory / "cc.log")


def link(directory, exports, more):
    compile_c(directory, exports, [HERE / "board.c", *more], [*SANITIZE, "-ldl", "-o", "program"])
    return directory / "program"


def simulator(exported, bus="axi4_lite"):
    top = exported["wrappers"][bus]["top"]
    parameters = {"MemoryBits": 64} if bus == "dma" else {}
    harness = CPP_DIR / "axi_lite.cpp"
    return build_library(exported.sources(bus), top, harness, parameters=parameters)


def run(*command):
    # The driver has no heap. The models have a C++ library of their own, and live until exit.
    off = ("detect_leaks", "alloc_dealloc_mismatch")
    options = {"ASAN_OPTIONS": ":".join(f"{check}=0" for check in off)}
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | options)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return {name: bytes.fromhex(value) for name, value in map(str.split, done.stdout.splitlines())}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    directory = tmp_path_factory.mktemp("driver")
    kem = Exported(directory / "kem", "ml-kem", "kem", profile="compact", slots=2)
    dsa = Exported(directory / "dsa", "ml-dsa-44", "dsa", profile="compact", slots=1)
    listings = re.findall(r"```c\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    (directory / "guide.c").write_text("".join(listings))
    tests = [HERE / name for name in ("both.c", "kem.c", "dsa.c")]
    linked = link(directory, [kem, dsa], [*tests, "guide.c"])

    def play(name, way):
        # Without its engine the DMA wrapper is the plain one, so the signer is built only once.
        bus = "dma" if way == "dma" else "axi4_lite"
        return run(linked, name, simulator(kem, bus), simulator(dsa, "dma"), way)

    return play


@pytest.fixture(params=["registers", "dma"])
def scenario(program, request):
    return lambda name: program(name, request.param)


@pytest.mark.ci
def test_kem_operations(scenario):
    public_key, secret_key = ML_KEM_512.key_derive(ENTROPY[:64])
    secret, ciphertext = ML_KEM_512._encaps_internal(public_key, ENTROPY[64:96])
    assert scenario("kem_operations") == {
        "public_key": public_key,
        "secret_key": secret_key,
        "ciphertext": ciphertext,
        "shared_secret": secret,
        "rejection": ML_KEM_512.decaps(secret_key, bytes([ciphertext[0] ^ 1]) + ciphertext[1:]),
    }


@pytest.mark.ci
def test_dsa_operations(scenario):
    public_key, secret_key = ML_DSA_44.key_derive(ENTROPY[:32])
    assert scenario("dsa_operations") == {
        "public_key": public_key,
        "secret_key": secret_key,
        "hedged": ML_DSA_44._sign_internal(secret_key, bytes(2), ENTROPY[32:64]),
        "in_context": ML_DSA_44.sign(secret_key, TEXT[:13], b"hello", deterministic=True),
        "mu": ML_DSA_44.sign_external_mu(secret_key, TEXT[:64], deterministic=True),
    }


@pytest.mark.ci
def test_the_guides_decapsulation(scenario):
    found, (_, secret_key) = scenario("kem_guide"), ML_KEM_768.key_derive(ENTROPY[:64])
    assert found["shared_secret"] == ML_KEM_768.decaps(secret_key, found["ciphertext"])


@pytest.mark.ci
def test_a_message_in_pieces_and_the_guides_verification(scenario):
    signature = ML_DSA_44.sign(ML_DSA_44.key_derive(ENTROPY[:32])[1], TEXT, deterministic=True)
    assert scenario("dsa_streaming") == {"signature": signature}


@pytest.mark.ci
def test_slots(scenario):
    kem_key, dsa_key = ML_KEM_512.key_derive(ENTROPY[:64])[0], ML_DSA_44.key_derive(ENTROPY[:32])[0]
    assert scenario("kem_slots") == {"key_hash": hashlib.sha3_256(kem_key).digest()}
    assert scenario("dsa_slots") == {"key_hash": hashlib.shake_256(dsa_key).digest(64)}


@pytest.mark.ci
@pytest.mark.parametrize(
    "name",
    [
        *("kem_self_tests", "kem_bad_arguments", "kem_zeroize_pin", "kem_interrupts"),
        *(
            "kem_alignments",
            "kem_doubled_outputs",
            "dsa_self_tests",
            "dsa_refusals",
            "dsa_leftovers",
        ),
    ],
)
def test_scenarios_that_judge_themselves(scenario, name):
    assert scenario(name) == {}


@pytest.mark.ci
@pytest.mark.parametrize(
    "name", ["bad_responses", "time_outs", "wrong_cores", "mapped_loops", "no_engine"]
)
def test_the_registers_alone(program, name):
    assert program(f"kem_{name}", "registers") == {}


@pytest.mark.ci
@pytest.mark.parametrize(
    "name", ["kem_started_commands", "kem_memory_errors", "kem_cut_secrets", "dsa_started_commands"]
)
def test_the_engine_alone(program, name):
    assert program(name, "dma") == {}


def masked_program(directory, scheme, source):
    exported = Exported(directory / "core", scheme, profile="masked", slots=1)
    linked, library = link(directory, [exported], [HERE / source]), simulator(exported, "dma")
    return lambda name, way: run(linked, name, library, way)


@pytest.fixture(scope="module")
def masked(tmp_path_factory):
    return masked_program(tmp_path_factory.mktemp("masked"), "ml-kem-768", "masked.c")


@pytest.fixture(scope="module")
def masked_dsa(tmp_path_factory):
    return masked_program(tmp_path_factory.mktemp("masked_dsa"), "ml-dsa-44", "masked_dsa.c")


@pytest.mark.ci
@pytest.mark.parametrize("way", ["registers", "dma"])
def test_masked_operations(masked, way):
    found, keys = masked("operations", way), ML_KEM_768.key_derive(ENTROPY[:64])
    good = found.pop("ciphertext")
    assert found == {
        "public_key": keys[0],
        "secret_key": keys[1],
        "shared_secret": ML_KEM_768.decaps(keys[1], good),
        "rejection": ML_KEM_768.decaps(keys[1], bytes([good[0] ^ 1]) + good[1:]),
    }


@pytest.mark.ci
@pytest.mark.parametrize(
    ("name", "way"),
    [
        *product(["no_secret_on_the_bus", "seeding", "no_entropy"], ["registers", "dma"]),
        ("started_commands", "dma"),
    ],
)
def test_masked_scenarios_that_judge_themselves(masked, name, way):
    assert masked(name, way) == {}


@pytest.mark.slow
@pytest.mark.parametrize("way", ["registers", "dma"])
def test_masked_signatures(masked_dsa, way):
    public_key, secret_key = ML_DSA_44.key_derive(ENTROPY[:223:-1])

    def signed(message, rnd=bytes(32)):
        return ML_DSA_44._sign_internal(secret_key, message, rnd)

    assert masked_dsa("operations", way) == {
        "public_key": public_key,
        "secret_key": secret_key,
        "pre_hash": signed(bytes([1, 255]) + TEXT[:255] + TEXT[:43]),
        "internal": signed(b""),
        "mu": ML_DSA_44.sign_external_mu(secret_key, TEXT[:64], deterministic=True),
        "in_parts": ML_DSA_44.sign(secret_key, TEXT[:1003], b"hello", deterministic=True),
        "given_rnd": signed(bytes(2) + TEXT[:9], ENTROPY[223:191:-1]),
        "drawn_rnd": signed(bytes(2) + TEXT[:9], ENTROPY[:32]),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "way"),
    [
        *product(
            ["self_tests", "compared_keys", "fresh_shares", "slots", "failures"],
            ["registers", "dma"],
        ),
        ("started_commands", "dma"),
    ],
)
def test_masked_signing_scenarios_that_judge_themselves(masked_dsa, name, way):
    assert masked_dsa(name, way) == {}


@pytest.mark.ci
def test_secrets_have_the_shape_that_the_driver_relies_on():
    levels = design_of("ml-kem-dsa profile=masked slots=1").levels.values()
    for command in (c for level in levels for c in level.commands.values() if c.shareable):
        assert "randomness" not in [field.name for field in command.request[:-1]]
        assert not any(field.secret for field in command.response[:-1])
        for field in (f for f in (*command.request, *command.response) if f.secret):
            edges = [at for start, size in field.secret for at in (start, start + size)]
            assert len(edges) <= 4 and edges == sorted(edges)
            assert not any(at % 8 for at in (field.offset, field.size, *edges))


@pytest.mark.slow
@pytest.mark.parametrize("way", ["registers", "dma"])
@pytest.mark.parametrize("profile", ["compact", "masked"])
def test_one_driver_for_both_standards(tmp_path, profile, way):
    exported = Exported(tmp_path / "core", "ml-kem-dsa", profile=profile, slots=2)
    found = run(link(tmp_path, [exported], [HERE / "kem_dsa.c"]), simulator(exported, "dma"), way)
    secret_key, (public_key, _) = (
        ML_KEM_768.key_derive(ENTROPY[:64])[1],
        ML_DSA_44.key_derive(ENTROPY[:32]),
    )
    assert found["shared_secret"] == ML_KEM_768.decaps(secret_key, found["ciphertext"])
    assert ML_DSA_44.verify(public_key, found["ciphertext"], found["signature"])


@pytest.mark.parametrize(
    "scheme",
    [
        pytest.param("ml-kem-512", marks=pytest.mark.ci),
        pytest.param("ml-dsa-44", marks=pytest.mark.slow),
    ],
)
def test_hashing_side_ports_and_locks(tmp_path, scheme):
    options = {"profile": "compact", "slots": 2, **dict.fromkeys(EXTRAS, "yes")}
    exported = Exported(tmp_path / "core", scheme, **options)
    linked = link(tmp_path, [exported], [HERE / "extras.c"])
    for way in ("registers", "dma"):
        found = run(linked, simulator(exported, "dma"), way)
        assert found["sha3_512"] == hashlib.sha3_512().digest()
        assert found["shake_128"] == hashlib.shake_128(TEXT[:1003]).digest(2051)
        if "kem" in scheme:
            public_key, secret_key = ML_KEM_512.key_derive(ENTROPY[:64])
            assert found["shared_secret"] == ML_KEM_512.decaps(secret_key, found["ciphertext"])
        else:
            public_key, secret_key = ML_DSA_44.key_derive(ENTROPY[:32])
            assert found["signature"] == ML_DSA_44.sign(
                secret_key, public_key[:9], deterministic=True
            )
        assert found["public_key"] == public_key


def test_the_sizes_of_a_core_for_both_standards_suit_every_level():
    files = driver.files(design_of("ml-kem-dsa operations=keygen,decaps slots=1"))
    config = files["driver/rs_config.h"]
    sizes = dict(re.findall(r"#define RS_(\w+)_BYTES (\d+)u", config))
    wanted = {
        "SECRET_KEY": 4896,
        "SEED": 64,
        "ML_DSA_44_SEED": 32,
        "CIPHERTEXT": 1568,
        "WORK": 1568,
    }
    assert {name: int(sizes[name]) for name in wanted} == wanted
    assert "RS_HAS_DECAPS_SLOT" in config and "RS_BUILT_KEY_SOURCES UINT64_C(0x7)" in config
    assert "{9, RS_OP_ERASE" in files["driver/rs_commands.c"]


@pytest.mark.parametrize(("scheme", "options"), OTHER_BUILDS[:-1])
def test_other_drivers_compile_without_a_c_library(tmp_path, scheme, options):
    exported = Exported(tmp_path / "core", scheme, **options)
    compile_c(tmp_path, [exported], [], ["-ffreestanding", "-fsyntax-only"])
    text = "".join(path.read_text() for path in (exported.directory / "driver").iterdir())
    assert set(re.findall(r"#include <(.*)>", text)) == {"stddef.h", "stdint.h"}


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "options"), OTHER_BUILDS)
def test_other_drivers_pass_their_self_test(tmp_path, scheme, options):
    exported = Exported(tmp_path / "core", scheme, **options)
    assert run(link(tmp_path, [exported], [HERE / "alone.c"]), simulator(exported, "dma")) == {}


@pytest.mark.ci
@pytest.mark.parametrize("family", catalog.FAMILIES, ids=lambda family: family.name)
def test_responses_have_the_shape_that_the_driver_relies_on(family):
    design = catalog.compile_design(catalog.configure(family.schemes[0]))
    for command in (c for level in design.levels.values() for c in level.commands.values()):
        first, *others = command.response
        assert first.offset == 0 and len(others) < 2
        for second in others:
            assert second.offset % 8 == 0
            assert second.offset >= first.size or second.offset + second.size <= first.size


@pytest.mark.ci
@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
def test_the_driver_needs_no_libgcc_even_without_a_multiplier(tmp_path, level):
    exported = Exported(tmp_path / "core", "ml-dsa-44", profile="compact", slots=1)
    sources = [exported.directory / path for path in exported["driver"]["sources"]]
    flags = [*STRICT, level, "-march=rv32i", "-mabi=ilp32", "-ffreestanding", "-nostdlib", "-r"]
    subprocess.run([f"{RISC_V}-gcc", *flags, *sources, "-o", tmp_path / "all.o"], check=True)
    listing = subprocess.check_output([f"{RISC_V}-nm", "-uj", tmp_path / "all.o"], text=True)
    assert set(listing.split()) <= {"memcpy", "memset"}


@pytest.mark.parametrize("some", [registers.REGISTERS, registers.DMA_REGISTERS])
def test_the_docs_have_the_register_map(some):
    assert registers.markdown(some) in GUIDE.with_name("buses.md").read_text()
