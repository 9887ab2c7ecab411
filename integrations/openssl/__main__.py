"""Shows a TLS 1.3 handshake on the simulated `ml-kem-dsa`, in both roles.

python -m integrations.openssl DIR
"""

import argparse
import sys
from pathlib import Path
from textwrap import indent

from integrations.openssl import handshake
from integrations.openssl.build import Provider
from ringsmith import catalog
from ringsmith.errors import RingsmithError


def main(directory: Path) -> None:
    provider = Provider(catalog.compile_design(catalog.configure("ml-kem-dsa")), directory)
    for role in ("server", "client"):
        done = handshake.run(provider, role, "X25519MLKEM768", "ML-DSA-65")
        counts = ", ".join(f"{count} {name}" for name, count in done.commands.items())
        print(f"With the core in the {role}:\n{indent(done.summary, '  ')}")
        print(f"  Sent {handshake.GREETING!r}, and got back {done.reply!r}")
        print(f"  The core answered: {counts}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directory", type=Path, help="for the export, the provider and the keys")
    try:
        main(parser.parse_args().directory)
    except (RingsmithError, OSError) as error:
        print(f"ringsmith: error: {error}", file=sys.stderr)
        sys.exit(2)
