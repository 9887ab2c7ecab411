// SPDX-License-Identifier: Apache-2.0
//
// Puts rs_core behind rs_registers, for the wrappers that have no DMA engine.
//
// Latency: answer_o is combinational in the access.
module rs_register_core
  import rs_bus_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_i,
  input  logic    zeroize_i,
  output logic    irq_o,
`ifdef WITH_ENTROPY_PORT
  input  logic [63:0] s_axis_entropy_tdata,
  input  logic    s_axis_entropy_tvalid,
  output logic    s_axis_entropy_tready,
  input  logic    entropy_error,
`endif
`ifdef WITH_SECRET_PORT
  input  logic [63:0] s_axis_seed_tdata,
  input  logic    s_axis_seed_tlast,
  input  logic    s_axis_seed_tuser,
  input  logic    s_axis_seed_tvalid,
  output logic    s_axis_seed_tready,
  output logic [255:0] m_axis_secret_tdata,
  output logic    m_axis_secret_tvalid,
  input  logic    m_axis_secret_tready,
`endif
  input  write_t  write_i,
  input  read_t   read_i,
  output answer_t answer_o
);
  to_core_t   to_core;
  from_core_t from_core;
  logic       unused_clear, unused_halted;

  rs_registers u_registers (
    .clk_i, .rst_i, .zeroize_i, .irq_o, .write_i, .read_i, .answer_o,
    .core_o      (to_core),
    .core_i      (from_core),
    .dma_answer_i('0),
    .dma_status_i('0),
    .clear_o     (unused_clear),
    .halted_o    (unused_halted)
  );

  rs_mailbox u_mailbox (
    .clk_i, .rst_i, .zeroize_i, .core_i(to_core), .core_o(from_core),
    .*  // any side ports
  );
endmodule
