// SPDX-License-Identifier: Apache-2.0
//
// Joins runs of bits into words, least significant first.
//
// Lengths count grains of Grain bits. A run is rotated to where the word is filled up to, so the
// part that does not fit comes round to the bottom, which is its place in the next word. Nothing is
// masked: whatever lies above a run is overwritten by the runs that follow.
//
// Latency:    2 cycles from the run that completes a word.
// Throughput: 1 run a cycle. It never stalls.
// Wipe:       3 cycles of rst_i, during which every register follows in_data_i.
module rs_bit_writer #(
  parameter  int unsigned Width     = 48,  // bits of the longest run
  parameter  int unsigned Grain     = 4,
  parameter  int unsigned WordWidth = 64,
  localparam int unsigned Grains    = WordWidth / Grain
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    in_valid_i,
  input  logic [$clog2(Grains):0] in_length_i,  // in grains
  input  logic [Width-1:0]        in_data_i,
  output logic                    out_valid_o,
  output logic [WordWidth-1:0]    out_data_o
);
  if (WordWidth % Grain != 0 || Width > WordWidth) begin : gen_check
    $fatal(1, "rs_bit_writer: Grain must divide WordWidth, and Width must not exceed it");
  end

  // ---- Cycle 1: rotate.
  logic [$clog2(Grains)-1:0]    at_q;     // grains of the word that are filled
  logic [$clog2(Grains):0]      reach;    // and with this run
  logic [Grains-1:0][Grain-1:0] rotated_d, rotated_q;
  logic [Grains-1:0]            old_q;    // the grains that earlier runs filled
  logic                         valid_q;
  logic                         wraps_q;  // the run completes the word

  assign reach = {1'b0, at_q} + in_length_i;

  always_comb begin
    rotated_d = WordWidth'(in_data_i);
    for (int s = 0; s < $clog2(Grains); s++) begin
      if (at_q[s]) begin
        rotated_d = (rotated_d << (Grain << s)) | (rotated_d >> (WordWidth - (Grain << s)));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) at_q <= reach[$clog2(Grains)-1:0];
    rotated_q <= rotated_d;
    old_q     <= ~({Grains{1'b1}} << at_q);
    valid_q   <= in_valid_i;
    wraps_q   <= in_valid_i && reach[$clog2(Grains)];
    if (rst_i) begin
      at_q    <= '0;
      valid_q <= 1'b0;
      wraps_q <= 1'b0;
    end
  end

  // ---- Cycle 2: merge.
  logic [Grains-1:0][Grain-1:0] held_q;  // the word so far

  always_ff @(posedge clk_i) begin
    for (int g = 0; g < Grains; g++) begin
      if ((valid_q && !old_q[g]) || wraps_q || rst_i) held_q[g] <= rotated_q[g];
      out_data_o[Grain*g+:Grain] <= old_q[g] ? held_q[g] : rotated_q[g];
    end
    out_valid_o <= wraps_q;
    if (rst_i) out_valid_o <= 1'b0;
  end
endmodule
