"""Measures many configurations from one sweep file, and reports on them."""
