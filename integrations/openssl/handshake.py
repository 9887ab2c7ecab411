"""A TLS 1.3 handshake on loopback between two `openssl` programs, of which one uses the core."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from integrations.openssl.build import Provider
from ringsmith import toolchain
from ringsmith.errors import ToolError
from ringsmith.protocol import Operation, Status

GREETING = "ringsmith"
_PATIENCE = 600  # seconds


@dataclass(frozen=True)
class Handshake:
    summary: str  # the client's
    reply: str  # the server's, which is the greeting reversed
    commands: Counter[str]  # that the simulated core answered with OK, by operation


def environment(configuration: Path | None = None) -> dict[str, str]:
    """With no configuration, `openssl` is as it came."""
    return {**os.environ, "OPENSSL_CONF": str(configuration or os.devnull)}


def openssl(
    directory: Path, words: str, configuration: Path | None = None, given: str = ""
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [*toolchain.openssl().command, *words.split()],
        cwd=directory,
        env=environment(configuration),
        input=given,
        capture_output=True,
        text=True,
        timeout=_PATIENCE,
    )
    if done.returncode:
        raise ToolError(f"openssl {words.split()[0]} failed: {' '.join(done.stderr.split())}")
    return done


def answered(log: Path) -> Counter[str]:
    """Count the status words with OK that were read from the core."""
    found = re.findall(r"operation (\w+) status (\w+)", log.read_text(encoding="utf-8"))
    good = (int(code, 16) for code, status in found if int(status, 16) == Status.OK)
    return Counter(Operation(code).name.lower() for code in good)


def certify(directory: Path, algorithm: str) -> None:
    """Make a root, and the server's key and certificate under it, without the core."""
    new = f"req -x509 -noenc -newkey {algorithm}"
    authority = "-addext basicConstraints=critical,CA:TRUE"
    openssl(directory, f"{new} -subj /CN=root {authority} -keyout root.key -out root.crt")
    issued = "-CA root.crt -CAkey root.key -keyout server.key -out server.crt"
    openssl(directory, f"{new} -subj /CN=localhost {issued}")


def run(provider: Provider, role: str, group: str, algorithm: str) -> Handshake:
    """``role`` is that of the side with the core: "server" or "client"."""
    directory, (ours, log) = provider.directory, provider.simulated(role)
    certify(directory, algorithm)
    both = f"-tls1_3 -groups {group}"
    serve = f"s_server {both} -accept 127.0.0.1:0 -naccept 1 -rev -cert server.crt -key server.key"
    with subprocess.Popen(
        [*toolchain.openssl().command, *serve.split()],
        cwd=directory,
        env=environment(ours if role == "server" else None),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            address = _address(server)
            checks = "-CAfile root.crt -verify_return_error -verify_hostname localhost"
            connect = f"s_client {both} -connect {address} {checks} -brief -ign_eof"
            given = f"{GREETING}\nCLOSE\n"
            client = openssl(directory, connect, ours if role == "client" else None, given)
        finally:
            server.kill()
    return Handshake(client.stderr.strip(), client.stdout.strip(), answered(log))


def _address(server: subprocess.Popen[str]) -> str:
    said = []
    for line in server.stdout or ():
        if line.startswith("ACCEPT "):
            return line.split()[1]
        said.append(line.strip())
    raise ToolError(f"openssl s_server failed: {' '.join(said)}")
