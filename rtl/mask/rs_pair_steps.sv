// SPDX-License-Identifier: Apache-2.0
//
// Follows the pairs of words of rs_masked_choice: the first word takes a cycle, and the second
// waits while its pieces are worked on, one in each cycle.
//
// That unit has two of these. One stores its state Inverted, for the reason that rs_compare gives.
//
// Latency: none; ready_o and step_o are combinational.
module rs_pair_steps #(
  parameter bit Inverted = 1'b0
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       allow_i,   // a pair may begin
  input  logic       fine_i,    // it has 16 pieces, and not 4
  input  logic       valid_i,   // a word is on offer
  output logic       ready_o,
  output logic       second_o,  // it is the second of its pair,
  output logic       step_o,    // and a piece of it is taken:
  output logic [3:0] piece_o    // this one
);
  typedef struct packed {
    logic       second;
    logic       closing;  // the piece is the last
    logic [3:0] piece;
  } state_t;

  localparam state_t Mask = {$bits(state_t) {Inverted}};

  (* keep, dont_touch = "true", preserve, syn_preserve = 1 *)
  state_t state_q;
  state_t now, next;

  assign now      = state_q ^ Mask;
  assign second_o = now.second;
  assign piece_o  = now.piece;
  assign step_o   = now.second && valid_i;
  assign ready_o  = now.second ? now.closing : allow_i;

  // An offer stays until it is taken, so the pieces follow each other with no gap.
  always_comb begin
    next = now;
    if (valid_i && ready_o) next = '{second: !now.second, default: '0};
    else if (step_o) next = '{1'b1, now.piece == (fine_i ? 4'd14 : 4'd2), now.piece + 1'b1};
  end

  always_ff @(posedge clk_i) state_q <= rst_i ? Mask : next ^ Mask;
endmodule
