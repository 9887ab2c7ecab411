// SPDX-License-Identifier: Apache-2.0
//
// Serial transmitter, 8N1. Ones follow a byte through the register, so none of it stays.
module uart_tx #(
  parameter int unsigned CyclesPerBit = 25
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       valid_i,
  output logic       ready_o,
  input  logic [7:0] data_i,
  output logic       line_o
);
  localparam int unsigned TimerWidth = $clog2(CyclesPerBit);

  logic [TimerWidth-1:0] timer_q;
  logic [8:0]            shift_q;
  logic [3:0]            left_q;

  assign ready_o = left_q == '0;
  assign line_o  = shift_q[0];

  always_ff @(posedge clk_i) begin
    timer_q <= ready_o || timer_q == '0 ? TimerWidth'(CyclesPerBit - 1) : timer_q - 1'b1;
    if (ready_o && valid_i) {left_q, shift_q} <= {4'd10, data_i, 1'b0};
    if (!ready_o && timer_q == '0) {left_q, shift_q} <= {left_q - 1'b1, 1'b1, shift_q[8:1]};
    if (rst_i) {left_q, shift_q} <= {4'd0, 9'h1ff};
  end
endmodule
