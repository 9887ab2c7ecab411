// SPDX-License-Identifier: Apache-2.0
//
// Turns a signed sum of x and y into fields for ML-KEM, by Compress (FIPS 203, 4.7). A lane module
// for rs_packer, with AtTop.
//
// A Frugal one takes x alone, and divides with a multiplier.
//
// Latency:    6 cycles; 3 if Frugal.
// Throughput: Lanes coefficients a cycle, whatever the data.
// Ranges:     inputs are in [0, Q). Only the top `bits` of an output count.
// Wipe:       as long as the latency.
module rs_pack_kem
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q      = 3329,
  parameter  int unsigned Lanes  = 4,
  parameter  bit          Frugal = 1'b0,
  localparam int unsigned Width  = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  pack_kem_job_t               job_i,
  input  logic                        in_valid_i,
  input  logic [Lanes-1:0][Width-1:0] in_x_i,
  input  logic [Lanes-1:0][Width-1:0] in_y_i,
  output logic                        out_valid_o,
  output logic [Lanes-1:0][Width-1:0] out_data_o
);
  localparam int unsigned SumLatency      = Frugal ? 0 : 3;
  localparam int unsigned CompressLatency = 3;

  logic [Lanes-1:0][Width-1:0] sum;
  logic [3:0]                  bits;

  if (Frugal) begin : gen_one_term
    logic unused;

    assign sum    = in_x_i;
    assign unused = ^{in_y_i, job_i.negate_x, job_i.negate_y};
  end else begin : gen_two_terms
    rs_signed_sum #(.Q(Q), .Lanes(Lanes)) u_sum (
      .clk_i,
      .negate_x_i(job_i.negate_x),
      .negate_y_i(job_i.negate_y),
      .x_i       (in_x_i),
      .y_i       (in_y_i),
      .sum_o     (sum)
    );
  end

  // rs_compress needs the width only in its last cycle.
  rs_delay #(.Width($bits(bits)), .Cycles(SumLatency + CompressLatency - 1)) u_bits (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (job_i.bits),
    .out_o  (bits)
  );

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    rs_compress #(.Q(Q), .Multiplies(Frugal)) u_compress (
      .clk_i,
      .residue_i (sum[l]),
      .bits_i    (bits),
      .fraction_o(out_data_o[l])
    );
  end

  rs_delay #(.Width(1), .Cycles(SumLatency + CompressLatency)) u_valid (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (in_valid_i),
    .out_o  (out_valid_o)
  );
endmodule
