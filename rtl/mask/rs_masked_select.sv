// SPDX-License-Identifier: Apache-2.0
//
// Gives `equal` if both verdicts are 1, and else `otherwise`, all in two XOR shares.
//
// The difference of the two passes an AND with each verdict in turn, and is added to `otherwise`.
// The verdicts are never joined, so no one flipped bit can stand for both.
//
// Latency:    3 cycles, then two gates. The verdicts are read 1 and 2 cycles after the values.
// Throughput: Width bits a cycle.
// Wipe:       3 cycles.
module rs_masked_select #(
  parameter int unsigned Width = 4
) (
  input  logic                  clk_i,
  input  logic [1:0]            verdict_i,
  input  logic [1:0]            other_verdict_i,
  input  logic [1:0][Width-1:0] equal_i,
  input  logic [1:0][Width-1:0] otherwise_i,
  input  logic [4*Width-1:0]    random_i,
  output logic [1:0][Width-1:0] chosen_o
);
  logic [1:0][Width-1:0] difference_q, otherwise_q, otherwise_q2;
  logic [1:0][Width-1:0] once;  // the difference, after the first verdict

  always_ff @(posedge clk_i) begin
    difference_q <= equal_i ^ otherwise_i;
    otherwise_q  <= otherwise_i;
    otherwise_q2 <= otherwise_q;
  end

  rs_masked_and #(.Width(Width)) u_once (
    .clk_i,
    .x_i     ({{Width{verdict_i[1]}}, {Width{verdict_i[0]}}}),
    .y_i     (difference_q),
    .w_i     ('0),
    .random_i(random_i[0+:2*Width]),
    .z_o     (once)
  );

  rs_masked_and #(.Width(Width)) u_twice (
    .clk_i,
    .x_i     ({{Width{other_verdict_i[1]}}, {Width{other_verdict_i[0]}}}),
    .y_i     (once),
    .w_i     (otherwise_q2),
    .random_i(random_i[2*Width+:2*Width]),
    .z_o     (chosen_o)
  );
endmodule
