// SPDX-License-Identifier: Apache-2.0
//
// Decompose (FIPS 204, Algorithm 36) and UseHint (Algorithm 40). The top six bits of r give a
// quotient by 2 * Gamma2 that is right or one short; one comparison settles which.
//
// Latency: 2 cycles, whatever the data. hinted_o is combinational from hint_i.
// Ranges:  r_i is in [0, Q); low_o is in [-Gamma2, Gamma2].
module rs_decompose
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 8380417,
  parameter  per_level_t  Gamma2 = {3{32'd95232}},
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic               clk_i,
  input  level_t             level_i,
  input  logic [Width-1:0]   r_i,
  output logic [5:0]         high_o,
  output logic signed [19:0] low_o,
  input  logic               hint_i,
  output logic [5:0]         hinted_o
);
  localparam int unsigned Shift = Width - 6;

  typedef struct packed {
    logic [5:0]  quotient;
    logic [19:0] multiple;
  } guess_t;

  function automatic guess_t [63:0] guesses(int unsigned gamma2);
    for (int i = 0; i < 64; i++) begin
      int unsigned quotient = ((i << Shift) + gamma2 - 1) / (2 * gamma2);
      guesses[i] = '{quotient: 6'(quotient), multiple: 20'(quotient * 2 * gamma2)};
    end
  endfunction

  // The number of high parts, less `fewer`.
  function automatic per_level_t parts(int unsigned fewer);
    for (int l = 0; l < 3; l++) parts[l] = (Q - 1) / (2 * Gamma2[l]) - fewer;
  endfunction

  localparam per_level_t Parts = parts(0);
  localparam per_level_t Top   = parts(1);

  for (genvar l = 0; l < 3; l++) begin : gen_level
    guess_t own;

    if (Parts[l] * 2 * Gamma2[l] != Q - 1 || 2 * Gamma2[l] < 2 ** Shift ||
        Gamma2[l] + 2 ** Shift >= 2 ** 19) begin : gen_check
      $fatal(1, "rs_decompose: Gamma2 = %0d does not suit Q = %0d", Gamma2[l], Q);
    end

    if (l > 0 && Gamma2[l] == Gamma2[(l+2)%3]) begin : gen_shared
      assign own = gen_level[l-1].own;
    end else begin : gen_own
      rs_rom #(.Width($bits(guess_t)), .Depth(64), .Words(guesses(Gamma2[l]))) u_guess (
        .addr_i(r_i[Width-1:Shift]),
        .data_o(own)
      );
    end
  end

  guess_t             guess;
  logic signed [19:0] gamma2, rest_q;  // in (-Gamma2, Gamma2 + 2^Shift)
  logic [5:0]         top, quotient_q;
  logic               over, wraps;

  assign guess  = level_i[1] ? gen_level[2].own :
                  level_i[0] ? gen_level[1].own : gen_level[0].own;
  assign gamma2 = 20'(at_level(Gamma2, level_i));
  assign top    = 6'(at_level(Top, level_i));
  assign over   = rest_q > gamma2;
  // Algorithm 36, line 3.
  assign wraps  = quotient_q == 6'(at_level(Parts, level_i)) || (over && quotient_q == top);

  always_ff @(posedge clk_i) begin
    quotient_q <= guess.quotient;
    rest_q     <= r_i[19:0] - guess.multiple;
    high_o     <= wraps ? '0 : quotient_q + 6'(over);
    low_o      <= rest_q - ((over ? gamma2 << 1 : '0) | 20'(wraps));
  end

  assign hinted_o = !hint_i   ? high_o :
                    low_o > 0 ? (high_o == top ? '0 : high_o + 1'b1) :
                                (high_o == '0 ? top : high_o - 1'b1);
endmodule
