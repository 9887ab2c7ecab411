// SPDX-License-Identifier: Apache-2.0
//
// Computes one butterfly of the forward or the inverse NTT, on one multiplier.
//
// With w the twiddle times the reduction's scale:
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
// Wipe:    as long as the latency, whatever comes in. x_o and y_o are zero after 1 cycle.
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

  logic [Width-1:0] factor, factor_q;  // b, or b - a
  logic [Width-1:0] product;           // w * factor
  logic [Width:0]   even;              // factor or factor + Q, whichever can be halved
  logic [Width-1:0] half;              // factor / 2, in step with the product
  logic [Width-1:0] a_late;            // a, one cycle before the product
  logic [Width-1:0] minuend_q;         // a, or zero: y is this less the product
  logic [Width-1:0] lowered_q;         // a - Q - 1, mod 2^Width
  logic [Width:0]   raw;               // x, or x - Q: in [-Q, Q)
  logic [Width-1:0] y;

  // The inverse multiplies b - a and takes the product from zero. Half of b - a, added to a, is
  // its x; so both directions end in one addition and one subtraction.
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

  assign even = {1'b0, factor_q} + (factor_q[0] ? (Width + 1)'(Q) : '0);

  rs_delay #(.Width(2 * Width), .Cycles(MulLatency)) u_beside (
    .clk_i,
    .clear_i(wipe_i),
    .in_i   ({Width'(even >> 1), a_i}),
    .out_o  ({half, a_late})
  );

  // a + addend - Q, with Q taken from a ahead of time. Written as a subtraction, it puts the
  // choice of addend in the LUTs that feed the carry chain.
  assign raw = {1'b0, lowered_q} - {1'b0, ~(inverse_i ? half : product)};

  rs_mod_add #(.Q(Q), .Subtract(1'b1)) u_y (.a_i(minuend_q), .b_i(product), .sum_o(y));

  always_ff @(posedge clk_i) begin
    factor_q  <= factor;
    minuend_q <= inverse_i ? '0 : a_late;
    lowered_q <= a_late + ~Width'(Q);
    x_o       <= raw[Width-1:0] + (raw[Width] ? Width'(Q) : '0);
    y_o       <= y;
    if (wipe_i) begin
      factor_q <= '0;
      x_o      <= '0;
      y_o      <= '0;
    end
  end
endmodule
