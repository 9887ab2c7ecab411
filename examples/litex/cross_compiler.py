"""Builds the firmware and the image that it boots, with no C library and no libgcc."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ringsmith import ToolError, cache, toolchain

SOURCES = Path(__file__).with_name("firmware")
# In version 2.2 of the specification, rv32im still includes fence.i and the control registers.
FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "-O2", "-ffreestanding")
_PREFIX = "riscv64-unknown-elf-"
_BARE = ("-std=c99", "-Wall", "-Wextra", "-nostdlib")
_FIRMWARE = ("start.S", "main.c", "board.c", "key_exchange.c", "secure_boot.c", "string.c")


def tool(name: str) -> toolchain.Tool:
    path = shutil.which(_PREFIX + name)
    if path is None:
        raise ToolError(
            f"{_PREFIX}{name} is not on PATH; on Debian or Ubuntu, run: "
            "apt-get install gcc-riscv64-unknown-elf"
        )
    return toolchain.Tool((path,), "")


def version() -> str:
    return tool("gcc").ask("-dumpfullversion").strip()


def _gcc(directory: Path, *arguments: str | Path) -> None:
    tool("gcc").run([*FLAGS, *_BARE, *arguments], directory / "gcc.log")


def _contents(program: Path, *sections: str) -> bytes:
    binary = program.with_suffix(f"{sections[0]}.bin")
    chosen = [f"--only-section={section}" for section in sections]
    tool("objcopy").run(["-Obinary", *chosen, program, binary], program.with_name("objcopy.log"))
    return binary.read_bytes()


def build_image(directory: Path) -> bytes:
    """Return image.c as a program that starts at its first byte and runs at any address."""
    _gcc(directory, "-mcmodel=medany", "-mno-relax", SOURCES / "image.c", "-o", "image.elf")
    return _contents(directory / "image.elf", ".text", ".rodata")


def compile_driver(directory: Path, sources: Sequence[Path]) -> dict[Path, int]:
    """Return the object of each source file, and the bytes of code in it."""
    _gcc(directory, "-c", *sources)
    objects = [directory / f"{source.stem}.o" for source in sources]
    return {path: _code_bytes(path) for path in objects}


def _code_bytes(path: Path) -> int:
    sections = [line.split() for line in tool("size").ask("-A", str(path)).splitlines()]
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))


def write_inputs(
    directory: Path, inputs: Mapping[str, bytes], misalignment: int, aligned: Collection[str]
) -> None:
    """Write the assembly and the header that put these values into main RAM, by name."""
    assembly, header = ['.section .inputs, "a"'], []
    for name, value in inputs.items():
        (directory / f"{name}.input").write_bytes(value)
        assembly += [".balign 4", f".org . + {0 if name in aligned else misalignment}"]
        assembly += [f".global {name}", f'{name}: .incbin "{name}.input"']
        header.append(f"extern const uint8_t {name}[{len(value)}];")
    files = {"generated/inputs.S": assembly, "generated/inputs.h": header}
    cache.write_tree(directory, {name: "\n".join(lines) + "\n" for name, lines in files.items()})


def build_firmware(
    directory: Path, objects: Sequence[Path], headers: Sequence[Path], misalignment: int
) -> tuple[bytes, bytes]:
    """Return the contents of the ROM and of main RAM.

    Every object is linked whole, so a call into libgcc anywhere in a driver fails the build.
    """
    _gcc(
        directory,
        f"-DMISALIGNMENT={misalignment}",
        *(f"-I{folder}" for folder in (directory, *headers)),
        *(SOURCES / name for name in _FIRMWARE),
        "generated/inputs.S",
        *objects,
        *("-T", SOURCES / "firmware.ld", "-o", "firmware.elf"),
    )
    program = directory / "firmware.elf"
    return _contents(program, ".rom"), _contents(program, ".inputs")
