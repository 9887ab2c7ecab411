// SPDX-License-Identifier: Apache-2.0
//
// The datapath of plain LWE: FrodoKEM, and the study scheme lwe.
module rs_datapath
  import rs_job_pkg::*;
  import rs_matrix_pkg::*;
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
  matrix_unpack_job_t     unpack_job;
  matrix_job_t            multiply_job;
  matrix_pack_job_t       pack_job;
  report_t                strings;
  word_t [1:0]            words;
  word_t                  packed_word;
  logic [Lanes-1:0][15:0] unpacked, sum;
  logic [1:0]             words_valid, words_ready, unpacked_valid, unpacked_ready, unused_last;
  logic unpack_done, multiply_done, pack_done, sum_valid, sum_ready, packed_valid, packed_ready;
  logic bad_key, unused;

  assign program_i                       = control_i.program_index;
  assign {stall_o, busy_o[3], busy_o[1]} = '0;
  assign unused                          = ^{message_i, control_i};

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

  rs_program #(matrix_unpack_job_t, $size(UnpackJobs), UnpackJobs, UnpackJobsAt) u_unpack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(unpack_done), .job_o(unpack_job)
  );

  rs_matrix_unpack #(
    .QBits(QBits), .MessageBits(MessageBits), .BigEndian(BigEndian != 0), .Lambda(Lambda),
    .Table(NoiseTable), .Largest(Largest), .Widths(UnpackWidths)
  ) u_unpack (
    .clk_i, .rst_i, .wipe_i, .job_i(unpack_job), .done_o(unpack_done), .busy_o(busy_o[2]),
    .bad_o      (bad_key),
    .in_valid_i (words_valid),    .in_ready_o (words_ready),    .in_data_i (words),
    .out_valid_o(unpacked_valid), .out_ready_i(unpacked_ready), .out_data_o(unpacked)
  );

  rs_program #(matrix_job_t, $size(MultiplyJobs), MultiplyJobs, MultiplyJobsAt) u_multiply_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(multiply_done), .job_o(multiply_job)
  );

  rs_matrix_array #(
    .N(N), .Rows(Rows), .Columns(Columns), .Paired(DspProducts == 2),
    .SmallBits($clog2(Largest + 1) + 1)
  ) u_multiply (
    .clk_i, .rst_i, .wipe_i, .job_i(multiply_job), .done_o(multiply_done), .busy_o(busy_o[4]),
    .in_valid_i (unpacked_valid[0]), .in_ready_o (unpacked_ready[0]), .in_data_i (unpacked),
    .out_valid_o(sum_valid),         .out_ready_i(sum_ready),         .out_data_o(sum)
  );

  rs_program #(matrix_pack_job_t, $size(PackJobs), PackJobs, PackJobsAt) u_pack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(pack_done), .job_o(pack_job)
  );

  rs_matrix_pack #(
    .QBits(QBits), .MessageBits(MessageBits), .BigEndian(BigEndian != 0), .Widths(PackWidths)
  ) u_pack (
    .clk_i, .rst_i, .wipe_i, .job_i(pack_job), .done_o(pack_done), .busy_o(busy_o[5]),
    .x_valid_i  (sum_valid),         .x_ready_o  (sum_ready),         .x_data_i  (sum),
    .y_valid_i  (unpacked_valid[1]), .y_ready_o  (unpacked_ready[1]), .y_data_i  (unpacked),
    .out_valid_o(packed_valid),      .out_ready_i(packed_ready),      .out_data_o(packed_word)
  );
endmodule
