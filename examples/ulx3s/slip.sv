// SPDX-License-Identifier: Apache-2.0
//
// Packets over a byte link, in both directions, framed as in RFC 1055 (SLIP): End closes a packet,
// and End or Escape within one is sent as two bytes. Handshakes pass through combinationally.
module slip (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       rx_valid_i,
  output logic       rx_ready_o,
  input  logic [7:0] rx_data_i,
  output logic       command_valid_o,
  input  logic       command_ready_i,
  output logic [7:0] command_data_o,
  output logic       command_keep_o,
  output logic       command_last_o,
  input  logic       response_valid_i,
  output logic       response_ready_o,
  input  logic [7:0] response_data_i,
  input  logic       response_keep_i,
  input  logic       response_last_i,
  output logic       tx_valid_o,
  input  logic       tx_ready_i,
  output logic [7:0] tx_data_o
);
  localparam logic [7:0] End = 8'hc0, Escape = 8'hdb, EscapedEnd = 8'hdc, EscapedEscape = 8'hdd;

  // ---- Inward, Escape becomes an empty beat, and End an empty beat with tlast.
  logic rx_escaped_q;

  assign {command_valid_o, rx_ready_o} = {rx_valid_i, command_ready_i};

  assign command_last_o = rx_data_i == End;
  assign command_keep_o = rx_data_i != End && rx_data_i != Escape;
  assign command_data_o = !rx_escaped_q ? rx_data_i : rx_data_i == EscapedEnd ? End : Escape;

  always_ff @(posedge clk_i) begin
    if (rx_valid_i && rx_ready_o) rx_escaped_q <= rx_data_i == Escape;
    if (rst_i) rx_escaped_q <= 1'b0;
  end

  // ---- Outward, End follows the last beat.
  logic tx_escaped_q, closing_q, needs_escape;

  assign needs_escape     = response_data_i inside {End, Escape} && !tx_escaped_q;
  assign response_ready_o = tx_ready_i && !closing_q && !needs_escape;
  assign tx_valid_o       = closing_q || (response_valid_i && response_keep_i);
  assign tx_data_o        = closing_q              ? End :
                            needs_escape           ? Escape :
                            !tx_escaped_q          ? response_data_i :
                            response_data_i == End ? EscapedEnd : EscapedEscape;

  always_ff @(posedge clk_i) begin
    if (tx_ready_i) begin
      tx_escaped_q <= response_valid_i && !closing_q && needs_escape;
      closing_q    <= response_valid_i && response_ready_o && response_last_i;
    end
    if (rst_i) {tx_escaped_q, closing_q} <= '0;
  end
endmodule
