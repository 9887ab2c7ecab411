// SPDX-License-Identifier: Apache-2.0
//
// NewHope's uniform sampler: from each job, the first 64 of its 16-bit values that are below 5 * Q,
// mod Q. A job is two blocks of SHAKE128, which fall short with a chance below 2^-256; so there is
// no replay, and such a seed would leave the command waiting.
//
// Throughput: 2 candidates a cycle. Timing depends on which are rejected.
module rs_block_sampler #(
  parameter  int unsigned Q     = 12289,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [63:0]           in_data_i,
  input  logic                  in_last_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [1:0][Width-1:0] out_data_o,
  output logic                  busy_o
);
  logic [1:0][15:0]      wide, multiple;
  logic [1:0][Width-1:0] reduced;
  logic                  valid, ready, unused_enough, unused_starved;

  rs_uniform_sampler #(.Q(5 * Q), .N(64), .Lanes(2), .Candidates(2), .Stride(16)) u_sampler (
    .*, .level_i('0), .enough_o(unused_enough), .starved_o(unused_starved),
    .out_valid_o(valid), .out_ready_i(ready), .out_data_o(wide)
  );

  always_comb begin
    for (int l = 0; l < 2; l++) begin
      multiple[l] = '0;
      for (int m = 1; m < 5; m++) if (32'(wide[l]) >= m * Q) multiple[l] = 16'(m * Q);
      reduced[l] = Width'(wide[l] - multiple[l]);
    end
  end

  rs_skid #(.Width(2 * Width)) u_out (
    .*, .in_valid_i(valid), .in_ready_o(ready), .in_data_i(reduced)
  );
endmodule
