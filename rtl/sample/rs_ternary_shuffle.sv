// SPDX-License-Identifier: Apache-2.0
//
// Samples one polynomial of fixed weight after each reset (NTRU's Fixed_Type): Weight / 2 ones, as
// many minus ones and then zeros are each put below a 30-bit key, and sorted as signed words.
//
// It takes N - 1 keys, at any pace, and gives (N + 3) / 4 beats of four trits, the last all zero.
// Timing never depends on the keys. Wipe: 520 cycles.
module rs_ternary_shuffle
  import rs_trit_pkg::*;
#(
  parameter int unsigned N      = 29,
  parameter int unsigned Weight = 14
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  input  logic        push_i,
  input  logic [29:0] key_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output trit_t [3:0] out_data_o,
  output logic        busy_o
);
  localparam int unsigned Levels = $clog2(N + 3);

  if (N % 4 != 1 || N > 1009 || Weight % 2 != 0 || Weight < 2 || Weight >= N - 1) begin : gen_check
    $fatal(1, "rs_ternary_shuffle: N must be 1 modulo 4, and Weight even and below N - 1");
  end

  logic  [Levels-1:0] taken_q, given_q;
  logic  [31:0]       word_q, sorted;
  logic  [1:0]        tag_q;
  trit_t              trit;
  trit_t [3:0]        beat_q;
  logic               padding_q, word_valid_q, sorted_valid, ended_q, beat_ends_q, room, unused;

  assign trit   = {sorted[1:0] == 2'd2, ^sorted[1:0]};
  assign unused = ^{sorted[31:2], room};

  // Words of all ones follow the keys. They sort last, and their tag, 3, becomes the closing zeros.
  always_ff @(posedge clk_i) begin
    word_q       <= padding_q ? '1 : {!key_i[29], key_i[28:0], tag_q};
    word_valid_q <= push_i || (padding_q && !ended_q);
    busy_o       <= word_valid_q;
    if (push_i) begin
      taken_q <= taken_q + 1'b1;
      if (taken_q == Levels'(Weight / 2 - 1) || taken_q == Levels'(Weight - 1)) tag_q <= tag_q << 1;
      if (taken_q == Levels'(N - 2)) padding_q <= 1'b1;
    end
    beat_ends_q <= sorted_valid && !ended_q && given_q[1:0] == '1;
    if (sorted_valid) begin
      beat_q  <= {trit, beat_q[3:1]};
      given_q <= given_q + 1'b1;
      if (given_q == Levels'(N + 2)) ended_q <= 1'b1;
    end
    if (rst_i) begin
      {taken_q, given_q, padding_q, word_valid_q, ended_q, beat_ends_q, word_q, beat_q} <= '0;
      tag_q <= 2'd1;
    end
  end

  rs_sort #(.Width(32), .Levels(Levels)) u_sort (
    .clk_i, .rst_i, .wipe_i,
    .valid_i(word_valid_q),
    .data_i (word_q),
    .valid_o(sorted_valid),
    .data_o (sorted)
  );

  rs_fifo #(.Width(8), .Depth(2 ** $clog2(N / 4 + 4))) u_output (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (beat_ends_q),
    .push_data_i(beat_q)
  );
endmodule
