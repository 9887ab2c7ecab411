"""The checks of a masked core: ``shares``, ``probing`` and ``leakage``. docs/leakage.md has the
method."""
