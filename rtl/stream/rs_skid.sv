// SPDX-License-Identifier: Apache-2.0
//
// Cuts a chain of handshakes: valid and ready are registers, and the data is one of two.
//
// Latency: 1 cycle. Throughput: 1 word a cycle. An empty stage follows its input, which wipes it.
module rs_skid #(
  parameter int unsigned Width = 8
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [Width-1:0] in_data_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o
);
  // Two slots, so that out_ready_i moves a pointer and never has to enable the data.
  logic [1:0][Width-1:0] slot_q;
  logic [1:0]            full_q, full;
  logic                  head_q, tail_q, push, pop;

  assign push       = in_valid_i && in_ready_o;
  assign pop        = out_valid_o && out_ready_i;
  assign full       = (full_q | (2'(push) << head_q)) & ~(2'(pop) << tail_q);
  assign out_data_o = slot_q[tail_q];

  always_ff @(posedge clk_i) begin
    for (int s = 0; s < 2; s++) if (!full_q[s]) slot_q[s] <= in_data_i;
    full_q      <= full;
    head_q      <= head_q ^ push;
    tail_q      <= tail_q ^ pop;
    in_ready_o  <= full != '1;
    out_valid_o <= full != '0;
    if (rst_i) {full_q, head_q, tail_q, in_ready_o, out_valid_o} <= '0;
  end
endmodule
