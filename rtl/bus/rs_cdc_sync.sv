// SPDX-License-Identifier: Apache-2.0
//
// Brings a signal into the domain of clk_i through two registers.
//
// in_i must come straight from a register, and only one of its bits may change at a time.
//
// Latency: 2 cycles, or 3 for a change that comes too close to an edge.
module rs_cdc_sync #(
  parameter int unsigned Width = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] in_i,
  output logic [Width-1:0] out_o
);
  // The constraints name meta_q, which may go metastable and has a cycle to settle.
  (* ASYNC_REG = "TRUE", dont_touch = "true", preserve, syn_preserve = 1 *)
  logic [Width-1:0] meta_q, settled_q;

  assign out_o = settled_q;

  always_ff @(posedge clk_i) begin
    meta_q    <= in_i;
    settled_q <= meta_q;
  end
endmodule
