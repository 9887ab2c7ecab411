// SPDX-License-Identifier: Apache-2.0
//
// Cuts a stream of words into runs of bits, least significant first.
//
// Lengths count grains of Grain bits; a coarser grain makes a smaller shifter. Only one word is
// stored. A run that crosses into the next reads it straight from the input, and takes it. The
// caller forms the input's ready from step_i and needs_word_o.
//
// take_i may change only at a word boundary. There a word is needed whatever the length, so
// needs_word_o can be a register, worked out one cut ahead with the old length.
//
// Latency:    1 cycle from fire_o to window_o.
// Throughput: 1 run a cycle.
// Wipe:       2 cycles of rst_i, during which held_q follows in_data_i.
module rs_bit_reader #(
  parameter  int unsigned Width     = 48,  // bits of the longest run
  parameter  int unsigned Grain     = 4,
  parameter  int unsigned WordWidth = 64,
  localparam int unsigned TakeWidth = $clog2(WordWidth / Grain)
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 step_i,        // cut a run as soon as its bits are there,
  input  logic [TakeWidth-1:0] take_i,        // of so many grains; 0 is a whole word, if Width is
  output logic                 fire_o,        // it is cut in this cycle
  output logic                 needs_word_o,  // the next cut consumes an input word
  input  logic                 in_valid_i,
  input  logic [WordWidth-1:0] in_data_i,
  output logic [Width-1:0]     window_o       // the run, with the bits that follow it above
);
  if (WordWidth % Grain != 0 || Width > WordWidth) begin : gen_check
    $fatal(1, "rs_bit_reader: Grain must divide WordWidth, and Width must not exceed it");
  end

  logic [WordWidth-1:Grain]   held_q;      // the cut that took this word used its first grain
  logic [TakeWidth-1:0]       at_d, at_q;  // the last grain used of held_q; all ones if all are
  logic [2*WordWidth-1:Grain] shifted;

  assign at_d   = at_q + take_i;
  assign fire_o = step_i && (in_valid_i || !needs_word_o);

  // The largest shift comes first, so that each later stage is narrower.
  always_comb begin
    shifted = {in_data_i, held_q};
    for (int s = TakeWidth - 1; s >= 0; s--) if (at_q[s]) shifted >>= Grain << s;
  end

  always_ff @(posedge clk_i) begin
    window_o <= Width'(shifted);
    if (fire_o) begin
      at_q         <= at_d;
      // That is: at_d + take_i overflows.
      needs_word_o <= at_d > ~take_i || (Width == WordWidth && take_i == '0);
    end
    if ((fire_o && needs_word_o) || rst_i) held_q <= in_data_i[WordWidth-1:Grain];
    if (rst_i) begin
      at_q         <= '1;
      needs_word_o <= 1'b1;
    end
  end
endmodule
