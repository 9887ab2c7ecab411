// SPDX-License-Identifier: Apache-2.0
//
// An exported ML-KEM core (--name kem) on the USB serial port of an iCEBreaker, at 1,000,000 baud.
// There is no flow control: the host sends one command and waits for its response. A byte that is
// lost leaves the command short, and the core refuses it. The button and the LEDs are active low.
//
// The core takes nothing during the wipe that follows a response. But the adapter and the receiver
// hold the next command's first 8 bytes, which take 960 cycles to arrive, and a wipe is shorter.
module icebreaker_top (
  input  logic clk_12mhz,
  input  logic serial_rx,
  output logic serial_tx,
  input  logic button_zeroize_n,
  output logic led_busy_n,
  output logic led_idle_n
);
  localparam int unsigned CyclesPerBit = 12;

  // Configuration loads the initial value, which gives a reset without a pin. The reset lasts 64
  // cycles, or 5 us, as an iCE40's block RAMs may read wrongly just after configuration.
  /* verilator lint_off PROCASSINIT */
  logic [6:0] awake_q = '0;
  /* verilator lint_on PROCASSINIT */
  logic       rst, busy, zeroize_q, zeroize_q2;

  assign rst        = !awake_q[6];
  assign led_busy_n = !busy;
  assign led_idle_n = busy;

  always_ff @(posedge clk_12mhz) begin
    awake_q    <= awake_q + 7'(rst);
    zeroize_q  <= !button_zeroize_n;
    zeroize_q2 <= zeroize_q;
  end

  logic [7:0] rx_data, tx_data, command_data, response_data;
  logic       rx_valid, rx_ready, command_valid, command_ready, command_keep, command_last;
  logic       tx_valid, tx_ready, response_valid, response_ready, response_keep, response_last;

  uart_rx #(.CyclesPerBit(CyclesPerBit)) u_rx (
    .clk_i(clk_12mhz), .rst_i(rst), .line_i(serial_rx),
    .valid_o(rx_valid), .ready_i(rx_ready), .data_o(rx_data)
  );

  uart_tx #(.CyclesPerBit(CyclesPerBit)) u_tx (
    .clk_i(clk_12mhz), .rst_i(rst), .line_o(serial_tx),
    .valid_i(tx_valid), .ready_o(tx_ready), .data_i(tx_data)
  );

  slip u_slip (
    .clk_i(clk_12mhz), .rst_i(rst),
    .rx_valid_i(rx_valid), .rx_ready_o(rx_ready), .rx_data_i(rx_data),
    .tx_valid_o(tx_valid), .tx_ready_i(tx_ready), .tx_data_o(tx_data),
    .command_valid_o(command_valid), .command_ready_i(command_ready),
    .command_data_o(command_data), .command_keep_o(command_keep), .command_last_o(command_last),
    .response_valid_i(response_valid), .response_ready_o(response_ready),
    .response_data_i(response_data), .response_keep_i(response_keep),
    .response_last_i(response_last)
  );

  kem_core_axis #(.HostBits(8)) u_kem (
    .aclk(clk_12mhz), .aresetn(!rst), .zeroize(zeroize_q2), .busy,
    .s_axis_tvalid(command_valid), .s_axis_tready(command_ready),
    .s_axis_tdata(command_data), .s_axis_tkeep(command_keep), .s_axis_tlast(command_last),
    .m_axis_tvalid(response_valid), .m_axis_tready(response_ready),
    .m_axis_tdata(response_data), .m_axis_tkeep(response_keep), .m_axis_tlast(response_last)
  );
endmodule
