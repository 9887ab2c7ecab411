// SPDX-License-Identifier: Apache-2.0
//
// Adds two numbers and a carry, all in two XOR shares: a ripple adder with one bit in each stage.
//
// Stage j has one rs_masked_and, for the carry a ^ ((a ^ b) & (a ^ c)). Its inputs wait j cycles
// for the carry, and its sum waits for the last stage.
//
// Latency:    Width cycles; carry_o has two gates more.
// Throughput: 1 sum a cycle.
// Wipe:       Width cycles.
module rs_masked_add #(
  parameter  int unsigned Width   = 12,
  parameter  bit          Carries = 1'b1,  // else carry_o is zero, and the last stage has no AND
  localparam int unsigned Ands    = Carries ? Width : Width - 1
) (
  input  logic                  clk_i,
  input  logic [1:0][Width-1:0] a_i,
  input  logic [1:0][Width-1:0] b_i,
  input  logic [1:0]            carry_i,
  input  logic [2*Ands-1:0]     random_i,
  output logic [1:0][Width-1:0] sum_o,
  output logic [1:0]            carry_o
);
  for (genvar j = 0; j < Width; j++) begin : gen_stage
    logic [1:0] a, b, carry, next;  // the two shares of one bit

    if (j == 0) begin : gen_first
      assign {a, b} = {a_i[1][0], a_i[0][0], b_i[1][0], b_i[0][0]};
      assign carry  = carry_i;
    end else begin : gen_later
      assign carry = gen_stage[j-1].next;

      rs_delay #(.Width(4), .Cycles(j)) u_terms (
        .clk_i,
        .clear_i(1'b0),
        .in_i   ({a_i[1][j], a_i[0][j], b_i[1][j], b_i[0][j]}),
        .out_o  ({a, b})
      );
    end

    if (j < Ands) begin : gen_carry
      rs_masked_and u_and (
        .clk_i,
        .x_i     (a ^ b),
        .y_i     (a ^ carry),
        .w_i     (a),
        .random_i(random_i[2*j+:2]),
        .z_o     (next)
      );
    end else begin : gen_no_carry
      assign next = '0;
    end

    rs_delay #(.Width(2), .Cycles(Width - j)) u_sum (
      .clk_i,
      .clear_i(1'b0),
      .in_i   (a ^ b ^ carry),
      .out_o  ({sum_o[1][j], sum_o[0][j]})
    );
  end

  assign carry_o = gen_stage[Width-1].next;
endmodule
