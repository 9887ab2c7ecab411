// SPDX-License-Identifier: Apache-2.0
//
// One coefficient of rs_round: the sum that a kind of job names, its rounding (FIPS 204, 7.4), and
// the bounds of Algorithm 7. MakeHint compares the sum's high bits with those kept beside w.
//
// Latency: 5 cycles. kind_i and hint_i come 4 cycles after the rest; kind_i is one-hot.
// Ranges:  x_i and other_i are in [0, Q).
module rs_round_lane
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 8380417,
  parameter  per_level_t  Gamma1 = {3{32'd131072}},
  parameter  per_level_t  Gamma2 = {3{32'd95232}},
  parameter  per_level_t  Beta   = {3{32'd78}},
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic             wipe_i,
  input  level_t           level_i,
  input  logic             subtract_i,
  input  logic [Width-1:0] x_i,
  input  logic [Width-1:0] other_i,
  input  logic [5:0]       other_high_i,
  input  logic [6:0]       kind_i,
  input  logic             hint_i,
  output logic [Width-1:0] sum_o,
  output logic [5:0]       high_o,
  output logic [19:0]      code_o,
  output logic             hint_o,
  output logic             reject_o
);
  localparam int unsigned D = 13;

  function automatic logic is_long(logic [Width-1:0] r, per_level_t bound, level_t level);
    return r >= Width'(at_level(bound, level)) && r <= Width'(at_level({3{Q}} - bound, level));
  endfunction

  // The values of a per_level_t are added and subtracted side by side.
  localparam per_level_t LowAbove = Gamma2 - Beta;
  localparam per_level_t LowBelow = {3{32'd1 << 20}} - LowAbove;

  logic [Width-1:0]   sum, sum_late, lifted_q;
  logic signed [19:0] low;
  logic [19:0]        response_q;
  logic [5:0]         high, hinted, old_high;
  logic               x_long, sum_long_q;
  logic [Width-1:0]   sum_q;

  rs_mod_add_sub #(.Q(Q)) u_sum (.clk_i, .subtract_i, .a_i(other_i), .b_i(x_i), .sum_o(sum));

  rs_decompose #(.Q(Q), .Gamma2(Gamma2)) u_decompose (
    .clk_i, .level_i, .hint_i,
    .r_i     (sum),
    .high_o  (high),
    .low_o   (low),
    .hinted_o(hinted)
  );

  rs_delay #(.Width(7), .Cycles(4)) u_beside (
    .clk_i,
    .clear_i(wipe_i),
    .in_i   ({other_high_i, is_long(x_i, Gamma2, level_i)}),
    .out_o  ({old_high, x_long})
  );

  always_ff @(posedge clk_i) begin
    {sum_q, sum_late} <= {sum, sum_q};
    // Power2Round: the high bits of this are r1, and its low bits inverted are 2^(D-1) - r0.
    lifted_q   <= sum_q + Width'(2 ** (D - 1) - 1);
    // Gamma1 - z. A short z is negative just when its top bit is set.
    response_q <= 20'(at_level(sum_q[Width-1] ? Gamma1 + {3{Q}} : Gamma1, level_i)) - sum_q[19:0];
    sum_long_q <= is_long(sum_q, Gamma1 - Beta, level_i);

    code_o   <= (kind_i[RoundHigh] ? 20'(high) : '0) | (kind_i[RoundUseHint] ? 20'(hinted) : '0) |
                (kind_i[RoundPower2] ? 20'(lifted_q[Width-1:D]) : '0) |
                (kind_i[RoundRest] ? {7'd0, ~lifted_q[D-1:0]} : '0) |
                (kind_i[RoundResponse] ? response_q : '0);
    hint_o   <= high != old_high;
    reject_o <= (kind_i[RoundResponse] && sum_long_q) || (kind_i[RoundHint] && x_long) ||
                (kind_i[RoundLow] && (low >= signed'(20'(at_level(LowAbove, level_i))) ||
                                      low <= signed'(20'(at_level(LowBelow, level_i)))));
    {sum_o, high_o} <= wipe_i ? '0 : {sum_late, high};
  end
endmodule
