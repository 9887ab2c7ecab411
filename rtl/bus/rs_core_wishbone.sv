// SPDX-License-Identifier: Apache-2.0
//
// Puts rs_core behind 32-bit Wishbone registers, with a level interrupt. rs_registers has the
// rules.
//
// It is a B4 slave for classic cycles: 32-bit port and granularity, little-endian, with a byte
// address. An access that is refused ends with wb_err_o. An access takes effect in its first cycle,
// even if the master then abandons it.
//
// Latency: one wait state, whatever the core is doing. wb_ack_o and wb_err_o fall with wb_cyc_i and
//          wb_stb_i, combinationally.
// Wipe:    1 cycle. One command word is held, until the core takes it or is reset. wb_dat_o is zero
//          but in the second cycle of a read.
module rs_core_wishbone #(
  parameter int unsigned AddressBits = 12  // those above bit 11 are ignored
) (
  input  logic                   wb_clk_i,
  input  logic                   wb_rst_i,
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
  input  logic                   wb_cyc_i,
  input  logic                   wb_stb_i,
  input  logic                   wb_we_i,
  input  logic [AddressBits-1:0] wb_adr_i,
  input  logic [3:0]             wb_sel_i,
  input  logic [31:0]            wb_dat_i,
  output logic [31:0]            wb_dat_o,
  output logic                   wb_ack_o,
  output logic                   wb_err_o
);
  import rs_bus_pkg::*;

  if (AddressBits < 5) begin : gen_check_address
    $fatal(1, "rs_core_wishbone: AddressBits must be at least 5, got %0d", AddressBits);
  end

  logic    selected;
  logic    first;       // cycle of an access
  logic    answered_q;  // this is its second
  logic    ok_q;
  offset_t offset;
  write_t  write;
  read_t   read;
  answer_t answer;

  logic unused_address;  // its bits above the offset
  assign unused_address = ^wb_adr_i;

  assign selected = wb_cyc_i && wb_stb_i;
  assign first    = selected && !answered_q;
  assign offset   = offset_t'(wb_adr_i);
  assign write    = '{valid: first && wb_we_i, offset: offset, data: wb_dat_i, whole: &wb_sel_i};
  assign read     = '{valid: first && !wb_we_i, offset: offset};
  assign wb_ack_o = selected && answered_q && ok_q;
  assign wb_err_o = selected && answered_q && !ok_q;

  always_ff @(posedge wb_clk_i) begin
    answered_q <= first;
    ok_q       <= wb_we_i ? answer.write_ok : answer.read_ok;
    wb_dat_o   <= read.valid ? answer.read_data : '0;
    if (wb_rst_i) begin
      answered_q <= 1'b0;
      wb_dat_o   <= '0;
    end
  end

  rs_register_core u_core (
    .clk_i(wb_clk_i), .rst_i(wb_rst_i), .zeroize_i(zeroize), .irq_o(irq),
    .write_i(write), .read_i(read), .answer_o(answer),
    .*  // any side ports
  );
endmodule
