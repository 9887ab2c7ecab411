// SPDX-License-Identifier: Apache-2.0
//
// K2-RED (Bisheh-Niasar, Azarderakhsh and Mozaffari-Kermani, Algorithm 2). With Q = K * 2^M + 1,
// K * 2^M is -1, so K * low - high is congruent to K * in; two such steps leave K^2 * in. That lies
// in (-K, Q + K^2), where the paper stops; rs_reduce_finish brings it into range.
//
// Latency: 4 cycles.
// Scale:   K^2.
// Ranges:  in_i is at most (Q - 1)^2; out_o is in [0, Q).
module rs_reduce_k2red #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic               clk_i,
  input  logic [2*Width-1:0] in_i,
  output logic [Width-1:0]   out_o
);
  localparam int unsigned M           = $clog2((Q - 1) & ~(Q - 2));
  localparam logic [63:0] K           = 64'(Q) >> M;
  localparam int unsigned FirstWidth  = 2 * Width - M + 1;  // signed, as is the second
  localparam int unsigned SecondWidth = $clog2(64'(Q) + K * K) + 1;

  if (SecondWidth > Width + 5) begin : gen_check_q
    $fatal(1, "rs_reduce_k2red: the odd part of Q - 1 is too large for Q = %0d", Q);
  end

  logic [Width-1:0]       first_low, second_low;
  logic [FirstWidth-1:0]  first_q;
  logic [SecondWidth-1:0] second_q;

  rs_mul_const #(.InWidth(M), .OutWidth(Width), .Factor(K)) u_first (
    .in_i (in_i[M-1:0]),
    .out_o(first_low)
  );

  rs_mul_const #(.InWidth(M), .OutWidth(Width), .Factor(K)) u_second (
    .in_i (first_q[M-1:0]),
    .out_o(second_low)
  );

  always_ff @(posedge clk_i) begin
    first_q  <= FirstWidth'(first_low) - FirstWidth'(in_i[2*Width-1:M]);
    second_q <= SecondWidth'(second_low) - SecondWidth'($signed(first_q[FirstWidth-1:M]));
  end

  rs_reduce_finish #(.Q(Q), .InWidth(SecondWidth)) u_finish (.clk_i, .in_i(second_q), .out_o);
endmodule
