// SPDX-License-Identifier: Apache-2.0
//
// Runs hash jobs on a sponge, and sends each digest to the store or to the rejection sampler.
//
// The sponge starts on the next job before the sampler has said whether it got enough. If it did
// not, replay_o drops all work in flight (none of it has left the unit), the programs jump back,
// and the job runs again to send one block more. Only the matrix seed, which is public, decides it.
module rs_hash_unit
  import rs_job_pkg::*;
#(
  parameter int unsigned Buffers = 2
) (
  input  logic      clk_i,
  input  logic      rst_i,
  input  logic      wipe_i,
  input  hash_job_t job_i,
  output logic      done_o,
  input  logic      digest_valid_i,  // of the job whose digest is next to leave
  input  logic      to_sampler_i,
  output logic      digest_done_o,
  output logic      replay_o,
  input  logic      in_valid_i,
  output logic      in_ready_o,
  input  word_t     in_data_i,
  input  logic      in_last_i,
  output logic      store_valid_o,
  input  logic      store_ready_i,
  output logic      sampler_valid_o,
  input  logic      sampler_ready_i,
  output word_t     out_data_o,
  output logic      out_last_o,
  input  logic      enough_i,
  input  logic      starved_i,
  output logic      busy_o
);
  logic       suffix_q, again_q, ready, out_valid, out_ready, flush_q;
  logic [3:0] extra_q;
  squeeze_t   squeeze;

  assign in_ready_o = job_i.valid && !suffix_q && ready;
  assign done_o     = suffix_q && ready;

  always_comb begin
    squeeze = job_i.squeeze;
    if (again_q) squeeze.blocks += extra_q;
  end

  rs_sponge #(.Buffers(Buffers)) u_sponge (
    .clk_i, .wipe_i, .out_data_o, .out_last_o, .busy_o,
    .rst_i      (flush_q),
    .in_valid_i (suffix_q || (job_i.valid && in_valid_i)),
    .in_ready_o (ready),
    .in_data_i  (suffix_q ? 64'(job_i.suffix) : in_data_i),
    .in_last_i  (suffix_q),
    .in_bytes_i (3'(job_i.suffix_bytes)),
    .squeeze_i  (squeeze),
    .skip_i     (again_q),
    .out_valid_o(out_valid),
    .out_ready_i(out_ready)
  );

  // The sampler is not ready between a job's last word and two cycles after its verdict.
  assign store_valid_o   = out_valid && digest_valid_i && !to_sampler_i;
  assign sampler_valid_o = out_valid && to_sampler_i;
  assign out_ready       = to_sampler_i ? sampler_ready_i : store_ready_i;
  assign digest_done_o   = enough_i || (store_valid_o && store_ready_i && out_last_o);

  always_ff @(posedge clk_i) begin
    replay_o <= starved_i;
    flush_q  <= starved_i || rst_i;
    if (in_valid_i && in_ready_o && in_last_i) suffix_q <= 1'b1;
    if (done_o) {suffix_q, again_q} <= '0;
    if (enough_i) extra_q <= '0;
    if (replay_o) begin
      suffix_q <= 1'b0;
      again_q  <= 1'b1;
      extra_q  <= extra_q + 1'b1;
    end
    if (rst_i) {replay_o, suffix_q, again_q, extra_q} <= '0;
  end
endmodule
