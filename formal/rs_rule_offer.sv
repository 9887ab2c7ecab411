// SPDX-License-Identifier: Apache-2.0
//
// An offer holds, unchanged, until it is taken. Asserted of an output, or assumed of an input.
module rs_rule_offer #(
  parameter int unsigned Width   = 8,
  parameter bit          Assumed = 1'b0
) (
  input logic             clk_i,
  input logic             rst_i,
  input logic             valid_i,
  input logic             ready_i,
  input logic [Width-1:0] data_i
);
  logic [Width-1:0] data_q;
  logic             waiting_q, holds;

  always_ff @(posedge clk_i) {waiting_q, data_q} <= {valid_i && !ready_i && !rst_i, data_i};

  assign holds = rst_i || !waiting_q || (valid_i && data_i == data_q);

  if (Assumed) begin : gen_assume
    always_comb assume (holds);
  end else begin : gen_assert
    always_comb OfferHolds_A: assert (holds);
  end
endmodule
