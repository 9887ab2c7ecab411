"""Writes rs_datapath: the units of a netlist, connected.

Every signal is driven by one output pin and is named after it, so the file has no logic but the
gathering of reports.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ringsmith import sources
from ringsmith.compiler.emit import domains, sequencer, verilog
from ringsmith.compiler.fabric import HOST, camel
from ringsmith.compiler.jobs import End
from ringsmith.compiler.route import Netlist
from ringsmith.compiler.tables import Listing
from ringsmith.compiler.unit import BACKWARD, WORD, Constant, Payload, Port, Report, Unit
from ringsmith.errors import CompileError

Timeline = Sequence[tuple[str, Sequence[str]]]

_PORTS = (
    "input  logic\tclk_i",
    "input  logic\trst_i\thigh except while a program runs",
    "input  logic\twipe_i\tfrom rs_wiper",
    "input  control_t\tcontrol_i",
    "output report_t\treport_o",
    "input  logic\tfield_valid_i",
    "input  word_t\tfield_i",
    "input  word_t\tword_i\tof the host's message",
    "input  message_t\tmessage_i",
    "output logic\tstall_o\tthe message must wait",
    "output logic\tpayload_valid_o",
    "input  logic\tpayload_ready_i",
    "output word_t\tpayload_o",
)
_DISTANT = """\
// For the units that lie far from the port. Their first word comes many cycles after the reset.
logic rst_q, wipe_q;

always_ff @(posedge clk_i) begin
  rst_q  <= rst_i;
  wipe_q <= wipe_i;
end"""


def instances(netlist: Netlist) -> list[Unit]:
    units = (unit for unit in netlist.in_order() if unit is not HOST)
    return [part for unit in units for part in (unit, *unit.parts)]


def constants(netlist: Netlist) -> Iterator[str]:
    """Yield the long parameters of the units, as sections of rs_params_pkg."""
    for unit in instances(netlist):
        for value in unit.parameters.values():
            if isinstance(value, Constant):
                table = verilog.vector(camel(unit.name) + value.name, value.bits, value.words)
                yield f"{verilog.comment(f'{value.about} Last word first.')}\n{table}"


def _type(payload: Payload) -> str:
    if payload == WORD:
        return "word_t"
    return f"logic [{payload.lanes - 1}:0][{payload.bits - 1}:0]"


def _width(port: Port, role: str) -> int:
    return port.payload.width if role == "data" else port.widths.get(role, 1)


def _named(unit: Unit, pin: str) -> str:
    return f"{unit.name}_{pin.removesuffix('_o').replace('_o[', '_').removesuffix(']')}"


class Datapath:
    def __init__(
        self, netlist: Netlist, listings: Mapping[str, Listing], distant: Collection[str]
    ) -> None:
        self._netlist, self._listings, self._distant = netlist, listings, distant
        self._units = instances(netlist)
        self._sinks = {source: sink for sink, source in netlist.wires.items()}
        self._inputs = {unit.name: self._inputs_of(unit) for unit in (HOST, *self._units)}
        self._outputs = {unit.name: self._outputs_of(unit) for unit in self._units}
        self._masks = domains.hand_out_masks(self._units, self._inputs, self._outputs)
        domains.add_second([HOST, *self._units], self._inputs, self._outputs)

    # ---- Signals.

    def _signal(self, end: End, role: str) -> str:
        """Return the signal that a port drives in a role."""
        pin = self._netlist.port(end).pins[role]
        if end.unit == HOST.name:
            return pin
        if "[" in pin:
            return f"{end.unit}_{end.port}_{role}"
        return _named(self._netlist.units[end.unit], pin)

    def _received(self, end: End, role: str) -> str | None:
        """Return what a port gets in a role from the other end of its wire, if it has one."""
        port = self._netlist.port(end)
        other = (self._sinks if port.is_output else self._netlist.wires).get(end)
        if other is None:
            return None
        theirs = self._netlist.port(other)
        if role == "push":
            taken = [self._signal(end, "ready")] if "ready" in port.pins else []
            return " && ".join([self._signal(other, "valid"), *taken])
        if role not in theirs.pins:
            if role not in BACKWARD:
                raise CompileError(f"{end} needs the signal {role}, which {other} does not give")
            return "1'b1" if role == "ready" else "1'b0"
        signal = self._signal(other, role)
        if role == "data" and port.payload.bits < theirs.payload.bits:
            lanes = reversed(range(port.payload.lanes))
            return "{" + ", ".join(f"{signal}[{i}][{port.payload.bits - 1}:0]" for i in lanes) + "}"
        return signal

    def _inputs_of(self, unit: Unit) -> dict[str, str]:
        """Return the expression for each input pin. What is not wired is tied low."""
        inputs = {}
        for table in unit.tables:
            if table.job_pin:
                inputs[table.job_pin] = (
                    f"{table.name}_job" if table.name in self._listings else "'0"
                )
        for name, port in unit.ports.items():
            for role, pin in port.pins.items():
                if (role in BACKWARD) == port.is_output:
                    width = _width(port, role)
                    low = "1'b0" if width == 1 else f"{width}'d0"
                    inputs[pin] = self._received(unit.end(name), role) or inputs.get(pin, low)
        return inputs | dict(unit.ties)

    def _outputs_of(self, unit: Unit) -> dict[str, tuple[str, str]]:
        """Return the signal that each output pin drives, and its type."""
        outputs = {table.done_pin: (f"{table.name}_done", "logic") for table in unit.tables}
        outputs |= {pin: (_named(unit, pin), kind) for pin, kind in unit.outputs.items()}
        outputs |= {pin: (_named(unit, pin), "logic") for pin in unit.reports}
        for name, port in unit.ports.items():
            for role, pin in port.pins.items():
                if (role in BACKWARD) != port.is_output:
                    bits = _width(port, role)
                    kind = "logic" if bits == 1 else f"logic [{bits - 1}:0]"
                    signal = self._signal(unit.end(name), role)
                    outputs[pin] = signal, _type(port.payload) if role == "data" else kind
        return outputs

    def _reporting(self, report: Report, among: Collection[str] | None = None) -> list[str]:
        units = (unit for unit in self._units if among is None or unit.name in among)
        return [_named(u, pin) for u in units for pin, own in u.reports.items() if own is report]

    # ---- Text.

    def _reports(self, timeline: Timeline) -> dict[str, str]:
        def drained(tables: str, among: Collection[str] | None = None) -> str:
            writes = (f"!{self._signal(end, 'valid')}" for end in self._netlist.writes(among or ()))
            return " && ".join([tables, *self._reporting(Report.IDLE, among), *writes])

        idle = drained("sequencer_idle")
        if judged := self._netlist.judged:
            idle = f"control_i.phase.repeats ? {drained('sequencer_lapped', judged)} : {idle}"

        def either(report: Report, among: Collection[str] | None = None) -> str:
            return " || ".join(self._reporting(report, among)) or "1'b0"

        return {
            "report_o.idle": idle,
            "report_o.upset": "sequencer_upset",
            "report_o.bad": either(Report.BAD),
            "report_o.reject": either(Report.REJECT),
            "report_o.passed": either(Report.PASSED),
            "report_o.sent": either(Report.SENT),
            "stall_o": either(Report.STALL),
            **self._inputs[HOST.name],
            **{f"busy_o[{i}]": either(Report.BUSY, own) for i, (_, own) in enumerate(timeline)},
        }

    def _instance(self, unit: Unit, instance: str, signals: Mapping[str, str]) -> str:
        late = unit.name in self._distant
        pins: dict[str, str] = {}
        if unit.has_clock:
            reset = "control_i.hold" if unit.outlasts_programs else "rst_q" if late else "rst_i"
            pins |= {"clk_i": "clk_i", "rst_i": reset}
        if unit.has_wipe:
            pins["wipe_i"] = "wipe_q" if late else "wipe_i"
        outputs = {pin: signals[name] for pin, (name, _) in self._outputs[instance].items()}
        connected = self._inputs[instance] | outputs
        jobs = (pin for table in unit.tables for pin in (table.job_pin, table.done_pin) if pin)
        streams = (pin for port in unit.ports.values() for pin in port.pins.values())
        elements: dict[str, dict[int, str]] = defaultdict(dict)
        for pin in dict.fromkeys((*jobs, *streams, *connected)):
            name, _, index = pin.removesuffix("]").partition("[")
            elements[name] |= {int(index or 0): connected[pin]} if pin in connected else {}
        for name, own in elements.items():
            listed = ", ".join(own[index] for index in sorted(own, reverse=True))
            pins[name] = listed if len(own) == 1 else f"{{{listed}}}"
        parameters = {
            name: camel(unit.name) + value.name if isinstance(value, Constant) else value
            for name, value in unit.parameters.items()
        }
        text = verilog.instance(unit.module, f"u_{instance}", parameters, pins)
        purpose = sources.purpose(unit.module, unit.sources)
        if instance != unit.name:
            purpose = f"The same in domain 1, in step with u_{unit.name}."
        return f"{verilog.comment(purpose)}\n{text}" if purpose else text

    def text(self, title: str, timeline: Timeline) -> str:
        reports = self._reports(timeline)
        listings = self._listings.values()
        own = {"program_i": "control_i.program_index", "idle_o": "sequencer_idle"}
        own["upset_o"] = "sequencer_upset"
        ends = ["logic\tsequencer_idle", "logic\tsequencer_upset"]
        if self._netlist.judged:
            own |= {"loops_i": "control_i.phase.repeats", "lapped_o": "sequencer_lapped"}
            own["retry_i"] = "control_i.retry"
            ends.append("logic\tsequencer_lapped")
        own |= {pin: signal for listing in listings for _, pin, signal in sequencer.pins(listing)}
        expressions = [*own.values(), *reports.values()]
        expressions += [value for pins in self._inputs.values() for value in pins.values()]
        read = set(re.findall(r"\w+", " ".join(expressions)))

        jobs = [f"{one.table.job.name}\t{one.table.name}_job" for one in listings]
        declared = [*jobs, *ends]
        sections = ["// From u_sequencer\n" + verilog.columns(declared, ";")]
        signals: dict[str, str] = {}
        for unit, outputs in self._outputs.items():
            signals |= {n: n if n in read else f"unused_{n}" for n, _ in outputs.values()}
            declared = [f"{kind}\t{signals[name]}" for name, kind in outputs.values()]
            sections.append(f"// From u_{unit}\n" + verilog.columns(declared, ";"))
        if any(unit.name in self._distant for unit in self._units):
            sections.append(_DISTANT)
        clocked = {"clk_i": "clk_i", "rst_i": "rst_i", **own}
        sections.append(verilog.instance("rs_sequencer", "u_sequencer", {}, clocked))
        sections += [
            self._instance(unit, instance, signals)
            for unit in self._units
            for instance in (unit.name, unit.name + domains.SECOND)
            if instance in self._inputs
        ]
        width = max(map(len, reports))
        assigned = (f"assign {k:{width}} = {value};" for k, value in reports.items())
        sections.append(
            "\n".join(verilog.wrapped(line, later=" " * (width + 10)) for line in assigned)
        )

        partly = [f"{one.table.name}_job" for one in listings if not one.table.job_pin]
        partly += self._masks
        partly = ["control_i", "word_i", "message_i", *partly]
        unused = f"assign unused = ^{{{', '.join(partly)}}};"
        sections.append(
            f"// Only some members of these are read.\nlogic unused;\n{verilog.wrapped(unused)}"
        )
        ports = [*_PORTS, f"output logic [{len(timeline) - 1}:0]\tbusy_o\tfor the timeline"]
        rows = ", ".join(name for name, _ in timeline)
        about = f"The datapath of {title}: its units, wired.\nbusy_o, from bit 0: {rows}."
        imports = ("rs_job_pkg", "rs_protocol_pkg", "rs_params_pkg", "rs_programs_pkg")
        return verilog.module("rs_datapath", about, imports, ports, sections)
