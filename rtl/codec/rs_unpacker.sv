// SPDX-License-Identifier: Apache-2.0
//
// Cuts words into fields, hands them to a lane module, and queues the values that come back. The
// lane module (rs_unpack_*) stands beside this shell and holds all that depends on the scheme.
//
// A lane module never stalls. In a cycle in which lane_valid_o is high it reads its own job, which
// changes together with job_i; the fields follow on lane_data_o 2 cycles later. It answers exactly
// LaneLatency cycles after lane_valid_o, or not at all for a beat that it keeps. If it has a bad_o,
// that has settled one cycle after the answer is due.
//
// If Lanes fields can be longer than a word, they are cut from pairs of words. Each input then
// takes the first word of a pair as soon as it is offered, even before the job that it belongs to.
// One lane is cut from a part of a word at a time, for a smaller shifter; the word stays at the
// input until its last part is used.
//
// Latency:    LaneLatency + 2 cycles from the word, or the pair, that completes a beat.
// Throughput: 1 beat of Lanes fields or 1 word a cycle, whichever is less, whatever the data, and
//             no gap between jobs.
// Ranges:     a job has 2 to MaxBeats beats and takes a whole number of words, or of pairs.
// Wipe:       3 cycles until lane_data_o is zero; the queue's once lane_data_i has settled.
module rs_unpacker
  import rs_job_pkg::*;
#(
  parameter int unsigned Lanes       = 4,
  parameter int unsigned FieldWidth  = 12,               // bits of the widest field
  parameter int unsigned Width       = 12,               // bits of a value
  parameter logic [31:0] Widths      = 1 << FieldWidth,  // bit d: some job has fields of d bits
  parameter bit          AtTop       = 1'b0,             // a field is at the top of its lane
  parameter bit          Addends     = 1'b1,             // some job has `addend`
  parameter int unsigned MaxBeats    = 64,               // of the longest job
  parameter int unsigned LaneLatency = 4                 // as the lane module's header gives it
) (
  input  logic                             clk_i,
  input  logic                             rst_i,
  input  logic                             wipe_i,
  input  unpack_job_t                      job_i,
  output logic                             done_o,
  output logic                             busy_o,  // a beat was cut in the cycle before
  output logic                             idle_o,  // no beat is between the cut and the queue
  // Words from the store
  input  logic                             in_valid_i,
  output logic                             in_ready_o,
  input  word_t                            in_data_i,
  // Words from a generator, for a job with `direct`
  input  logic                             direct_valid_i,
  output logic                             direct_ready_o,
  input  word_t                            direct_data_i,
  // To the lane module, and back
  output logic                             lane_valid_o,
  output logic [Lanes-1:0][FieldWidth-1:0] lane_data_o,
  input  logic                             lane_valid_i,
  input  logic [Lanes-1:0][Width-1:0]      lane_data_i,
  // Values
  output logic                             out_valid_o,
  input  logic                             out_ready_i,
  output logic [Lanes-1:0][Width-1:0]      out_data_o,
  // Values of a job with `addend`. Both outputs leave one queue, in the order of the jobs.
  output logic                             addend_valid_o,
  input  logic                             addend_ready_i,
  output logic [Lanes-1:0][Width-1:0]      addend_data_o
);
  if (LaneLatency < 2) begin : gen_check_latency
    $fatal(1, "rs_unpacker: LaneLatency must be at least 2, got %0d", LaneLatency);
  end

  localparam int unsigned WordWidth = codec_word_width(Lanes, FieldWidth);
  localparam int unsigned Depth     = LaneLatency <= 12 ? 16 : 64;  // of the queue

  typedef struct packed {
    logic                        addend;
    logic [Lanes-1:0][Width-1:0] values;
  } entry_t;

  logic [WordWidth-1:0] stored, generated, word;
  logic                 stored_valid, generated_valid;
  logic                 word_ready;
  logic                 room;         // the queue can take this beat and all that are in flight
  logic                 cut;          // a beat starts in this cycle
  logic [LaneLatency:1] in_flight_q;  // bit n: a beat was cut n cycles ago
  entry_t               answer, head;
  logic                 head_valid;
  logic                 head_addend;  // synthesis cannot see that a RAM holds only zeros

  rs_resize #(.InWidth($bits(word_t)), .OutWidth(WordWidth)) u_stored (
    .clk_i,
    .rst_i,
    .in_valid_i,
    .in_ready_o,
    .in_data_i,
    .out_valid_o(stored_valid),
    .out_ready_i(word_ready && !job_i.direct),
    .out_data_o (stored)
  );

  rs_resize #(.InWidth($bits(word_t)), .OutWidth(WordWidth)) u_generated (
    .clk_i,
    .rst_i,
    .in_valid_i (direct_valid_i),
    .in_ready_o (direct_ready_o),
    .in_data_i  (direct_data_i),
    .out_valid_o(generated_valid),
    .out_ready_i(word_ready && job_i.direct),
    .out_data_o (generated)
  );

  assign word = job_i.direct ? generated :
                job_i.mirror ? WordWidth'(mirror_bytes(128'(stored))) : stored;

  rs_field_reader #(
    .Lanes    (Lanes),
    .Width    (FieldWidth),
    .Widths   (Widths),
    .AtTop    (AtTop),
    .WordWidth(WordWidth)
  ) u_fields (
    .clk_i,
    .rst_i,
    .step_i    (job_i.valid && room),
    .bits_i    (job_i.bits),
    .cut_o     (cut),
    .in_valid_i(job_i.direct ? generated_valid : stored_valid),
    .in_ready_o(word_ready),
    .in_data_i (word),
    .fields_o  (lane_data_o)
  );

  rs_job_counter #(.MaxBeats(MaxBeats)) u_beats (
    .clk_i,
    .rst_i,
    .beats_i(job_i.beats),
    .step_i (cut),
    .done_o
  );

  always_ff @(posedge clk_i) begin
    in_flight_q <= {in_flight_q[LaneLatency-1:1], cut};
    if (rst_i) in_flight_q <= '0;
  end

  assign lane_valid_o = cut;
  assign busy_o       = in_flight_q[1];
  assign idle_o       = in_flight_q == '0;

  rs_delay #(.Width(1), .Cycles(LaneLatency)) u_addend (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (job_i.addend),
    .out_o  (answer.addend)
  );

  assign answer.values = lane_data_i;

  // A beat that is cut while there is room is pushed LaneLatency cycles later.
  rs_fifo #(.Width($bits(entry_t)), .Depth(Depth), .Slack(LaneLatency)) u_fifo (
    .clk_i,
    .rst_i,
    .wipe_i,
    .room_o     (room),
    .push_i     (lane_valid_i),
    .push_data_i(answer),
    .out_valid_o(head_valid),
    .out_ready_i(head_addend ? addend_ready_i : out_ready_i),
    .out_data_o (head)
  );

  assign head_addend    = Addends && head.addend;
  assign out_valid_o    = head_valid && !head_addend;
  assign out_data_o     = head.values;
  assign addend_valid_o = head_valid && head_addend;
  assign addend_data_o  = head.values;

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  LaneOnTime_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 lane_valid_i |-> in_flight_q[LaneLatency]);
`endif
endmodule
