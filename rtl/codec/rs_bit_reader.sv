// SPDX-License-Identifier: Apache-2.0
//
// Cuts a stream of words into runs of bits, least significant first. Lengths count grains of Grain
// bits; a coarser grain makes a smaller shifter.
//
// While step_i is high, take_i grains are cut as soon as they are there (fire_o). They are in the
// low bits of window_o one cycle later, with the bits that follow them above.
// If Width is 64, a take_i of 0 cuts a whole word.
module rs_bit_reader #(
  parameter  int unsigned Width     = 48,
  parameter  int unsigned Grain     = 4,
  localparam int unsigned TakeWidth = $clog2(64 / Grain)
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 step_i,
  input  logic [TakeWidth-1:0] take_i,
  output logic                 fire_o,
  output logic                 needs_word_o,  // the next cut consumes an input word
  input  logic                 in_valid_i,
  input  logic [63:0]          in_data_i,
  output logic [Width-1:0]     window_o
);
  if (64 % Grain != 0 || Width > 64) begin : gen_check
    $fatal(1, "rs_bit_reader: Grain must divide 64 and Width must be at most 64");
  end

  logic [TakeWidth-1:0] at_q, at;  // the last grain used of held_q
  logic [63:Grain]      held_q;
  logic [127:Grain]     shifted;

  // A new length may start only at a word boundary, where a word is needed whatever the length.
  assign at     = at_q + take_i;
  assign fire_o = step_i && (in_valid_i || !needs_word_o);

  always_comb begin
    shifted = {in_data_i, held_q};
    for (int s = TakeWidth - 1; s >= 0; s--) if (at_q[s]) shifted >>= Grain << s;
  end

  always_ff @(posedge clk_i) begin
    window_o <= Width'(shifted);
    if (fire_o) begin
      at_q         <= at;
      needs_word_o <= at > ~take_i || (Width == 64 && take_i == '0);
    end
    if ((fire_o && needs_word_o) || rst_i) held_q <= in_data_i[63:Grain];
    if (rst_i) begin
      at_q         <= '1;
      needs_word_o <= 1'b1;
    end
  end
endmodule
