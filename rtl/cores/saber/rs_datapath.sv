// SPDX-License-Identifier: Apache-2.0
//
// The datapath of Saber: unpack, multiply, round. A build has one of the two rs_saber_product.
module rs_datapath
  import rs_job_pkg::*;
  import rs_lwr_pkg::*;
  import rs_protocol_pkg::*;
  import rs_params_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       wipe_i,
  input  control_t   control_i,
  output report_t    report_o,
  input  word_t      word_i,
  input  logic       field_valid_i,
  input  message_t   message_i,
  output logic       stall_o,
  output logic       payload_valid_o,
  input  logic       payload_ready_i,
  output word_t      payload_o,
  output logic [6:0] busy_o  // sponge, sampler, unpack, ntt, mac, pack, words
);
  program_t               program_i;
  lwr_unpack_job_t        unpack_job;
  lwr_pack_job_t          pack_job;
  report_t                strings;
  word_t [1:0]            words;
  word_t                  packed_word;
  logic [Lanes-1:0][12:0] unpacked, sum;
  logic [1:0]             words_valid, words_ready, unused_last;
  logic unpack_done, pack_done, unpacked_valid, unpacked_ready, addend_valid, addend_ready;
  logic sum_valid, sum_ready, packed_valid, packed_ready, bad_key, unused;

  assign program_i            = control_i.program_index;
  assign {stall_o, busy_o[1]} = '0;
  assign unused               = ^{message_i, control_i};

  always_comb begin
    report_o     = strings;
    report_o.bad = strings.bad || bad_key;
  end

  rs_strings u_strings (
    .*, .idle_i(!pack_job.valid), .report_o(strings),
    .xof_busy_o(busy_o[0]), .words_busy_o(busy_o[6]),
    .read_valid_o  (words_valid[0]), .read_ready_i  (words_ready[0]), .read_data_o  (words[0]),
    .random_valid_o(words_valid[1]), .random_ready_i(words_ready[1]), .random_data_o(words[1]),
    .write_valid_i (packed_valid),   .write_ready_o (packed_ready),   .write_data_i (packed_word),
    .read_last_o   (unused_last[0]), .random_last_o (unused_last[1])
  );

  rs_program #(lwr_unpack_job_t, $size(UnpackJobs), UnpackJobs, UnpackJobsAt) u_unpack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(unpack_done), .job_o(unpack_job)
  );

  rs_lwr_unpack #(.N(N), .Mu(Mu), .Widths(UnpackWidths)) u_unpack (
    .clk_i, .rst_i, .wipe_i, .job_i(unpack_job), .done_o(unpack_done), .busy_o(busy_o[2]),
    .bad_o      (bad_key),
    .in_valid_i (words_valid),    .in_ready_o (words_ready),    .in_data_i (words),
    .out_valid_o(unpacked_valid), .out_ready_i(unpacked_ready), .out_data_o(unpacked)
  );

  rs_saber_product u_product (
    .clk_i, .rst_i, .wipe_i, .program_i, .busy_o(busy_o[4:3]),
    .in_valid_i    (unpacked_valid), .in_ready_o    (unpacked_ready), .in_data_i (unpacked),
    .out_valid_o   (sum_valid),      .out_ready_i   (sum_ready),      .out_data_o(sum),
    .addend_valid_o(addend_valid),   .addend_ready_i(addend_ready)
  );

  rs_program #(lwr_pack_job_t, $size(PackJobs), PackJobs, PackJobsAt) u_pack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(pack_done), .job_o(pack_job)
  );

  rs_lwr_pack #(.N(N), .Widths(PackWidths)) u_pack (
    .clk_i, .rst_i, .wipe_i, .job_i(pack_job), .done_o(pack_done), .busy_o(busy_o[5]),
    .x_valid_i  (sum_valid),    .x_ready_o  (sum_ready),    .x_data_i  (sum),
    .y_valid_i  (addend_valid), .y_ready_o  (addend_ready), .y_data_i  (unpacked),
    .out_valid_o(packed_valid), .out_ready_i(packed_ready), .out_data_o(packed_word)
  );
endmodule
