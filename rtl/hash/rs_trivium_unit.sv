// SPDX-License-Identifier: Apache-2.0
//
// Streams pseudorandom words from several copies of Trivium, in step and under one key.
//
// The input is two words, whose first ten bytes are the key. nonce_i and words_i are taken with the
// second, which starts the job. Copy s has the IV nonce_i + 2^16 * s.
//
// Throughput: one word of every copy a cycle, and 21 more cycles a job.
// Wipe:       20 cycles: reset loads a key of zeros, and then the FIFO takes 17.
module rs_trivium_unit #(
  parameter int unsigned Streams = 1  // copies
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     wipe_i,
  input  logic [15:0]              nonce_i,
  input  logic [18:0]              words_i,  // to give from each copy, less one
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
  localparam int unsigned WarmUp      = 4 * 288 / 64;  // steps: four turns of the 288-bit state
  localparam int unsigned PushLatency = 1;             // from `gives` to push_q

  logic [79:0] key_q;
  logic [15:0] nonce_q;
  logic        running_q;
  logic [4:0]  warm_q;  // steps of the warm-up still to go
  logic [19:0] left_q;  // words still to give, less two: its sign marks the last
  logic        last;
  logic        room, start, gives;

  // The copies act on these a cycle later.
  logic load_q, step_q;
  logic push_q, last_q;

  assign in_ready_o = !running_q;
  assign start      = in_valid_i && in_ready_o && in_last_i;
  assign gives      = running_q && warm_q == '0 && room;
  assign last       = left_q[19];
  assign busy_o     = step_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o && !in_last_i) key_q[63:0] <= in_data_i;
    if (!running_q) begin
      key_q[79:64] <= in_data_i[15:0];
      nonce_q      <= nonce_i;
      left_q       <= 20'(words_i) - 1'b1;
      warm_q       <= 5'(WarmUp);
    end else if (warm_q != '0) begin
      warm_q <= warm_q - 1'b1;
    end
    if (gives) left_q <= left_q - 1'b1;
    running_q <= start || (running_q && !(gives && last));
    load_q    <= start || rst_i;
    step_q    <= gives || (running_q && warm_q != '0);
    push_q    <= gives;
    last_q    <= last;
    if (rst_i) begin
      key_q     <= '0;
      running_q <= 1'b0;
      push_q    <= 1'b0;
    end
  end

  logic [Streams-1:0][63:0] words;

  for (genvar s = 0; s < Streams; s++) begin : gen_stream
    rs_trivium u_trivium (
      .clk_i,
      .load_i(load_q),
      .key_i (key_q),
      .iv_i  ({64'(s), nonce_q}),
      .step_i(step_q),
      .mix_i ('0),
      .word_o(words[s])
    );
  end

  rs_fifo #(.Width($bits({last_q, words})), .Depth(16), .Slack(PushLatency)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i({last_q, words}),
    .out_data_o ({out_last_o, out_data_o})
  );
endmodule
