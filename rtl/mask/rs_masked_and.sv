// SPDX-License-Identifier: Apache-2.0
//
// Computes w ^ (x & y) on two XOR shares, bit by bit. A gadget: the domains meet here.
//
// It is HPC3 (Knichel and Moradi, CCS 2022). A share of y crosses to the other domain only behind a
// pad and a register, so a probe on any wire depends on the inputs of one domain alone. That holds
// even if x and y are related, and so these gadgets can be chained freely. Only a loop needs care:
// in the cycle between two uses of which one depends on the other, x_i and y_i must be zero.
//
// Latency: 1 cycle, then two gates.
// Wipe:    1 cycle.
module rs_masked_and #(
  parameter int unsigned Width = 1
) (
  input  logic                  clk_i,
  input  logic [1:0][Width-1:0] x_i,
  input  logic [1:0][Width-1:0] y_i,
  input  logic [1:0][Width-1:0] w_i,
  input  logic [2*Width-1:0]    random_i,
  output logic [1:0][Width-1:0] z_o
);
  logic [Width-1:0] pad;   // hides y as it crosses
  logic [Width-1:0] mask;  // hides what makes up for the pad

  assign {mask, pad} = random_i;

  // Each domain's result is x * (its y ^ pad) ^ x * (the other y ^ pad), which is x * y. The masks
  // of the two domains cancel.
  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [Width-1:0] x_q, crossed_q, own_q;

    always_ff @(posedge clk_i) begin
      x_q       <= x_i[d];
      crossed_q <= y_i[1-d] ^ pad;
      own_q     <= (x_i[d] & (y_i[d] ^ pad)) ^ mask ^ w_i[d];
    end

    assign z_o[d] = own_q ^ (x_q & crossed_q);
  end
endmodule
