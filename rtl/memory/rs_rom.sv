// SPDX-License-Identifier: Apache-2.0
//
// Looks a word up in a constant table, built from logic.
//
// Word i of Words is at address i. An address of Depth or more reads as zero.
//
// Latency: none.
module rs_rom #(
  parameter  int unsigned                 Width     = 8,
  parameter  int unsigned                 Depth     = 2,
  parameter  logic [Depth-1:0][Width-1:0] Words     = '0,
  localparam int unsigned                 AddrWidth = Depth > 1 ? $clog2(Depth) : 1
) (
  input  logic [AddrWidth-1:0] addr_i,
  output logic [Width-1:0]     data_o
);
  // One truth table per output bit: synthesis then sees no wide shifter to take apart. It is
  // shifted, not indexed: Yosys would take that for a memory, and move the register that holds the
  // address to behind the table, into the cycle of whatever computes it.
  function automatic logic [2**AddrWidth-1:0] column(int unsigned b);
    column = '0;
    for (int i = 0; i < Depth; i++) column[i] = 1'(Words[i] >> b);
  endfunction

  for (genvar b = 0; b < Width; b++) begin : gen_bit
    localparam logic [2**AddrWidth-1:0] Column = column(b);
    assign data_o[b] = 1'(Column >> addr_i);
  end
endmodule
