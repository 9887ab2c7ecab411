// SPDX-License-Identifier: Apache-2.0
//
// Delays a signal by Cycles clock cycles. clear_i zeroes every stage: tie it to the reset for
// valid flags. For data, tying it to the wipe keeps the stages in flip-flops and out of LUTs.
module rs_delay #(
  parameter int unsigned Width  = 1,
  parameter int unsigned Cycles = 1
) (
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic [Width-1:0] in_i,
  output logic [Width-1:0] out_o
);
  if (Cycles < 1) begin : gen_check_cycles
    $fatal(1, "rs_delay: Cycles must be at least 1");
  end

  logic [Cycles-1:0][Width-1:0] stage_q;

  assign out_o = stage_q[Cycles-1];

  always_ff @(posedge clk_i) begin
    stage_q <= (Cycles * Width)'({stage_q, in_i});
    if (clear_i) stage_q <= '0;
  end
endmodule
