// SPDX-License-Identifier: Apache-2.0
//
// Sorts the first 2^Levels words after reset, as unsigned numbers, upwards: Batcher's bitonic merge
// sort, with a pipeline stage for each column. A merge of two FIFOs would be smaller, but there the
// comparisons choose which one is read, and so the order would reach the addresses.
//
// Nothing stalls it. The input may have gaps, and must go on until the last word is out.
// Latency: 2^(Levels+1) - Levels - 2 further words, and a cycle a stage.
// Wipe:    2^(Levels-1) + 4 cycles, with zeros on data_i.
module rs_sort #(
  parameter int unsigned Width  = 32,
  parameter int unsigned Levels = 4
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  logic             valid_i,
  input  logic [Width-1:0] data_i,
  output logic             valid_o,
  output logic [Width-1:0] data_o
);
  localparam int unsigned Stages = Levels * (Levels + 1) / 2;

  logic [Width-1:0] data [Stages+1];
  logic             valid[Stages+1];

  assign {valid[0], data[0]} = {valid_i, data_i};
  assign {valid_o, data_o}   = {valid[Stages], data[Stages]};

  for (genvar run = 1; run <= Levels; run++) begin : gen_merge
    for (genvar column = 0; column < run; column++) begin : gen_column
      localparam int unsigned At = run * (run - 1) / 2 + column;

      rs_sort_stage #(.Width(Width), .Run(run), .Gap(run - 1 - column)) u_stage (
        .clk_i, .rst_i, .wipe_i,
        .valid_i(valid[At]),
        .data_i (data[At]),
        .valid_o(valid[At+1]),
        .data_o (data[At+1])
      );
    end
  end
endmodule
