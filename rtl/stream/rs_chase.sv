// SPDX-License-Identifier: Apache-2.0
//
// Says, from a register, that a reader at position at_i is behind a writer at head_i. The answer is
// a cycle old, which is safe because the writer only goes forward; step_i, the reader's own move,
// is allowed for. The positions may wrap, but must stay less than half their range apart.
module rs_chase #(
  parameter int unsigned Width = 8
) (
  input  logic             clk_i,
  input  logic             jump_i,  // at_i is about to change in some other way
  input  logic [Width-1:0] head_i,
  input  logic [Width-1:0] at_i,
  input  logic             step_i,
  output logic             behind_o
);
  logic [Width-1:0] spare;  // head - at - 1

  assign spare = head_i + ~at_i;

  always_ff @(posedge clk_i) begin
    behind_o <= !jump_i && !spare[Width-1] && (!step_i || spare != '0);
  end
endmodule
