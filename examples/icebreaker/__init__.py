"""Makes this a package, so that mypy can tell its build.py from that of the ULX3S."""
