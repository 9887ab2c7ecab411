// SPDX-License-Identifier: Apache-2.0
//
// Streams ranges of rs_word_store, waiting for each word until its writer has passed it. A paired
// job gives the words of two ranges in turn.
//
// If Polled it has no buffer, and departs from the usual handshake: a word is on offer only in the
// cycles in which the RAM has just read it, and is read again until it is taken. Its taker must act
// on single cycles of out_valid_o. Unless the reader is Eager, it reads only while out_ready_i is
// high, which therefore must not wait for out_valid_o.
//
// Latency:    4 cycles from a grant; 2 if Polled.
// Throughput: 1 word a cycle, or if Polled 1 in 3; and 3 idle cycles between jobs.
// Wipe:       18 cycles.
module rs_word_reader
  import rs_job_pkg::*;
#(
  parameter int unsigned Writers = 4,
  parameter bit          Polled  = 1'b0,
  parameter bit          Eager   = 1'b0
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                wipe_i,
  input  read_job_t           job_i,
  output logic                done_o,
  input  addr_t [Writers-1:0] heads_i,  // the next address of each writer
  output logic                request_o,
  input  logic                grant_i,
  output addr_t               addr_o,
  input  word_t               data_i,
  output logic                out_valid_o,
  input  logic                out_ready_i,
  output word_t               out_data_o,
  output logic                out_last_o
);
  localparam int unsigned ReadLatency = 2;  // of rs_word_store
  localparam int unsigned WriterBits  = $clog2(Writers);

  addr_t addr_q, pair_addr_q;    // of the next word of each range
  addr_t head_q, pair_head_q;    // of their writers
  logic  written, pair_written;  // those words are in the store
  logic  active_q;               // the addresses belong to job_i
  logic  turn_q;                 // a pair's first word has been read
  logic  second;                 // so the next read is from the second range
  logic  used;                   // the word at addr_o need not be read again
  logic  closes;                 // that word is the last of its job
  logic  room, advance, ends;

  assign second    = job_i.paired && turn_q;
  assign addr_o    = second ? pair_addr_q : addr_q;
  // A pair starts only when both of its words are there.
  assign request_o = room && written && (!job_i.paired || pair_written);
  assign advance   = used && (second || !job_i.paired);
  assign closes    = (second || !job_i.paired) && addr_q == job_i.final_addr;
  assign ends      = used && closes;

  // The leading zeros keep the two comparisons from wrapping.
  rs_chase #(.Width($bits(addr_t) + 1)) u_chase (
    .clk_i,
    .jump_i  (!active_q || ends || rst_i),
    .step_i  (advance),
    .head_i  ({1'b0, head_q}),
    .at_i    ({1'b0, addr_q}),
    .behind_o(written)
  );

  rs_chase #(.Width($bits(addr_t) + 1)) u_pair_chase (
    .clk_i,
    .jump_i  (1'b0),
    .step_i  (advance),
    .head_i  ({1'b0, pair_head_q}),
    .at_i    ({1'b0, pair_addr_q}),
    .behind_o(pair_written)
  );

  always_ff @(posedge clk_i) begin
    head_q      <= heads_i[WriterBits'(job_i.region)];
    pair_head_q <= heads_i[WriterBits'(job_i.pair_region)];
    done_o      <= ends;
    active_q    <= job_i.valid && !ends && !done_o;
    if (used) turn_q <= !turn_q;
    if (advance) begin
      addr_q      <= addr_q + 1'b1;
      pair_addr_q <= pair_addr_q + 1'b1;
    end
    if (!active_q) begin
      addr_q      <= job_i.first;
      pair_addr_q <= job_i.pair_first;
      turn_q      <= 1'b0;
    end
    if (rst_i) begin
      active_q <= 1'b0;
      done_o   <= 1'b0;
    end
  end

  if (Polled) begin : gen_polled
    logic unused;

    assign room       = Eager || out_ready_i;
    assign used       = out_valid_o && out_ready_i;
    assign out_data_o = data_i;
    assign out_last_o = closes && job_i.last;
    assign unused     = wipe_i;

    // Once the word is taken, the reads of it that are still in flight are dropped.
    rs_delay #(.Cycles(ReadLatency)) u_offer (
      .clk_i,
      .clear_i(rst_i || used),
      .in_i   (grant_i),
      .out_o  (out_valid_o)
    );
  end else begin : gen_buffered
    logic push, last;

    assign used = grant_i;

    rs_delay #(.Width(2), .Cycles(ReadLatency)) u_flags (
      .clk_i,
      .clear_i(rst_i),
      .in_i   ({grant_i, ends && job_i.last}),
      .out_o  ({push, last})
    );

    rs_fifo #(.Width(65), .Depth(16), .Slack(ReadLatency)) u_fifo (
      .clk_i,
      .rst_i,
      .wipe_i,
      .room_o     (room),
      .push_i     (push),
      .push_data_i({last, data_i}),
      .out_valid_o,
      .out_ready_i,
      .out_data_o ({out_last_o, out_data_o})
    );
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  RegionsExist_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                   32'(job_i.region) < Writers && 32'(job_i.pair_region) < Writers);
`endif
endmodule
