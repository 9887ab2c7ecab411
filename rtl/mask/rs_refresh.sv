// SPDX-License-Identifier: Apache-2.0
//
// Adds one mask to both XOR shares of a value, into a register of each domain. A gadget: the
// domains do not meet, but they share the mask.
//
// Latency: 1 cycle.
// Wipe:    1 cycle with step_i high and pass_i low.
module rs_refresh #(
  parameter int unsigned Width = 8
) (
  input  logic                  clk_i,
  input  logic                  step_i,  // else the registers hold
  input  logic [1:0]            pass_i,  // for each domain; else its register takes zero
  input  logic [1:0][Width-1:0] in_i,
  input  logic [Width-1:0]      random_i,
  output logic [1:0][Width-1:0] out_o
);
  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [Width-1:0] share_q;

    always_ff @(posedge clk_i) if (step_i) share_q <= pass_i[d] ? in_i[d] ^ random_i : '0;

    assign out_o[d] = share_q;
  end
endmodule
