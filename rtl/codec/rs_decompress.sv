// SPDX-License-Identifier: Apache-2.0
//
// Decompress_d (FIPS 203, 4.8) for any d below the width of a residue. The d bits are at the top of
// fraction_i with zeros below, which makes it one function: round(fraction * Q / 2^(Width - 1)).
//
// Latency: 1 cycle, then one addition.
module rs_decompress #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [Width-2:0] fraction_i,
  output logic [Width-1:0] residue_o
);
  localparam int unsigned Low     = Width - 7;  // bits below the top six
  localparam int unsigned SumBits = 2 * Width - 1 - Low;

  if (Low < 1 || Low > 6) begin : gen_check_q
    $fatal(1, "rs_decompress: Q must have 8 to 13 bits, got %0d", Q);
  end

  // Both tables drop the Low lowest bits of the product: they are zero in the first, so they carry
  // nothing.
  function automatic logic [63:0][SumBits-1:0] products(int unsigned shift, int unsigned bias);
    for (int i = 0; i < 64; i++) products[i] = SumBits'(((i << shift) * Q + bias) >> Low);
  endfunction

  logic [SumBits-1:0] high, low, high_q, low_q;

  rs_rom #(.Width(SumBits), .Depth(64), .Words(products(Low, 2 ** (Width - 2)))) u_high (
    .addr_i(fraction_i[Low+:6]),
    .data_o(high)
  );

  rs_rom #(.Width(SumBits), .Depth(64), .Words(products(0, 0))) u_low (
    .addr_i(6'(fraction_i[Low-1:0])),
    .data_o(low)
  );

  always_ff @(posedge clk_i) {high_q, low_q} <= {high, low};

  assign residue_o = Width'(SumBits'(high_q + low_q) >> 6);
endmodule
