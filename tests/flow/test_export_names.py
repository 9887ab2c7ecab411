"""An export's prefix: any that is accepted works, and the default never changes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from ringsmith import catalog, toolchain
from ringsmith.flow import export
from ringsmith.flow.bundle import naming
from ringsmith.options import Option


def clashing_names(files):
    """Return each prefix that would turn one name of the driver into another."""
    code = " ".join(text for path, text in files.items() if path.startswith("driver/"))
    words = set(re.findall(r"\b[A-Za-z]\w*", re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)))
    tails = {word[2:] for word in words if word.startswith(("rs_", "RS_"))}
    plain = {word for word in words if not word.startswith(("rs_", "RS_"))}
    return {word.removesuffix(tail) for word in plain for tail in tails if word.endswith(tail)}


def test_the_driver_compiles_whatever_its_prefix(cli, tmp_path):
    design = catalog.compile_design(catalog.configure("ml-dsa-44", slots=1))
    names = clashing_names(export.plan(design, "rs"))
    assert names >= {"public", "find"}
    for name in names:
        manifest = export.export(design, Path(name), name)
        sources = [f"{name}/{path}" for path in manifest["driver"]["sources"]]
        flags = ["-std=c99", "-Wall", "-Wshadow", "-Werror", "-fsyntax-only"]
        as_c = [word for source in sources for word in ("-x", "c", source)]
        toolchain.compiler(toolchain.verilator()).run([*flags, *as_c], tmp_path / "cc.log")


@pytest.mark.parametrize(
    "options", [{}, {"profile": "compact"}, {"lanes": 4}, {"slots": 1}, {"operations": "decaps"}]
)
def test_new_options_operations_and_defaults_leave_the_prefix(monkeypatch, options):
    before = catalog.configure("ml-kem-768", **options)
    family = catalog.find_scheme("ml-kem-768")[0]
    later = replace(
        family,
        operations=(*family.operations, "novel"),
        options=(*family.options, Option("novelty", "", ("no", "yes"))),
        complete=lambda given: {**family.complete(given), "novelty": "no", "read_ports": 3} | given,
    )
    monkeypatch.setattr(catalog, "FAMILIES", (later,))
    after = catalog.configure("ml-kem-768", **options)
    with_it = catalog.configure("ml-kem-768", **options, novelty="yes")
    assert before != after
    assert naming.default_name(before) == naming.default_name(after) != naming.default_name(with_it)


@pytest.mark.parametrize("part", ["keygen", "encaps", "decaps", "sign", "verify", "dma"])
def test_an_export_named_for_its_job_links_beside_a_plain_one(part):
    """With the prefixes dsa_ and dsa_verify_, rs_verify_start would be the other's rs_start."""
    files = export.plan(catalog.compile_design(catalog.configure("ml-dsa-44")), "rs")
    headers = " ".join(text for path, text in files.items() if path.endswith(".h"))
    functions = set(re.findall(r"\brs_(\w+)\(", headers))
    assert "start" in functions
    assert not functions & {f"{part}_{name}" for name in functions}
