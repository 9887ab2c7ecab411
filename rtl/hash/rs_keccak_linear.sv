// SPDX-License-Identifier: Apache-2.0
//
// Computes theta, rho and pi: the linear part of a round of Keccak-f (FIPS 202, 3.2).
//
// Lane (x, y) of the state is word 5y + x.
//
// With clear_i all ones, it gives zero. That is decided in theta, whose LUTs have an input to
// spare, and bit z serves slice z.
//
// Latency: none.
module rs_keccak_linear #(
  parameter int unsigned Width = 64  // of a lane
) (
  input  logic [24:0][Width-1:0] state_i,
  input  logic [Width-1:0]       clear_i,
  output logic [Width-1:0]       moved_o[25]
);
  function automatic logic [Width-1:0] rotate(logic [Width-1:0] lane, int unsigned by);
    return (lane << by) | (lane >> (Width - by));
  endfunction

  logic [Width-1:0] parity[5];  // of each column: C of Algorithm 1

  for (genvar x = 0; x < 5; x++) begin : gen_column
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];

    for (genvar y = 0; y < 5; y++) begin : gen_lane
      localparam int unsigned Offset = rs_keccak_pkg::rho_offset(5 * y + x) % Width;
      logic [Width-1:0] theta;

      // The two parities are not joined first: that would cost a further LUT for each column.
      assign theta = ~clear_i & ((state_i[5*y+x] ^ parity[(x+4)%5]) ^ rotate(parity[(x+1)%5], 1));
      assign moved_o[5*((2*x+3*y)%5)+y] = rotate(theta, Offset);  // rho, then pi
    end
  end
endmodule
