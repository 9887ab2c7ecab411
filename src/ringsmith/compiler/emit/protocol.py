"""The RTL side of the wire protocol, generated from `ringsmith.protocol`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ringsmith import protocol
from ringsmith.compiler import commands
from ringsmith.compiler.emit import verilog
from ringsmith.compiler.fabric import camel
from ringsmith.design import EXTRAS, Command, Config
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
_SIDES = """\
// The entropy port and the secret port. A core that lacks one ties its inputs low.
typedef struct packed {
  logic        entropy_valid;
  logic [63:0] entropy;
  logic        entropy_error;
  logic        seed_valid;
  logic [63:0] seed;
  logic        seed_last;
  logic        seed_bound;
  logic        secret_ready;
} sides_in_t;

typedef struct packed {
  logic         entropy_ready;
  logic         seed_ready;
  logic         secret_valid;
  logic [255:0] secret;
} sides_out_t;"""


def _command_layout(count_bits: int) -> Layout:
    """Return what rs_port needs to know of each operation that a core has."""
    return (
        # In the table these four are what a header may ask for; rs_receiver keeps what it did.
        ("locks", 1),
        ("diverts", 1),  # its shared secret goes to the secret port
        ("seed_words", 4),  # come from there
        ("random_words", 4),  # come from the entropy port
        ("sized", 1),  # the header gives response_words
        ("answers", 1),  # on a core with a secret port: its response ends in a shared secret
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
    longest = max(
        max(c.shared_request_bytes, c.shared_response_bytes, c.sized * protocol.MOST_DIGEST_BYTES)
        for c in every
    )
    return max(COUNT_BITS, (longest // WORD_BYTES).bit_length())


def _struct(name: str, layout: Layout) -> str:
    members = "".join(f"  logic [{bits - 1}:0] {field};\n" for field, bits in reversed(layout))
    return f"typedef struct packed {{\n{members}}} {name};"


def _operation(operation: Operation) -> str:
    return f"Op{camel(operation.name)}"


def protocol_package(count_bits: int = COUNT_BITS) -> str:
    """Return rs_protocol_pkg."""
    codes = ",\n".join(f"  Status{camel(s.name)} = 16'h{s:04x}" for s in Status)
    names = [_operation(op) for op in Operation]
    forms = ", ".join(f"Form{camel(form.name)}" for form in Form)
    origins = ", ".join(f"Key{camel(source.name)}" for source in KeySource)
    always = (op for op in Operation if op not in (Operation.RESEED, *protocol.HASHES))
    known = ",\n    ".join(map(_operation, always))
    hashes = ", ".join(map(_operation, protocol.HASHES))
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
            _struct("header_t", protocol.FULL_HEADER),
            _struct("response_t", protocol.RESPONSE),
            f"typedef logic [{count_bits - 1}:0] count_t;",
            _struct("command_t", _command_layout(count_bits)),
            _REQUEST,
            _struct("extras_t", tuple((name, 1) for name in EXTRAS)),
            _SIDES,
            "function automatic logic is_hash(logic [7:0] operation);\n"
            f"  return operation inside {{{hashes}}};\nendfunction",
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


def port_constants(entries: Sequence[Entry], config: Config) -> list[str]:
    """Return the parameters of rs_port, as sections of a package."""
    forms = sum({1 << form for entry in entries for form in entry.command.message_forms})
    identity = ", ".join(f"64'h{word:016x}" for word in reversed(_identity(entries, config)))
    extras = verilog.pattern({name: int(config.has(name)) for name in EXTRAS})
    # One entry serves `reseed`, whatever parameter set its header names.
    reseeds = [entry for entry in entries if entry.command.code == Operation.RESEED]
    rows = [
        (_pattern(entry, count_bits(entries), shared), entry.name + ", shared" * shared)
        for entry in entries
        for shared in (False, True)[: 1 + entry.command.shareable]
        if entry not in reseeds[1:]
    ]
    return [
        f"localparam logic [3:0] MessageForms = 4'b{forms:04b};\n"
        f"localparam int unsigned KeySlots = {config.slots};\n"
        f"localparam logic [2:0][63:0] Identity = {{\n  {identity}\n}};",
        verilog.wrapped(f"localparam rs_protocol_pkg::extras_t Extras = {extras};"),
        verilog.table("rs_protocol_pkg::command_t", "Commands", rows),
    ]


def _identity(entries: Sequence[Entry], config: Config) -> list[int]:
    every, slots = [entry.command for entry in entries], config.slots
    largest = max(len(protocol.IDENTITY) * WORD_BYTES, *(c.shared_response_bytes for c in every))
    codes = {Operation.IDENTIFY, *(c.code for c in every), *([Operation.ERASE] if slots else [])}
    features = (
        protocol.FEATURE_ENTROPY_PORT * config.has("entropy_port"),
        protocol.FEATURE_MASKED * (Operation.RESEED in codes),
        protocol.FEATURE_SECRET_PORT * config.has("secret_port"),
        protocol.FEATURE_SLOT_LOCK * config.has("slot_lock"),
    )
    sets = {entry.parameter_set for entry in entries if entry.command.code not in protocol.HASHES}
    facts = (
        {
            "magic": protocol.IDENTIFY_MAGIC,
            "version": protocol.VERSION,
            "key_sources": sum({1 << c.key_source for c in every}),
            "slots": slots,
            "features": sum(features),
        },
        {"operations": sum(1 << code for code in codes), "largest_response": WORD_BYTES + largest},
        {"parameter_sets": sum(1 << code for code in sets)},
    )
    return [protocol.pack_word(a, **b) for a, b in zip(protocol.IDENTITY, facts, strict=True)]


def _pattern(entry: Entry, count_bits: int, shared: bool) -> str:
    command = entry.command
    request = command.shared_request_bytes if shared else command.request_bytes
    response = command.shared_response_bytes if shared else command.response_bytes
    words = {field.name: field.size // WORD_BYTES for field in command.request}
    extras = {
        "answers": command.to_secret_port,
        "sized": command.sized,
        "random_words": words.get(command.from_entropy_port, 0),
        "seed_words": words.get(command.from_secret_port, 0),
        "diverts": command.to_secret_port,
        "locks": command.lockable,
    }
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
        **{name: value for name, value in extras.items() if value},
    }
    protocol.pack_word(_command_layout(count_bits), **fields)  # each must fit its field
    return verilog.pattern({**{name: int(value) for name, value in fields.items()}, "default": 0})
