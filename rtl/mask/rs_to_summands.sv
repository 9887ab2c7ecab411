// SPDX-License-Identifier: Apache-2.0
//
// Turns XOR shares of x into two summands of x + carry mod Q, less Offset if asked.
//
// Domain 0 draws n below Q. One masked adder forms x + carry - n - 1, and a second adds Q to that
// if it is negative. The result is uniform below Q whatever x is, so it can be opened, and is
// domain 1's summand. Domain 0's is n + 1.
//
// Latency:    2 Width + 2 cycles.
// Throughput: 1 value a cycle.
// Ranges:     outputs are in [0, Q). x + carry may be anything below 2^Width, but from Q upwards
//             the opened value is no longer uniform: it shows that x was not reduced.
// Wipe:       as its latency, and 2 cycles more for n.
module rs_to_summands #(
  parameter  int unsigned Q        = 3329,
  parameter  int unsigned Offset   = 3,   // in [1, Q)
  parameter  int unsigned MaskBits = 32,  // as rs_mask_below
  localparam int unsigned Width    = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        valid_i,   // else nothing is opened
  input  logic                        offset_i,  // take Offset off
  input  logic [1:0][Width-1:0]       x_i,
  input  logic [1:0]                  carry_i,
  input  logic [MaskBits+5*Width-3:0] random_i,
  output logic [1:0][Width-1:0]       summands_o
);
  logic [MaskBits-1:0] for_mask;
  logic [2*Width-1:0]  for_difference;
  logic [2*Width-3:0]  for_residue;
  logic [Width-1:0]    for_gate;

  assign {for_gate, for_residue, for_difference, for_mask} = random_i;

  // ---- Domain 0's summand.
  logic [Width-1:0] n, own;

  rs_mask_below #(.Q(Q), .Bits(MaskBits)) u_mask (.clk_i, .random_i(for_mask), .mask_o(n));

  rs_mod_add #(.Q(Q)) u_own (
    .a_i  (n),
    .b_i  (offset_i ? Width'((Q + 1 - Offset) % Q) : Width'(1)),
    .sum_o(own)
  );

  rs_delay #(.Width(Width), .Cycles(2 * Width + 2)) u_summand (
    .clk_i, .clear_i(1'b0), .in_i(own), .out_o(summands_o[0])
  );

  // ---- Domain 1's. Since ~n is 2^Width - n - 1, the first adder carries unless its sum is
  // negative.
  logic [1:0][Width-1:0] difference, residue;
  logic [1:0]            positive, unused_carry;
  logic                  valid;
  logic [Width-1:0]      opened, reduced, summand_q;

  rs_masked_add #(.Width(Width)) u_difference (
    .clk_i, .carry_i,
    .a_i     ({Width'(0), ~n}),
    .b_i     (x_i),
    .random_i(for_difference),
    .sum_o   (difference),
    .carry_o (positive)
  );

  rs_masked_add #(.Width(Width), .Carries(1'b0)) u_residue (
    .clk_i,
    .a_i     (difference),
    .b_i     ({positive[1] ? Width'(Q) : '0, positive[0] ? '0 : Width'(Q)}),
    .carry_i ('0),
    .random_i(for_residue),
    .sum_o   (residue),
    .carry_o (unused_carry)
  );

  rs_delay #(.Cycles(2 * Width)) u_valid (.clk_i, .clear_i(rst_i), .in_i(valid_i), .out_o(valid));

  rs_gate #(.Width(Width)) u_gate (
    .clk_i,
    .step_i  (1'b1),
    .pass_i  ({2{valid}}),
    .in_i    (residue),
    .random_i(for_gate),
    .out_o   (opened)
  );

  rs_mod_trim #(.Q(Q)) u_trim (.in_i({1'b0, opened}), .out_o(reduced));

  always_ff @(posedge clk_i) summand_q <= reduced;

  assign summands_o[1] = summand_q;
endmodule
