// SPDX-License-Identifier: Apache-2.0
//
// Forms x + y, x - y or y - x mod Q, in each of Lanes lanes. It is the first step of a pack lane
// module, and registers its inputs.
//
// Latency:    2 cycles if Q is a power of two, else 3.
// Throughput: Lanes sums a cycle.
// Ranges:     every value is in [0, Q). At most one term is negated.
// Wipe:       as its latency.
module rs_signed_sum #(
  parameter  int unsigned Q     = 3329,
  parameter  int unsigned Lanes = 4,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        negate_x_i,
  input  logic                        negate_y_i,
  input  logic [Lanes-1:0][Width-1:0] x_i,
  input  logic [Lanes-1:0][Width-1:0] y_i,
  output logic [Lanes-1:0][Width-1:0] sum_o
);
  // One subtractor serves all three. Since ~v = -v - 1,
  //   y - x is y - x,   x - y is ~y - ~x,   and x + y is y - ~x - 1.
  logic negate_x_q, negate_y_q;
  logic add;

  always_ff @(posedge clk_i) begin
    negate_x_q <= negate_x_i;
    negate_y_q <= negate_y_i;
  end

  assign add = !negate_x_q && !negate_y_q;

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] x_q;  // x or ~x
    logic [Width-1:0] y_q;  // y or ~y

    // A plain copy of x would be merged with any other, such as the one in front of a multiplier,
    // which then could not lie beside that multiplier.
    always_ff @(posedge clk_i) begin
      x_q <= negate_x_i ? x_i[l] : ~x_i[l];
      y_q <= negate_y_i ? ~y_i[l] : y_i[l];
    end

    if (Q == 2 ** Width) begin : gen_wrap
      // The extra low bit borrows the 1.
      always_ff @(posedge clk_i) begin
        sum_o[l] <= Width'(({y_q, 1'b0} - {x_q, add}) >> 1);
      end
    end else begin : gen_reduce
      // A sum has Q taken off as well, with ~Q = -Q - 1. That puts all three in [-Q, Q).
      logic [Width:0] signed_q;

      // Kept, or synthesis merges the two additions into a larger compressor.
      (* keep = "true", syn_keep = 1 *) logic [Width:0] minuend;

      assign minuend = {negate_y_q, y_q} + (add ? ~(Width + 1)'(Q) : '0);

      always_ff @(posedge clk_i) begin
        signed_q <= minuend - {!negate_x_q, x_q};
        sum_o[l] <= signed_q[Width-1:0] + (signed_q[Width] ? Width'(Q) : '0);
      end
    end
  end
endmodule
