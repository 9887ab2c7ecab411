// SPDX-License-Identifier: Apache-2.0
//
// Keeps each resident key as a byte string in XOR shares, with a RAM for each slot and domain.
//
// A job either fills the slot from word 0, or recalls a run of its words. Shares that never changed
// could be attacked one at a time. So every word is refreshed on its way in, and again on its way
// out, when it is also written back. Both domains write in the same cycle, so a command that is cut
// short leaves the key whole.
//
// Between commands each RAM's read register shows word 0, which must be public. A RAM is not read
// while another slot is in use.
//
// Latency:    4 cycles from a job to its first word.
// Throughput: 1 word a cycle, and 1 idle cycle between jobs. out_ready_i enables the pipeline.
// Wipe:       Depth + 3 cycles, which overwrite the slots in empty_i. rst_i must come a cycle
//             before wipe_i, to clear the word that is written.
module rs_masked_keyring
  import rs_job_pkg::*;
#(
  parameter int unsigned Slots = 1,
  parameter int unsigned Depth = 512  // words of a slot; a power of two
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         wipe_i,
  input  word_t        random_i,
  input  logic [7:0]   empty_i,  // the slots that a wipe overwrites
  input  slot_t        slot_i,
  input  keyring_job_t job_i,
  output logic         done_o,
  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  word_t [1:0]  in_data_i,
  output logic         out_valid_o,
  input  logic         out_ready_i,
  output word_t [1:0]  out_data_o,
  output logic         idle_o    // no word is on its way
);
  localparam int unsigned AddrWidth = $clog2(Depth);

  // A word's address goes with it: through the RAM if it is recalled, and then through u_shares.
  logic [AddrWidth-1:0] addr_q, read_addr_q, write_addr_q;
  logic                 active_q;  // addr_q belongs to job_i
  logic                 read_q;    // the RAM's read register has a recalled word
  logic                 fresh_q;   // u_shares has a word to write
  logic                 free, reads, takes, writes;
  word_t [1:0]          recalled;
  logic                 unused;

  assign free       = !out_valid_o || out_ready_i;
  assign reads      = active_q && job_i.recalls && free;
  assign in_ready_o = active_q && !job_i.recalls;  // no command both fills and recalls
  assign takes      = in_valid_i && in_ready_o;
  assign writes     = fresh_q && free;
  assign done_o     = (reads || takes) && addr_q == AddrWidth'(job_i.final_addr);
  assign idle_o     = !read_q && !fresh_q;
  assign unused     = ^{empty_i, job_i};

  always_ff @(posedge clk_i) begin
    active_q <= job_i.valid && !done_o;
    if (reads || takes) addr_q <= addr_q + 1'b1;
    if (!active_q) addr_q <= AddrWidth'(job_i.first);
    if (free) begin
      read_q       <= reads;
      read_addr_q  <= addr_q;
      fresh_q      <= read_q || takes;
      out_valid_o  <= read_q;
      write_addr_q <= read_q ? read_addr_q : addr_q;
    end
    if (rst_i) begin
      active_q     <= 1'b0;
      addr_q       <= '0;
      read_q       <= 1'b0;
      fresh_q      <= 1'b0;
      out_valid_o  <= 1'b0;
      write_addr_q <= wipe_i ? write_addr_q + 1'b1 : '0;
    end
  end

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    word_t [Slots-1:0] rows;

    for (genvar s = 0; s < Slots; s++) begin : gen_slot
      rs_ram #(.Width(64), .Depth(Depth)) u_ram (
        .clk_i,
        .write_i     (wipe_i ? empty_i[s] : writes && slot_i == s),
        .write_addr_i(write_addr_q),
        .write_data_i(out_data_o[d]),
        .read_i      (wipe_i || (reads && slot_i == s)),
        .read_addr_i (addr_q),
        .read_data_o (rows[s])
      );
    end

    always_comb begin
      recalled[d] = rows[0];
      for (int s = 1; s < Slots; s++) if (32'(slot_i) == s) recalled[d] = rows[s];
    end
  end

  rs_refresh #(.Width(64)) u_shares (
    .clk_i, .random_i,
    .step_i(free || rst_i),
    .pass_i({2{(read_q || takes) && !rst_i}}),
    .in_i  (read_q ? recalled : in_data_i),
    .out_o (out_data_o)
  );

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
