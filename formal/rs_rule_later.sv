// SPDX-License-Identifier: Apache-2.0
//
// A value, Cycles cycles later. known_o is low until then, so a pipeline may start in any state.
module rs_rule_later #(
  parameter int unsigned Width  = 8,
  parameter int unsigned Cycles = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] in_i,
  output logic [Width-1:0] out_o,
  output logic             known_o
);
  if (Cycles == 0) begin : gen_now
    assign {known_o, out_o} = {1'b1, in_i};
  end else begin : gen_later
    logic [Cycles-1:0][Width-1:0] stage_q;
    logic [Cycles-1:0]            known_q = '0;

    assign {known_o, out_o} = {known_q[Cycles-1], stage_q[Cycles-1]};

    always_ff @(posedge clk_i) begin
      stage_q <= (Cycles * Width)'({stage_q, in_i});
      known_q <= Cycles'({known_q, 1'b1});
    end
  end
endmodule
