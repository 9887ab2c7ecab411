// SPDX-License-Identifier: Apache-2.0
//
// The first cycle is a reset. Nothing is assumed of the state before it, and more may follow.
module rs_rule_reset (
  input logic clk_i,
  input logic rst_i
);
  logic started_q = 1'b0;

  always_ff @(posedge clk_i) started_q <= 1'b1;

  always_comb assume (started_q || rst_i);
endmodule
