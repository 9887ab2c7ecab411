// SPDX-License-Identifier: Apache-2.0
//
// Opens polynomials: it adds their two summands mod Q, for a unit that is not masked.
//
// The summands pass a gate side by side, so the adder sees them only when they are to be opened.
// They get no further mask. Domain 0's is a sum of fresh masks below Q with public weights, so it
// is uniform, and the two tell no more than their sum.
//
// A polynomial that is public already is `whole` in both domains, and only domain 0's passes.
//
// Latency:    2 cycles.
// Throughput: 1 beat a cycle; in_ready_o depends combinationally on out_ready_i.
// Ranges:     every value is in [0, Q).
// Wipe:       3 cycles of rst_i. out_data_o is zero unless it is valid.
module rs_summand_gate
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q     = 8380417,
  parameter  int unsigned N     = 256,
  parameter  int unsigned Lanes = 4,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  opening_job_t                     job_i,
  output logic                             done_o,
  input  logic                             in_valid_i,
  output logic                             in_ready_o,
  input  logic [1:0][Lanes-1:0][Width-1:0] in_data_i,
  output logic                             out_valid_o,
  input  logic                             out_ready_i,
  output logic [Lanes-1:0][Width-1:0]      out_data_o
);
  localparam int unsigned Bits = Lanes * Width;

  logic [1:0][Lanes-1:0][Width-1:0] summands;
  logic [Lanes-1:0][Width-1:0]      sums;
  logic                             free, offered, passed_q;

  assign free       = !out_valid_o || out_ready_i;
  assign offered    = in_valid_i && job_i.valid && !rst_i;
  assign in_ready_o = job_i.valid && free;

  rs_beat_counter #(.Beats(N / Lanes)) u_beats (
    .clk_i, .rst_i, .done_o, .step_i(in_valid_i && in_ready_o)
  );

  rs_gate #(.Width(2 * Bits)) u_gate (
    .clk_i,
    .step_i  (free),
    .pass_i  ({offered && !job_i.whole, offered}),
    .in_i    ({in_data_i[1], Bits'(0), Bits'(0), in_data_i[0]}),
    .random_i('0),
    .out_o   (summands)
  );

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    rs_mod_add #(.Q(Q)) u_sum (.a_i(summands[0][l]), .b_i(summands[1][l]), .sum_o(sums[l]));
  end

  always_ff @(posedge clk_i) begin
    if (free) begin
      passed_q    <= offered;
      out_valid_o <= passed_q;
      out_data_o  <= sums;
    end
    if (rst_i) begin
      passed_q    <= 1'b0;
      out_valid_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
