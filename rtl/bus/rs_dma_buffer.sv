// SPDX-License-Identifier: Apache-2.0
//
// Moves a run of bytes up by 0 to 3 lanes, and queues the words that result.
//
// Bytes that leave the top of one word enter the next at the bottom, so an empty word must follow
// the run to bring out the last. A word that keeps nothing is not queued.
//
// room_o is a credit for 32 words and that empty one, however slowly they come.
//
// Latency: 2 cycles.
// Wipe:    64 cycles of wipe_i. rst_i must be high meanwhile, and for a cycle before and after;
//          push_i is then ignored.
module rs_dma_buffer
  import rs_bus_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       wipe_i,
  input  logic [1:0] shift_i,  // lanes; steady during a run
  output logic       room_o,
  input  logic       push_i,
  input  lanes_t     in_i,
  output logic [6:0] level_o,  // words queued, the one on offer included
  output logic       valid_o,
  input  logic       pop_i,    // only with valid_o
  output lanes_t     out_o
);
  // Lanes 1 to 3 of the word before.
  logic [2:0]      keep_q;
  logic [2:0][7:0] data_q;

  lanes_t shifted;
  logic   queue;

  assign shifted = rst_i ? '0 : '{
    keep: 4'({in_i.keep, keep_q} >> ~shift_i),
    data: 32'({in_i.data, data_q} >> {~shift_i, 3'b000})
  };
  assign queue = push_i && shifted.keep != '0;

  always_ff @(posedge clk_i) begin
    level_o <= level_o + 7'(queue) - 7'(pop_i);
    if (push_i) begin
      keep_q <= in_i.keep[3:1];
      data_q <= in_i.data[3:1];
    end
    if (rst_i) begin
      level_o <= '0;
      keep_q  <= '0;
      data_q  <= '0;
    end
  end

  rs_fifo #(.Width($bits(lanes_t)), .Depth(64), .Slack(34), .Timed(1'b0)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .room_o,
    .push_i     (queue),
    .push_data_i(shifted),
    .out_valid_o(valid_o),
    .out_ready_i(pop_i),
    .out_data_o (out_o)
  );
endmodule
