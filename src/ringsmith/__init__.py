"""FPGA cores for lattice-based cryptography, and the tool that builds and measures them."""
