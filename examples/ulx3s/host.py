"""Makes a key, encapsulates and decapsulates on the board, and checks each with kyber-py.

The manifest tells the level and the operations. kyber-py stands in for any that the core lacks.
"""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import serial
from kyber_py import ml_kem

BAUD = 1_000_000
END, ESCAPE = b"\xc0", b"\xdb"
_WORD_BYTES = 8


class BoardError(Exception):
    pass


class Board:
    """Commands in SLIP frames. Every layout comes from the export's manifest."""

    def __init__(self, line: serial.Serial, manifest: Path) -> None:
        self._line, self.manifest = line, json.loads(manifest.read_bytes())
        self._tag = int.from_bytes(os.urandom(2))
        # End whatever an earlier host left unfinished. Its answer has another tag, and is skipped.
        line.reset_input_buffer()
        line.write(END)
        self._receive()

    def run(self, name: str, **values: bytes) -> dict[str, bytes]:
        command = self.manifest["commands"][name]
        self._tag = self._tag % 0xFFFF + 1
        header = {
            "operation": command["code"],
            "parameter_set": self.manifest["parameter_set"],
            "key_source": command["key_source"],
            "tag": self._tag,
        }
        word = sum(value << self.manifest["header"][f]["shift"] for f, value in header.items())
        packet = word.to_bytes(_WORD_BYTES, "little")
        packet += b"".join(values[field["name"]] for field in command["request"])
        self._line.write(packet.replace(ESCAPE, b"\xdb\xdd").replace(END, b"\xdb\xdc") + END)

        answer, payload = self._receive()
        while answer["tag"] != self._tag:
            answer, payload = self._receive()
        names = {code: status for status, code in self.manifest["statuses"].items()}
        if (status := names.get(answer["status"], hex(answer["status"]))) != "OK":
            raise BoardError(f"{name}: the core answered {status}")
        if len(payload) != answer["payload_bytes"]:
            raise BoardError(f"{name}: the response was cut short")
        return {f["name"]: payload[f["offset"] :][: f["size"]] for f in command["response"]}

    def _receive(self) -> tuple[dict[str, Any], bytes]:
        frame = self._line.read_until(END)
        if not frame.endswith(END):
            raise BoardError("the board does not answer")
        packet = frame[:-1].replace(b"\xdb\xdc", END).replace(b"\xdb\xdd", ESCAPE)
        word = int.from_bytes(packet[:_WORD_BYTES], "little")
        layout = self.manifest["status_word"].items()
        answer = {name: word >> at["shift"] & (1 << at["bits"]) - 1 for name, at in layout}
        return answer, packet[_WORD_BYTES:]


def exchange(board: Board) -> list[str]:
    """Return the operations that the board has, once all have given the right answers."""
    commands = board.manifest["commands"]
    reference = getattr(ml_kem, board.manifest["scheme"].upper().replace("-", "_"))
    seed = os.urandom(64)
    public_key, secret_key = reference.key_derive(seed)
    if "keygen" in commands:
        keys = board.run("keygen", randomness=seed)
        if keys != {"public_key": public_key, "secret_key": secret_key}:
            raise BoardError("the keys differ from kyber-py's")
    secret, ciphertext = reference.encaps(public_key)
    answers = []
    if "encaps" in commands:
        answers.append(board.run("encaps", public_key=public_key, randomness=os.urandom(32)))
        ciphertext = answers[0]["ciphertext"]
        secret = reference.decaps(secret_key, ciphertext)
    if "decaps_seed" in commands:
        answers.append(board.run("decaps_seed", ciphertext=ciphertext, seed=seed))
    elif "decaps" in commands:
        answers.append(board.run("decaps", ciphertext=ciphertext, secret_key=secret_key))
    if any(answer["shared_secret"] != secret for answer in answers):
        raise BoardError("the shared secret differs from kyber-py's")
    return [name for name in ("keygen", "encaps", "decaps") if name in commands]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", help="such as /dev/ttyUSB0 or COM3")
    parser.add_argument("manifest", type=Path, help="core/manifest.json, as build.py left it")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for each response")
    arguments = parser.parse_args()
    try:
        with serial.Serial(arguments.port, BAUD, timeout=arguments.timeout) as port:
            *others, last = exchange(Board(port, arguments.manifest))
    except (BoardError, OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    print(f"{', '.join(others)} and {last} agree" if others else f"{last} agrees", "with kyber-py")
