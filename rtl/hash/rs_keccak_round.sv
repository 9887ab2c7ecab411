// SPDX-License-Identifier: Apache-2.0
//
// Computes one round of Keccak-f[1600] (FIPS 202, 3.2 and 3.3).
//
// Lane (x, y) of the state is word 5y + x. With clear_i all ones, it gives the round of a zero
// state; bit z serves slice z.
//
// Latency: none.
module rs_keccak_round (
  input  logic [24:0][63:0] state_i,
  input  logic [63:0]       clear_i,
  input  logic [63:0]       iota_i,  // the round constant
  output logic [24:0][63:0] state_o
);
  logic [63:0] moved[25];  // the state after theta, rho and pi

  rs_keccak_linear u_linear (.state_i, .clear_i, .moved_o(moved));

  for (genvar x = 0; x < 5; x++) begin : gen_column
    for (genvar y = 0; y < 5; y++) begin : gen_lane
      // chi, then iota.
      assign state_o[5*y+x] = moved[5*y+x] ^ (~moved[5*y+(x+1)%5] & moved[5*y+(x+2)%5])
                              ^ (x == 0 && y == 0 ? iota_i : '0);
    end
  end
endmodule
