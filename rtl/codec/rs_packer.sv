// SPDX-License-Identifier: Apache-2.0
//
// Takes beats of x and y, hands them to a lane module, and joins the fields that come back into
// words. The lane module (rs_pack_*) stands beside this shell and holds all that depends on the
// scheme.
//
// A lane module never stalls. In a cycle in which lane_valid_o is high it reads lane_x_o, lane_y_o
// and its own job, which changes together with job_i. It answers exactly LaneLatency cycles later,
// or not at all for a beat that it keeps.
//
// If Lanes fields can be longer than a word, they are joined into pairs of words. One lane is
// joined into a part of a word at a time, for a smaller shifter.
//
// Latency:    LaneLatency + 5 cycles from the beat that completes a word, or a pair.
// Throughput: 1 beat of Lanes values or 1 word a cycle, whichever is less, whatever the data, and
//             no gap between jobs.
//             x_ready_o depends combinationally on y_valid_i, and y_ready_o on x_valid_i, unless
//             BufferY is set: then y_ready_o is a register, and y may run two beats ahead.
// Ranges:     a job has 2 to MaxBeats beats and gives a whole number of words, or of pairs.
// Wipe:       2 cycles for the buffer of y; 4 and the queue's once lane_data_i has settled.
module rs_packer
  import rs_job_pkg::*;
#(
  parameter int unsigned Lanes       = 4,
  parameter int unsigned Width       = 12,          // bits of a value, and of the widest field
  parameter logic [31:0] Widths      = 1 << Width,  // bit d: some job has fields of d bits
  parameter bit          AtTop       = 1'b0,        // a field is at the top of its lane
  parameter bit          BufferY     = 1'b1,        // y comes through a skid buffer
  parameter int unsigned MaxBeats    = 64,          // of the longest job
  parameter int unsigned LaneLatency = 6            // as the lane module's header gives it
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  pack_job_t                   job_i,
  output logic                        done_o,
  output logic                        busy_o,  // a beat was taken in the cycle before
  output logic                        idle_o,  // every beat that a job took has left in a word
  // The two terms
  input  logic                        x_valid_i,
  output logic                        x_ready_o,
  input  logic [Lanes-1:0][Width-1:0] x_data_i,
  input  logic                        y_valid_i,
  output logic                        y_ready_o,
  input  logic [Lanes-1:0][Width-1:0] y_data_i,
  // To the lane module, and back. A term that the job does not use is zero.
  output logic                        lane_valid_o,
  output logic [Lanes-1:0][Width-1:0] lane_x_o,
  output logic [Lanes-1:0][Width-1:0] lane_y_o,
  input  logic                        lane_valid_i,
  input  logic [Lanes-1:0][Width-1:0] lane_data_i,
  // Words
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output word_t                       out_data_o
);
  // Cycles from taking a beat until its word is pushed (rs_field_writer takes 3), and until that
  // word shows in out_valid_o (rs_fifo takes 2).
  localparam int unsigned PushLatency = LaneLatency + 3;
  localparam int unsigned Latency     = PushLatency + 2;

  localparam int unsigned WordWidth = codec_word_width(Lanes, Width);
  localparam int unsigned Depth     = PushLatency <= 12 ? 16 : 64;  // of the queue

  logic [Lanes-1:0][Width-1:0] y;
  logic                        y_valid, y_ready;
  logic                        room;         // the queue can take all that is in flight, and more
  logic                        x_there;      // or not needed
  logic                        y_there;
  logic                        take;         // a beat starts in this cycle
  logic [Latency-1:1]          in_flight_q;  // bit n: a beat was taken n cycles ago
  logic                        in_job_q;     // so a part of a word may wait in rs_field_writer
  logic [4:0]                  bits;         // of the fields on lane_data_i
  logic                        mirror;       // of the job that `word` belongs to
  logic [WordWidth-1:0]        word, ordered, head;
  logic                        word_valid, head_valid, head_ready;

  if (BufferY) begin : gen_buffer
    rs_skid #(.Width(Lanes * Width)) u_y (
      .clk_i,
      .rst_i,
      .in_valid_i (y_valid_i),
      .in_ready_o (y_ready_o),
      .in_data_i  (y_data_i),
      .out_valid_o(y_valid),
      .out_ready_i(y_ready),
      .out_data_o (y)
    );
  end else begin : gen_no_buffer
    assign y_valid   = y_valid_i;
    assign y_ready_o = y_ready;
    assign y         = y_data_i;
  end

  assign x_there   = x_valid_i || !job_i.use_x;
  assign y_there   = y_valid || !job_i.use_y;
  assign x_ready_o = job_i.valid && room && job_i.use_x && y_there;
  assign y_ready   = job_i.valid && room && job_i.use_y && x_there;
  assign take      = job_i.valid && room && x_there && y_there;

  assign lane_valid_o = take;
  assign lane_x_o     = job_i.use_x ? x_data_i : '0;
  assign lane_y_o     = job_i.use_y ? y : '0;

  rs_job_counter #(.MaxBeats(MaxBeats)) u_beats (
    .clk_i,
    .rst_i,
    .beats_i(job_i.beats),
    .step_i (take),
    .done_o
  );

  always_ff @(posedge clk_i) begin
    in_flight_q <= {in_flight_q[Latency-2:1], take};
    if (take) in_job_q <= !done_o;
    if (rst_i) begin
      in_flight_q <= '0;
      in_job_q    <= 1'b0;
    end
  end

  assign busy_o = in_flight_q[1];
  assign idle_o = !in_job_q && in_flight_q == '0 && !head_valid;

  rs_delay #(.Width($bits(bits)), .Cycles(LaneLatency)) u_bits (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (job_i.bits),
    .out_o  (bits)
  );

  rs_field_writer #(
    .Lanes    (Lanes),
    .Width    (Width),
    .Widths   (Widths),
    .AtTop    (AtTop),
    .WordWidth(WordWidth)
  ) u_fields (
    .clk_i,
    .rst_i,
    .in_valid_i (lane_valid_i),
    .bits_i     (bits),
    .fields_i   (lane_data_i),
    .out_valid_o(word_valid),
    .out_data_o (word)
  );

  rs_delay #(.Width(1), .Cycles(PushLatency)) u_mirror (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (job_i.mirror),
    .out_o  (mirror)
  );

  assign ordered = mirror ? WordWidth'(mirror_bytes(128'(word))) : word;

  rs_fifo #(.Width(WordWidth), .Depth(Depth), .Slack(PushLatency)) u_fifo (
    .clk_i,
    .rst_i,
    .wipe_i,
    .room_o     (room),
    .push_i     (word_valid),
    .push_data_i(ordered),
    .out_valid_o(head_valid),
    .out_ready_i(head_ready),
    .out_data_o (head)
  );

  rs_resize #(.InWidth(WordWidth), .OutWidth($bits(word_t))) u_words (
    .clk_i,
    .rst_i,
    .in_valid_i(head_valid),
    .in_ready_o(head_ready),
    .in_data_i (head),
    .out_valid_o,
    .out_ready_i,
    .out_data_o
  );

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  LaneOnTime_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 lane_valid_i |-> in_flight_q[LaneLatency]);
  WordOnTime_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 word_valid |-> in_flight_q[PushLatency]);
`endif
endmodule
