// SPDX-License-Identifier: Apache-2.0
//
// Adds a base-case product (FIPS 203, Algorithm 12) to a pair, on three multipliers where two
// rs_mac_dot take four. As in Karatsuba's method, both coefficients share one product:
//
//   a0 * b0 + a1 * b1 gamma = (a0 + a1) * b0 + a1 * (b1 gamma - b0)
//   a1 * b0 + a0 * b1       = (a0 + a1) * b0 + a0 * (b1 - b0)
//
// Each left side, with c, is in [0, 2 Q^2). So the signed terms may wrap on the way to it.
//
// Latency: as rs_mac_dot with two Terms.
// Ranges:  every value is in [0, Q).
// Wipe:    as long as the latency.
module rs_mac_pair #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                  clk_i,
  input  logic [1:0][Width-1:0] a_i,
  input  logic [2:0][Width-1:0] b_i,      // b0, b1, b1 * gamma
  input  logic                  use_c_i,  // this and c_i come 1 cycle after a_i and b_i
  input  logic [1:0][Width-1:0] c_i,
  output logic [1:0][Width-1:0] sum_o
);
  localparam int unsigned SumWidth = 2 * Width + 1;

  if (rs_reduce_pkg::product_latency(Width) != 1) begin : gen_check_q
    $fatal(1, "rs_mac_pair: a product mod %0d does not fit one multiplier", Q);
  end

  logic [Width:0]      both_q;  // a0 + a1
  logic [Width-1:0]    b0_q;
  logic [SumWidth-1:0] shared_q2;

  always_ff @(posedge clk_i) begin
    both_q    <= {1'b0, a_i[0]} + {1'b0, a_i[1]};
    b0_q      <= b_i[0];
    shared_q2 <= both_q * b0_q;
  end

  for (genvar k = 0; k < 2; k++) begin : gen_coefficient
    logic        [Width-1:0]    a_q, a_q2, b_q, c_q2;
    logic signed [Width:0]      difference_q2;
    logic signed [SumWidth-1:0] product_q3;
    logic        [SumWidth-1:0] partial_q3, total_q4;

    always_ff @(posedge clk_i) begin
      a_q           <= a_i[1-k];
      b_q           <= b_i[2-k];

      a_q2          <= a_q;
      difference_q2 <= {1'b0, b_q} - {1'b0, b0_q};
      c_q2          <= use_c_i ? c_i[k] : '0;

      product_q3    <= signed'({1'b0, a_q2}) * difference_q2;
      partial_q3    <= shared_q2 + SumWidth'(c_q2);

      total_q4      <= product_q3 + signed'(partial_q3);
    end

    rs_reduce_table #(.Q(Q), .InWidth(SumWidth)) u_reduce (
      .clk_i, .in_i(total_q4), .out_o(sum_o[k])
    );
  end
endmodule
