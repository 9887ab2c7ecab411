"""An example's top level in the simulator, behind a terminal that the host script can open."""

import ctypes
import importlib.util
import os
import select
import subprocess
import sys
import threading
import tty
from contextlib import contextmanager

from ringsmith.sim.build import build_library
from ringsmith.sim.model import Model, Settings
from support import ROOT

EXAMPLES = ROOT / "examples"


def script(example, name):
    spec = importlib.util.spec_from_file_location(name, EXAMPLES / example / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def simulator(directory, example, macros, *choices):
    """Return the manifest and the library. ``macros`` tell serial_line.cpp about the board."""
    build, harness = script(example, "build"), directory / "harness.cpp"
    defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    harness.write_text(defines + (ROOT / "tests/examples/serial_line.cpp").read_text())
    sources = build.write_sources(directory / "core", *choices)
    return directory / "core" / "manifest.json", build_library(sources, build.TOP, harness)


@contextmanager
def terminal():
    near, far = os.openpty()
    try:
        tty.setraw(far)
        yield near, os.ttyname(far)
    finally:
        os.close(near)
        os.close(far)


@contextmanager
def serial_port(library):
    """The name of a terminal whose other end is wired to the simulated board's serial pins."""
    board, stop = Model(library, Settings(seed=1)), threading.Event()

    def serve(near):
        out, count = ctypes.create_string_buffer(1 << 14), ctypes.c_int()
        while not stop.is_set():
            # A command comes in pieces. Joined, they leave the core no pause to catch up in.
            data = b""
            while select.select([near], [], [], 0.05)[0]:
                data += os.read(near, 4096)
            if data:
                board.call("rs_talk", data, len(data), out, len(out), ctypes.byref(count))
                os.write(near, out.raw[: count.value])

    with terminal() as (near, name):
        thread = threading.Thread(target=serve, args=(near,))
        thread.start()
        try:
            yield name
        finally:
            stop.set()
            thread.join()


def run_host(*arguments):
    command = [sys.executable, EXAMPLES / "ulx3s" / "host.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)
