// SPDX-License-Identifier: Apache-2.0
//
// Forms the M' that FIPS 204 signs (Algorithms 2 and 4): the form and the context's length as one
// byte each, the context, and the message, with no gaps. The other two forms pass through.
//
// Input:  runs of 1 to 8 bytes, then message_i.ends with a word of zeros.
// Output: whole words, then one marked last with 0 to 7 bytes and zeros above them.
// stall_o is a credit that covers the receiver's pipeline too. Throughput: 1 word a cycle.
module rs_message
  import rs_protocol_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  input  message_t    message_i,
  input  logic [63:0] data_i,
  output logic        stall_o,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic        out_last_o,
  output logic [2:0]  out_bytes_o
);
  logic [63:0] run_q, word;
  logic [3:0]  length_q;
  logic        first_q, valid_q, ends_q, last, push, room;

  // The receiver has fields to pass before the first run comes, so the prefix has its own cycle.
  always_ff @(posedge clk_i) begin
    first_q  <= rst_i;
    run_q    <= data_i;
    length_q <= first_q ? 4'd2 : message_i.ends ? 4'd8 : message_i.bytes;
    valid_q  <= first_q ? message_i.form inside {FormPure, FormPreHash} :
                          message_i.valid || message_i.ends;
    ends_q   <= message_i.ends;
    stall_o  <= !room && !first_q && !rst_i;
    if (first_q) run_q[15:0] <= {message_i.context_bytes, 8'(message_i.form)};
    if (valid_q) out_bytes_o <= out_bytes_o + length_q[2:0];
    if (rst_i) {valid_q, ends_q, out_bytes_o, run_q} <= '0;
  end

  // Eight bytes of zeros complete exactly one word, which is the last.
  rs_bit_writer #(.Width(64), .Grain(8)) u_writer (
    .clk_i, .rst_i,
    .in_valid_i (valid_q),
    .in_length_i(length_q),
    .in_data_i  (run_q),
    .out_valid_o(push),
    .out_data_o (word)
  );

  rs_delay #(.Cycles(2)) u_last (.clk_i, .clear_i(rst_i), .in_i(ends_q), .out_o(last));

  rs_fifo #(.Width(65), .Depth(32), .Slack(10)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i,
    .room_o     (room),
    .push_i     (push),
    .push_data_i({last, word}),
    .out_data_o ({out_last_o, out_data_o})
  );
endmodule
