// SPDX-License-Identifier: Apache-2.0
//
// Is rs_core_axil with a DMA engine: a 32-bit AXI4 master that gathers a command from buffers in
// memory, and scatters the response.
//
// Bursts are INCR, of 16 beats at most, and all have ID 0. rs_dma_reader and rs_dma_writer have the
// rest. Reset the memory's side of the bus together with this one.
//
// Latency: as rs_core_axil for the registers. Every output is a register or a constant.
// Wipe:    see rs_dma.
module rs_core_dma #(
  parameter int unsigned AddressBits = 12,  // of the registers; those above bit 11 are ignored
  parameter int unsigned MemoryBits  = 32,  // of an address in memory, up to 64
  parameter int unsigned Cache       = 2,   // AxCACHE: normal memory, answered once it is written
  parameter int unsigned Protection  = 2    // AxPROT: unprivileged, non-secure data
) (
  input  logic                   aclk,
  input  logic                   aresetn,
  input  logic                   zeroize,
  output logic                   irq,
`ifdef WITH_ENTROPY_PORT
  input  logic [63:0]            s_axis_entropy_tdata,
  input  logic                   s_axis_entropy_tvalid,
  output logic                   s_axis_entropy_tready,
  input  logic                   entropy_error,
`endif
`ifdef WITH_SECRET_PORT
  input  logic [63:0]            s_axis_seed_tdata,
  input  logic                   s_axis_seed_tlast,
  input  logic                   s_axis_seed_tuser,
  input  logic                   s_axis_seed_tvalid,
  output logic                   s_axis_seed_tready,
  output logic [255:0]           m_axis_secret_tdata,
  output logic                   m_axis_secret_tvalid,
  input  logic                   m_axis_secret_tready,
`endif
  input  logic [AddressBits-1:0] s_axi_awaddr,
  input  logic                   s_axi_awvalid,
  output logic                   s_axi_awready,
  input  logic [31:0]            s_axi_wdata,
  input  logic [3:0]             s_axi_wstrb,
  input  logic                   s_axi_wvalid,
  output logic                   s_axi_wready,
  output logic [1:0]             s_axi_bresp,
  output logic                   s_axi_bvalid,
  input  logic                   s_axi_bready,
  input  logic [AddressBits-1:0] s_axi_araddr,
  input  logic                   s_axi_arvalid,
  output logic                   s_axi_arready,
  output logic [31:0]            s_axi_rdata,
  output logic [1:0]             s_axi_rresp,
  output logic                   s_axi_rvalid,
  input  logic                   s_axi_rready,
  output logic [0:0]             m_axi_awid,
  output logic [MemoryBits-1:0]  m_axi_awaddr,
  output logic [7:0]             m_axi_awlen,
  output logic [2:0]             m_axi_awsize,
  output logic [1:0]             m_axi_awburst,
  output logic                   m_axi_awlock,
  output logic [3:0]             m_axi_awcache,
  output logic [2:0]             m_axi_awprot,
  output logic                   m_axi_awvalid,
  input  logic                   m_axi_awready,
  output logic [31:0]            m_axi_wdata,
  output logic [3:0]             m_axi_wstrb,
  output logic                   m_axi_wlast,
  output logic                   m_axi_wvalid,
  input  logic                   m_axi_wready,
  input  logic [0:0]             m_axi_bid,
  input  logic [1:0]             m_axi_bresp,
  input  logic                   m_axi_bvalid,
  output logic                   m_axi_bready,
  output logic [0:0]             m_axi_arid,
  output logic [MemoryBits-1:0]  m_axi_araddr,
  output logic [7:0]             m_axi_arlen,
  output logic [2:0]             m_axi_arsize,
  output logic [1:0]             m_axi_arburst,
  output logic                   m_axi_arlock,
  output logic [3:0]             m_axi_arcache,
  output logic [2:0]             m_axi_arprot,
  output logic                   m_axi_arvalid,
  input  logic                   m_axi_arready,
  input  logic [0:0]             m_axi_rid,
  input  logic [31:0]            m_axi_rdata,
  input  logic [1:0]             m_axi_rresp,
  input  logic                   m_axi_rlast,
  input  logic                   m_axi_rvalid,
  output logic                   m_axi_rready
);
  import rs_bus_pkg::*;

  if (AddressBits < 6) begin : gen_check_address
    $fatal(1, "rs_core_dma: AddressBits must be at least 6, got %0d", AddressBits);
  end
  if (MemoryBits < 32 || MemoryBits > 64) begin : gen_check_memory
    $fatal(1, "rs_core_dma: MemoryBits must be from 32 to 64, got %0d", MemoryBits);
  end

  localparam logic [1:0] Incrementing = 2'b01;
  localparam logic [2:0] FourBytes    = 3'd2;

  assign m_axi_awid    = '0;
  assign m_axi_awsize  = FourBytes;
  assign m_axi_awburst = Incrementing;
  assign m_axi_awlock  = 1'b0;
  assign m_axi_awcache = 4'(Cache);
  assign m_axi_awprot  = 3'(Protection);
  assign m_axi_bready  = 1'b1;
  assign m_axi_arid    = '0;
  assign m_axi_arburst = Incrementing;
  assign m_axi_arlock  = 1'b0;
  assign m_axi_arcache = 4'(Cache);
  assign m_axi_arprot  = 3'(Protection);
  assign m_axi_rready  = 1'b1;

  logic unused_ids;
  assign unused_ids = m_axi_bid ^ m_axi_rid;

  write_t                    write;
  read_t                     read;
  answer_t                   answer, dma_answer;
  rs_registers_pkg::status_t dma_status;
  logic                      clear, halted;
  to_core_t                  from_software, to_core;
  from_core_t                to_software, from_core;

  rs_axil_slave #(.AddressBits(AddressBits)) u_slave (
    .write_o(write), .read_o(read), .answer_i(answer), .*
  );

  rs_registers #(.Dma(1'b1)) u_registers (
    .clk_i       (aclk),
    .rst_i       (!aresetn),
    .zeroize_i   (zeroize),
    .irq_o       (irq),
    .write_i     (write),
    .read_i      (read),
    .answer_o    (answer),
    .core_o      (from_software),
    .core_i      (to_software),
    .dma_answer_i(dma_answer),
    .dma_status_i(dma_status),
    .clear_o     (clear),
    .halted_o    (halted)
  );

  rs_dma #(.MemoryBits(MemoryBits)) u_dma (
    .clk_i        (aclk),
    .rst_i        (!aresetn),
    .write_i      (write),
    .read_offset_i(read.offset),
    .answer_o     (dma_answer),
    .status_o     (dma_status),
    .clear_i      (clear),
    .halted_i     (halted),
    .software_i   (from_software),
    .software_o   (to_software),
    .core_o       (to_core),
    .core_i       (from_core),
    .*
  );

  rs_mailbox u_mailbox (
    .clk_i(aclk), .rst_i(!aresetn), .zeroize_i(zeroize), .core_i(to_core), .core_o(from_core),
    .*  // any side ports
  );
endmodule
