// SPDX-License-Identifier: Apache-2.0
//
// Finds whether every bit of a stream is zero, in XOR shares. Nothing is opened on the way.
//
// The bits come Width at a time, in groups of four cycles; a cycle with none counts as zeros. A
// tree of ANDs says whether one cycle's bits are zero; two more ANDs join four of those; and a last
// one adds that to the verdict. Only the last is in a loop. It works once in four cycles at most,
// and its inputs are zero in between.
//
// Latency: the verdict has settled log2(Width) + 7 cycles after closes_i.
// Wipe:    as long, with rst_i high and take_i low.
module rs_masked_all_zero #(
  parameter  int unsigned Width = 16,  // a power of two, at least 2
  localparam int unsigned Ands  = Width + 2
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  take_i,
  input  logic [1:0][Width-1:0] bits_i,
  input  logic                  closes_i,   // this is the fourth cycle of a group
  input  logic [2*Ands-1:0]     random_i,
  output logic [1:0]            verdict_o,  // every group since reset was zero
  output logic                  busy_o      // verdict_o has not settled
);
  localparam int unsigned Joined  = $clog2(Width) + 3;  // cycles from closes_i to `group_zero`
  localparam int unsigned Latency = Joined + 3;

  // ---- A tree in an array: node n is the AND of nodes 2n and 2n + 1, and the leaves are the
  // inverted bits.
  logic [1:0][2*Width-1:1] zero;
  logic [1:0][Width-1:1]   left, right, nodes;

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [Width-1:0] taken_q;

    assign zero[d] = {d == 0 ? ~taken_q : taken_q, nodes[d]};

    always_ff @(posedge clk_i) taken_q <= take_i ? bits_i[d] : '0;

    for (genvar n = 1; n < Width; n++) begin : gen_node
      assign {right[d][n], left[d][n]} = zero[d][2*n+:2];
    end
  end

  rs_masked_and #(.Width(Width - 1)) u_tree (
    .clk_i, .x_i(left), .y_i(right), .w_i('0), .random_i(random_i[0+:2*Width-2]), .z_o(nodes)
  );

  // ---- The last two cycles, and then the last four. Each signal is the two shares of a bit.
  logic [1:0] one_zero, one_zero_q;
  logic [1:0] two_zero, two_zero_q, two_zero_q2;
  logic [1:0] group_zero;

  assign one_zero = {zero[1][1], zero[0][1]};

  always_ff @(posedge clk_i) begin
    one_zero_q  <= one_zero;
    two_zero_q  <= two_zero;
    two_zero_q2 <= two_zero_q;
  end

  rs_masked_and u_two (
    .clk_i, .x_i(one_zero), .y_i(one_zero_q), .w_i('0),
    .random_i(random_i[2*Ands-6+:2]), .z_o(two_zero)
  );
  rs_masked_and u_group (
    .clk_i, .x_i(two_zero), .y_i(two_zero_q2), .w_i('0),
    .random_i(random_i[2*Ands-4+:2]), .z_o(group_zero)
  );

  // ---- The verdict.
  logic [Latency:1] closed_q;  // bit n: a group closed n cycles ago
  logic [1:0]       group_q, so_far_q, product, verdict_q;

  assign busy_o    = closed_q != '0;
  assign verdict_o = verdict_q;

  rs_masked_and u_verdict (
    .clk_i, .x_i(group_q), .y_i(so_far_q), .w_i('0),
    .random_i(random_i[2*Ands-2+:2]), .z_o(product)
  );

  always_ff @(posedge clk_i) begin
    closed_q <= {closed_q[Latency-1:1], closes_i};
    group_q  <= closed_q[Joined] ? group_zero : '0;
    so_far_q <= closed_q[Joined] ? verdict_q : '0;
    if (closed_q[Joined+2]) verdict_q <= product;
    if (rst_i) begin
      closed_q  <= '0;
      verdict_q <= 2'b01;
    end
  end
endmodule
