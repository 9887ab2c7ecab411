// SPDX-License-Identifier: Apache-2.0
//
// product = a * b * scale mod Q, where the scale belongs to the reduction.
//
// Latency: rs_arith_pkg::mul_latency cycles. Inputs should come straight from registers.
// Ranges:  every value is in [0, Q).
module rs_mod_mul #(
  parameter  int unsigned              Q         = 3329,
  parameter  rs_arith_pkg::reduction_e Reduction = rs_arith_pkg::ReduceTable,
  localparam int unsigned              Width     = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [Width-1:0] a_i,
  input  logic [Width-1:0] b_i,
  output logic [Width-1:0] product_o
);
  logic [2*Width-1:0] product_q;

  if (Width <= 18) begin : gen_narrow
    always_ff @(posedge clk_i) product_q <= a_i * b_i;
  end else begin : gen_wide
    // Too wide for one multiplier block: add the partial products in a cycle of their own.
    logic [Width+16:0]   lower_q;
    logic [2*Width-18:0] upper_q;

    always_ff @(posedge clk_i) begin
      lower_q   <= a_i * b_i[16:0];
      upper_q   <= a_i * b_i[Width-1:17];
      product_q <= {upper_q + (2 * Width - 17)'(lower_q[Width+16:17]), lower_q[16:0]};
    end
  end

  rs_reduce #(.Q(Q), .Reduction(Reduction)) u_reduce (.clk_i, .in_i(product_q), .out_o(product_o));
endmodule
