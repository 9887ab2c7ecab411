// SPDX-License-Identifier: Apache-2.0
//
// Lets a hash unit answer the host directly, in a command that sends nothing else. It lies on the
// word unit's way to the host. A digest thus passes no memory, and may have any length.
//
// Latency:    none, but the first word of a digest waits a cycle, so that sent_o is ahead of it.
// Throughput: 1 word a cycle.
// Wipe:       1 cycle of rst_i, after which out_data_o is in_data_i.
module rs_digest_answer
  import rs_job_pkg::*;
(
  input  logic  clk_i,
  input  logic  rst_i,
  input  logic  in_valid_i,
  output logic  in_ready_o,
  input  word_t in_data_i,
  input  logic  digest_valid_i,
  output logic  digest_ready_o,
  input  word_t digest_data_i,
  output logic  out_valid_o,
  input  logic  out_ready_i,
  output word_t out_data_o,
  output logic  sent_o  // a digest has been on offer since reset
);
  assign in_ready_o     = out_ready_i;
  assign digest_ready_o = out_ready_i && sent_o;
  assign out_valid_o    = sent_o ? digest_valid_i : in_valid_i;
  assign out_data_o     = sent_o ? digest_data_i : in_data_i;

  always_ff @(posedge clk_i) sent_o <= (sent_o || digest_valid_i) && !rst_i;
endmodule
