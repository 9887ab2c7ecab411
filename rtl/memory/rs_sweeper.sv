// SPDX-License-Identifier: Apache-2.0
//
// Finishes the wipe of a deep RAM while the next command already uses it.
//
// The RAM's owner writes its rows in order from row 0, and during wipe_i overwrites at least the
// first Cleared of them. Once wipe_i has fallen, this module asks for zeros in the other rows, from
// the top down, in every cycle in which the owner does not write:
//
//   row 0 | the new command's words | the last command's | zeros | top
//                            head_i ^              row_q ^
//
// So each cycle overwrites one old row, from one side or the other, however the new command runs
// or stalls. The sweep ends where the two meet, and never reaches a new word.
//
// Latency: none; the outputs are combinational in write_i.
// Wipe:    top_i + 1 - Cleared cycles after wipe_i.
module rs_sweeper #(
  parameter  int unsigned Depth     = 256,
  parameter  int unsigned Cleared   = 32,
  localparam int unsigned AddrWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 wipe_i,
  input  logic [AddrWidth-1:0] top_i,    // the last row that may hold anything; taken during wipe_i
  input  logic                 write_i,  // the owner writes in this cycle,
  input  logic [AddrWidth-1:0] head_i,   // and this is its next row
  output logic                 sweep_o,  // write zeros
  output logic                 meets_o,  // and that is at head_i
  output logic [AddrWidth-1:0] addr_o    // the row to write, for whichever of the two
);
  if (Depth <= Cleared) begin : gen_check_depth
    $fatal(1, "rs_sweeper: the wipe alone clears %0d rows", Depth);
  end

  logic [AddrWidth-1:0] row_q;
  logic                 active_q;

  assign sweep_o = active_q && !write_i && !wipe_i;
  assign meets_o = row_q == head_i;
  assign addr_o  = sweep_o ? row_q : head_i;

  always_ff @(posedge clk_i) begin
    if (sweep_o) row_q <= row_q - 1'b1;
    if (meets_o || (sweep_o && row_q <= AddrWidth'(Cleared))) active_q <= 1'b0;

    if (wipe_i) begin
      row_q    <= top_i;
      active_q <= 1'b1;
    end
  end
endmodule
