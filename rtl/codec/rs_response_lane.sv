// SPDX-License-Identifier: Apache-2.0
//
// Parts one coefficient of c (s2 + 512 s1) into c s2 and c s1, and makes z = y + c s1 of the
// second, for rs_round (FIPS 204, Algorithm 7, lines 18 to 20 and 23).
//
// Both products are at most Beta in size, which is below 256. So with 256 added to each they are
// the two digits of x in base 512, and one inverse NTT serves both.
//
// Latency: 1 cycle to low_o, which then passes a short sum; 6 cycles to code_o and long_o.
// Ranges:  x_i, y_i and low_o are in [0, Q), and y_i stands for a value in (-Gamma1, Gamma1].
// Wipe:    6 cycles.
module rs_response_lane
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 8380417,
  parameter  per_level_t  Gamma1 = {3{32'd131072}},
  parameter  per_level_t  Beta   = {3{32'd78}},
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic             clk_i,
  input  level_t           level_i,
  input  logic [Width-1:0] x_i,
  input  logic [Width-1:0] y_i,     // 1 cycle after x_i
  output logic [Width-1:0] low_o,   // c s2
  output logic [19:0]      code_o,  // Gamma1 - z, as a signature encodes it
  output logic             long_o   // |z| >= Gamma1 - Beta
);
  localparam int unsigned Digit = 9;  // bits
  localparam int unsigned Half  = 2 ** (Digit - 1);
  localparam int unsigned Bias  = Half + (Half << Digit);

  // Gamma1 - z is (Gamma1 + Half - y) - (c s1 + Half). It is in [-Beta, 2 Gamma1 + Beta), so in 21
  // bits a negative one is larger than any other.
  localparam per_level_t Start = Gamma1 + {3{Half}};
  localparam per_level_t Above = Gamma1 + Gamma1 - Beta;

  if (most(Beta) >= Half) begin : gen_check_beta
    $fatal(1, "rs_response_lane: Beta must be below %0d, got %0d", Half, most(Beta));
  end

  logic [1:0][Digit-1:0] digits_q;
  logic [Digit-1:0]      high_q;
  logic [20:0]           mask_q, code_q;
  logic                  long_d;

  assign low_o  = digits_q[0][Digit-1] ? Width'(digits_q[0][Digit-2:0]) :
                                         Width'(Q - Half) + Width'(digits_q[0][Digit-2:0]);
  assign long_d = code_q <= 21'(at_level(Beta, level_i)) || code_q >= 21'(at_level(Above, level_i));

  // A short value is negative just when its top bit is set.
  always_ff @(posedge clk_i) begin
    digits_q <= x_i[2*Digit-1:0] + (2 * Digit)'(x_i[Width-1] ? Bias - Q : Bias);

    high_q   <= digits_q[1];
    mask_q   <= 21'(at_level(y_i[Width-1] ? Start + {3{Q}} : Start, level_i)) - y_i[20:0];

    code_q   <= mask_q - 21'(high_q);
  end

  rs_delay #(.Width(21), .Cycles(3)) u_results (
    .clk_i,
    .clear_i(1'b0),
    .in_i   ({long_d, code_q[19:0]}),
    .out_o  ({long_o, code_o})
  );

  logic unused;  // copies of the sign, less one
  assign unused = ^{x_i[Width-2:2*Digit], y_i[Width-2:21]};
endmodule
