// SPDX-License-Identifier: Apache-2.0
//
// Cuts words into beats of Lanes fields (FIPS 203, Algorithm 6; FIPS 204, Algorithm 18). A field is
// at the top or the bottom of its lane, with zeros in the rest.
//
// Latency:    fields_o follows cut_o by 2 cycles.
// Throughput: 1 beat a cycle. While step_i is high, a beat is cut as soon as its bits are there.
// Ranges:     bits_i is one of Widths, and changes only between words.
// Wipe:       3 cycles.
module rs_field_reader #(
  parameter int unsigned Lanes     = 4,
  parameter int unsigned Width     = 12,          // bits of a lane
  parameter logic [31:0] Widths    = 1 << Width,  // bit d: fields of d bits are built
  parameter bit          AtTop     = 1'b0,
  parameter int unsigned WordWidth = 64           // at least Lanes * Width
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        step_i,  // a beat is wanted
  input  logic [4:0]                  bits_i,  // of each of its fields
  output logic                        cut_o,   // and is cut in this cycle
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [WordWidth-1:0]        in_data_i,
  output logic [Lanes-1:0][Width-1:0] fields_o
);
  logic [Lanes-1:0][Width-1:0] fields;
  logic [Lanes*Width-1:0]      window;   // the beat's bits, with those that follow above them
  logic [Width:1]              width_q;  // bits_i, one-hot and level with `window`
  logic                        needs_word;

  assign in_ready_o = step_i && needs_word;

  // A beat is bits_i grains of Lanes bits.
  rs_bit_reader #(.Width(Lanes * Width), .Grain(Lanes), .WordWidth(WordWidth)) u_reader (
    .clk_i,
    .rst_i,
    .step_i,
    .take_i      ($clog2(WordWidth / Lanes)'(bits_i)),
    .fire_o      (cut_o),
    .needs_word_o(needs_word),
    .in_valid_i,
    .in_data_i,
    .window_o    (window)
  );

  // With fields of d bits, bit b of the window is bit b % d of field b / d.
  always_comb begin
    fields = '0;
    for (int d = 1; d <= Width; d++) begin
      for (int b = 0; b < Lanes * d; b++) begin
        fields[b/d][b%d+(AtTop?Width-d : 0)] |= width_q[d] && window[b];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int d = 1; d <= Width; d++) width_q[d] <= Widths[d] && 32'(bits_i) == d;
    fields_o <= fields;
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  WidthBuilt_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 step_i |-> Widths[bits_i]);
`endif
endmodule
