// SPDX-License-Identifier: Apache-2.0
//
// Computes 3 + x - y of FIPS 203, Algorithm 8, on two XOR shares: the ones of the first half, plus
// the zeros of the second. With eta = 2, the third bit of each half is zero.
//
// A full adder counts each half. A half adder joins the two sums, and a third full adder the three
// carries. Each has one AND, and only the last depends on the others.
//
// Latency:    2 cycles, then two gates.
// Throughput: 1 count a cycle.
// Ranges:     the count is in [0, 6].
// Wipe:       2 cycles.
module rs_masked_binomial (
  input  logic            clk_i,
  input  logic [1:0][2:0] first_i,
  input  logic [1:0][2:0] second_i,
  input  logic [7:0]      random_i,
  output logic [1:0][2:0] count_o
);
  // A full adder's carry is a ^ ((a ^ b) & (a ^ c)): these are its x, y and w.
  logic [1:0][2:0] x, y, w;
  logic [1:0][2:0] twos;  // the three carries
  logic [1:0]      last_x, last_y, last_w, four;

  rs_masked_and #(.Width(3)) u_twos (
    .clk_i, .x_i(x), .y_i(y), .w_i(w), .random_i(random_i[5:0]), .z_o(twos)
  );

  rs_masked_and u_four (
    .clk_i, .x_i(last_x), .y_i(last_y), .w_i(last_w), .random_i(random_i[7:6]), .z_o(four)
  );

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [2:0] a, b;
    logic       one_q, one_q2, two_q2;

    assign a = first_i[d];
    assign b = d == 0 ? ~second_i[d] : second_i[d];  // inverting one share inverts the value

    assign x[d] = {^a, b[0] ^ b[1], a[0] ^ a[1]};
    assign y[d] = {^b, b[0] ^ b[2], a[0] ^ a[2]};
    assign w[d] = {1'b0, b[0], a[0]};

    assign last_x[d] = twos[d][0] ^ twos[d][1];
    assign last_y[d] = twos[d][0] ^ twos[d][2];
    assign last_w[d] = twos[d][0];

    always_ff @(posedge clk_i) begin
      one_q  <= ^{a, b};
      one_q2 <= one_q;
      two_q2 <= ^twos[d];
    end

    assign count_o[d] = {four[d], two_q2, one_q2};
  end
endmodule
