// SPDX-License-Identifier: Apache-2.0
//
// Joins runs of bits into words, least significant first. Lengths count grains of Grain bits; the
// bits of in_data_i above a run are ignored.
//
// Latency: 2 cycles from the run that completes a word. It never stalls.
module rs_bit_writer #(
  parameter  int unsigned Width  = 48,
  parameter  int unsigned Grain  = 4,
  localparam int unsigned Grains = 64 / Grain
) (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      in_valid_i,
  input  logic [$clog2(Grains):0]   in_length_i,
  input  logic [Width-1:0]          in_data_i,
  output logic                      out_valid_o,
  output logic [63:0]               out_data_o
);
  if (64 % Grain != 0 || Width > 64) begin : gen_check
    $fatal(1, "rs_bit_writer: Grain must divide 64 and Width must be at most 64");
  end

  logic [$clog2(Grains)-1:0]    at_q, at;
  logic [Grains-1:0][Grain-1:0] rotated, rotated_q, held_q;
  logic [Grains-1:0]            old_q;  // grains that earlier runs filled
  logic                         wraps, valid_q, wraps_q;

  assign {wraps, at} = {1'b0, at_q} + in_length_i;

  always_comb begin
    rotated = 64'(in_data_i);
    for (int s = 0; s < $clog2(Grains); s++) begin
      if (at_q[s]) rotated = (rotated << (Grain << s)) | (rotated >> (64 - (Grain << s)));
    end
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) at_q <= at;
    rotated_q   <= rotated;
    old_q       <= ~({Grains{1'b1}} << at_q);
    valid_q     <= in_valid_i;
    wraps_q     <= in_valid_i && wraps;
    out_valid_o <= wraps_q;
    for (int g = 0; g < Grains; g++) begin
      if ((valid_q && !old_q[g]) || wraps_q || rst_i) held_q[g] <= rotated_q[g];
      out_data_o[Grain*g+:Grain] <= old_q[g] ? held_q[g] : rotated_q[g];
    end
    if (rst_i) {at_q, valid_q, wraps_q, out_valid_o} <= '0;
  end
endmodule
