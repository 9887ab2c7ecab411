"""A plain Verilog top around each of an export's tops, for the block designs of Vivado and
Platform Designer. It holds no logic."""

from dataclasses import replace

from ringsmith.flow.bundle import interfaces
from ringsmith.flow.bundle.ports import Module, Port
from ringsmith.flow.bundle.template import render

# Platform Designer takes no fewer on an AXI4-Lite slave.
_ADDRESS_BITS = 12


def around(inner: Module) -> Module:
    """Return the top's own name, parameters and ports."""
    parameters = dict(inner.parameters)
    if "AddressBits" in parameters:
        parameters["AddressBits"] = max(parameters["AddressBits"], _ADDRESS_BITS)
    # AXI4-Lite has AWPROT and ARPROT, which the registers ignore, and so do not take.
    ports = []
    for port in inner.ports:
        ports.append(port)
        if port.name in ("s_axi_awaddr", "s_axi_araddr"):
            ports.append(Port(port.name.replace("addr", "prot"), "in", "2"))
    return replace(inner, name=f"{inner.name}_bd", parameters=parameters, ports=tuple(ports))


def source(inner: Module) -> str:
    outer = around(inner)
    return render("block_design.v", inner=inner, outer=outer, marks=_vivado_attributes(outer))


def _vivado_attributes(module: Module) -> dict[str, dict[str, str]]:
    """Return port -> attribute -> value, as UG994 gives them for a module reference."""
    marks: dict[str, dict[str, str]] = {}

    def mark(port: str, interface: str, parameters: str = "") -> None:
        marks[port] = {"X_INTERFACE_INFO": interface}
        if parameters:
            marks[port]["X_INTERFACE_PARAMETER"] = parameters

    buses = [bus for bus in interfaces.buses(module) if bus.standard.vivado]
    for bus in buses:
        for port, signal in bus.signals.items():
            mark(port, f"{bus.standard.vivado} {bus.name} {signal}")
    for clock in interfaces.clocks(module):
        ties = f"ASSOCIATED_RESET {clock.reset}"
        if own := [bus.name for bus in buses if bus.clock == clock]:
            ties += f", ASSOCIATED_BUSIF {':'.join(own)}"
        polarity = f"POLARITY ACTIVE_{'LOW' if clock.active_low else 'HIGH'}"
        mark(clock.port, f"xilinx.com:signal:clock:1.0 {clock.port} CLK", ties)
        mark(clock.reset, f"xilinx.com:signal:reset:1.0 {clock.reset} RST", polarity)
    if any(port.name == "irq" for port in module.ports):
        mark("irq", "xilinx.com:signal:interrupt:1.0 irq INTERRUPT", "SENSITIVITY LEVEL_HIGH")
    return marks
