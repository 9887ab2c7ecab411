// SPDX-License-Identifier: Apache-2.0
//
// An rs_ram in banks that can all be written at once, so that a wipe takes no longer than one bank.
//
// With BankDepth of Depth or more it is a plain rs_ram. Otherwise the price is a multiplexer on the
// way out. Banks of 512 words waste nothing of a block RAM.
//
// Latency: as rs_ram.
// Wipe:    with all_i, the lesser of Depth and BankDepth cycles, and 1 to read.
module rs_banked_ram #(
  parameter  int unsigned Width     = 8,
  parameter  int unsigned Depth     = 16,
  parameter  int unsigned BankDepth = Depth,  // a power of two, if it is less than Depth
  localparam int unsigned AddrWidth = $clog2(Depth)
) (
  input  logic                 clk_i,
  input  logic                 write_i,
  input  logic                 all_i,  // the write goes to its row of every bank
  input  logic [AddrWidth-1:0] write_addr_i,
  input  logic [Width-1:0]     write_data_i,
  input  logic                 read_i,
  input  logic [AddrWidth-1:0] read_addr_i,
  output logic [Width-1:0]     read_data_o
);
  if (BankDepth >= Depth) begin : gen_one_bank
    logic unused;

    assign unused = all_i;

    rs_ram #(.Width(Width), .Depth(Depth)) u_ram (
      .clk_i, .write_i, .write_addr_i, .write_data_i, .read_i, .read_addr_i, .read_data_o
    );
  end else begin : gen_banks
    localparam int unsigned RowBits = $clog2(BankDepth);
    localparam int unsigned Banks   = (Depth + BankDepth - 1) / BankDepth;

    logic [Banks-1:0][Width-1:0] rows;
    logic [AddrWidth-1:RowBits]  bank_q;  // that was read

    for (genvar b = 0; b < Banks; b++) begin : gen_bank
      rs_ram #(.Width(Width), .Depth(BankDepth)) u_ram (
        .clk_i, .write_data_i, .read_i,
        .write_i     (write_i && (all_i || 32'(write_addr_i[AddrWidth-1:RowBits]) == b)),
        .write_addr_i(write_addr_i[RowBits-1:0]),
        .read_addr_i (read_addr_i[RowBits-1:0]),
        .read_data_o (rows[b])
      );
    end

    always_ff @(posedge clk_i) if (read_i) bank_q <= read_addr_i[AddrWidth-1:RowBits];

    rs_mux #(.Width(Width), .Inputs(Banks)) u_bank (
      .select_i(bank_q),
      .in_i    (rows),
      .out_o   (read_data_o)
    );
  end
endmodule
