// SPDX-License-Identifier: Apache-2.0
//
// Turns AXI4-Lite transactions into accesses of rs_registers. One that is refused gets SLVERR.
//
// Latency: every access is answered 2 cycles after it is offered. Every AXI output is a register.
// Wipe:    none needed. s_axi_rdata is zero when it is not valid.
module rs_axil_slave
  import rs_bus_pkg::*;
#(
  parameter int unsigned AddressBits = 12
) (
  input  logic                   aclk,
  input  logic                   aresetn,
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
  output write_t                 write_o,
  output read_t                  read_o,
  input  answer_t                answer_i
);
  localparam logic [1:0] Okay       = 2'b00;
  localparam logic [1:0] SlaveError = 2'b10;

  logic unused_address;  // its bits above the offset
  assign unused_address = ^{s_axi_awaddr, s_axi_araddr};

  // Address and data are taken together, so neither needs a register.
  assign s_axi_awready = s_axi_wready;
  assign write_o = '{
    valid: s_axi_wready, offset: offset_t'(s_axi_awaddr), data: s_axi_wdata, whole: &s_axi_wstrb
  };

  always_ff @(posedge aclk) begin
    s_axi_wready <= s_axi_awvalid && s_axi_wvalid && !s_axi_wready && !s_axi_bvalid;
    if (s_axi_bready) begin
      s_axi_bvalid <= 1'b0;
      s_axi_bresp  <= Okay;
    end
    if (s_axi_wready) begin
      s_axi_bvalid <= 1'b1;
      s_axi_bresp  <= answer_i.write_ok ? Okay : SlaveError;
    end
    if (!aresetn) begin
      s_axi_wready <= 1'b0;
      s_axi_bvalid <= 1'b0;
      s_axi_bresp  <= Okay;
    end
  end

  assign read_o = '{valid: s_axi_arready, offset: offset_t'(s_axi_araddr)};

  always_ff @(posedge aclk) begin
    s_axi_arready <= s_axi_arvalid && !s_axi_arready && !s_axi_rvalid;
    if (s_axi_rready) begin
      s_axi_rvalid <= 1'b0;
      s_axi_rresp  <= Okay;
      s_axi_rdata  <= '0;
    end
    if (s_axi_arready) begin
      s_axi_rvalid <= 1'b1;
      s_axi_rresp  <= answer_i.read_ok ? Okay : SlaveError;
      s_axi_rdata  <= answer_i.read_data;
    end
    if (!aresetn) begin
      s_axi_arready <= 1'b0;
      s_axi_rvalid  <= 1'b0;
      s_axi_rresp   <= Okay;
      s_axi_rdata   <= '0;
    end
  end
endmodule
