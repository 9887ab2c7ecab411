// SPDX-License-Identifier: Apache-2.0
//
// sum = a0 * b0 + a1 * b1 + c mod Q, with one reduction. Each addition follows a multiplier's
// register, so that it can sit in the same DSP block.
//
// Latency: 7 cycles. c_i comes one cycle after the others.
// Ranges:  every value is in [0, Q).
module rs_mac_dot #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                  clk_i,
  input  logic [1:0][Width-1:0] a_i,
  input  logic [1:0][Width-1:0] b_i,
  input  logic                  use_c_i,
  input  logic [Width-1:0]      c_i,
  output logic [Width-1:0]      sum_o
);
  logic [Width-1:0]   a0_q, b0_q, a1_q, b1_q, a1_q2, b1_q2, c_q;
  logic [2*Width-1:0] product0_q, product1_q;
  logic [2*Width-1:0] partial_q;  // at most Q * (Q - 1)
  logic [2*Width:0]   sum_q;

  always_ff @(posedge clk_i) begin
    {a1_q, a0_q}   <= a_i;
    {b1_q, b0_q}   <= b_i;
    {a1_q2, b1_q2} <= {a1_q, b1_q};
    c_q            <= use_c_i ? c_i : '0;
    product0_q     <= a0_q * b0_q;
    product1_q     <= a1_q2 * b1_q2;
    partial_q      <= product0_q + (2 * Width)'(c_q);
    sum_q          <= {1'b0, product1_q} + {1'b0, partial_q};
  end

  rs_reduce_table #(.Q(Q), .InWidth(2 * Width + 1)) u_reduce (.clk_i, .in_i(sum_q), .out_o(sum_o));
endmodule
