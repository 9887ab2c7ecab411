// SPDX-License-Identifier: Apache-2.0
//
// Queues words that are each read twice: a FIFO with two read pointers, of which a job moves one.
//
// ML-DSA needs a mask once for the commitment, and again for the response, long after. A word's row
// is free when the second pointer has passed it. The jobs must keep that one behind the first.
//
// Latency:    5 cycles. No combinational path crosses the module.
// Throughput: 1 word a cycle each way, and no gap between jobs.
// Ranges:     a job has 2 to MaxWords words.
// Wipe:       the lesser of Depth and BankDepth, plus 1 cycle. The output is zero after 4.
module rs_word_ring
  import rs_job_pkg::*;
#(
  parameter int unsigned Depth     = 256,    // a power of two
  parameter int unsigned BankDepth = Depth,  // as rs_banked_ram
  parameter int unsigned MaxWords  = 80
) (
  input  logic      clk_i,
  input  logic      rst_i,
  input  logic      wipe_i,
  input  ring_job_t job_i,
  output logic      done_o,
  input  logic      in_valid_i,
  output logic      in_ready_o,
  input  word_t     in_data_i,
  output logic      out_valid_o,
  input  logic      out_ready_i,
  output word_t     out_data_o
);
  localparam int unsigned AddrWidth = $clog2(Depth);

  // in_ready_o tells of the level a cycle ago. That left out the word in word_q and the one then
  // taken, and one more is taken now.
  localparam int unsigned Limit = Depth - 3;

  if (Depth != 2 ** AddrWidth || MaxWords > Limit) begin : gen_check_depth
    $fatal(1, "rs_word_ring: Depth must be a power of two that holds a job, got %0d", Depth);
  end

  // Counts of words. They are less than Depth apart, so one more bit tells which is ahead.
  logic [AddrWidth:0] head_q;    // written
  logic [AddrWidth:0] first_q;   // read once
  logic [AddrWidth:0] second_q;  // read twice

  word_t word_q, held;
  logic  write_q;
  logic  fresh;  // a word has not been read yet
  logic  held_valid, held_ready, free, read;

  assign free = !held_valid || held_ready;
  assign read = job_i.valid && free && (fresh || job_i.again);

  rs_chase #(.Width(AddrWidth + 1)) u_chase (
    .clk_i,
    .jump_i  (rst_i),
    .head_i  (head_q),
    .at_i    (first_q),
    .step_i  (read && !job_i.again),
    .behind_o(fresh)
  );

  rs_job_counter #(.MaxBeats(MaxWords)) u_words (
    .clk_i,
    .rst_i,
    .beats_i(beats_t'(job_i.words)),
    .step_i (read),
    .done_o
  );

  rs_banked_ram #(.Width($bits(word_t)), .Depth(Depth), .BankDepth(BankDepth)) u_ram (
    .clk_i,
    .write_i     (write_q || wipe_i),
    .all_i       (wipe_i),
    .write_addr_i(head_q[AddrWidth-1:0]),
    .write_data_i(word_q),
    .read_i      (free),
    .read_addr_i (AddrWidth'(job_i.again ? second_q : first_q)),
    .read_data_o (held)
  );

  rs_skid #(.Width($bits(word_t))) u_out (
    .clk_i, .rst_i, .out_valid_o, .out_ready_i, .out_data_o,
    .in_valid_i(held_valid),
    .in_ready_o(held_ready),
    .in_data_i (held)
  );

  always_ff @(posedge clk_i) begin
    word_q     <= in_data_i;
    write_q    <= in_valid_i && in_ready_o;
    in_ready_o <= AddrWidth'(head_q - second_q) < AddrWidth'(Limit);
    if (write_q || wipe_i) head_q <= head_q + 1'b1;
    if (read && !job_i.again) first_q <= first_q + 1'b1;
    if (read && job_i.again) second_q <= second_q + 1'b1;
    if (free) held_valid <= read;
    if (rst_i) begin
      word_q     <= '0;
      write_q    <= 1'b0;
      in_ready_o <= 1'b0;
      first_q    <= '0;
      second_q   <= '0;
      held_valid <= 1'b0;
    end
    if (rst_i && !wipe_i) head_q <= '0;
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  SecondBehind_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                   read && job_i.again |-> second_q != first_q);
`endif
endmodule
