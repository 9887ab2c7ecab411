// SPDX-License-Identifier: Apache-2.0
//
// Streams copies of Trivium in step, under one key. Copy s has the IV nonce_i + 2^16 * s.
//
// Input:      two words, whose first ten bytes are the key. The job is taken with the second.
// Throughput: one word of every copy a cycle, and 21 more cycles a job.
module rs_trivium_unit #(
  parameter int unsigned Streams = 1
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     wipe_i,
  input  logic [15:0]              nonce_i,
  input  logic [18:0]              words_i,  // less one
  input  logic                     in_valid_i,
  output logic                     in_ready_o,
  input  logic [63:0]              in_data_i,
  input  logic                     in_last_i,
  output logic                     out_valid_o,
  input  logic                     out_ready_i,
  output logic [Streams-1:0][63:0] out_data_o,
  output logic                     out_last_o,
  output logic                     busy_o
);
  localparam int unsigned WarmUp = 4 * 288 / 64;

  logic [Streams-1:0][63:0] words;
  logic [79:0]              key_q;
  logic [15:0]              nonce_q;
  logic [19:0]              left_q;  // negative for the last word
  logic [4:0]               warm_q;
  logic                     running_q, load_q, step_q, push_q, last_q, room, start, gives;

  assign in_ready_o = !running_q;
  assign start      = in_valid_i && in_ready_o && in_last_i;
  assign gives      = running_q && warm_q == '0 && room;
  assign busy_o     = step_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o && !in_last_i) key_q[63:0] <= in_data_i;
    if (!running_q) {key_q[79:64], nonce_q} <= {in_data_i[15:0], nonce_i};
    if (!running_q) {left_q, warm_q} <= {20'(words_i) - 1'b1, 5'(WarmUp)};
    else if (warm_q != '0) warm_q <= warm_q - 1'b1;
    if (gives) left_q <= left_q - 1'b1;
    running_q <= start || (running_q && !(gives && left_q[19]));
    load_q    <= start || rst_i;
    step_q    <= gives || (running_q && warm_q != '0);
    push_q    <= gives;
    last_q    <= left_q[19];
    if (rst_i) {running_q, push_q, key_q} <= '0;
  end

  for (genvar s = 0; s < Streams; s++) begin : gen_stream
    rs_trivium u_trivium (
      .clk_i,
      .load_i(load_q),
      .key_i (key_q),
      .iv_i  ({64'(s), nonce_q}),
      .step_i(step_q),
      .word_o(words[s])
    );
  end

  rs_fifo #(.Width(64 * Streams + 1), .Depth(16), .Slack(1)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i({last_q, words}),
    .out_data_o ({out_last_o, out_data_o})
  );
endmodule
