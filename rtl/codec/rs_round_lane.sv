// SPDX-License-Identifier: Apache-2.0
//
// Adds, rounds and bounds one coefficient for rs_round.
//
// It forms other +/- x, and then computes everything that any kind of job could want of that sum:
// Power2Round, Decompose and UseHint (FIPS 204, 7.4), the encoding of z, and the bounds of
// Algorithm 7. The kind only chooses among them, in the last cycle.
//
// MakeHint (Algorithm 39) asks whether adding c t0 changes the high bits of w - c s2. Those were
// stored with it, so one Decompose is enough.
//
// Latency: 5 cycles. kind_i and the inputs listed after it come 4 cycles after the rest.
// Ranges:  x_i and other_i are in [0, Q).
// Wipe:    5 cycles. wipe_i zeroes sum_o and high_o at once.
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
  input  logic [5:0]       other_high_i,  // HighBits(other_i)
  input  logic [7:0]       kind_i,        // round_e, one-hot; zero with no beat
  input  logic             hint_i,        // for UseHint
  input  logic [19:0]      joint_code_i,  // for RoundJoint: z, from rs_response_lane,
  input  logic             joint_long_i,  // and whether it breaks its bound
  output logic [Width-1:0] sum_o,
  output logic [5:0]       high_o,        // HighBits(sum_o)
  output logic [19:0]      code_o,        // what the kind gives, as the field that encodes it
  output logic             hint_o,        // MakeHint
  output logic             reject_o       // the kind's bound is broken
);
  localparam int unsigned D = 13;  // bits dropped from t: FIPS 204, Table 1

  // Whether |r| >= bound, where r stands for r - Q above Q / 2.
  function automatic logic is_long(logic [Width-1:0] r, per_level_t bound, level_t level);
    return r >= Width'(at_level(bound, level)) && r <= Width'(at_level({3{Q}} - bound, level));
  endfunction

  // The bound on r0, and its negative in 20 bits. The three values of a per_level_t are subtracted
  // side by side: none goes below zero, so none borrows from the next.
  localparam per_level_t LowAbove = Gamma2 - Beta;
  localparam per_level_t LowBelow = {3{32'd1 << 20}} - LowAbove;

  // ---- Cycles 1 and 2: the sum.
  logic [Width-1:0] sum;

  rs_mod_add_sub #(.Q(Q)) u_sum (.clk_i, .subtract_i, .a_i(other_i), .b_i(x_i), .sum_o(sum));

  // ---- Cycles 3 and 4: every function of it.
  logic [Width-1:0]   sum_q, sum_q2;
  logic [5:0]         high, hinted, old_high;
  logic signed [19:0] low;
  logic [Width-1:0]   lifted_q;
  logic [19:0]        response_q;
  logic               x_long, sum_long_q, low_long;

  rs_decompose #(.Q(Q), .Gamma2(Gamma2)) u_decompose (
    .clk_i, .level_i, .hint_i,
    .r_i     (sum),
    .high_o  (high),
    .low_o   (low),
    .hinted_o(hinted)
  );

  rs_delay #(.Width($bits({old_high, x_long})), .Cycles(4)) u_beside (
    .clk_i,
    .clear_i(wipe_i),
    .in_i   ({other_high_i, is_long(x_i, Gamma2, level_i)}),
    .out_o  ({old_high, x_long})
  );

  always_ff @(posedge clk_i) begin
    sum_q      <= sum;
    sum_q2     <= sum_q;
    // Power2Round (Algorithm 35). The high bits of this are r1, and its low bits inverted are
    // 2^(D-1) - r0, which is how a secret key encodes t0.
    lifted_q   <= sum_q + Width'(2 ** (D - 1) - 1);
    // A signature encodes Gamma1 - z. A short z is negative just when its top bit is set.
    response_q <= 20'(at_level(sum_q[Width-1] ? Gamma1 + {3{Q}} : Gamma1, level_i)) - sum_q[19:0];
    sum_long_q <= is_long(sum_q, Gamma1 - Beta, level_i);
  end

  // ---- Cycle 5: the kind chooses.
  assign low_long = low >= signed'(20'(at_level(LowAbove, level_i))) ||
                    low <= signed'(20'(at_level(LowBelow, level_i)));

  always_ff @(posedge clk_i) begin
    code_o   <= (kind_i[RoundHigh]     ? 20'(high)                  : '0) |
                (kind_i[RoundUseHint]  ? 20'(hinted)                : '0) |
                (kind_i[RoundPower2]   ? 20'(lifted_q[Width-1:D])   : '0) |
                (kind_i[RoundRest]     ? {7'd0, ~lifted_q[D-1:0]}   : '0) |
                (kind_i[RoundResponse] ? response_q                 : '0) |
                (kind_i[RoundJoint]    ? joint_code_i               : '0);
    hint_o   <= high != old_high;
    reject_o <= (kind_i[RoundResponse] && sum_long_q) ||               // line 23: z
                (kind_i[RoundLow] && low_long) ||                      // line 23: r0
                (kind_i[RoundJoint] && (joint_long_i || low_long)) ||  // line 23: both
                (kind_i[RoundHint] && x_long);                         // line 28: c t0
    sum_o    <= wipe_i ? '0 : sum_q2;
    high_o   <= wipe_i ? '0 : high;
  end
endmodule
