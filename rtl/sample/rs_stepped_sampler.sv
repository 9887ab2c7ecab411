// SPDX-License-Identifier: Apache-2.0
//
// Nearly uniform residues in fixed time (Zijlstra et al., VII-A): of Ways * Rounds candidates, the
// first that is below Q, or else the last less Q. A word holds one candidate for each of four
// residues, in the low bits of its 16-bit fields; Ways words come at once.
//
// Latency: 5 cycles. Throughput: 4 residues in Rounds cycles, whatever the data.
module rs_stepped_sampler #(
  parameter  int unsigned Q      = 7681,
  parameter  int unsigned Ways   = 1,
  parameter  int unsigned Rounds = 2,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       wipe_i,
  input  logic                       in_valid_i,
  output logic                       in_ready_o,
  input  logic [Ways-1:0][3:0][15:0] in_data_i,
  output logic                       out_valid_o,
  input  logic                       out_ready_i,
  output logic [3:0][Width-1:0]      out_data_o,
  output logic                       busy_o
);
  logic [3:0][Width-1:0] result_q;
  logic [Rounds-1:0]     round_q;  // one-hot
  logic                  ended_q, push_q, unused;

  assign unused = ^in_data_i;

  always_ff @(posedge clk_i) begin
    if (busy_o) round_q <= round_q << 1 | round_q >> Rounds - 1;
    {busy_o, ended_q, push_q} <= {in_valid_i && in_ready_o, busy_o && round_q[Rounds-1], ended_q};
    if (rst_i) {busy_o, ended_q, push_q, round_q} <= {3'b000, Rounds'(1)};
  end

  for (genvar l = 0; l < 4; l++) begin : gen_lane
    logic [Ways-1:0][Width:0] tested_q;  // whether it is below Q, and the candidate
    logic [Width:0]           best, best_q;

    always_comb begin
      best = tested_q[Ways-1];
      for (int w = Ways - 2; w >= 0; w--) if (tested_q[w][Width]) best = tested_q[w];
    end

    always_ff @(posedge clk_i) begin
      for (int w = 0; w < Ways; w++) begin
        tested_q[w] <= {Width'(in_data_i[w][l]) < Width'(Q), Width'(in_data_i[w][l])};
      end
      if (round_q[0] || (busy_o && !best_q[Width])) best_q <= best;
      result_q[l] <= Width'(best_q) - (best_q[Width] ? '0 : Width'(Q));
    end
  end

  rs_fifo #(.Width(4 * Width), .Depth(16), .Slack(3)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (in_ready_o),
    .push_i     (push_q),
    .push_data_i(result_q)
  );
endmodule
