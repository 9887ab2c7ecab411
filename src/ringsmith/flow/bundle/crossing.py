"""The timing constraints of rs_core_cdc."""

from ringsmith.flow.bundle.template import render

PATHS = {kind: f"constraints/rs_cdc.{kind}" for kind in ("xdc", "sdc")}

# By clock: every register of the other clock that takes something from it.
_CROSSINGS = {
    "aclk": (
        "u_to_core.stretch_q",
        "u_to_host.u_near.meta_q",
        "u_command_queue.u_written.meta_q",
        "u_command_queue.word_q",
        "u_response_queue.u_taken.meta_q",
    ),
    "core_clk": (
        "u_to_host.stretch_q",
        "u_to_core.u_near.meta_q",
        "u_response_queue.u_written.meta_q",
        "u_response_queue.word_q",
        "u_command_queue.u_taken.meta_q",
        "u_working.meta_q",
    ),
}


def files() -> dict[str, str]:
    return {path: render(f"cdc.{kind}", crossings=_CROSSINGS) for kind, path in PATHS.items()}
