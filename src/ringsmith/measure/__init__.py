"""Measurements of cores, the published figures beside them, and the records of both."""
