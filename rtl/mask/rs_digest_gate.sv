// SPDX-License-Identifier: Apache-2.0
//
// Opens the output of a hash job, for a unit that is not masked.
//
// Until a sampler has said whether it had enough, rs_hash_unit goes on offering it words, and those
// belong to the next job, which may be secret. So the gate closes after a job's last word, and
// stays closed until the hash unit has moved on, or has dropped its words for a replay.
//
// Chi has just put each bit under a fresh mask of its own, so no further one is added here.
//
// Latency:    1 cycle.
// Throughput: 1 word a cycle; in_ready_o depends combinationally on out_ready_i.
// Wipe:       2 cycles of rst_i. out_data_o is zero unless it is valid.
module rs_digest_gate
  import rs_job_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  word_t [1:0] in_data_i,
  input  logic        in_last_i,
  output logic        enough_o,
  output logic        starved_o,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output word_t       out_data_o,
  output logic        out_last_o,
  input  logic        enough_i,
  input  logic        starved_i,
  output logic        idle_o
);
  logic closed_q;
  logic starved_q;  // the hash unit's queue is empty from the next cycle on
  logic free, take;

  assign free       = !out_valid_o || out_ready_i;
  assign in_ready_o = free && !closed_q;
  assign take       = in_valid_i && in_ready_o;
  assign enough_o   = enough_i;
  assign starved_o  = starved_i;
  assign idle_o     = !out_valid_o;

  rs_gate #(.Width(64)) u_gate (
    .clk_i,
    .step_i  (free),
    .pass_i  ({2{in_valid_i && !closed_q && !rst_i}}),
    .in_i    (in_data_i),
    .random_i('0),
    .out_o   (out_data_o)
  );

  always_ff @(posedge clk_i) begin
    starved_q <= starved_i;
    if (free) begin
      out_valid_o <= take;
      out_last_o  <= take && in_last_i;
    end
    if (take && in_last_i) closed_q <= 1'b1;
    if (enough_i || starved_q || rst_i) closed_q <= 1'b0;
    if (rst_i) out_valid_o <= 1'b0;
  end
endmodule
