// SPDX-License-Identifier: Apache-2.0
//
// Compares two strings in XOR shares, which arrive as pairs of words. The verdict stays in shares,
// and nothing is opened on the way to it.
//
// The second word of a pair waits at the input for four cycles, in each of which a quarter of the
// difference goes to rs_masked_all_zero.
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
  logic [1:0][Quarter-1:0] quarter;  // of the difference
  logic [1:0]              verdict;
  logic                    closes;   // the quarter is its word's last
  logic                    ended_q;  // one of those words was the last

  assign closes = compare_i && quarter_i == '1;

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [3:0][Quarter-1:0] first_q, difference;

    assign first_o[d] = first_q;
    assign difference = first_q ^ data_i[d];
    assign quarter[d] = difference[quarter_i];

    always_ff @(posedge clk_i) if (!second_i) first_q <= data_i[d];
  end

  rs_masked_all_zero #(.Width(Quarter)) u_zero (
    .clk_i, .rst_i, .busy_o,
    .take_i   (compare_i),
    .bits_i   (quarter),
    .closes_i (closes),
    .random_i (random_i[0+:2*Ands]),
    .verdict_o(verdict)
  );

  always_ff @(posedge clk_i) ended_q <= !rst_i && (ended_q || (closes && last_i));

  rs_refresh #(.Width(1)) u_equal (
    .clk_i,
    .step_i  (1'b1),
    .pass_i  ({2{ended_q}}),
    .in_i    (verdict),
    .random_i(random_i[2*Ands]),
    .out_o   (equal_o)
  );
endmodule
