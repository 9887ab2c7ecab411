// SPDX-License-Identifier: Apache-2.0
//
// Turns a signed sum of x and y into XOR shares of fields for ML-KEM, by Compress (FIPS 203, 4.7).
// A lane module for a pair of rs_packer, with AtTop.
//
// A secret term comes as two summands. A public one is the same in both domains, so domain 1 leaves
// it out.
//
// Latency:    2 Width + 7 cycles.
// Throughput: Lanes coefficients a cycle, whatever the data.
// Ranges:     inputs are in [0, Q). Only the top `bits` of an output count.
// Wipe:       as its latency.
module rs_masked_pack_kem
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q     = 3329,
  parameter  int unsigned Lanes = 2,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  logic [Lanes-1:0][4*Width-1:0]    random_i,
  input  masked_pack_job_t                 job_i,
  input  logic                             in_valid_i,
  input  logic [1:0][Lanes-1:0][Width-1:0] in_x_i,
  input  logic [1:0][Lanes-1:0][Width-1:0] in_y_i,
  output logic                             out_valid_o,
  output logic [1:0][Lanes-1:0][Width-1:0] out_data_o
);
  localparam int unsigned SumLatency = 3;
  localparam int unsigned Latency    = SumLatency + 2 * Width + 4;

  logic [1:0][Lanes-1:0][Width-1:0] sums;
  logic [3:0]                       bits;

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    rs_signed_sum #(.Q(Q), .Lanes(Lanes)) u_sum (
      .clk_i,
      .negate_x_i(job_i.fields.negate_x),
      .negate_y_i(job_i.fields.negate_y),
      .x_i       (d == 1 && job_i.public_x ? '0 : in_x_i[d]),
      .y_i       (d == 1 && job_i.public_y ? '0 : in_y_i[d]),
      .sum_o     (sums[d])
    );
  end

  rs_delay #(.Width($bits(bits)), .Cycles(SumLatency)) u_bits (
    .clk_i, .clear_i(rst_i), .in_i(job_i.fields.bits), .out_o(bits)
  );

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    rs_from_summands #(.Q(Q)) u_fields (
      .clk_i,
      .bits_i    (bits),
      .summands_i({sums[1][l], sums[0][l]}),
      .random_i  (random_i[l]),
      .fraction_o({out_data_o[1][l], out_data_o[0][l]})
    );
  end

  rs_delay #(.Cycles(Latency)) u_valid (
    .clk_i, .clear_i(rst_i), .in_i(in_valid_i), .out_o(out_valid_o)
  );
endmodule
