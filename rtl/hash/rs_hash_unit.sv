// SPDX-License-Identifier: Apache-2.0
//
// Runs hash jobs on a sponge or on Trivium, and sends each output to the store or to a sampler.
//
// It follows two tables. job_i is the job whose words are going in; digest_job_i, which runs behind
// it, is the job whose output is next to leave. So outputs leave in the order of the jobs.
//
// Replay. The sponge starts on the next job before a rejection sampler has said whether it got
// enough. If it did not, replay_o drops all work in flight (none of it has left the unit), the
// tables rewind, and the job runs again to send one block more. Nothing else makes the timing
// depend on data.
//
// The host's message can be read only once, so its job waits until no earlier one can still be
// replayed. With digest_given_i, the message stream holds that job's digest, which then replaces
// the sponge's on output 0.
//
// With two Shares, words in and out are pairs of XOR shares. A job may then have a suffix or the
// host's message, but no prefix, tail, repeat or Trivium; the compiler sees to that.
//
// The sponge is rs_sponge; or with fewer than 64 Slices, rs_folded_sponge, which has one share.
//
// Latency:    as the sponge and rs_trivium_unit.
// Throughput: at most 1 word a cycle in and out.
// Wipe:       SeedWords + 1 cycles for its input, and 2 more than the sponge needs.
module rs_hash_unit
  import rs_job_pkg::*;
#(
  parameter  int unsigned        Buffers   = 2,   // of the sponge; 0 leaves it out
  parameter  int unsigned        Triviums  = 0,   // copies that run side by side
  parameter  int unsigned        SeedWords = 0,   // as rs_framer
  parameter  int unsigned        Outputs   = 2,
  parameter  logic [Outputs-1:0] Replaying = '0,  // the outputs that answer with enough or starved
  parameter  int unsigned        Shares    = 1,
  parameter  int unsigned        Slices    = 64,  // of a round in a cycle; 0 for a lane a cycle
  localparam int unsigned        Streams   = Triviums > 1 ? Triviums : 1,
  localparam int unsigned        Randoms   = Shares == 2 ? 800 : 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                wipe_i,
  input  logic [Randoms-1:0]  random_i,         // with two Shares
  input  hash_job_t           job_i,
  output logic                done_o,
  input  digest_job_t         digest_job_i,
  output logic                digest_done_o,
  output logic                replay_o,
  input  logic [15:0]         counter_i,        // of the retry loop
  input  logic                in_valid_i,
  output logic                in_ready_o,
  input  word_t [Shares-1:0]  in_data_i,
  input  logic                in_last_i,
  input  logic                digest_given_i,
  input  logic                message_valid_i,  // framed as rs_sponge_input wants it
  output logic                message_ready_o,
  input  word_t               message_data_i,
  input  logic                message_last_i,
  input  logic [2:0]          message_bytes_i,
  output logic [Outputs-1:0]  out_valid_o,
  input  logic [Outputs-1:0]  out_ready_i,
  output word_t [Shares-1:0]  out_data_o,
  output word_t [Streams-1:0] wide_data_o,      // a word of each Trivium; word 0 is out_data_o
  output logic                out_last_o,
  input  logic [Outputs-1:0]  enough_i,
  input  logic [Outputs-1:0]  starved_i,
  output logic                busy_o
);
  if (Slices != 64 && Shares != 1) begin : gen_check_slices
    $fatal(1, "rs_hash_unit: only a whole round can be masked");
  end

  // What the sponge and Trivium have in common.
  typedef struct packed {
    logic done;   // it has all of a job's words
    logic ready;  // for a word
    logic valid;  // its output
    logic last;
    logic busy;
  } engine_t;

  engine_t             sponge, trivium;
  word_t [Shares-1:0]  digest;
  word_t [Streams-1:0] key_stream;

  assign done_o     = sponge.done || trivium.done;
  assign in_ready_o = sponge.ready || trivium.ready;
  assign busy_o     = sponge.busy || trivium.busy;

  // ---- Where the output goes.
  logic [Outputs-1:0] ports;
  logic               from_trivium, offered, passes, taken;
  logic               given_q;  // the output is a digest that the host has given
  logic               enough, starved, ends, is_final;

  assign ports        = Outputs'(digest_job_i.ports);
  assign from_trivium = Triviums != 0 && (Buffers == 0 || digest_job_i.trivium);
  assign offered      = from_trivium ? trivium.valid : sponge.valid;
  assign out_last_o   = from_trivium ? trivium.last : sponge.last;
  // A given digest leaves in step with the sponge's, which hashed no message and is dropped.
  assign passes       = !given_q || message_valid_i;
  assign out_valid_o  = offered && passes ? ports : '0;
  assign taken        = (ports & out_ready_i) != '0 && passes;

  always_comb begin
    wide_data_o = key_stream;
    if (!from_trivium) wide_data_o[0] = given_q ? message_data_i : digest[0];
    out_data_o    = given_q ? '0 : digest;
    out_data_o[0] = wide_data_o[0];
  end

  // A sampler is not ready between a job's last word and two cycles after it says starved, so no
  // word of the next job can slip in.
  assign enough        = (enough_i & Replaying) != '0;
  assign starved       = (starved_i & Replaying) != '0;
  assign ends          = (out_valid_o & out_ready_i & ~Replaying) != '0 && out_last_o;
  assign digest_done_o = enough || (ends && is_final);

  // given_q may rise late: the message's job starts only once digest_job_i has come to it.
  always_ff @(posedge clk_i) begin
    replay_o <= starved && !rst_i;
    given_q  <= digest_job_i.message && digest_given_i && !digest_done_o && !rst_i;
  end

  if (SeedWords > 0) begin : gen_count_outputs
    logic [RepeatBits-1:0] count_q;  // outputs of this job that have left

    assign is_final = count_q == digest_job_i.again;

    always_ff @(posedge clk_i) begin
      if (ends) count_q <= count_q + 1'b1;
      if (digest_done_o || rst_i) count_q <= '0;
    end
  end else begin : gen_one_output
    assign is_final = 1'b1;
  end

  // ---- The sponge.
  if (Buffers != 0) begin : gen_sponge
    logic [4:0]           pending_q;  // jobs that it has taken, and whose outputs have not left
    logic [BlockBits-1:0] extra_q;    // replays of the present output so far
    logic                 again_q;    // the job going in is a replay
    logic                 flush_q, wipe_q;
    squeeze_t             squeeze;
    logic                 in_message;
    word_t [Shares-1:0]   word;
    logic [2:0]           word_bytes;
    logic                 word_valid, word_ready, word_last;

    assign message_ready_o = given_q ? offered && out_ready_i[0] : in_message && word_ready;

    always_comb begin
      squeeze = job_i.squeeze;
      if (again_q) squeeze.blocks += extra_q;
    end

    rs_framer #(.SeedWords(SeedWords)) u_framer (
      .clk_i,
      .rst_i         (rst_i || replay_o),
      .job_i,
      .done_o        (sponge.done),
      .allow_i       (!job_i.message || pending_q == '0),
      .counter_i,
      .with_message_i(job_i.message && !digest_given_i),
      .in_message_o  (in_message),
      .in_valid_i,
      .in_ready_o    (sponge.ready),
      .in_data_i     (in_data_i[0]),
      .in_last_i,
      .message_valid_i,
      .message_data_i,
      .message_last_i,
      .message_bytes_i,
      .out_valid_o   (word_valid),
      .out_ready_i   (word_ready),
      .out_data_o    (word[0]),
      .out_last_o    (word_last),
      .out_bytes_o   (word_bytes)
    );

    // The closing word and the host's message are public, so their other share is zero.
    if (Shares == 2) begin : gen_other_share
      assign word[1] = word_last || in_message ? '0 : in_data_i[1];
    end

    // Its reset and wipe reach up to 3,000 flip-flops, so they come from registers of their own.
    if (Slices == 64) begin : gen_whole
      rs_sponge #(.Buffers(Buffers), .Shares(Shares)) u_sponge (
        .clk_i,
        .random_i,
        .rst_i      (flush_q),
        .wipe_i     (wipe_q),
        .in_valid_i (word_valid),
        .in_ready_o (word_ready),
        .in_data_i  (word),
        .in_last_i  (word_last),
        .in_bytes_i (word_bytes),
        .squeeze_i  (squeeze),
        .skip_i     (again_q),
        .out_valid_o(sponge.valid),
        .out_ready_i(taken && !from_trivium),
        .out_data_o (digest),
        .out_last_o (sponge.last),
        .busy_o     (sponge.busy)
      );
    end else begin : gen_folded
      logic unused;

      assign unused = random_i;

      rs_folded_sponge #(.Slices(Slices), .Buffers(Buffers)) u_sponge (
        .clk_i,
        .rst_i      (flush_q),
        .wipe_i     (wipe_q),
        .in_valid_i (word_valid),
        .in_ready_o (word_ready),
        .in_data_i  (word),
        .in_last_i  (word_last),
        .in_bytes_i (word_bytes),
        .squeeze_i  (squeeze),
        .skip_i     (again_q),
        .out_valid_o(sponge.valid),
        .out_ready_i(taken && !from_trivium),
        .out_data_o (digest),
        .out_last_o (sponge.last),
        .busy_o     (sponge.busy)
      );
    end

    always_ff @(posedge clk_i) begin
      flush_q   <= starved || rst_i;
      wipe_q    <= wipe_i;
      pending_q <= pending_q + 5'(done_o) - 5'(digest_done_o);
      if (done_o) again_q <= 1'b0;
      if (enough) extra_q <= '0;
      if (replay_o) begin
        pending_q <= '0;
        again_q   <= 1'b1;
        extra_q   <= extra_q + 1'b1;
      end
      if (rst_i) begin
        pending_q <= '0;
        again_q   <= 1'b0;
        extra_q   <= '0;
      end
    end

`ifndef SYNTHESIS
    logic unknown;

    rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

    MessageOnce_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                    replay_o |-> !in_message);
`endif
  end else begin : gen_no_sponge
    logic unused;

    assign sponge          = '0;
    assign digest          = '0;
    assign message_ready_o = 1'b0;
    assign unused          = ^{job_i, random_i, counter_i, message_last_i, message_bytes_i};
  end

  // ---- Trivium.
  if (Triviums != 0) begin : gen_trivium
    logic free;

    assign trivium.ready = job_i.trivium && free;
    assign trivium.done  = in_valid_i && trivium.ready && in_last_i;

    rs_trivium_unit #(.Streams(Triviums)) u_trivium (
      .clk_i,
      .rst_i,
      .wipe_i,
      .nonce_i    (job_i.affix),
      .words_i    (19'(job_i.stream_words)),
      .in_valid_i (in_valid_i && job_i.trivium),
      .in_ready_o (free),
      .in_data_i  (in_data_i[0]),
      .in_last_i,
      .out_valid_o(trivium.valid),
      .out_ready_i(taken && from_trivium),
      .out_data_o (key_stream),
      .out_last_o (trivium.last),
      .busy_o     (trivium.busy)
    );
  end else begin : gen_no_trivium
    assign trivium    = '0;
    assign key_stream = '0;
  end

  logic unused_fields;  // the sequencer reads the two rows
  assign unused_fields = ^digest_job_i;

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
