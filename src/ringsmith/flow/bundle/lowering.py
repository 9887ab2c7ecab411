"""Turns SystemVerilog into Verilog-2005 with Yosys, module by module.

The result is still at word level: sums, products and RAMs are left for the user's tool to map.
Yosys writes a module for every instance, with its parameters filled in. Here equal ones become
one, and each gets a plain name.
"""

import re
from collections.abc import Mapping, Sequence

from ringsmith.errors import ToolError
from ringsmith.flow import yosys

# The one macro, apart from SYNTHESIS, that the RTL asks about. It stays the user's to define.
MACRO = "MULTIPLIERS_18X18"

_SCRIPT = """
proc
# Without this a kept register that drives a port would take the port's name, and lose its marks.
setattr -set keep 1 a:dont_touch %co1 t:$buf %i
# Enables and resets stay multiplexers, so that an unknown one shows in four-state simulation.
opt -nodffe -nosdff
wreduce
memory -nomap -nordff
# A block RAM and its read register are written as one, in the form that the vendors' tools infer.
# Its marks are hidden meanwhile, or Yosys would write logic that makes a collision unknown.
opt_dff -nosdff a:no_rw_check %m
opt_clean
attrmap -rename no_rw_check hidden_1 -rename ramstyle hidden_2 -rename syn_ramstyle hidden_3
memory_dff a:hidden_1 %m
attrmap -rename hidden_1 no_rw_check -rename hidden_2 ramstyle -rename hidden_3 syn_ramstyle
bwmuxmap
opt_clean -purge
setattr -unset keep t:$buf
setattr -unset src -unset hdlname -unset full_case
setattr -mod -unset src -unset hdlname -unset top
write_verilog lowered.v
"""

_MODULE = re.compile(r"^module (\S+) ?(\(.*?^endmodule\n)", re.MULTILINE | re.DOTALL)
# Yosys's name for an instance's module: the source's name, then $ and the instance's path.
_INNER = re.compile(r"(?<=^  )\\rs_\w+\$\S+ ", re.MULTILINE)
_TABLE = re.compile(
    r"^  reg \[(?P<msb>\d+):0\] (?P<name>\w+) \[(?P<last>\d+):0\];\n"
    r"  initial begin\n(?P<words>.*?)^  end\n",
    re.MULTILINE | re.DOTALL,
)


def lower(
    sources: Mapping[str, str],
    top: str,
    name: str,
    parameters: Mapping[str, int] | None = None,
    without: str | None = None,
) -> str:
    """Return the top, as the module ``name``, after all that it needs.

    The module ``without`` is instantiated but left out. The inner modules then start with
    ``name``, so that they cannot clash with its own.
    """
    flags = ["--best-effort-hierarchy", *(f"-G {n}={v}" for n, v in (parameters or {}).items())]
    if without:
        flags.append(f"--blackboxed-module {without}")
    plain = split = _modules(sources, top, flags, ())
    if not without and any(MACRO in text for text in sources.values()):
        split = _modules(sources, top, flags, (MACRO,))
    if plain.keys() != split.keys():
        raise ToolError(f"{MACRO} changes the hierarchy of {top}, which Verilog cannot follow")

    variants: dict[str, list[tuple[str, str]]] = {}  # of each module of the source
    texts = []

    def place(module: str) -> str:
        """Write a module after those inside it, unless an equal one is there; return its name."""
        inner = {found: place(found.strip()) for found in _INNER.findall(plain[module])}
        usual, other = (_INNER.sub(lambda m: inner[m[0]], by[module]) for by in (plain, split))
        stem = module.removeprefix("\\").partition("$")[0]
        stem = name if module == top else f"{name}_{stem.removeprefix('rs_')}" if without else stem
        known = variants.setdefault(stem, [])
        new = (usual, other) not in known
        if new:
            known.append((usual, other))
        number = known.index((usual, other)) + 1
        own = stem if number == 1 else f"{stem}_{number}"
        if new and usual == other:
            texts.append(f"module {own}{usual}")
        elif new:
            texts.append(f"`ifdef {MACRO}\nmodule {own}{other}`else\nmodule {own}{usual}`endif\n")
        return own

    place(top)
    return "\n".join(texts)


def _modules(
    sources: Mapping[str, str], top: str, flags: Sequence[str], macros: Sequence[str]
) -> dict[str, str]:
    """Return Yosys's name -> the text that follows it, for each module."""
    directory = yosys.run(sources, top, _SCRIPT, f"writing {top} as Verilog", macros, flags)
    text = (directory / "lowered.v").read_text(encoding="utf-8")
    return {name: _without_initial(body) for name, body in _MODULE.findall(text)}


def _without_initial(body: str) -> str:
    """Rewrite each table as a function with a case statement.

    Yosys writes a memory that an ``initial`` block fills. Some tools drop those with only a
    warning, and a core whose twiddles are all zero still seems to work.
    """
    while table := _TABLE.search(body):
        name, msb, last = table["name"], int(table["msb"]), int(table["last"])
        bits = max(1, last.bit_length())
        words = re.findall(r"\[(\d+)\] = (\S+);", table["words"])
        function = (
            f"  function [{msb}:0] {name};\n"
            f"    input [{bits - 1}:0] address;\n"
            "    case (address)\n"
            + "".join(f"      {bits}'d{at}: {name} = {word};\n" for at, word in words)
            + f"      default: {name} = {msb + 1}'hx;\n"
            "    endcase\n"
            "  endfunction\n"
        )
        body = body[: table.start()] + function + body[table.end() :]
        body = re.sub(rf"= {name}\[(.*)\];$", rf"= {name}(\1);", body, flags=re.MULTILINE)
    if re.search(r"^ *initial\b", body, re.MULTILINE):
        raise ToolError("Yosys wrote an initial block of a kind that cannot be rewritten")
    return body
