// SPDX-License-Identifier: Apache-2.0
//
// Serial receiver, 8N1. A byte is on offer until it is taken or the next one replaces it; a byte
// with a bad stop bit is dropped. Taken bytes are zeroed.
module uart_rx #(
  parameter int unsigned CyclesPerBit = 25
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       line_i,
  output logic       valid_o,
  input  logic       ready_i,
  output logic [7:0] data_o
);
  localparam int unsigned TimerWidth = $clog2(CyclesPerBit);

  logic [TimerWidth-1:0] timer_q;
  logic [7:0]            shift_q;
  logic [3:0]            left_q;  // bits still to sample, the start and stop bits among them
  logic                  line_q, line_q2;

  always_ff @(posedge clk_i) begin
    {line_q2, line_q} <= {line_q, line_i};
    if (ready_i) {valid_o, data_o} <= '0;
    if (left_q == '0) begin
      timer_q <= TimerWidth'(CyclesPerBit / 2 - 1);
      shift_q <= '0;
      if (!line_q2) left_q <= 4'd10;
    end else if (timer_q != '0) begin
      timer_q <= timer_q - 1'b1;
    end else begin
      timer_q <= TimerWidth'(CyclesPerBit - 1);
      shift_q <= {line_q2, shift_q[7:1]};
      left_q  <= left_q == 4'd10 && line_q2 ? '0 : left_q - 1'b1;  // a glitch is no start bit
      if (left_q == 4'd1 && line_q2) {valid_o, data_o} <= {1'b1, shift_q};
    end
    if (rst_i) {left_q, valid_o, data_o} <= '0;
  end
endmodule
