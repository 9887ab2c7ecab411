// SPDX-License-Identifier: Apache-2.0
//
// rs_fifo is a queue, if each push comes at most Slack cycles after room_o, and if a wipe comes
// with a reset that outlasts it.
module rs_prove_fifo #(
  parameter int unsigned Width = 8,
  parameter int unsigned Depth = 16,
  parameter int unsigned Slack = 0
) (
  input logic             clk_i,
  input logic             rst_i,
  input logic             wipe_i,
  input logic             watch_i,
  input logic             push_i,
  input logic [Width-1:0] push_data_i,
  input logic             out_ready_i
);
  logic [Width-1:0]         out_data_o, word_o;
  logic [7:0]               count_o, place_o, level;
  logic [$clog2(Depth)-1:0] address;
  logic [Slack:0]           rooms, rooms_q;  // bit i is room_o, i cycles ago
  logic                     room_o, out_valid_o, wiped_q, empty_q;

  rs_fifo #(.Width(Width), .Depth(Depth), .Slack(Slack)) u_dut (.*);

  rs_rule_queue #(.Width(Width), .Capacity(Depth)) u_queue (
    .*, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );

  assign rooms   = (Slack + 1)'({rooms_q, room_o});
  assign level   = 8'(u_dut.level);
  assign address = $bits(address)'(u_dut.tail_q + place_o - 1 - out_valid_o);

  always_ff @(posedge clk_i) begin
    wiped_q <= wipe_i;
    rooms_q <= rst_i ? '0 : rooms;
    empty_q <= !rst_i && count_o == 0;
  end

  always_comb begin
    assume (rst_i || !(wipe_i || wiped_q));
    assume (rst_i || !push_i || rooms != 0);
    if (!rst_i) begin
      NoDeadlock_A: assert (!empty_q || room_o);
      // rs_ram leaves that case undefined.
      NoReadOfAWrite_A: assert (!(u_dut.read && push_i && u_dut.head_q == u_dut.tail_q));
      Count_I: assert (count_o == level + 8'(out_valid_o) && u_dut.filled_q == (level != 0));
      Stored_I: assert (place_o <= 8'(out_valid_o) || u_dut.u_ram.mem[address] == word_o);
      for (int i = 0; i <= Slack; i++) assert (!rooms[i] || level <= 8'(Depth - Slack - 2 + i));
    end
  end
endmodule
