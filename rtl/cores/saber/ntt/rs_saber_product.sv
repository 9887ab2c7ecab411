// SPDX-License-Identifier: Apache-2.0
//
// Saber's sums of products, over the integers, by an NTT mod Q. With centred inputs a sum is at
// most l * 256 * 4096 * mu / 2 <= 3 * 2^22 in size, so bit 24 of its residue is its sign.
module rs_saber_product
  import rs_job_pkg::*;
  import rs_params_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  program_t         program_i,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [3:0][12:0] in_data_i,
  output logic             addend_valid_o,  // in_data_i is for the packer
  input  logic             addend_ready_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [3:0][12:0] out_data_o,
  output logic [1:0]       busy_o  // ntt, mac
);
  localparam int unsigned Width = $clog2(Q);

  logic [3:0][Width-1:0] lifted, sum, unused_addend;
  logic                  unused_sampled, unused;

  assign unused = ^sum;

  for (genvar l = 0; l < 4; l++) begin : gen_lane
    assign lifted[l]     = in_data_i[l][12] ? Width'(in_data_i[l]) + Width'(Q - 2 ** 13) :
                                              Width'(in_data_i[l]);
    assign out_data_o[l] = sum[l][12:0] - (sum[l][Width-1] ? 13'(Q) : '0);
  end

  rs_ntt_product u_product (
    .clk_i, .rst_i, .wipe_i, .program_i, .busy_o, .in_valid_i, .in_ready_o, .in_data_i(lifted),
    .sampled_valid_i(1'b0),           .sampled_ready_o(unused_sampled), .sampled_data_i('0),
    .x_valid_o      (out_valid_o),    .x_ready_i      (out_ready_i),    .x_data_o(sum),
    .y_valid_o      (addend_valid_o), .y_ready_i      (addend_ready_i), .y_data_o(unused_addend)
  );
endmodule
