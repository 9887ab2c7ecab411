"""Ways from other software to a core. They are not in the wheel."""
