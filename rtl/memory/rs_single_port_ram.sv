// SPDX-License-Identifier: Apache-2.0
//
// Stores words in an inferred RAM with one port, which reads in every cycle that does not write.
//
// The large RAMs of an iCE40 UltraPlus are of this kind. Synthesis takes them only when told to,
// and each tool is told in its own way; the attribute marks the array for a script to find.
//
// Latency: read_data_o follows 1 cycle after addr_i, and holds during a write.
// Wipe:    up to its owner, who must write every address and read one.
module rs_single_port_ram #(
  parameter  int unsigned Width     = 8,
  parameter  int unsigned Depth     = 16,
  localparam int unsigned AddrWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 write_i,
  input  logic [AddrWidth-1:0] addr_i,
  input  logic [Width-1:0]     write_data_i,
  output logic [Width-1:0]     read_data_o
);
  (* single_port *)
  logic [Width-1:0] mem[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) mem[addr_i] <= write_data_i;
    else read_data_o <= mem[addr_i];
  end
endmodule
