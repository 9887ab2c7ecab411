// SPDX-License-Identifier: Apache-2.0
//
// Turns a hash job and its words into messages, framed as rs_sponge_input wants them.
//
// A message is the job's words, and then one closing word with the bytes that are left over: the
// suffix, or those that a prefix has pushed out of the last word. Two kinds end otherwise. With
// tail_bytes the last word is cut short and closes the message itself; with with_message_i the
// host's message, which brings its own closing word, follows the words.
//
// A job that runs `again` must have SeedWords words. They are kept here, and go round once more for
// each further message.
//
// Latency:    none; the output is combinational.
// Throughput: 1 word a cycle. A message with a prefix or a tail waits 1 cycle before it starts.
// Wipe:       SeedWords cycles.
module rs_framer
  import rs_job_pkg::*;
#(
  parameter int unsigned SeedWords = 0  // 0 if no job runs again, and else at least 2
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  hash_job_t   job_i,
  output logic        done_o,
  input  logic        allow_i,         // the job may take its words
  input  logic [15:0] counter_i,       // for a job that is `counted`
  input  logic        with_message_i,
  output logic        in_message_o,    // the host's message is passing
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  word_t       in_data_i,
  input  logic        in_last_i,
  input  logic        message_valid_i,
  input  word_t       message_data_i,
  input  logic        message_last_i,
  input  logic [2:0]  message_bytes_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output word_t       out_data_o,
  output logic        out_last_o,
  output logic [2:0]  out_bytes_o      // that count in the last word
);
  // One bit for each state but the first, so that the output's multiplexer needs no decoder.
  typedef enum logic [1:0] {
    Words   = 2'b00,
    Closing = 2'b01,
    Message = 2'b10
  } state_e;

  state_e      state_q;
  logic        in_words, closing;
  logic [15:0] affix_q;       // the suffix; or the bytes that go in front of the next word
  logic        primed_q;      // affix_q and is_final belong to this message
  logic [15:0] repeat_offset;
  logic        repeating;     // the words come from the kept seed
  logic        is_final;      // no further message of this job follows
  word_t       word;
  logic        word_valid, word_last;
  logic        open;          // words may pass
  logic        cut;           // this word is the last, and only tail_bytes of it count
  logic        word_taken, ends;

  assign closing      = state_q[0];
  assign in_message_o = state_q[1];
  assign in_words     = !closing && !in_message_o;

  assign open = job_i.valid && !job_i.trivium && allow_i && in_words &&
                (primed_q || !(job_i.prefix || job_i.tail_bytes != '0));
  assign cut  = word_last && job_i.tail_bytes != '0;

  assign in_ready_o  = open && !repeating && out_ready_i;
  assign word_taken  = open && word_valid && out_ready_i;
  assign out_valid_o = closing || (in_message_o && message_valid_i) || (open && word_valid);
  assign out_last_o  = closing || (in_message_o && message_last_i) || (in_words && cut);
  assign out_bytes_o = in_message_o ? message_bytes_i : job_i.tail_bytes | 3'(job_i.affix_bytes);
  assign ends        = out_ready_i && (closing || (in_message_o && message_valid_i &&
                                                   message_last_i)) || (word_taken && cut);
  assign done_o      = ends && is_final;

  always_comb begin
    out_data_o = word;
    if (job_i.prefix) begin
      out_data_o = job_i.affix_bytes[0] ? {word[55:0], affix_q[7:0]} : {word[47:0], affix_q};
    end
    for (int b = 1; b < 8; b++) if (cut && 32'(job_i.tail_bytes) <= b) out_data_o[8*b+:8] = '0;
    if (closing) out_data_o = 64'(affix_q);
    if (in_message_o) out_data_o = message_data_i;
  end

  always_ff @(posedge clk_i) begin
    primed_q <= job_i.valid && !job_i.trivium && !ends;
    if (!(job_i.prefix && primed_q)) begin
      affix_q <= job_i.affix + (job_i.counted ? counter_i : repeat_offset);
    end else if (word_taken) begin
      affix_q <= job_i.affix_bytes[0] ? 16'(word[63:56]) : word[63:48];
    end
    if (word_taken && word_last) state_q <= with_message_i ? Message : Closing;
    if (job_i.wordless && allow_i) state_q <= Message;
    if (ends || rst_i) state_q <= Words;
    if (rst_i) primed_q <= 1'b0;
  end

  if (SeedWords > 0) begin : gen_repeats
    word_t [SeedWords-1:0] seed_q;   // a shift register; word 0 is the oldest
    logic  [SeedWords-1:0] turn_q;   // one-hot: the number of the word that is next
    logic [RepeatBits-1:0] count_q;  // messages of this job that have ended
    logic                  repeating_q, final_q;

    assign repeating     = repeating_q;
    assign is_final      = final_q;
    assign repeat_offset = 16'(count_q) << (job_i.high ? 8 : 0);
    assign word          = repeating_q ? seed_q[0] : in_data_i;
    assign word_valid    = repeating_q || in_valid_i;
    assign word_last     = repeating_q ? turn_q[SeedWords-1] : in_last_i;

    always_ff @(posedge clk_i) begin
      final_q <= count_q == job_i.again;
      if (word_taken || rst_i) seed_q <= {word, seed_q[SeedWords-1:1]};
      if (word_taken) turn_q <= turn_q << 1;
      if (ends || rst_i) turn_q <= SeedWords'(1);
      if (ends) begin
        repeating_q <= 1'b1;
        count_q     <= count_q + 1'b1;
      end
      if (done_o || rst_i) begin
        repeating_q <= 1'b0;
        count_q     <= '0;
      end
    end
  end else begin : gen_once
    assign repeating     = 1'b0;
    assign is_final      = 1'b1;
    assign repeat_offset = '0;
    assign word          = in_data_i;
    assign word_valid    = in_valid_i;
    assign word_last     = in_last_i;
  end

  logic unused;  // these are for the sponge, Trivium and rs_hash_unit
  assign unused = ^{job_i.squeeze, job_i.stream_words, job_i.message, job_i.again, job_i.high};
endmodule
