// SPDX-License-Identifier: Apache-2.0
//
// Computes chi of one plane (FIPS 202, Algorithm 4) on two XOR shares, and adds w. A gadget: the
// domains meet here.
//
// It is domain-oriented (Gross, Schaffenrath and Mangard, DSD 2017). The product that mixes the
// domains is masked and registered; the product within a domain follows the register. A probe sees
// shares of three different bits, so x_i must be a uniform sharing, straight from registers. It
// must hold from take_i for as long as z_o is needed.
//
// Latency: 1 cycle from take_i, then two gates.
// Wipe:    1 cycle of clear_i.
module rs_masked_chi #(
  parameter int unsigned Width = 64  // of a lane
) (
  input  logic                       clk_i,
  input  logic [1:0]                 take_i,   // a copy for each domain
  input  logic [1:0]                 clear_i,  // likewise
  input  logic [1:0][4:0][Width-1:0] x_i,
  input  logic [1:0][4:0][Width-1:0] w_i,
  input  logic [4:0][Width-1:0]      random_i,
  output logic [1:0][4:0][Width-1:0] z_o
);
  for (genvar d = 0; d < 2; d++) begin : gen_domain
    for (genvar x = 0; x < 5; x++) begin : gen_lane
      logic [Width-1:0] crossed, crossed_q;

      assign crossed = x_i[d][(x+1)%5] & x_i[1-d][(x+2)%5];

      always_ff @(posedge clk_i) begin
        if (take_i[d]) crossed_q <= crossed ^ random_i[x] ^ x_i[d][x] ^ w_i[d][x];
        if (clear_i[d]) crossed_q <= '0;
      end

      assign z_o[d][x] = crossed_q ^ (~x_i[d][(x+1)%5] & x_i[d][(x+2)%5]);
    end
  end
endmodule
