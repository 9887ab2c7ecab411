// SPDX-License-Identifier: Apache-2.0
//
// The halving, which is x of the inverse rs_butterfly: the residue whose double is a + b.
module rs_prove_halve
  import rs_arith_pkg::*;
#(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input logic             clk_i,
  input logic [Width-1:0] a_i,
  input logic [Width-1:0] b_i,
  input logic [Width-1:0] twiddle_i
);
  localparam logic [Width:0] Modulus = (Width + 1)'(Q);
  localparam int unsigned    Latency = butterfly_latency(ReduceTable, Q);

  logic [Width:0]   sum;
  logic [Width-1:0] x_o;
  logic             known_o;

  rs_butterfly #(.Q(Q)) u_dut (.*, .wipe_i(1'b0), .inverse_i(1'b1), .y_o());

  rs_rule_later #(.Width(Width + 1), .Cycles(Latency)) u_later (
    .*, .in_i({1'b0, a_i} + b_i), .out_o(sum)
  );

  always_comb begin
    assume (a_i < Modulus && b_i < Modulus);
    Halve_A: assert (!known_o || (x_o < Modulus && {x_o, 1'b0} % Modulus == sum % Modulus));
  end
endmodule
