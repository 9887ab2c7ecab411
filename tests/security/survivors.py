"""The mutants that pass checks.CHECKS on whole cores, each named by its file and a piece of its
text, in which ``[a -> b]`` is the change."""

# What the stream cores leave out or never provoke, and the test that kills each.
KILLED_BY = {
    ("codec/rs_bit_writer.sv", "if [rst_i -> 1'b0] #2"): (
        "security/test_unit_contracts.py::"
        "test_one_cycle_of_reset_drops_what_the_bit_writer_has_in_flight"
    ),
    ("codec/rs_pack_plain.sv", "if [rst_i -> 1'b0]"): (
        "security/test_unit_contracts.py::test_reset_drops_the_beat_that_a_lane_module_is_given"
    ),
    ("codec/rs_hint_encoder.sv", "[|| (out_valid_o && !out_ready_i) -> ]"): (
        "rtl/codec/test_hints.py::test_encoder_and_its_weight_bound[1]"
    ),
    ("hash/rs_framer.sv", "open = job_i.valid [&& !job_i.trivium -> ]"): (
        "rtl/hash/test_framer.py::test_a_job_for_trivium_passes_by"
    ),
    ("hash/rs_framer.sv", "primed_q = job_i.valid [&& !job_i.trivium -> ]"): (
        "rtl/hash/test_framer.py::test_a_job_for_trivium_passes_by"
    ),
    ("hash/rs_hash_unit.sv", "busy_o = sponge.busy [|| -> &&]"): (
        "measure/test_timeline.py::test_a_unit_that_waits_for_its_first_input_is_not_busy"
        "[ml-kem-768]"
    ),
    ("memory/rs_keyring.sv", "if rst_i && [! -> ]wipe_i"): (
        "security/test_unit_contracts.py::test_the_keyring_wipes_every_word_of_an_empty_slot"
    ),
    ("memory/rs_word_unit.sv", "sent_o = [1'b0 -> 1'd1]"): (
        "security/test_unit_contracts.py::test_reset_withdraws_what_the_word_unit_has_sent"
    ),
    ("ntt/rs_ntt_engine.sv", "tag.valid = issue [&& !single -> ]"): (
        "schemes/test_ntt_block.py::test_every_operation[q=3329 arrangement=2x2 reduction=k2red]"
    ),
    ("ntt/rs_ntt_engine_row.sv", "twiddle_q = Lent [&& -> ||] mac_own_w_i"): (
        "schemes/test_ntt_block.py::test_every_operation[q=3329]"
    ),
    ("ntt/rs_ntt_pipeline.sv", "in_ready_o = waiting [< -> <=]"): (
        "security/test_unit_contracts.py::test_a_blocked_ntt_pipeline"
    ),
    ("ntt/rs_ntt_stream.sv", "fetched_q [|| out_valid_o -> ]"): (
        "rtl/ntt/test_ntt_stream.py::test_matches_kyber_py[0.0-2-4]"
    ),
    ("ntt/rs_ntt_stream.sv", "load [|| engine_busy -> ]"): (
        "measure/test_timeline.py::test_an_in_place_ntt_is_busy_between_its_streams"
    ),
    ("ntt/rs_ntt_stream.sv", "(!fetched_q [|| !out_valid_o -> ])"): (
        # It costs a cycle, and only where a late result leaves in several parts to a beat.
        "rtl/ntt/test_ntt_stream.py::test_a_loaded_job_starts_as_soon_as_a_late_result_has_left"
        "[2-4]"
    ),
}

# What no host can tell from the original, and why. These are arguments, not proofs.
EQUIVALENT = {
    ("codec/rs_bit_writer.sv", "valid_q = [1'b0 -> 1'd1]"): (
        "it writes held_q once more after the reset, and the first run writes all of that again"
    ),
    ("codec/rs_hint_encoder.sv", "idle_o = !pushed_q [&& !out_valid_o -> ]"): (
        "its output goes to the store, and a program also waits for every word on its way there"
    ),
    ("control/rs_phases.sv", "phase_o.continues [&& !fault_o -> ]"): (
        "what raised the fault stays set, and holds the restart back by itself"
    ),
    ("control/rs_slot_table.sv", "if rst_i [|| s + 1 > Slots -> ]"): (
        "slot_i is masked to the slots that exist; the term only lets synthesis drop the others"
    ),
    ("control/rs_transmitter.sv", "last_q = [1'b0 -> 1'd1]"): (
        "it is read only while sending, and opening a response loads it"
    ),
    ("control/rs_transmitter.sv", "m_last_o = [1'b0 -> 1'd1]"): (
        "tlast counts only with tvalid, which the same reset clears"
    ),
}
