// SPDX-License-Identifier: Apache-2.0
//
// Registers a signal several times over, so that each copy drives only the loads that lie near it.
//
// Latency: 1 cycle.
module rs_copies #(
  parameter int unsigned Width  = 1,
  parameter int unsigned Copies = 2
) (
  input  logic                         clk_i,
  input  logic [Width-1:0]             in_i,
  output logic [Copies-1:0][Width-1:0] out_o
);
  for (genvar c = 0; c < Copies; c++) begin : gen_copy
    (* dont_touch = "true", preserve, syn_preserve = 1 *)
    logic [Width-1:0] copy_q;

    // Yosys merges equal registers unless the process that makes them is kept.
    (* keep *) always_ff @(posedge clk_i) copy_q <= in_i;

    assign out_o[c] = copy_q;
  end
endmodule
