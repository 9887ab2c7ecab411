// SPDX-License-Identifier: Apache-2.0
//
// Sends, passes on, compares and selects byte strings. A job ends with the word marked last.
//
// The reject flag is secret (FIPS 203, Algorithm 18, line 9). Every word is compared, and the flag
// steers only whether a data register loads: no address, handshake or cycle count depends on it.
//
// Latency: 1 cycle. bad_o rises no later than a word sent after the check that failed.
module rs_word_unit
  import rs_job_pkg::*;
(
  input  logic      clk_i,
  input  logic      rst_i,
  input  word_job_t job_i,
  output logic      done_o,
  input  logic      in_valid_i,
  output logic      in_ready_o,
  input  word_t     in_data_i,
  input  logic      in_last_i,
  output logic      send_valid_o,
  input  logic      send_ready_i,
  output logic      pass_valid_o,
  input  logic      pass_ready_i,
  output word_t     out_data_o,
  output logic      bad_o,
  output logic      busy_o
);
  logic fire, second_q, differs_q, checked_q, compared_q, reject_q;

  // A passed word leaves a gap behind it, which keeps its taker's ready off this path.
  assign in_ready_o = job_i.valid && (!send_valid_o || send_ready_i) && !pass_valid_o;
  assign fire       = in_valid_i && in_ready_o;
  assign done_o     = fire && in_last_i;

  always_ff @(posedge clk_i) begin
    if ((fire && (!second_q || (job_i.kind == WordSelect && reject_q))) || rst_i) begin
      out_data_o <= in_data_i;
    end
    if (fire && !(job_i.kind inside {WordSend, WordPass})) second_q <= !second_q;
    differs_q     <= out_data_o != in_data_i;
    checked_q     <= fire && second_q && job_i.kind == WordCheck;
    compared_q    <= fire && second_q && job_i.kind == WordCompare;
    bad_o         <= bad_o || (checked_q && differs_q);
    reject_q      <= reject_q || (compared_q && differs_q);
    send_valid_o  <= (fire && job_i.kind == WordSend) || (send_valid_o && !send_ready_i);
    pass_valid_o  <= (fire && (job_i.kind == WordPass || (second_q && job_i.kind == WordSelect))) ||
                     (pass_valid_o && !pass_ready_i);
    busy_o        <= fire;
    if (rst_i) {second_q, checked_q, compared_q, bad_o, reject_q, send_valid_o, pass_valid_o} <= '0;
  end
endmodule
