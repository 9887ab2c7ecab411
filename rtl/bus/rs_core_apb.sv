// SPDX-License-Identifier: Apache-2.0
//
// Puts rs_core behind 32-bit APB4 registers, with a level interrupt. rs_registers has the rules.
//
// An access that is refused ends with s_apb_pslverr. On APB3, tie s_apb_pstrb to all ones.
//
// Latency: one wait state, whatever the core is doing.
// Wipe:    as rs_core_wishbone. s_apb_prdata is zero but in the last cycle of a read.
module rs_core_apb #(
  parameter int unsigned AddressBits = 12  // of a byte address; those above bit 11 are ignored
) (
  input  logic                   pclk,
  input  logic                   presetn,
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
  input  logic                   s_apb_psel,
  input  logic                   s_apb_penable,
  input  logic                   s_apb_pwrite,
  input  logic [AddressBits-1:0] s_apb_paddr,
  input  logic [31:0]            s_apb_pwdata,
  input  logic [3:0]             s_apb_pstrb,
  output logic [31:0]            s_apb_prdata,
  output logic                   s_apb_pready,
  output logic                   s_apb_pslverr
);
  logic acknowledged;

  assign s_apb_pready = acknowledged || s_apb_pslverr;

  // The access phase of APB is a classic Wishbone cycle.
  rs_core_wishbone #(.AddressBits(AddressBits)) u_core (
    .wb_clk_i(pclk),
    .wb_rst_i(!presetn),
    .zeroize,
    .irq,
    .wb_cyc_i(s_apb_psel),
    .wb_stb_i(s_apb_penable),
    .wb_we_i (s_apb_pwrite),
    .wb_adr_i(s_apb_paddr),
    .wb_sel_i(s_apb_pstrb),
    .wb_dat_i(s_apb_pwdata),
    .wb_dat_o(s_apb_prdata),
    .wb_ack_o(acknowledged),
    .wb_err_o(s_apb_pslverr),
    .*  // any side ports
  );
endmodule
