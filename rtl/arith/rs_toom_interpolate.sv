// SPDX-License-Identifier: Apache-2.0
//
// Undoes rs_toom_evaluate on a stream of products: fifteen values in and six coefficients out, in
// every cycle. What reaches past a block is added to the next, so zeros must follow the last.
// The order of the subtractions is Bodrato and Zanoni's.
//
// Latency: 10 cycles.
module rs_toom_interpolate #(
  parameter int unsigned Width = 11
) (
  input  logic                     clk_i,
  input  logic [4:0][2:0][Width:0] values_i,
  output logic [5:0][Width-1:0]    block_o
);
  if (Width > 15) begin : gen_check_width
    $fatal(1, "rs_toom_interpolate: Width must be at most 15, got %0d", Width);
  end

  typedef logic [Width:0] value_t;
  typedef logic [Width-1:0] coefficient_t;

  // ---- Karatsuba: the product of the upper halves belongs to the next block's lower half.
  value_t [4:0]      upper_q, lower_q, middle_q;
  value_t [1:0][4:0] points_q;

  always_ff @(posedge clk_i) begin
    for (int p = 0; p < 5; p++) begin
      upper_q[p]     <= values_i[p][1];
      lower_q[p]     <= values_i[p][0] + upper_q[p];
      middle_q[p]    <= values_i[p][2] - values_i[p][0];
      points_q[0][p] <= lower_q[p];
      points_q[1][p] <= middle_q[p] - upper_q[p];
    end
  end

  // ---- Toom-Cook: the five coefficients c of each half.
  coefficient_t [1:0][4:0] c;
  coefficient_t [4:3]      carry_q;

  for (genvar h = 0; h < 2; h++) begin : gen_half
    value_t [4:0] v;
    value_t [3:0] third_q;
    value_t       all;
    coefficient_t odd, zero, top, odd_q, top_q, high_q, even_q, c0_q, c1_q, c2_q, c3_q, c4_q;
    coefficient_t odd_q2, c0_q2, c2_q2, c3_q2, c4_q2, c0_q3;
    value_t       all_q, doubled_q;

    assign v    = points_q[h];
    assign c[h] = {c4_q2, c3_q2, c2_q2, c1_q, c0_q3};

    always_ff @(posedge clk_i) begin
      all_q     <= v[1] - v[0];  // c1 + c2 + c3 + c4
      doubled_q <= v[1] - v[2];  // 2 (c1 + c3)
      // 1 / 3 = -5 * 17 * 257 modulo 2^16, which gives c1 + c2 + 3 c3 + 5 c4.
      third_q[0] <= v[2] - v[3];
      for (int s = 1; s < 4; s++) third_q[s] <= third_q[s-1] + (third_q[s-1] << (1 << s));

      high_q <= Width'((third_q[3] - all) >> 1);  // c3 + 2 c4
      even_q <= Width'(all) - odd;
      c3_q   <= high_q - (top_q << 1);
      c2_q   <= even_q - top_q;
      c1_q   <= odd_q2 - c3_q;
      {odd_q, odd_q2, top_q, c4_q, c4_q2} <= {odd, odd_q, top, top_q, c4_q};
      {c0_q, c0_q2, c0_q3, c2_q2, c3_q2}  <= {zero, c0_q, c0_q2, c2_q, c3_q};
    end

    rs_delay #(.Width(2 * Width + 1), .Cycles(3)) u_sums (
      .clk_i, .clear_i(1'b0), .in_i({all_q, Width'(doubled_q >> 1)}), .out_o({all, odd})
    );

    rs_delay #(.Width(2 * Width), .Cycles(4)) u_ends (
      .clk_i, .clear_i(1'b0), .in_i({Width'(v[0]), Width'(v[4])}), .out_o({zero, top})
    );
  end

  always_ff @(posedge clk_i) begin
    carry_q <= c[1][4:3];
    block_o <= {c[1][2], c[1][1] + c[0][4], c[1][0] + c[0][3],
                c[0][2], c[0][1] + carry_q[4], c[0][0] + carry_q[3]};
  end
endmodule
