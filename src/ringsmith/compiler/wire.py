"""The RTL side of the wire protocol, generated from `ringsmith.protocol`."""

from collections.abc import Mapping

from ringsmith import protocol
from ringsmith.compiler import verilog
from ringsmith.design import Command
from ringsmith.protocol import WORD_BYTES, Form, Layout, Operation, Status

# What rs_port needs to know of each operation that a core has.
COMMAND: Layout = (
    ("message", 1),
    ("wipe_cycles", 14),
    ("response_words", 10),
    ("request_words", 10),
    ("operation", 8),
)
# From rs_receiver to rs_message: a run of `bytes` bytes, or the end; and two header fields.
MESSAGE: Layout = (("context_bytes", 8), ("form", 2), ("bytes", 4), ("ends", 1), ("valid", 1))


def _struct(name: str, layout: Layout) -> str:
    members = "".join(f"  logic [{bits - 1}:0] {field};\n" for field, bits in reversed(layout))
    return f"typedef struct packed {{\n{members}}} {name};"


def protocol_package() -> str:
    """Return rs_protocol_pkg."""
    codes = ",\n".join(f"  Status{verilog.camel(s.name)} = 16'h{s:04x}" for s in Status)
    names = [f"Op{verilog.camel(op.name)}" for op in Operation]
    forms = ", ".join(f"Form{verilog.camel(form.name)}" for form in Form)
    known = ",\n    ".join(names)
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
            _struct("message_t", MESSAGE),
            _struct("header_t", protocol.HEADER),
            _struct("response_t", protocol.RESPONSE),
            _struct("command_t", COMMAND),
            "function automatic logic known_operation(logic [7:0] operation);\n"
            f"  return operation inside {{\n    {known}\n  }};\nendfunction",
        ],
    )


def port_constants(parameter_set: int, commands: Mapping[str, Command]) -> list[str]:
    """Return the parameters of rs_port, as sections of a package."""
    largest = max(
        len(protocol.IDENTITY) * WORD_BYTES, *(c.response_bytes for c in commands.values())
    )
    facts = (
        {"magic": protocol.IDENTIFY_MAGIC, "version": protocol.VERSION, "key_sources": 1},
        {
            "operations": sum(1 << c.code for c in commands.values()) | 1 << Operation.IDENTIFY,
            "largest_response": WORD_BYTES + largest,
        },
        {"parameter_sets": 1 << parameter_set},
    )
    identity = [
        f"64'h{protocol.pack_word(layout, **fields):016x}"
        for layout, fields in zip(protocol.IDENTITY, facts, strict=True)
    ]
    rows = []
    for name, command in commands.items():
        fields = {
            "operation": command.code,
            "request_words": command.request_bytes // WORD_BYTES,
            "response_words": command.response_bytes // WORD_BYTES,
            "wipe_cycles": command.wipe_cycles,
            "message": int(bool(command.message_forms)),
        }
        protocol.pack_word(COMMAND, **fields)  # each must fit its field
        rows.append((verilog.pattern(fields), name))
    forms = sum({1 << form for command in commands.values() for form in command.message_forms})
    return [
        f"localparam logic [7:0] ParameterSet = {parameter_set};\n"
        f"localparam logic [3:0] MessageForms = 4'b{forms:04b};\n"
        f"localparam int unsigned Programs = {len(commands)};\n"
        f"localparam logic [2:0][63:0] Identity = {{\n  {', '.join(reversed(identity))}\n}};",
        verilog.table("rs_protocol_pkg::command_t", "Commands", rows),
    ]
