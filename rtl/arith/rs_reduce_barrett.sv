// SPDX-License-Identifier: Apache-2.0
//
// Barrett reduction. The quotient is estimated from the top Width + 2 bits: dropping the others,
// and rounding the reciprocal down, each lose less than a half, so it is at most one too small.
//
// Latency: 3 cycles.
// Scale:   1.
// Ranges:  in_i is at most (Q - 1)^2; out_o is in [0, Q).
module rs_reduce_barrett #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic               clk_i,
  input  logic [2*Width-1:0] in_i,
  output logic [Width-1:0]   out_o
);
  localparam logic [63:0] Reciprocal = 64'((128'd1 << (2 * Width + 1)) / 128'(Q));

  logic [Width+2:0] unused_fraction;
  logic [Width-1:0] quotient, quotient_q, trimmed;
  logic [Width:0]   low_q, multiple, near_q;  // the remainder is below 2Q: low bits suffice

  rs_mul_const #(.InWidth(Width + 2), .OutWidth(2 * Width + 3), .Factor(Reciprocal)) u_quotient (
    .in_i (in_i[2*Width-1:Width-2]),
    .out_o({quotient, unused_fraction})
  );

  rs_mul_const #(.InWidth(Width), .OutWidth(Width + 1), .Factor(64'(Q))) u_multiple (
    .in_i (quotient_q),
    .out_o(multiple)
  );

  rs_mod_trim #(.Q(Q)) u_trim (.in_i(near_q), .out_o(trimmed));

  always_ff @(posedge clk_i) begin
    quotient_q <= quotient;
    low_q      <= in_i[Width:0];
    near_q     <= low_q - multiple;
    out_o      <= trimmed;
  end
endmodule
