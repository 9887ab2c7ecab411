// SPDX-License-Identifier: Apache-2.0
//
// The shift-add, Montgomery and Barrett reductions, for every input up to (Q - 1)^2, by steps that
// keep the value mod Q. Montgomery's ends in out_o * 2^Width, which undoes its scale.
module rs_prove_reduce
  import rs_arith_pkg::*;
#(
  parameter  int unsigned Q         = 3329,
  parameter  reduction_e  Reduction = ReduceBarrett,
  localparam int unsigned Width     = $clog2(Q)
) (
  input logic               clk_i,
  input logic [2*Width-1:0] in_i
);
  localparam int unsigned Wide  = 2 * Width + 4;  // so that no sum or product below wraps
  localparam int unsigned Folds = rs_reduce_pkg::fold_count(Q);
  localparam int unsigned Steps = Reduction == ReduceShiftAdd ? Folds + 1 : 1;
  localparam int unsigned Last  = reduce_latency(Reduction, Q) - (Steps > 1 ? Steps - 1 : 2);

  typedef logic signed [Wide-1:0] value_t;

  value_t           from[Steps], times[Steps], to[Steps], in, out;
  logic [Steps:0]   known;
  logic [Width-1:0] out_o;

  rs_reduce #(.Q(Q), .Reduction(Reduction)) u_dut (.*);

  assign {in, out} = {value_t'(in_i), value_t'(out_o)};

  if (Reduction == ReduceShiftAdd) begin : gen_shift_add
    for (genvar f = 0; f < Folds; f++) begin : gen_fold
      assign times[f]  = from[f] >> Width;
      assign to[f]     = value_t'(u_dut.gen_shift_add.u_reduce.gen_fold[f].folded_q);
      assign from[f+1] = to[f];
    end
    assign {from[0], times[Folds], to[Folds], known[0]} = {in, value_t'(0), out, 1'b1};
  end else if (Reduction == ReduceMontgomery) begin : gen_montgomery
    // Whether Q is added at the end shows two cycles in, so the step starts there.
    logic [Width-1:0] factor;
    logic             wraps;

    rs_rule_later #(.Width(Wide + Width), .Cycles(2)) u_later (
      .clk_i, .in_i({in, u_dut.gen_montgomery.u_reduce.factor}), .out_o({from[0], factor}),
      .known_o(known[0])
    );
    assign wraps    = u_dut.gen_montgomery.u_reduce.near_q[Width];
    assign to[0]    = out << Width;
    assign times[0] = value_t'({wraps ? {Wide{1'b1}} : '0, factor});
  end else begin : gen_barrett
    // Its quotient comes two cycles in, so the step starts there.
    rs_rule_later #(.Width(Wide), .Cycles(2)) u_later (
      .clk_i, .in_i(in), .out_o(from[0]), .known_o(known[0])
    );
    assign {times[0], to[0]} = {value_t'(u_dut.gen_barrett.u_reduce.quotient_q), out};
  end

  for (genvar s = 0; s < Steps; s++) begin : gen_step
    localparam int unsigned Cycles = s < Steps - 1 ? 1 : Last;

    rs_rule_step #(.Q(Q), .Width(Wide), .Cycles(Cycles)) u_step (
      .clk_i, .known_i(known[s]), .from_i(from[s]), .times_i(times[s]), .to_i(to[s]),
      .known_o(known[s+1])
    );
  end

  always_comb begin
    assume (64'(in_i) <= (64'(Q) - 1) * (64'(Q) - 1));
    Reduced_A: assert (!known[Steps] || out_o < Width'(Q));
  end
endmodule
