"""From a design to files and figures: export, synthesis, place and route."""
