// SPDX-License-Identifier: Apache-2.0
//
// One step of a reduction keeps the value mod Q: to_i is from_i of Cycles cycles before, less a
// multiple of Q. times_i names that multiple to within Doubt, which spares the solver a division; a
// wrong guess can only fail the proof. known_o says that a pipeline has filled as far as this step.
module rs_rule_step #(
  parameter int unsigned Q      = 3329,
  parameter int unsigned Width  = 32,
  parameter int unsigned Cycles = 1,
  parameter longint      Doubt  = 32
) (
  input  logic                    clk_i,
  input  logic                    known_i,
  input  logic signed [Width-1:0] from_i,
  input  logic signed [Width-1:0] times_i,
  input  logic signed [Width-1:0] to_i,
  output logic                    known_o
);
  logic signed [Width-1:0] rest, earlier, change;
  logic                    filled, known, multiple;

  // times_i * Q by signed binary digits, of which these moduli have few.
  always_comb begin
    rest = from_i;
    for (int digits = Q, at = 0; digits != 0; digits /= 2, at++) begin
      if (digits % 4 == 1) rest -= times_i << at;
      if (digits % 4 == 3) rest += times_i << at;
      if (digits % 4 == 3) digits++;
    end
  end

  rs_rule_later #(.Width(Width + 1), .Cycles(Cycles)) u_later (
    .clk_i, .in_i({known_i, rest}), .out_o({known, earlier}), .known_o(filled)
  );

  assign known_o = filled && known;
  assign change  = earlier - to_i;

  always_comb begin
    multiple = 1'b0;
    for (longint m = -Doubt; m <= Doubt; m++) multiple |= change == Width'(m * longint'(Q));
    Congruent_A: assert (!known_o || multiple);
  end
endmodule
