// SPDX-License-Identifier: Apache-2.0
//
// Reconfigurable NTT butterfly; w is the twiddle times the reduction's scale.
//
//   forward (Cooley-Tukey):    x = a + w * b,    y = a - w * b
//   inverse (Gentleman-Sande): x = (a + b) / 2,  y = w * (a - b)
//
// With w = -zeta / 2 the inverse is FIPS 203, Algorithm 10, halved in every layer, which stands
// in for its final scaling.
//
// Latency: rs_arith_pkg::butterfly_latency cycles. twiddle_i comes one cycle after a_i and b_i,
//          straight from a register. inverse_i must hold while data is inside.
// Ranges:  every value is in [0, Q).
module rs_butterfly #(
  parameter  int unsigned              Q         = 3329,
  parameter  rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::ReduceTable,
  localparam int unsigned              Width     = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic             wipe_i,
  input  logic             inverse_i,
  input  logic [Width-1:0] a_i,
  input  logic [Width-1:0] b_i,
  input  logic [Width-1:0] twiddle_i,
  output logic [Width-1:0] x_o,
  output logic [Width-1:0] y_o
);
  localparam int unsigned MulLatency = rs_arith_pkg::mul_latency(Reduction, Q);

  logic [Width-1:0] factor, factor_q, product, half, x, y;
  logic [Width:0]   sum_q, even;

  // Both directions end in (half + product, half - product), with one term masked for the
  // inverse; so the inverse multiplies b - a, and the forward halves a + a.
  rs_mod_add #(.Q(Q), .Subtract(1'b1)) u_factor (
    .a_i  (b_i),
    .b_i  (inverse_i ? a_i : '0),
    .sum_o(factor)
  );

  rs_mod_mul #(.Q(Q), .Reduction(Reduction)) u_mul (
    .clk_i,
    .a_i      (factor_q),
    .b_i      (twiddle_i),
    .product_o(product)
  );

  // Congruent to the sum, even, and below 2Q.
  assign even = sum_q + (!sum_q[0] ? '0 : sum_q < (Width + 1)'(Q) ? (Width + 1)'(Q)
                                                                  : -(Width + 1)'(Q));

  rs_delay #(.Width(Width), .Cycles(MulLatency)) u_half (
    .clk_i,
    .clear_i(wipe_i),
    .in_i   (Width'(even >> 1)),
    .out_o  (half)
  );

  rs_mod_add #(.Q(Q)) u_x (.a_i(half), .b_i(inverse_i ? '0 : product), .sum_o(x));
  rs_mod_add #(.Q(Q), .Subtract(1'b1)) u_y (.a_i(inverse_i ? '0 : half), .b_i(product), .sum_o(y));

  always_ff @(posedge clk_i) begin
    factor_q <= factor;
    sum_q    <= {1'b0, a_i} + {1'b0, inverse_i ? b_i : a_i};
    x_o      <= x;
    y_o      <= y;
  end
endmodule
