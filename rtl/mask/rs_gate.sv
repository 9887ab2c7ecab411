// SPDX-License-Identifier: Apache-2.0
//
// Opens a value: the only place where XOR shares are recombined. A gadget.
//
// Logic that merely ignores a wire still glitches with it. So each share first passes a register
// that is zero unless this very value is to be opened. The shares are refreshed on the way, and
// then tell nothing beyond their sum.
//
// Latency: 1 cycle, then one gate.
// Wipe:    1 cycle with step_i high and pass_i low.
module rs_gate #(
  parameter int unsigned Width = 8
) (
  input  logic                  clk_i,
  input  logic                  step_i,  // else the output holds
  input  logic [1:0]            pass_i,  // both to open; one alone lets its share through
  input  logic [1:0][Width-1:0] in_i,
  input  logic [Width-1:0]      random_i,
  output logic [Width-1:0]      out_o
);
  logic [1:0][Width-1:0] shares;

  rs_refresh #(.Width(Width)) u_shares (.clk_i, .step_i, .pass_i, .in_i, .random_i, .out_o(shares));

  assign out_o = shares[0] ^ shares[1];
endmodule
