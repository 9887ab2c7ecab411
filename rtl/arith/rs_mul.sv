// SPDX-License-Identifier: Apache-2.0
//
// product = a * b, in DSP blocks. Inputs should come straight from registers.
//
// Latency: rs_reduce_pkg::product_latency cycles.
module rs_mul #(
  parameter int unsigned Width = 12
) (
  input  logic               clk_i,
  input  logic [Width-1:0]   a_i,
  input  logic [Width-1:0]   b_i,
  output logic [2*Width-1:0] product_o
);
  if (rs_reduce_pkg::product_latency(Width) == 1) begin : gen_narrow
    always_ff @(posedge clk_i) product_o <= a_i * b_i;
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
