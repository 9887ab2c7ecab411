// SPDX-License-Identifier: Apache-2.0
//
// Decompose (FIPS 204, Algorithm 36) and UseHint (Algorithm 40). The top six bits of r give a
// quotient by 2 * Gamma2 that is right or one short; one comparison settles which.
//
// Latency: 2 cycles, whatever the data. hinted_o is combinational from hint_i.
// Ranges:  r_i is in [0, Q); low_o is in [-Gamma2, Gamma2].
module rs_decompose #(
  parameter  int unsigned Q      = 8380417,
  parameter  int unsigned Gamma2 = 95232,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic               clk_i,
  input  logic [Width-1:0]   r_i,
  output logic [5:0]         high_o,
  output logic signed [19:0] low_o,
  input  logic               hint_i,
  output logic [5:0]         hinted_o
);
  localparam int unsigned Alpha = 2 * Gamma2;
  localparam int unsigned M     = (Q - 1) / Alpha;
  localparam int unsigned Shift = Width - 6;

  if (M * Alpha != Q - 1 || Alpha < 2 ** Shift || Gamma2 + 2 ** Shift >= 2 ** 19) begin : gen_check
    $fatal(1, "rs_decompose: Gamma2 = %0d does not suit Q = %0d", Gamma2, Q);
  end

  typedef struct packed {
    logic [5:0]  quotient;
    logic [19:0] multiple;
  } guess_t;

  function automatic guess_t [63:0] guesses();
    for (int i = 0; i < 64; i++) begin
      int unsigned quotient = ((i << Shift) + Gamma2 - 1) / Alpha;
      guesses[i] = '{quotient: 6'(quotient), multiple: 20'(quotient * Alpha)};
    end
  endfunction

  guess_t             guess;
  logic signed [19:0] rest_q;  // in (-Gamma2, Gamma2 + 2^Shift)
  logic [5:0]         quotient_q;
  logic               over, wraps;

  rs_rom #(.Width($bits(guess_t)), .Depth(64), .Words(guesses())) u_guess (
    .addr_i(r_i[Width-1:Shift]),
    .data_o(guess)
  );

  assign over  = rest_q > signed'(20'(Gamma2));
  assign wraps = quotient_q == 6'(M) || (over && quotient_q == 6'(M - 1));  // line 3

  always_ff @(posedge clk_i) begin
    quotient_q <= guess.quotient;
    rest_q     <= r_i[19:0] - guess.multiple;
    high_o     <= wraps ? '0 : quotient_q + 6'(over);
    low_o      <= rest_q - ((over ? 20'(Alpha) : '0) | 20'(wraps));
  end

  assign hinted_o = !hint_i   ? high_o :
                    low_o > 0 ? (high_o == 6'(M - 1) ? '0 : high_o + 1'b1) :
                                (high_o == '0 ? 6'(M - 1) : high_o - 1'b1);
endmodule
