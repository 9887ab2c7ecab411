// SPDX-License-Identifier: Apache-2.0
//
// Turns the host's fields into pairs of XOR shares, on their way into the store. It is the end of
// the port: only its registers and its buffer ever hold a secret that was sent in the clear.
//
// Its jobs cut the fields into runs. A public run passes at once. A secret one is held until the
// end of its field, where a last job gives it out: with each word of the mask, if the command is
// `shared`, and else with zeros. Every pair is refreshed, so the store always gets new shares.
//
// In the clear no mask parts one field from the next, so the held words wait until the last field
// has come. A job therefore names a run for each form of the command.
//
// Latency:    3 cycles.
// Throughput: 1 word a cycle. Neither side can be stalled.
// Ranges:     a run has 2 to MaxWords words, and fewer than Depth - 2 are held. No public word
//             follows a field that holds a secret.
// Wipe:       Depth + 3 cycles; the output is zero after 3.
module rs_sharer
  import rs_job_pkg::*;
#(
  parameter int unsigned MaxWords = 256,
  parameter int unsigned Depth    = 256
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  input  word_t       random_i,
  input  logic        shared_i,  // the command's header has that bit
  input  share_job_t  job_i,
  output logic        done_o,
  input  logic        in_valid_i,
  input  word_t       in_data_i,
  output logic        out_valid_o,
  output word_t [1:0] out_data_o,
  output logic        idle_o     // no word is on its way
);
  // ---- The first job comes a cycle after the first word can.
  word_t      word_q;
  logic       valid_q;
  share_run_t run;
  logic       pairs, step;

  assign run   = shared_i ? job_i.shared : job_i.clear;
  assign pairs = run.kind == SharePair;
  assign step  = job_i.valid && (valid_q || (pairs && !shared_i));

  rs_job_counter #(.MaxBeats(MaxWords)) u_words (
    .clk_i, .rst_i, .done_o, .beats_i(run.words), .step_i(step)
  );

  // ---- The domains part here. Each of the two registers is zero unless the word is its own.
  word_t field_q, mask_q;
  logic  passes_q, holds_q, pairs_q;

  always_ff @(posedge clk_i) begin
    word_q      <= in_valid_i && !rst_i ? in_data_i : '0;
    valid_q     <= in_valid_i;

    field_q     <= pairs ? '0 : word_q;
    mask_q      <= pairs ? word_q : '0;
    passes_q    <= step && run.kind == SharePass;
    holds_q     <= step && run.kind == ShareHold;
    pairs_q     <= step && pairs;

    out_valid_o <= passes_q || pairs_q;
    if (rst_i) begin
      valid_q     <= 1'b0;
      passes_q    <= 1'b0;
      holds_q     <= 1'b0;
      pairs_q     <= 1'b0;
      out_valid_o <= 1'b0;
    end
  end

  assign idle_o = !valid_q && !passes_q && !pairs_q && !out_valid_o;

  word_t held;
  logic  held_valid, unused_room;

  rs_fifo #(.Width(64), .Depth(Depth)) u_held (
    .clk_i, .rst_i, .wipe_i,
    .room_o     (unused_room),
    .push_i     (holds_q),
    .push_data_i(field_q),
    .out_valid_o(held_valid),
    .out_ready_i(pairs_q),
    .out_data_o (held)
  );

  rs_refresh #(.Width(64)) u_shares (
    .clk_i, .random_i,
    .step_i(1'b1),
    .pass_i({2{passes_q || (pairs_q && held_valid)}}),
    .in_i  ({mask_q, pairs_q ? held : field_q}),
    .out_o (out_data_o)
  );

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  WordHasJob_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 valid_q |-> job_i.valid && (shared_i || !pairs));
  PairIsHeld_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 pairs_q |-> held_valid);
`endif
endmodule
