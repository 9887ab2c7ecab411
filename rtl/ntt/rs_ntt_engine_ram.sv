// SPDX-License-Identifier: Apache-2.0
//
// Simple dual-port RAM whose words are Lanes coefficients, each with its own write enable.
//
// Latency: read_data_o follows one cycle after read_i, and then holds.
// Reading an address in the cycle that writes it gives an undefined word.
module rs_ntt_engine_ram #(
  parameter  int unsigned Width     = 12,
  parameter  int unsigned Lanes     = 8,
  parameter  int unsigned Depth     = 64,
  localparam int unsigned AddrWidth = $clog2(Depth)
) (
  input  logic                        clk_i,
  input  logic [Lanes-1:0]            write_mask_i,
  input  logic [AddrWidth-1:0]        write_addr_i,
  input  logic [Lanes-1:0][Width-1:0] write_data_i,
  input  logic                        read_i,
  input  logic [AddrWidth-1:0]        read_addr_i,
  output logic [Lanes-1:0][Width-1:0] read_data_o
);
  // Shallow lanes fit distributed RAM. Deep ones share block RAMs through their byte enables.
  if (Depth <= 64) begin : gen_shallow
    for (genvar l = 0; l < Lanes; l++) begin : gen_lane
      rs_ram #(.Width(Width), .Depth(Depth)) u_ram (
        .clk_i,
        .write_i     (write_mask_i[l]),
        .write_addr_i,
        .write_data_i(write_data_i[l]),
        .read_i,
        .read_addr_i,
        .read_data_o (read_data_o[l])
      );
    end
  end else begin : gen_deep
    (* no_rw_check *) logic [Lanes*Width-1:0] mem[Depth];

    always_ff @(posedge clk_i) begin
      for (int l = 0; l < Lanes; l++) begin
        if (write_mask_i[l]) mem[write_addr_i][l*Width+:Width] <= write_data_i[l];
      end
      if (read_i) read_data_o <= mem[read_addr_i];
    end
  end
endmodule
