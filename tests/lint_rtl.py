"""Runs ``verilator --lint-only -Wall`` on exported cores, wrappers and the examples, until every
RTL file has been covered; and holds every file, generated or not, to rtl_rules.py."""

import os
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyslang

from ringsmith import ConfigError, catalog, sources
from ringsmith.check import rtl_rules
from ringsmith.check.lint import complaints
from ringsmith.design import EXTRAS, Config
from ringsmith.flow import export
from ringsmith.flow.bundle import naming, wrappers

EXAMPLES = Path(__file__).parents[1] / "examples"
BOARDS = ("ulx3s", "icebreaker")
HLS_GLUE = Path(__file__).parents[1] / "src/ringsmith/hls/glue"

# Families on another's datapath, and options that only set up a unit which several have.
DATAPATHS = {"kyber": "ml-kem", "dilithium": "ml-dsa", "lwe": "frodokem"}
DATAPATHS |= {"rlwe": "newhope", "mlwe": "newhope"}
SHARED = ("keccak", "sponge_buffers", "read_ports", "entropy_port", "secret_port")

# A board with no reset pin can only take its reset from the FPGA's configuration.
POWER_ON_RESET = "a power-up value for awake_q"

Job = tuple[object, str, Mapping[str, str], list[str]]  # title, top, sources, more flags


def configurations() -> Iterator[Config]:
    """Every scheme, and for each datapath every choice of an option and every operation, alone."""
    yield catalog.configure("ml-dsa-87", profile="compact", operations="verify")
    yield catalog.configure("lwe-640", prng="trivium", security="cpa", multipliers=128)
    yield catalog.configure("ml-kem-512", profile="masked", slots=2, slot_lock="yes")
    yield catalog.configure("ml-dsa-65", profile="masked", lanes=2, butterflies=2, slots=1)
    yield catalog.configure("ml-dsa-87", profile="tiny", operations="verify")
    # The options of the core for both standards are those of its parts, and it is slow to lint.
    extras = dict.fromkeys(EXTRAS, "yes")
    yield catalog.configure(
        "ml-kem-dsa", profile="compact", operations="decaps,verify", slots=1, **extras
    )
    varied = set()
    for family in catalog.FAMILIES:
        yield from map(catalog.configure, family.schemes)
        if family.name == "ml-kem-dsa":
            continue
        changes = [(option.name, choice) for option in family.options for choice in option.choices]
        changes += [("operations", operation) for operation in family.operations]
        for name, value in changes:
            owner = "" if name in SHARED else DATAPATHS.get(family.name, family.name)
            if (choice := (owner, name, value)) in varied:
                continue
            try:
                yield catalog.configure(family.schemes[0], **{name: value})
                varied.add(choice)
            except ConfigError:  # a choice that needs another to go with it
                continue


def around_a_core() -> Iterator[Job]:
    """The wrappers at every width, and the examples."""
    design = catalog.compile_design(catalog.configure("ml-kem-512", profile="compact"))
    files = {bus: naming.core_sources(design) | own for bus, own in wrappers.files(design).items()}
    for bus in ("axi4_lite", "wishbone", "apb", "dma", "cdc"):
        yield bus, wrappers.TOPS[bus], files[bus], []
    sided = catalog.compile_design(
        catalog.configure("ml-kem-512", profile="compact", entropy_port="yes", secret_port="yes")
    )
    for bus, own in wrappers.files(sided).items():
        yield f"{bus}, with side ports", wrappers.TOPS[bus], naming.core_sources(sided) | own, []
    yield "wide addresses", "rs_core_dma", files["dma"], ["-GAddressBits=32", "-GMemoryBits=64"]
    for bits in (8, 16, 32, 128):
        yield f"{bits}-bit streams", "rs_core_axis", files["axi4_stream"], [f"-GHostBits={bits}"]
    core = naming.rename_files(files["axi4_stream"], "kem_")
    own = {path.name: path.read_text() for b in BOARDS for path in (EXAMPLES / b).glob("*.sv")}
    for board in BOARDS:
        yield f"the {board} example", f"{board}_top", core | own, []


def hls_glue() -> Iterator[Job]:
    """The hand-written part of the designs that high-level synthesis makes."""
    files = {path.name: path.read_text() for path in HLS_GLUE.glob("*.sv")}
    for top, flags in (("hls_registers", []), ("hls_ram", []), ("hls_ram", ["-GBanks=1"])):
        yield top, top, files, flags


def whole_library() -> Job:
    """Every file at once, beside the generated files of two cores."""
    design = catalog.compile_design(catalog.configure("ml-kem-512", profile="compact"))
    block = catalog.compile_design(catalog.configure("ntt"))
    files = {**wrappers.files(design)["axi4_lite"], **design.sources, **block.sources}
    files |= sources.library()
    files = {path.removeprefix("rtl/"): text for path, text in files.items()}
    names = [Path(path).stem for path in files]
    assert len(set(names)) == len(names), "two files have one name"
    every = {"rs_everything.sv": " ".join(names)}
    ordered = sources.closure("rs_everything", files | every)
    del ordered["rs_everything.sv"]
    # Only one core can be the top, so the other's constants go unused.
    return "the library", "rs_core_axil", ordered, ["-Wno-UNUSEDPARAM"]


def elaborate(job: Job) -> str:
    """Return slang's errors, with every module that nothing instantiates as a top. Verilator mixes
    up the parameters of shared modules when it has several tops."""
    compilation = pyslang.ast.Compilation()
    for path, text in job[2].items():
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromText(text, path))
    errors = [one for one in compilation.getAllDiagnostics() if one.isError()]
    return pyslang.DiagnosticEngine.reportAll(compilation.sourceManager, errors)


def lint(job: Job) -> str:
    """Return Verilator's complaints, if any."""
    title, top, files, flags = job
    said = complaints(top, files, flags)
    return said and f"{title}\n{said}"


def breaches(jobs: list[Job]) -> Iterator[str]:
    for path, text in sorted({file for _, _, files, _ in jobs for file in files.items()}):
        for fault in rtl_rules.faults(path, text):
            if not (path.removesuffix("_top.sv") in BOARDS and fault.endswith(POWER_ON_RESET)):
                yield fault


def every_job() -> Iterator[Job]:
    """The whole library comes last."""
    for config in {repr(c): c for c in configurations()}.values():
        yield config, *export.renamed(catalog.compile_design(config), "rs"), []
    yield from around_a_core()
    yield from hls_glue()
    yield whole_library()


def main() -> int:
    # Verilator runs while this thread compiles the next design and applies the rules.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        started = [(job, pool.submit(lint, job)) for job in every_job()]
        jobs = [job for job, _ in started]
        faults = [elaborate(jobs[-1]), *breaches(jobs), *(run.result() for _, run in started)]
    faults = [fault for fault in faults if fault]
    linted = {path.removeprefix("rtl/") for _, _, files, _ in jobs[:-1] for path in files}
    unused = set(sources.library()) - linted
    faults += [f"rtl/{path} is in no design, so nothing uses it" for path in sorted(unused)]
    print(*faults, f"{len(jobs)} designs linted, {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
