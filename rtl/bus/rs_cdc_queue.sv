// SPDX-License-Identifier: Apache-2.0
//
// Queues words from one clock's domain to another's, and overwrites each once it has been read.
//
// The two sides exchange counts in Gray code. A third count, on the writing side, trails them:
//
//   scrubbed_q <= taken <= written_q <= scrubbed_q + Depth
//
// Words from scrubbed_q to taken have been read but are still there. Each cycle without a new word
// overwrites one with zeros.
//
// A flush empties the queue. The two sides' flushes must overlap, and each must last until the
// other side's count has crossed as zero. From the start of either, the reader may see anything.
//
// A Limit keeps a word apart from its mask (rs_sharing_pkg), at the price of throughput.
//
// Latency:    up to 4 cycles at equal clocks. out_data_o is a register, and zero when not valid.
// Throughput: 1 word in each cycle of the slower clock. A place is free again after at most 10 of
//             them, so Depth = 16 never holds the writer back.
// Wipe:       a cycle of in_clk_i for each word, once its reading has crossed back. A flush takes
//             Depth cycles, while it lasts and again after it.
module rs_cdc_queue #(
  parameter int unsigned Width = 8,
  parameter int unsigned Limit = 0   // on the words in the RAM, read or not: 2 or more; 0 for none
) (
  input  logic             in_clk_i,
  input  logic             in_flush_i,
  input  logic             in_write_i,     // ignored during a flush
  input  logic [Width-1:0] in_data_i,
  output logic             in_room_o,      // for a word in this cycle, and another in the next
  output logic             in_clean_o,     // the RAM is all zeros

  input  logic             out_clk_i,
  input  logic             out_flush_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o,
  output logic             out_waiting_o   // a word is on offer, or about to be
);
  localparam int unsigned Depth     = 16;
  localparam int unsigned AddrWidth = $clog2(Depth);

  typedef logic [AddrWidth-1:0] addr_t;
  typedef logic [AddrWidth:0]   tally_t;  // words so far, modulo 2 Depth

  function automatic tally_t to_gray(tally_t count);
    return count ^ (count >> 1);
  endfunction

  function automatic tally_t from_gray(tally_t code);
    for (int i = 0; i <= AddrWidth; i++) from_gray[i] = ^(code >> i);
  endfunction

  logic [Width-1:0] mem[Depth];
  tally_t           written_gray_q, written_gray;  // on the writing side, and having crossed
  tally_t           taken_gray_q, taken_gray;      // on the reading side, and having crossed

  rs_cdc_sync #(.Width($bits(tally_t))) u_written (
    .clk_i(out_clk_i), .in_i(written_gray_q), .out_o(written_gray)
  );
  rs_cdc_sync #(.Width($bits(tally_t))) u_taken (
    .clk_i(in_clk_i), .in_i(taken_gray_q), .out_o(taken_gray)
  );

  // ---- The writing side.
  tally_t written_q, scrubbed_q, taken;
  addr_t  sweep_q;  // goes round during a flush, which may last for ever
  addr_t  write_addr;
  logic   write, scrub;
  logic   lapped;   // the next word lands on the oldest that has not been scrubbed

  assign taken      = from_gray(taken_gray);
  assign write      = in_write_i && !in_flush_i;
  assign scrub      = !in_write_i && scrubbed_q != taken;
  assign lapped     = tally_t'(written_q - scrubbed_q) == tally_t'(Depth);
  assign in_room_o  = Limit != 0 ? tally_t'(written_q - scrubbed_q) < tally_t'(Limit - 1)
                                 : tally_t'(written_q - taken) < tally_t'(Depth - 1);
  assign in_clean_o = scrubbed_q == written_q;

  always_comb begin
    if (in_flush_i) write_addr = sweep_q;
    else if (in_write_i) write_addr = addr_t'(written_q);
    else write_addr = addr_t'(scrubbed_q);
  end

  always_ff @(posedge in_clk_i) begin
    if (in_flush_i || write || scrub) mem[write_addr] <= write ? in_data_i : '0;
    if (scrub || (write && lapped)) scrubbed_q <= scrubbed_q + 1'b1;
    if (write) begin
      written_q      <= written_q + 1'b1;
      written_gray_q <= to_gray(written_q + 1'b1);
    end
    sweep_q <= in_flush_i ? sweep_q + 1'b1 : '0;

    if (in_flush_i) begin
      written_q      <= '0;
      written_gray_q <= '0;
      scrubbed_q     <= tally_t'(Depth);  // a whole lap behind, so that every place is scrubbed
    end
  end

  // ---- The reading side. The constraints name word_q, which takes a word from the other clock's
  // RAM at least two cycles after it was written.
  (* dont_touch = "true", preserve, syn_preserve = 1 *)
  logic [Width-1:0] word_q;
  tally_t           taken_q;
  logic             stored;  // the RAM has a word to read

  assign stored        = taken_gray_q != written_gray;
  assign out_data_o    = word_q;
  assign out_waiting_o = stored || out_valid_o;

  always_ff @(posedge out_clk_i) begin
    if (!out_valid_o || out_ready_i) begin
      out_valid_o <= stored;
      word_q      <= stored ? mem[addr_t'(taken_q)] : '0;
      if (stored) begin
        taken_q      <= taken_q + 1'b1;
        taken_gray_q <= to_gray(taken_q + 1'b1);
      end
    end

    if (out_flush_i) begin
      out_valid_o  <= 1'b0;
      word_q       <= '0;
      taken_q      <= '0;
      taken_gray_q <= '0;
    end
  end
endmodule
