// SPDX-License-Identifier: Apache-2.0
//
// Computes CoeffFromHalfByte (FIPS 204, Algorithm 15) on two XOR shares: whether the half-byte b is
// rejected, and eta less its coefficient, which is b mod 5 for eta = 2 and b for eta = 4.
//
// Any function of four bits is a sum of products of them, its algebraic normal form. Two layers of
// ANDs make the products that are needed, and each domain adds up its own shares of them.
//
// Latency:    3 cycles.
// Throughput: 1 half-byte a cycle.
// Wipe:       3 cycles.
module rs_masked_half_byte #(
  parameter bit Eta2 = 1'b1,  // some level has that eta
  parameter bit Eta4 = 1'b1
) (
  input  logic            clk_i,
  input  logic            eta4_i,    // this level; steady during a command
  input  logic [1:0][3:0] half_i,
  input  logic [21:0]     random_i,  // two bits for each product of two or more factors
  output logic [1:0][4:0] result_o   // the top bit rejects
);
  // Entry m says which bits of the result have the product of the bits that are set in m.
  typedef logic [15:0][4:0] form_t;

  // The Moebius transform of the function's table.
  function automatic form_t normal_form(int unsigned eta);
    for (int b = 0; b < 16; b++) normal_form[b] = eta == 4 ? {b >= 9, 4'(b)} : {b == 15, 4'(b % 5)};
    for (int i = 0; i < 4; i++) begin
      for (int m = 0; m < 16; m++) if (m[i]) normal_form[m] ^= normal_form[m-(1<<i)];
    end
  endfunction

  localparam form_t Form2 = Eta2 ? normal_form(2) : '0;
  localparam form_t Form4 = Eta4 ? normal_form(4) : '0;

  // Product m is that of this one and the rest. Neither has more than two factors.
  function automatic int first_factor(int m);
    return m == 15 ? 3 : m & -m;
  endfunction

  function automatic logic [15:0] needed();
    needed = '0;
    for (int m = 15; m > 0; m--) begin
      if (needed[m] || (Form2[m] | Form4[m]) != '0) begin
        needed |= 16'(1 << m | 1 << first_factor(m) | 1 << (m - first_factor(m)));
      end
    end
  endfunction

  localparam logic [15:0] Needed = needed();

  // Each element is the two shares of a product. Zero has no factors, and b = 0 gives zero.
  logic [15:1][1:0] products;  // after two cycles
  logic             unused;

  assign unused = ^random_i;  // eta = 4 needs only eight ANDs

  for (genvar m = 1; m < 16; m++) begin : gen_product
    localparam int Factors = $countones(m);
    localparam int First   = first_factor(m);
    localparam int Place   = m - 1 - $clog2(m + 1);  // among the products that take an AND

    if (!Needed[m]) begin : gen_none
      assign products[m] = '0;
    end else if (Factors <= 2) begin : gen_early
      logic [1:0] early, early_q;  // after one cycle, and after two

      if (Factors == 1) begin : gen_bit
        always_ff @(posedge clk_i) early <= {half_i[1][$clog2(m)], half_i[0][$clog2(m)]};
      end else begin : gen_pair
        rs_masked_and u_and (
          .clk_i,
          .x_i     ({half_i[1][$clog2(First)], half_i[0][$clog2(First)]}),
          .y_i     ({half_i[1][$clog2(m-First)], half_i[0][$clog2(m-First)]}),
          .w_i     ('0),
          .random_i(random_i[2*Place+:2]),
          .z_o     (early)
        );
      end

      always_ff @(posedge clk_i) early_q <= early;

      assign products[m] = early_q;
    end else begin : gen_late
      rs_masked_and u_and (
        .clk_i,
        .x_i     (gen_product[First].gen_early.early),
        .y_i     (gen_product[m-First].gen_early.early),
        .w_i     ('0),
        .random_i(random_i[2*Place+:2]),
        .z_o     (products[m])
      );
    end
  end

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [4:0] result_d, result_q;

    always_comb begin
      result_d = '0;
      for (int m = 1; m < 16; m++) begin
        result_d ^= {5{products[m][d]}} & (!Eta2 || (Eta4 && eta4_i) ? Form4[m] : Form2[m]);
      end
    end

    always_ff @(posedge clk_i) result_q <= result_d;

    assign result_o[d] = result_q;
  end
endmodule
