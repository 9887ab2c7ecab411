// SPDX-License-Identifier: Apache-2.0
//
// One sample of FrodoKEM's noise: the magnitude is the number of entries of Table below the top 15
// bits, and the lowest bit is the sign. Every entry is compared, whatever the input.
//
// Latency: 2 cycles.
module rs_table_sampler #(
  parameter logic [12:0][14:0] Table = '1  // rising
) (
  input  logic        clk_i,
  input  logic [15:0] random_i,
  output logic [4:0]  sample_o  // two's complement
);
  logic [13:0] above_q;
  logic [4:0]  sample;
  logic        negative_q;

  always_comb begin
    sample = '0;
    for (int m = 1; m <= 13; m++) begin
      if (above_q[m-1] && !above_q[m]) sample |= negative_q ? 5'(-m) : 5'(m);
    end
  end

  always_ff @(posedge clk_i) begin
    above_q <= '0;
    for (int e = 0; e < 13; e++) above_q[e] <= Table[e] != '1 && 16'(Table[e]) < random_i >> 1;
    negative_q <= random_i[0];
    sample_o   <= sample;
  end
endmodule
