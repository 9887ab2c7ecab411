// SPDX-License-Identifier: Apache-2.0
//
// Moves a run of bytes up by 0 to 3 lanes, and queues the words that result.
//
// Bytes that leave the top of one word enter the next at the bottom, so an empty word must follow
// the run to bring out the last. A word that keeps nothing is not queued.
//
// room_o is a credit for 35 words and that empty one, however slowly they come.
//
// Latency: 4 cycles.
// Wipe:    wipe_i empties it, and overwrites a word a cycle until wiped_o: as many as were queued
//          since the last wipe, and all 64 after reset. push_i is ignored meanwhile.
module rs_dma_buffer
  import rs_bus_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       wipe_i,   // stays high until wiped_o
  output logic       wiped_o,  // it holds nothing
  input  logic [1:0] shift_i,  // lanes; steady during a run
  output logic       room_o,
  input  logic       push_i,
  input  lanes_t     in_i,
  output logic       late_o,   // level_o has yet to count the last push
  output logic [6:0] level_o,  // words queued, the one on offer included
  output logic       valid_o,
  input  logic       pop_i,    // only with valid_o
  output lanes_t     out_o
);
  localparam int unsigned Depth = 64;

  // The inputs, a cycle later.
  lanes_t     in_q;
  logic [1:0] shift_q;

  // Lanes 1 to 3 of the word before.
  logic [2:0]      keep_q;
  logic [2:0][7:0] data_q;

  logic [6:0] used_q;     // words of the RAM, counted from its first
  logic       rewound_q;  // wipe_i has set the RAM's write address to that first word
  logic       overwrite;
  lanes_t     shifted;
  logic       queue;

  assign shifted = wipe_i ? '0 : '{
    keep: 4'({in_q.keep, keep_q} >> ~shift_q),
    data: 32'({in_q.data, data_q} >> {~shift_q, 3'b000})
  };
  assign queue     = late_o && shifted.keep != '0;
  assign overwrite = wipe_i && rewound_q && used_q != '0;
  assign wiped_o   = used_q == '0;

  always_ff @(posedge clk_i) begin
    rewound_q <= wipe_i && !rst_i;
    level_o   <= level_o + 7'(queue) - 7'(pop_i);
    late_o    <= push_i;
    shift_q   <= shift_i;
    if (push_i) in_q <= in_i;
    if (late_o) begin
      keep_q <= in_q.keep[3:1];
      data_q <= in_q.data[3:1];
    end
    if (queue && used_q != 7'(Depth)) used_q <= used_q + 1'b1;
    if (overwrite) used_q <= used_q - 1'b1;
    if (wipe_i) begin
      level_o <= '0;
      late_o  <= 1'b0;
      in_q    <= '0;
      keep_q  <= '0;
      data_q  <= '0;
    end
    if (rst_i) used_q <= 7'(Depth);
  end

  logic   head_valid, advance;
  lanes_t head;

  assign advance = !valid_o || pop_i;

  rs_fifo #(.Width($bits(lanes_t)), .Depth(Depth), .Slack(36), .Timed(1'b0)) u_fifo (
    .clk_i, .room_o,
    .rst_i      (wipe_i),
    .wipe_i     (overwrite),
    .push_i     (queue),
    .push_data_i(shifted),
    .out_valid_o(head_valid),
    .out_ready_i(advance),
    .out_data_o (head)
  );

  // For the clock: a tool may put the queue into block RAM, whose output comes late.
  always_ff @(posedge clk_i) begin
    if (advance) valid_o <= head_valid;
    if (advance && head_valid) out_o <= head;
    if (wipe_i) begin
      valid_o <= 1'b0;
      out_o   <= '0;
    end
  end
endmodule
