// SPDX-License-Identifier: Apache-2.0
//
// Makes a mask in [0, Q) from random bits: floor(random * Q / 2^Bits).
//
// Rejection would make the timing vary. Scaling gives each residue floor(2^Bits / Q) inputs or one
// more, which for 3329 and 32 bits is within 2^-22 of uniform in statistical distance.
//
// Latency: 2 cycles: the low half of the product, then the high half.
// Wipe:    2 cycles.
module rs_mask_below #(
  parameter  int unsigned Q     = 3329,
  parameter  int unsigned Bits  = 32,  // even
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [Bits-1:0]  random_i,
  output logic [Width-1:0] mask_o
);
  localparam int unsigned Half = Bits / 2;

  logic [Half+Width-1:0] low, high;
  logic [Width-1:0]      carried_q;
  logic [Half-1:0]       random_q;

  rs_mul_const #(.InWidth(Half), .OutWidth(Half + Width), .Factor(64'(Q))) u_low (
    .in_i    (random_i[0+:Half]),
    .addend_i('0),
    .out_o   (low)
  );

  rs_mul_const #(.InWidth(Half), .OutWidth(Half + Width), .Factor(64'(Q))) u_high (
    .in_i    (random_q),
    .addend_i((Half + Width)'(carried_q)),
    .out_o   (high)
  );

  always_ff @(posedge clk_i) begin
    carried_q <= Width'(low >> Half);
    random_q  <= random_i[Half+:Half];
    mask_o    <= Width'(high >> Half);
  end
endmodule
