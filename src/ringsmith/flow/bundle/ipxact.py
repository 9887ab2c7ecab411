"""A top as a component of IP-XACT, IEEE 1685-2014: buses, registers, ports and files."""

from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, indent, tostring

from ringsmith import __version__, registers
from ringsmith.flow.bundle import interfaces
from ringsmith.flow.bundle.interfaces import Bus
from ringsmith.flow.bundle.ports import Module, Port

_NAMESPACE = "http://www.accellera.org/XMLSchema/IPXACT/1685-2014"
_ACCESS = {"read": "read-only", "write": "write-only", "read, write": "read-write"}
_REGISTER_BITS = 32
_MAP, _SPACE = "registers", "memory"


def component(name: str, summary: str, module: Module, views: Mapping[str, Sequence[str]]) -> str:
    """Return the XML. ``views`` gives each set of sources, by their paths from the XML file."""
    buses = interfaces.buses(module)
    root = _tag(
        "component",
        *_texts(vendor="ringsmith", library="cores", name=name, version=__version__),
        _tag("busInterfaces", *map(_bus, buses)),
        _tag("addressSpaces", *(_address_space() for b in buses if b.master and b.addressed)),
        _tag("memoryMaps", *_memory_map(interfaces.register_map(module))),
        _tag(
            "model",
            _tag("views", *map(_view, views)),
            _tag("instantiations", *(_instantiation(view, module) for view in views)),
            _tag("ports", *map(_port, module.ports)),
        ),
        _tag("fileSets", *(_file_set(view, paths) for view, paths in views.items())),
        *_texts(description=summary),
        _tag("parameters", *(_parameter(*one) for one in module.parameters.items())),
    )
    root.set("xmlns:ipxact", _NAMESPACE)
    # The schema has no empty lists.
    root[:] = [part for part in root if len(part) or part.text]
    indent(root)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<!-- SPDX-License-Identifier: Apache-2.0 -->\n{tostring(root, encoding='unicode')}\n"
    )


def _tag(tag: str, /, *children: Element, **attributes: str) -> Element:
    element = Element(f"ipxact:{tag}", attributes)
    element.extend(children)
    return element


def _texts(**values: object) -> Iterator[Element]:
    for tag, value in values.items():
        element = _tag(tag)
        element.text = str(value)
        yield element


def _reference(tag: str, identifier: str) -> Element:
    vendor, library, name, version = identifier.split(":")
    return _tag(tag, vendor=vendor, library=library, name=name, version=version)


def _bus(bus: Bus) -> Element:
    signals, clock = dict(bus.signals), bus.clock
    if bus.standard.clock_and_reset:
        signals |= zip((clock.port, clock.reset), bus.standard.clock_and_reset, strict=True)
    maps = (
        _tag(
            "portMap",
            _tag("logicalPort", *_texts(name=signal)),
            _tag("physicalPort", *_texts(name=port)),
        )
        for port, signal in signals.items()
    )
    role = _tag("master" if bus.master else "slave")
    if bus.addressed and bus.master:
        role.append(_tag("addressSpaceRef", addressSpaceRef=_SPACE))
    elif bus.addressed:
        role.append(_tag("memoryMapRef", memoryMapRef=_MAP))
    abstraction = _reference("abstractionRef", bus.standard.abstraction)
    return _tag(
        "busInterface",
        *_texts(name=bus.name),
        _reference("busType", bus.standard.definition),
        _tag("abstractionTypes", _tag("abstractionType", abstraction, _tag("portMaps", *maps))),
        role,
    )


def _address_space() -> Element:
    return _tag("addressSpace", *_texts(name=_SPACE, range="2**MemoryBits", width=_REGISTER_BITS))


def _memory_map(some: Sequence[registers.Register]) -> Iterator[Element]:
    if some:
        size = 1 << some[-1].offset.bit_length()
        block = _texts(name=_MAP, baseAddress=0, range=size, width=_REGISTER_BITS, usage="register")
        yield _tag(
            "memoryMap", *_texts(name=_MAP), _tag("addressBlock", *block, *map(_register, some))
        )


def _register(register: registers.Register) -> Element:
    access = _ACCESS[register.access]
    whole = registers.Bits("VALUE", 0, register.meaning, _REGISTER_BITS)
    # A tool that tests or displays registers must know that reading this one takes data away.
    effect = {"readAction": "modify"} if register is registers.RX_DATA else {}
    fields = (
        _tag(
            "field",
            *_texts(name=bits.name, description=bits.meaning, bitOffset=bits.shift),
            *_texts(bitWidth=bits.width, access=access, **effect),
        )
        for bits in register.fields or (whole,)
    )
    changes = access == "read-only" and register is not registers.ID
    return _tag(
        "register",
        *_texts(name=register.name, description=register.meaning),
        *_texts(addressOffset=f"'h{register.offset:x}", size=_REGISTER_BITS),
        *_texts(volatile=str(changes).lower(), access=access),
        *fields,
    )


def _view(view: str) -> Element:
    return _tag("view", *_texts(name=view, componentInstantiationRef=view))


def _instantiation(view: str, module: Module) -> Element:
    passed = [_tag("moduleParameter", *_texts(name=name, value=name)) for name in module.parameters]
    return _tag(
        "componentInstantiation",
        *_texts(name=view, language="verilog", moduleName=module.name),
        *([_tag("moduleParameters", *passed)] if passed else []),
        _tag("fileSetRef", *_texts(localName=view)),
    )


def _port(port: Port) -> Element:
    wire = _tag("wire", *_texts(direction=port.direction))
    if port.msb:
        wire.append(_tag("vectors", _tag("vector", *_texts(left=port.msb, right=0))))
    return _tag("port", *_texts(name=port.name), wire)


def _file_set(view: str, paths: Sequence[str]) -> Element:
    def file(path: str) -> Element:
        kind = "systemVerilogSource" if path.endswith(".sv") else "verilogSource"
        return _tag("file", *_texts(name=path, fileType=kind))

    return _tag("fileSet", *_texts(name=view), *map(file, paths))


def _parameter(name: str, default: int) -> Element:
    fields = _texts(name=name, value=default)
    return _tag("parameter", *fields, parameterId=name, resolve="user", type="longint")
