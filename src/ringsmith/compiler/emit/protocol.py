"""The RTL side of the wire protocol, generated from `ringsmith.protocol`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ringsmith import protocol
from ringsmith.compiler import commands
from ringsmith.compiler.emit import verilog
from ringsmith.compiler.fabric import camel
from ringsmith.design import Command
from ringsmith.protocol import WORD_BYTES, Form, KeySource, Layout, Operation, Status

PATH = "generated/rs_protocol_pkg.sv"
PROGRAM_BITS = 7  # as rs_job_pkg::program_t
COUNT_BITS = 10  # of the words in a packet, unless it has more
# From rs_receiver to rs_message: a run of `bytes` bytes, or the end; and two header fields.
MESSAGE: Layout = (("context_bytes", 8), ("form", 2), ("bytes", 4), ("ends", 1), ("valid", 1))
_REQUEST = """\
// All that the port must know of one command from the host.
typedef struct packed {
  command_t    command;
  logic [7:0]  operation;  // as the header gave it, to be echoed with the tag
  logic [15:0] tag;
  logic [2:0]  slot;
  logic [1:0]  form;
  logic [7:0]  context_bytes;
  logic        received;   // every field has come
  logic        ended;      // and so has its last word
  logic        failed;     // the status is an error
  status_e     status;
} request_t;"""


def _command_layout(count_bits: int) -> Layout:
    """Return what rs_port needs to know of each operation that a core has."""
    return (
        ("needs_masks", 1),
        ("shared", 1),  # a command that may be has an entry for each form
        ("message", 1),
        ("checks", 1),  # no success without a comparison that passed
        ("secret", 1),  # of the key in its slot
        ("part", 1),  # of a core for two standards
        ("level", 2),  # within that part
        ("first_program", PROGRAM_BITS),
        ("wipe_cycles", 14),
        ("response_words", count_bits),
        ("request_words", count_bits),
        ("store", 1),
        ("key_source", 2),
        ("parameter_set", 8),
        ("operation", 8),
    )


def count_bits(entries: Sequence["Entry"]) -> int:
    every = (entry.command for entry in entries)
    longest = max(max(c.shared_request_bytes, c.shared_response_bytes) for c in every)
    return max(COUNT_BITS, (longest // WORD_BYTES).bit_length())


def _struct(name: str, layout: Layout) -> str:
    members = "".join(f"  logic [{bits - 1}:0] {field};\n" for field, bits in reversed(layout))
    return f"typedef struct packed {{\n{members}}} {name};"


def protocol_package(count_bits: int = COUNT_BITS) -> str:
    """Return rs_protocol_pkg."""
    codes = ",\n".join(f"  Status{camel(s.name)} = 16'h{s:04x}" for s in Status)
    names = [f"Op{camel(op.name)}" for op in Operation]
    forms = ", ".join(f"Form{camel(form.name)}" for form in Form)
    origins = ", ".join(f"Key{camel(source.name)}" for source in KeySource)
    known = ",\n    ".join(name for name in names if name != "OpReseed")
    return verilog.package(
        "rs_protocol_pkg",
        f"Version {protocol.VERSION} of the wire protocol.",
        [
            "\n".join(
                f"localparam logic [7:0] {name} = 8'h{op:02x};"
                for name, op in zip(names, Operation, strict=True)
            ),
            f"typedef enum logic [15:0] {{\n{codes}\n}} status_e;",
            f"typedef enum logic [1:0] {{{forms}}} form_e;",
            f"typedef enum logic [1:0] {{{origins}}} key_source_e;",
            _struct("message_t", MESSAGE),
            _struct("header_t", protocol.MASKED_HEADER),
            _struct("response_t", protocol.RESPONSE),
            f"typedef logic [{count_bits - 1}:0] count_t;",
            _struct("command_t", _command_layout(count_bits)),
            _REQUEST,
            "function automatic logic known_operation(logic [7:0] operation, logic masked);\n"
            "  return (masked && operation == OpReseed) || operation inside {\n"
            f"    {known}\n  }};\nendfunction",
        ],
    )


@dataclass(frozen=True)
class Entry:
    """A command of one level, as the port looks it up."""

    name: str
    command: Command
    parameter_set: int
    part: int
    level: int
    first_program: int
    checks: bool


def port_constants(entries: Sequence[Entry], slots: int) -> list[str]:
    """Return the parameters of rs_port, as sections of a package."""
    forms = sum({1 << form for entry in entries for form in entry.command.message_forms})
    identity = ", ".join(f"64'h{word:016x}" for word in reversed(_identity(entries, slots)))
    # One entry serves `reseed`, whatever parameter set its header names.
    rows = [
        (_pattern(entry, count_bits(entries), shared), entry.name + ", shared" * shared)
        for entry in entries
        for shared in (False, True)[: 1 + entry.command.shareable]
        if entry.command.code != Operation.RESEED or entry.level == 0
    ]
    return [
        f"localparam logic [3:0] MessageForms = 4'b{forms:04b};\n"
        f"localparam int unsigned KeySlots = {slots};\n"
        f"localparam logic [2:0][63:0] Identity = {{\n  {identity}\n}};",
        verilog.table("rs_protocol_pkg::command_t", "Commands", rows),
    ]


def _identity(entries: Sequence[Entry], slots: int) -> list[int]:
    every = [entry.command for entry in entries]
    largest = max(len(protocol.IDENTITY) * WORD_BYTES, *(c.shared_response_bytes for c in every))
    codes = {Operation.IDENTIFY, *(c.code for c in every), *([Operation.ERASE] if slots else [])}
    facts = (
        {
            "magic": protocol.IDENTIFY_MAGIC,
            "version": protocol.VERSION,
            "key_sources": sum({1 << c.key_source for c in every}),
            "slots": slots,
            "features": protocol.FEATURE_MASKED * (Operation.RESEED in codes),
        },
        {"operations": sum(1 << code for code in codes), "largest_response": WORD_BYTES + largest},
        {"parameter_sets": sum({1 << entry.parameter_set for entry in entries})},
    )
    return [protocol.pack_word(a, **b) for a, b in zip(protocol.IDENTITY, facts, strict=True)]


def _pattern(entry: Entry, count_bits: int, shared: bool) -> str:
    command = entry.command
    request = command.shared_request_bytes if shared else command.request_bytes
    response = command.shared_response_bytes if shared else command.response_bytes
    fields = {
        "operation": command.code,
        "parameter_set": entry.parameter_set,
        "key_source": command.key_source,
        "store": command.store,
        "request_words": request // WORD_BYTES,
        "response_words": response // WORD_BYTES,
        "wipe_cycles": command.wipe_cycles,
        "first_program": entry.first_program,
        "part": entry.part,
        "level": entry.level,
        "secret": commands.is_secret(command),
        "checks": entry.checks,
        "message": bool(command.message_forms),
        "shared": shared,
        "needs_masks": command.needs_masks,
    }
    protocol.pack_word(_command_layout(count_bits), **fields)  # each must fit its field
    return verilog.pattern({name: int(value) for name, value in fields.items()})
