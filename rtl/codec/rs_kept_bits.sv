// SPDX-License-Identifier: Apache-2.0
//
// Keeps one lane's bits of a message in a shift register, until the noise that they are added to.
//
// Latency: a bit comes out Count shifts after it went in.
// Wipe:    32 cycles of wipe_i and shift_i. Zeros enter at each 32nd bit, since a reset of every
//          bit would keep the register out of the LUTs.
module rs_kept_bits #(
  parameter int unsigned Count = 64
) (
  input  logic clk_i,
  input  logic wipe_i,
  input  logic shift_i,
  input  logic bit_i,
  output logic bit_o
);
  localparam int unsigned WipeStride = 32;

  logic [Count-1:0] bits_q;  // the oldest on top

  assign bit_o = bits_q[Count-1];

  always_ff @(posedge clk_i) begin
    if (shift_i) begin
      bits_q <= {bits_q[Count-2:0], bit_i};
      for (int b = 0; b < Count; b += WipeStride) if (wipe_i) bits_q[b] <= 1'b0;
    end
  end
endmodule
