// SPDX-License-Identifier: Apache-2.0
//
// Compares two strings in XOR shares, which arrive as pairs of words. The verdict stays in shares,
// and nothing is opened on the way to it.
//
// The second word of a pair waits at the input for four cycles, in each of which a quarter of the
// difference is taken. A tree of ANDs says whether a quarter is zero; two more ANDs join four of
// those; and a last one adds that to the verdict. Only the last is in a loop. It works once in five
// cycles at most, and its inputs are zero in between.
//
// rs_masked_choice has two of these, which share no register. As in rs_compare, "equal" needs a
// comparison that has ended, and so is never what reset leaves.
//
// Latency: the verdict has settled log2(Width) + 5 cycles after the last quarter.
// Wipe:    as long, with rst_i high, during which first_o follows data_i.
module rs_masked_compare #(
  parameter  int unsigned Width   = 64,  // of a word; a power of two, at least 8
  localparam int unsigned Quarter = Width / 4,
  localparam int unsigned Ands    = Quarter + 2
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic [1:0][Width-1:0] data_i,
  input  logic                  second_i,   // data_i is the second word of its pair
  input  logic                  compare_i,  // take a quarter of their difference:
  input  logic [1:0]            quarter_i,  // this one; they come in order, with no gap
  input  logic                  last_i,     // the pair ends the strings
  input  logic [2*Ands:0]       random_i,
  output logic [1:0][Width-1:0] first_o,    // the first word of the pair
  output logic [1:0]            equal_o,    // under a fresh mask in every cycle
  output logic                  busy_o      // equal_o has not settled
);
  localparam int unsigned Levels  = $clog2(Quarter);
  localparam int unsigned Joined  = Levels + 3;  // cycles from a word's last quarter to `word_same`
  localparam int unsigned Latency = Joined + 3;

  // ---- A tree in an array: node n is the AND of nodes 2n and 2n + 1, and the leaves are the
  // inverted bits of the quarter.
  logic [1:0][2*Quarter-1:1] same;
  logic [1:0][Quarter-1:1]   left, right, nodes;

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [3:0][Quarter-1:0] first_q, difference;
    logic [Quarter-1:0]      difference_q;

    assign first_o[d] = first_q;
    assign difference = first_q ^ data_i[d];
    assign same[d]    = {d == 0 ? ~difference_q : difference_q, nodes[d]};

    always_ff @(posedge clk_i) begin
      if (!second_i) first_q <= data_i[d];
      difference_q <= compare_i ? difference[quarter_i] : '0;
    end

    for (genvar n = 1; n < Quarter; n++) begin : gen_node
      assign {right[d][n], left[d][n]} = same[d][2*n+:2];
    end
  end

  rs_masked_and #(.Width(Quarter - 1)) u_tree (
    .clk_i, .x_i(left), .y_i(right), .w_i('0), .random_i(random_i[0+:2*Quarter-2]), .z_o(nodes)
  );

  // ---- The last two quarters, and then the last four. Each signal is the two shares of a bit.
  logic [1:0] quarter_same, quarter_same_q;
  logic [1:0] half_same, half_same_q, half_same_q2;
  logic [1:0] word_same;

  assign quarter_same = {same[1][1], same[0][1]};

  always_ff @(posedge clk_i) begin
    quarter_same_q <= quarter_same;
    half_same_q    <= half_same;
    half_same_q2   <= half_same_q;
  end

  rs_masked_and u_half (
    .clk_i, .x_i(quarter_same), .y_i(quarter_same_q), .w_i('0),
    .random_i(random_i[2*Ands-6+:2]), .z_o(half_same)
  );

  rs_masked_and u_word (
    .clk_i, .x_i(half_same), .y_i(half_same_q2), .w_i('0),
    .random_i(random_i[2*Ands-4+:2]), .z_o(word_same)
  );

  // ---- The verdict.
  logic [Latency:1] closed_q;  // bit n: a word's last quarter was taken n cycles ago
  logic             ended_q;   // one of those words was the last
  logic [1:0]       word_q, so_far_q, product, verdict_q;

  assign busy_o = closed_q != '0;

  rs_masked_and u_verdict (
    .clk_i, .x_i(word_q), .y_i(so_far_q), .w_i('0),
    .random_i(random_i[2*Ands-2+:2]), .z_o(product)
  );

  always_ff @(posedge clk_i) begin
    closed_q <= {closed_q[Latency-1:1], compare_i && quarter_i == '1};
    word_q   <= closed_q[Joined] ? word_same : '0;
    so_far_q <= closed_q[Joined] ? verdict_q : '0;
    if (closed_q[Joined+2]) verdict_q <= product;
    if (compare_i && quarter_i == '1 && last_i) ended_q <= 1'b1;
    if (rst_i) begin
      closed_q  <= '0;
      ended_q   <= 1'b0;
      verdict_q <= 2'b01;
    end
  end

  rs_refresh #(.Width(1)) u_equal (
    .clk_i,
    .step_i  (1'b1),
    .pass_i  ({2{ended_q}}),
    .in_i    (verdict_q),
    .random_i(random_i[2*Ands]),
    .out_o   (equal_o)
  );
endmodule
