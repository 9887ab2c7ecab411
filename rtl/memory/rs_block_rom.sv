// SPDX-License-Identifier: Apache-2.0
//
// Looks a word up in a long constant table, in the form that synthesis puts into block RAM.
//
// Latency: data_o follows 1 cycle after read_i, and then holds. Beyond Depth it is word 0.
module rs_block_rom #(
  parameter  int unsigned      Width        = 8,
  parameter  int unsigned      Depth        = 2,
  parameter  logic [Width-1:0] Words[Depth] = '{default: '0},
  parameter  logic [Width-1:0] Used         = '1,  // the other bits are zero, and take no room
  localparam int unsigned      AddrWidth    = Depth > 1 ? $clog2(Depth) : 1
) (
  input  logic                 clk_i,
  input  logic                 read_i,
  input  logic [AddrWidth-1:0] addr_i,
  output logic [Width-1:0]     data_o
);
  // The used bits are stored side by side. This is the place of bit b, or the number of them all.
  function automatic int unsigned place(int unsigned b);
    place = 0;
    for (int below = 0; below < b; below++) place += 32'(Used[below]);
  endfunction

  localparam int unsigned RowWidth = place(Width);

  typedef logic [RowWidth-1:0] rows_t[2**AddrWidth];

  function automatic logic [RowWidth-1:0] squeezed(logic [Width-1:0] word);
    squeezed = '0;
    for (int b = Width - 1; b >= 0; b--) if (Used[b]) squeezed = RowWidth'({squeezed, word[b]});
  endfunction

  function automatic rows_t padded();
    for (int i = 0; i < 2 ** AddrWidth; i++) padded[i] = squeezed(Words[i<Depth ? i : 0]);
  endfunction

  localparam rows_t Rows = padded();

  logic [RowWidth-1:0] row_q;

  always_ff @(posedge clk_i) if (read_i) row_q <= Rows[addr_i];

  for (genvar b = 0; b < Width; b++) begin : gen_bit
    assign data_o[b] = Used[b] && row_q[place(b)%RowWidth];
  end
endmodule
