// SPDX-License-Identifier: Apache-2.0
//
// rs_mod_add, rs_mod_add_sub and rs_mod_trim against the remainder, for all residues.
module rs_prove_mod_add #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input logic             clk_i,
  input logic             subtract_i,
  input logic [Width-1:0] a_i,
  input logic [Width-1:0] b_i,
  input logic [Width:0]   in_i
);
  localparam logic [Width:0] Modulus = (Width + 1)'(Q);

  logic [Width-1:0] sum, difference, either, trimmed, sum_due, difference_due, either_due;
  logic             known_o;

  assign sum_due        = Width'((a_i + b_i) % Modulus);
  assign difference_due = Width'((a_i + Modulus - b_i) % Modulus);

  rs_mod_add #(.Q(Q)) u_add (.*, .sum_o(sum));
  rs_mod_add #(.Q(Q), .Subtract(1'b1)) u_subtract (.*, .sum_o(difference));
  rs_mod_add_sub #(.Q(Q)) u_either (.*, .sum_o(either));
  rs_mod_trim #(.Q(Q)) u_trim (.*, .out_o(trimmed));

  rs_rule_later #(.Width(Width), .Cycles(2)) u_later (
    .*, .in_i(subtract_i ? difference_due : sum_due), .out_o(either_due)
  );

  always_comb begin
    assume (a_i < Modulus && b_i < Modulus && in_i < Modulus << 1);
    Add_A: assert (sum == sum_due);
    Subtract_A: assert (difference == difference_due);
    Either_A: assert (!known_o || either == either_due);
    Trim_A: assert (trimmed == Width'(in_i % Modulus));
  end
endmodule
