// SPDX-License-Identifier: Apache-2.0
//
// Holds rs_core, and lets commands in and responses out half a word at a time.
//
// Latency:    a command word is offered to the core 1 cycle after its last half. A response word
//             stays in the core's output register. core_o does not depend on core_i.
// Throughput: half a word a cycle, each way.
// Wipe:       1 cycle. One command word is held, until the core takes it or is restarted.
module rs_mailbox
  import rs_bus_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       zeroize_i,
`ifdef WITH_ENTROPY_PORT
  input  logic [63:0] s_axis_entropy_tdata,
  input  logic       s_axis_entropy_tvalid,
  output logic       s_axis_entropy_tready,
  input  logic       entropy_error,
`endif
`ifdef WITH_SECRET_PORT
  input  logic [63:0] s_axis_seed_tdata,
  input  logic       s_axis_seed_tlast,
  input  logic       s_axis_seed_tuser,
  input  logic       s_axis_seed_tvalid,
  output logic       s_axis_seed_tready,
  output logic [255:0] m_axis_secret_tdata,
  output logic       m_axis_secret_tvalid,
  input  logic       m_axis_secret_tready,
`endif
  input  to_core_t   core_i,
  output from_core_t core_o
);
  // The command word on its way to the core.
  logic [1:0][31:0] tx_data_q;
  logic [1:0][3:0]  tx_keep_q;
  logic             tx_last_q;
  logic             tx_high_q;   // its low half has been written
  logic             tx_valid_q;  // it is complete
  logic             tx_ready;

  logic [1:0][31:0] rx_data;
  logic [7:0]       rx_keep;
  logic             rx_last;
  logic             rx_valid;
  logic             rx_high_q;   // the low half has been read

  logic busy;
  logic restart_q;  // one cycle of reset, since the core starts its wipe only when reset ends

  assign core_o = '{
    tx_ready: !tx_valid_q || tx_ready,
    tx_high:  tx_high_q,
    rx_valid: rx_valid && !restart_q,
    rx_data:  rx_data[rx_high_q],
    rx_high:  rx_high_q,
    rx_last:  rx_last,
    rx_empty: rx_keep == '0,
    idle:     !(busy || restart_q || tx_valid_q || tx_high_q)
  };

  always_ff @(posedge clk_i) begin
    restart_q <= core_i.restart && !rst_i;
    if (core_i.rx_pop) rx_high_q <= !rx_high_q;

    if (tx_valid_q && tx_ready) begin
      tx_data_q  <= '0;
      tx_keep_q  <= '0;
      tx_last_q  <= 1'b0;
      tx_valid_q <= 1'b0;
    end
    if (core_i.tx_push) begin
      if (tx_high_q) {tx_keep_q[1], tx_data_q[1]} <= core_i.tx;
      else {tx_keep_q[0], tx_data_q[0]} <= core_i.tx;
      tx_last_q  <= core_i.tx_last;
      tx_valid_q <= tx_high_q || core_i.tx_last;
      tx_high_q  <= !(tx_high_q || core_i.tx_last);
    end

    if (core_i.restart || rst_i) begin
      tx_data_q  <= '0;
      tx_keep_q  <= '0;
      tx_last_q  <= 1'b0;
      tx_valid_q <= 1'b0;
      tx_high_q  <= 1'b0;
      rx_high_q  <= 1'b0;
    end
  end

  rs_core u_core (
    .aclk         (clk_i),
    .aresetn      (!rst_i && !restart_q),
    .zeroize      (zeroize_i),
    .busy,
    .s_axis_tdata (tx_data_q),
    .s_axis_tkeep (tx_keep_q),
    .s_axis_tlast (tx_last_q),
    .s_axis_tvalid(tx_valid_q),
    .s_axis_tready(tx_ready),
    .m_axis_tdata (rx_data),
    .m_axis_tkeep (rx_keep),
    .m_axis_tlast (rx_last),
    .m_axis_tvalid(rx_valid),
    .m_axis_tready(core_i.rx_pop && rx_high_q),
    .*  // any side ports
  );
endmodule
