// SPDX-License-Identifier: Apache-2.0
//
// The datapath of ring and module LWE: NewHope, and the study schemes rlwe and mlwe.
module rs_datapath
  import rs_job_pkg::*;
  import rs_ring_pkg::*;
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
  localparam int unsigned Width   = $clog2(Q);
  localparam int unsigned Streams = Triviums > 1 ? Triviums : 1;
  localparam int unsigned Drawn   = Candidates == 0 ? 2 : 4;  // residues a beat from the sampler

  program_t               program_i;
  ring_unpack_job_t       unpack_job;
  ring_pack_job_t         pack_job;
  word_t                  stored, packed_word;
  word_t [Streams-1:0]    random;
  logic [Drawn*Width-1:0] drawn;
  logic [Lanes*Width-1:0] unpacked, sampled, x, y;
  logic unpack_done, pack_done, stored_valid, stored_ready, packed_valid, packed_ready;
  logic random_valid, random_ready, random_last, drawn_valid, drawn_ready, sampled_valid;
  logic sampled_ready, unpacked_valid, unpacked_ready, x_valid, x_ready, y_valid, y_ready;
  logic unused_last, unused;

  assign program_i = control_i.program_index;
  assign stall_o   = 1'b0;
  assign unused    = ^{message_i, control_i, random_last};

  rs_strings u_strings (
    .*, .idle_i(!pack_job.valid), .xof_busy_o(busy_o[0]), .words_busy_o(busy_o[6]),
    .read_valid_o  (stored_valid), .read_ready_i  (stored_ready), .read_data_o  (stored),
    .random_valid_o(random_valid), .random_ready_i(random_ready), .random_data_o(random),
    .write_valid_i (packed_valid), .write_ready_o (packed_ready), .write_data_i (packed_word),
    .read_last_o   (unused_last),  .random_last_o (random_last)
  );

  if (Candidates == 0) begin : gen_blocks
    rs_block_sampler #(.Q(Q)) u_sampler (
      .clk_i, .rst_i, .wipe_i, .busy_o(busy_o[1]), .in_last_i(random_last),
      .in_valid_i (random_valid), .in_ready_o (random_ready), .in_data_i (random),
      .out_valid_o(drawn_valid),  .out_ready_i(drawn_ready),  .out_data_o(drawn)
    );
  end else begin : gen_steps
    rs_stepped_sampler #(.Q(Q), .Ways(Streams), .Rounds(Candidates / Streams)) u_sampler (
      .clk_i, .rst_i, .wipe_i, .busy_o(busy_o[1]),
      .in_valid_i (random_valid), .in_ready_o (random_ready), .in_data_i (random),
      .out_valid_o(drawn_valid),  .out_ready_i(drawn_ready),  .out_data_o(drawn)
    );
  end

  rs_resize #(.InWidth(Drawn * Width), .OutWidth(Lanes * Width)) u_resize (
    .clk_i, .rst_i,
    .in_valid_i (drawn_valid),   .in_ready_o (drawn_ready),   .in_data_i (drawn),
    .out_valid_o(sampled_valid), .out_ready_i(sampled_ready), .out_data_o(sampled)
  );

  rs_program #(ring_unpack_job_t, $size(UnpackJobs), UnpackJobs, UnpackJobsAt) u_unpack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(unpack_done), .job_o(unpack_job)
  );

  rs_ring_unpack #(.Q(Q), .N(N), .Lanes(Lanes), .Lambda(Lambda), .Widths(UnpackWidths)) u_unpack (
    .clk_i, .rst_i, .wipe_i, .job_i(unpack_job), .done_o(unpack_done), .busy_o(busy_o[2]),
    .in_valid_i (stored_valid),   .in_ready_o (stored_ready),   .in_data_i (stored),
    .out_valid_o(unpacked_valid), .out_ready_i(unpacked_ready), .out_data_o(unpacked)
  );

  rs_ntt_product u_product (
    .clk_i, .rst_i, .wipe_i, .program_i, .busy_o(busy_o[4:3]),
    .in_valid_i     (unpacked_valid), .in_ready_o     (unpacked_ready), .in_data_i     (unpacked),
    .sampled_valid_i(sampled_valid),  .sampled_ready_o(sampled_ready),  .sampled_data_i(sampled),
    .x_valid_o      (x_valid),        .x_ready_i      (x_ready),        .x_data_o      (x),
    .y_valid_o      (y_valid),        .y_ready_i      (y_ready),        .y_data_o      (y)
  );

  rs_program #(ring_pack_job_t, $size(PackJobs), PackJobs, PackJobsAt) u_pack_program (
    .*, .jump_i(1'b0), .target_i('0), .done_i(pack_done), .job_o(pack_job)
  );

  rs_ring_pack #(.Q(Q), .N(N), .Lanes(Lanes), .Widths(PackWidths)) u_pack (
    .clk_i, .rst_i, .wipe_i, .job_i(pack_job), .done_o(pack_done), .busy_o(busy_o[5]),
    .x_valid_i  (x_valid),      .x_ready_o  (x_ready),      .x_data_i  (x),
    .y_valid_i  (y_valid),      .y_ready_o  (y_ready),      .y_data_i  (y),
    .out_valid_o(packed_valid), .out_ready_i(packed_ready), .out_data_o(packed_word)
  );
endmodule
