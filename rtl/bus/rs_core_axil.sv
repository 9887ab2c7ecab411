// SPDX-License-Identifier: Apache-2.0
//
// Puts rs_core behind 32-bit AXI4-Lite registers, with a level interrupt. rs_registers has the
// rules.
//
// Latency: every access is answered 2 cycles after it is offered, whatever the core is doing. Every
//          output is a register.
// Wipe:    1 cycle. One command word is held, until the core takes it or is reset. s_axi_rdata is
//          zero when it is not valid.
module rs_core_axil #(
  parameter int unsigned AddressBits = 5  // of a byte address; those above bit 11 are ignored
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
  input  logic                   s_axi_rready
);
  if (AddressBits < 5) begin : gen_check_address
    $fatal(1, "rs_core_axil: AddressBits must be at least 5, got %0d", AddressBits);
  end

  rs_bus_pkg::write_t  write;
  rs_bus_pkg::read_t   read;
  rs_bus_pkg::answer_t answer;

  rs_axil_slave #(.AddressBits(AddressBits)) u_slave (
    .write_o(write), .read_o(read), .answer_i(answer), .*
  );

  rs_register_core u_core (
    .clk_i(aclk), .rst_i(!aresetn), .zeroize_i(zeroize), .irq_o(irq),
    .write_i(write), .read_i(read), .answer_o(answer),
    .*  // any side ports
  );
endmodule
