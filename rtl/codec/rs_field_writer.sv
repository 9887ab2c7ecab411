// SPDX-License-Identifier: Apache-2.0
//
// Joins beats of Lanes fields into words (FIPS 203, Algorithm 5; FIPS 204, Algorithm 16). A field
// is at the top or the bottom of its lane, and the rest of the lane is ignored.
//
// Latency:    3 cycles from the beat that completes a word.
// Throughput: 1 beat a cycle. It never stalls.
// Ranges:     bits_i is one of Widths.
// Wipe:       4 cycles.
module rs_field_writer #(
  parameter int unsigned Lanes     = 4,
  parameter int unsigned Width     = 12,          // bits of a lane
  parameter logic [31:0] Widths    = 1 << Width,  // bit d: fields of d bits are built
  parameter bit          AtTop     = 1'b0,
  parameter int unsigned WordWidth = 64           // at least Lanes * Width
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        in_valid_i,
  input  logic [4:0]                  bits_i,  // of each field
  input  logic [Lanes-1:0][Width-1:0] fields_i,
  output logic                        out_valid_o,
  output logic [WordWidth-1:0]        out_data_o
);
  localparam int unsigned LengthWidth = $clog2(WordWidth / Lanes) + 1;  // up to a word of grains

  logic [Lanes*Width-1:0] run, run_q;  // the fields, side by side
  logic [LengthWidth-1:0] length_q;    // of the run, in grains of Lanes bits
  logic                   valid_q;

  // The widest layout is the default. Bits above the run are ignored, so a narrower layout
  // overwrites only its own bits.
  always_comb begin
    run = '0;
    for (int d = Width; d >= 1; d--) begin
      if (Widths[d] && (32'(bits_i) == d || Widths >> (d + 1) == '0)) begin
        for (int b = 0; b < Lanes * d; b++) run[b] = fields_i[b/d][b%d+(AtTop?Width-d : 0)];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    run_q    <= run;
    length_q <= LengthWidth'(bits_i);
    valid_q  <= in_valid_i;
    if (rst_i) valid_q <= 1'b0;
  end

  rs_bit_writer #(.Width(Lanes * Width), .Grain(Lanes), .WordWidth(WordWidth)) u_writer (
    .clk_i,
    .rst_i,
    .in_valid_i (valid_q),
    .in_length_i(length_q),
    .in_data_i  (run_q),
    .out_valid_o,
    .out_data_o
  );

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  WidthBuilt_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 in_valid_i |-> Widths[bits_i]);
`endif
endmodule
