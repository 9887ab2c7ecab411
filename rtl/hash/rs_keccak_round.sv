// SPDX-License-Identifier: Apache-2.0
//
// Computes one round of Keccak-f[1600] (FIPS 202, 3.2 and 3.3).
//
// Lane (x, y) of the state is word 5y + x.
//
// With clear_i all ones, it gives the round of a zero state. That is decided in theta, whose LUTs
// have an input to spare, and bit z serves slice z.
//
// Latency: none.
module rs_keccak_round (
  input  logic [24:0][63:0] state_i,
  input  logic [63:0]       clear_i,
  input  logic [6:0]        constant_i,  // bit j is bit 2^j - 1 of the round constant
  output logic [24:0][63:0] state_o
);
  // Algorithm 2: the offsets of rho.
  function automatic int unsigned offset(int unsigned lane);
    int unsigned x = 1, y = 0, next_y;
    offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (5 * y + x == lane) offset = ((t + 1) * (t + 2) / 2) % 64;
      next_y = (2 * x + 3 * y) % 5;
      x      = y;
      y      = next_y;
    end
  endfunction

  function automatic logic [63:0] rotate(logic [63:0] lane, int unsigned by);
    return (lane << by) | (lane >> (64 - by));
  endfunction

  logic [63:0] parity[5];  // of each column: C of Algorithm 1
  logic [63:0] moved[25];  // the state after theta, rho and pi
  logic [63:0] iota;       // the round constant

  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[2**j-1] = constant_i[j];
  end

  for (genvar x = 0; x < 5; x++) begin : gen_column
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];

    for (genvar y = 0; y < 5; y++) begin : gen_lane
      localparam int unsigned Offset = offset(5 * y + x);
      logic [63:0] theta;

      // The two parities are not joined first: that would cost a further LUT for each column.
      assign theta = ~clear_i & ((state_i[5*y+x] ^ parity[(x+4)%5]) ^ rotate(parity[(x+1)%5], 1));
      assign moved[5*((2*x+3*y)%5)+y] = rotate(theta, Offset);  // rho, then pi
      // chi, then iota.
      assign state_o[5*y+x] = moved[5*y+x] ^ (~moved[5*y+(x+1)%5] & moved[5*y+(x+2)%5])
                              ^ (x == 0 && y == 0 ? iota : '0);
    end
  end
endmodule
