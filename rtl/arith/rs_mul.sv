// SPDX-License-Identifier: Apache-2.0
//
// Multiplies two unsigned numbers in DSP blocks.
//
// The sizes suit a block of 25 x 18 signed bits, which takes 24 x 17 unsigned ones. A wider b is
// split after its 17 low bits.
//
// For blocks of 18 x 18 bits, as on the ECP5, define the macro MULTIPLIERS_18X18. Both operands are
// then split, so that no adder shares a cycle with a block. On 7-series that would double the DSPs.
//
// Latency: rs_reduce_pkg::product_latency cycles. Inputs should come straight from registers.
// Wipe:    as long as the latency.
module rs_mul #(
  parameter int unsigned Width = 12
) (
  input  logic               clk_i,
  input  logic [Width-1:0]   a_i,
  input  logic [Width-1:0]   b_i,
  output logic [2*Width-1:0] product_o
);
`ifdef MULTIPLIERS_18X18
  localparam bit SquareBlocks = 1'b1;
`else
  localparam bit SquareBlocks = 1'b0;
`endif

  if (rs_reduce_pkg::product_latency(Width) == 1) begin : gen_narrow
    always_ff @(posedge clk_i) product_o <= a_i * b_i;
  end else if (SquareBlocks) begin : gen_square
    localparam int unsigned Upper = 2 * Width - 18;  // bits of the product above the lowest 18

    logic [35:0]           low_q;    // of weight 1
    logic [1:0][Width-1:0] cross_q;  // 2^18
    logic [2*Width-37:0]   high_q;   // 2^36
    logic [Upper-1:0]      upper;

    assign upper = {high_q, low_q[35:18]} + Upper'(cross_q[0]) + Upper'(cross_q[1]);

    always_ff @(posedge clk_i) begin
      low_q      <= a_i[17:0] * b_i[17:0];
      cross_q[0] <= a_i[17:0] * b_i[Width-1:18];
      cross_q[1] <= a_i[Width-1:18] * b_i[17:0];
      high_q     <= a_i[Width-1:18] * b_i[Width-1:18];
      product_o  <= {upper, low_q[17:0]};
    end
  end else if (Width == 25) begin : gen_widest
    // Two multiplier blocks still do, if the top bit of a_i is multiplied in logic.
    logic [40:0] lower_q;  // of weight 1
    logic [31:0] upper_q;  // 2^17
    logic [24:0] top_q;    // 2^24

    always_ff @(posedge clk_i) begin
      lower_q   <= a_i[23:0] * b_i[16:0];
      upper_q   <= a_i[23:0] * b_i[24:17];
      top_q     <= a_i[24] ? b_i : '0;
      product_o <= {33'(upper_q) + 33'(lower_q[40:17]) + 33'({top_q, 7'd0}), lower_q[16:0]};
    end
  end else begin : gen_wide
    // Too wide for one multiplier block: add the partial products in a cycle of their own.
    logic [Width+16:0]   lower_q;
    logic [2*Width-18:0] upper_q;

    always_ff @(posedge clk_i) begin
      lower_q   <= a_i * b_i[16:0];
      upper_q   <= a_i * b_i[Width-1:17];
      product_o <= {upper_q + (2 * Width - 17)'(lower_q[Width+16:17]), lower_q[16:0]};
    end
  end
endmodule
