// SPDX-License-Identifier: Apache-2.0
//
// Reads one buffer over AXI4, and gives its bytes in the lanes that they have in memory.
//
// Whole words come in bursts that end at multiples of 64 bytes, so none crosses 4 KiB; two may be
// under way. The up to three bytes at either end are read singly, so that no other byte is touched.
//
// The read data channel never stalls: after room_i was last high, at most 32 more words leave.
//
// Latency: 1 cycle from a beat to its word. Every AXI output is a register.
// Wipe:    1 cycle. With stop_i nothing more is asked for, and what still arrives is dropped.
module rs_dma_reader
  import rs_bus_pkg::*;
#(
  parameter int unsigned MemoryBits = 32,
  parameter int unsigned CountBits  = 28
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  stop_i,
  input  logic                  start_i,    // only while idle_o
  input  logic [MemoryBits-1:0] address_i,
  input  logic [CountBits-1:0]  bytes_i,
  output logic                  idle_o,     // every word has left, and nothing is due on the bus
  output logic                  error_o,    // this beat came with an error response
  input  logic                  room_i,
  output logic                  valid_o,
  output lanes_t                word_o,
  output logic [MemoryBits-1:0] araddr_o,
  output logic [7:0]            arlen_o,
  output logic [2:0]            arsize_o,
  output logic                  arvalid_o,
  input  logic                  arready_i,
  input  logic [31:0]           rdata_i,
  input  logic [1:0]            rresp_i,
  input  logic                  rlast_i,
  input  logic                  rvalid_i
);
  localparam logic [2:0] OneByte   = 3'd0;
  localparam logic [2:0] FourBytes = 3'd2;

  logic [CountBits-1:0] left_q;       // bytes from araddr_o on
  logic [1:0]           due_q;        // bursts that were asked for and have not ended
  logic [1:0]           lane_q;       // of the single byte that is due
  logic                 ends_word_q;  // it is the last that the buffer has in its word
  logic [6:0]           asked_q;      // bytes in the burst on offer

  // The next read, worked out in the cycle after araddr_o and left_q have changed.
  logic       planned_q;
  logic       single_q;  // it is of one byte
  logic [4:0] words_q;   // or else of this many words

  logic [4:0] to_boundary;  // words
  logic       ends_sooner;  // the buffer does
  logic       single_due;   // the read under way is of one byte
  logic       ask;

  assign to_boundary = 5'd16 - 5'(araddr_o[5:2]);
  assign ends_sooner = left_q >> 6 == '0 && 5'(left_q[5:2]) < to_boundary;
  assign single_due  = arsize_o == OneByte;

  // A single byte travels alone, so that arsize_o also tells what the arriving data is.
  assign ask = planned_q && room_i && !stop_i &&
               (due_q == 2'd0 || (due_q == 2'd1 && !single_q && !single_due));

  assign idle_o  = left_q == '0 && due_q == '0 && !valid_o;
  assign error_o = rvalid_i && rresp_i != '0;

  always_ff @(posedge clk_i) begin
    due_q     <= due_q + 2'(ask) - 2'(rvalid_i && rlast_i);
    planned_q <= left_q != '0 && !ask && !arvalid_o && !stop_i;
    single_q  <= araddr_o[1:0] != '0 || left_q >> 2 == '0;
    words_q   <= ends_sooner ? 5'(left_q[5:2]) : to_boundary;
    if (ask) begin
      arvalid_o   <= 1'b1;
      arlen_o     <= single_q ? '0 : 8'(words_q) - 1'b1;
      arsize_o    <= single_q ? OneByte : FourBytes;
      asked_q     <= single_q ? 7'd1 : {words_q, 2'b00};
      lane_q      <= araddr_o[1:0];
      ends_word_q <= araddr_o[1:0] == 2'd3 || left_q == 1;
    end
    if (arvalid_o && arready_i) begin
      arvalid_o <= 1'b0;
      araddr_o  <= araddr_o + MemoryBits'(asked_q);
      left_q    <= left_q - CountBits'(asked_q);
    end
    if (start_i) begin
      araddr_o <= address_i;
      left_q   <= bytes_i;
    end
    if (stop_i) left_q <= '0;
    if (rst_i) begin
      arvalid_o <= 1'b0;
      araddr_o  <= '0;
      arlen_o   <= '0;
      arsize_o  <= FourBytes;
      planned_q <= 1'b0;
      left_q    <= '0;
      due_q     <= '0;
    end
  end

  // Single bytes gather in word_o until their word is complete.
  lanes_t arrived;

  assign arrived = kept(!rvalid_i ? 4'h0 : single_due ? 4'h1 << lane_q : 4'hf, rdata_i);

  always_ff @(posedge clk_i) begin
    valid_o <= rvalid_i && (!single_due || ends_word_q);
    word_o  <= valid_o ? arrived : word_o | arrived;
    if (stop_i || error_o || rst_i) begin
      valid_o <= 1'b0;
      word_o  <= '0;
    end
  end
endmodule
