"""Each family of schemes, described once at the level of polynomials and hashes."""
