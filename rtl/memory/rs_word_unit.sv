// SPDX-License-Identifier: Apache-2.0
//
// Sends, passes on, compares and selects byte strings, 64 bits at a time.
//
// A job (rs_job_pkg::word_e) ends with the word marked last. The kinds that work on two
// strings get them interleaved, as pairs of words. With Twin, WordCompare instead takes its second
// string from twin_*, a whole pair in each cycle.
//
// Implicit rejection (FIPS 203, Algorithm 18, lines 9 to 11) is two jobs:
//
//   1. WordCompare takes the pairs of c and c'. Every pair is compared, and a difference only sets
//      a flag in each of two rs_compare. Whether c = c' is secret.
//   2. WordSelect takes the pairs (K', K-bar), and passes one word on for each. If both comparators
//      say "equal", the output register loads the first word and ignores the second. Otherwise it
//      ignores the first and loads the second. Either way the word is offered after the second.
//      WordAnswer does the same, and sends the word to the host.
//
// So the secret steers only the enable of one data register. No address, handshake or cycle count
// depends on it. "Equal" needs both comparators and is never what reset leaves, so neither a
// skipped comparison nor one flipped bit releases K' for a wrong ciphertext.
//
// WordCheck is the same comparison with a public result, for a key's hash or a signature's c~.
//
// Latency:    1 cycle. bad_o and passed_o settle 2 cycles after a check's last word, which is
//             before any word of the next job is offered.
// Throughput: 1 word a cycle, and a cycle between jobs; a word that is passed on takes 2. With
//             Twin, each of the two inputs' readies depends combinationally on the other's valid.
// Wipe:       2 cycles of rst_i, during which the data registers follow in_data_i.
module rs_word_unit
  import rs_job_pkg::*;
#(
  parameter bit Twin = 1'b0
) (
  input  logic      clk_i,
  input  logic      rst_i,
  input  word_job_t job_i,
  output logic      done_o,
  input  logic      in_valid_i,
  output logic      in_ready_o,
  input  word_t     in_data_i,
  input  logic      in_last_i,     // the job's last word
  input  logic      twin_valid_i,
  output logic      twin_ready_o,
  input  word_t     twin_data_i,
  output logic      send_valid_o,  // out_data_o is for the host,
  input  logic      send_ready_i,
  output logic      pass_valid_o,  // or for another unit,
  input  logic      pass_ready_i,
  output logic      keep_valid_o,  // or for a key slot, which cannot stall it
  output word_t     out_data_o,
  output logic      bad_o,         // a WordCheck has failed, or the comparators are out of step
  output logic      passed_o,      // a WordCheck has ended, and neither comparator saw a difference
  output logic      sent_o,        // a word has been offered to the host since reset
  output logic      busy_o,        // a word was taken in the previous cycle
  output logic      idle_o         // every word taken has left, and the results have settled
);
  logic twinned;  // the job takes a word of each input at a time
  logic fire;     // a word is taken
  logic gap_q;    // none may be taken in this cycle

  assign twinned      = Twin && job_i.kind == WordCompare;
  assign in_ready_o   = job_i.valid && (!send_valid_o || send_ready_i) && !gap_q &&
                        (!twinned || twin_valid_i);
  assign fire         = in_valid_i && in_ready_o;
  assign twin_ready_o = fire && twinned;
  assign done_o       = fire && in_last_i;

  // ---- The comparators. Each signal has one bit from each.
  logic [1:0] second;  // the word at the input is the second of its pair
  logic [1:0] failed;
  logic [1:0] passed;
  logic [1:0] equal;   // secret

  for (genvar c = 0; c < 2; c++) begin : gen_copy
    rs_compare #(.Inverted(c == 1)) u_compare (
      .clk_i, .rst_i,
      .fire_i   (fire),
      .kind_i   (job_i.kind),
      .data_i   (in_data_i),
      .last_i   (in_last_i),
      .twinned_i(twinned),
      .twin_i   (twin_data_i),
      .second_o (second[c]),
      .failed_o (failed[c]),
      .passed_o (passed[c]),
      .equal_o  (equal[c])
    );
  end

  // One comparator is enough to fail; it takes both to pass.
  assign bad_o    = failed != '0 || second[0] != second[1];
  assign passed_o = passed == '1;

  // ---- The output register: the only logic that the secret reaches.
  logic reject, load;

  assign reject = equal != '1;

  always_comb begin
    case (job_i.kind)
      // Both comparators must agree on which word of the pair this is, or neither word loads.
      WordSelect, WordAnswer: load = second == {2{reject}};
      // A compared word, such as one of c', never gets as far as the output.
      WordCheck, WordCompare: load = 1'b0;
      default:                load = 1'b1;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if ((fire && load) || rst_i) out_data_o <= in_data_i;
  end

  // ---- The handshakes.
  logic sends, passes;
  logic passing;  // pass_valid_o of the next cycle

  assign sends   = fire && (job_i.kind == WordSend || (job_i.kind == WordAnswer && second[0]));
  assign passes  = fire && (job_i.kind == WordPass || (job_i.kind == WordSelect && second[0]));
  assign passing = passes || (pass_valid_o && !pass_ready_i);
  assign idle_o  = !busy_o && !second[0] && !send_valid_o && !pass_valid_o;

  always_ff @(posedge clk_i) begin
    send_valid_o <= sends || (send_valid_o && !send_ready_i);
    sent_o       <= sends || sent_o;
    keep_valid_o <= fire && job_i.kind == WordKeep;
    pass_valid_o <= passing;
    busy_o       <= fire;
    // Waiting while a passed word is on offer keeps pass_ready_i out of in_ready_o. Waiting after
    // a job gives the comparators their second cycle.
    gap_q        <= passing || done_o;
    if (rst_i) begin
      send_valid_o <= 1'b0;
      sent_o       <= 1'b0;
      keep_valid_o <= 1'b0;
      pass_valid_o <= 1'b0;
      gap_q        <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  rs_check_stream #(.Width($bits(word_t))) u_check_send (
    .clk_i, .rst_i, .valid_i(send_valid_o), .ready_i(send_ready_i), .data_i(out_data_o)
  );

  rs_check_stream #(.Width($bits(word_t))) u_check_pass (
    .clk_i, .rst_i, .valid_i(pass_valid_o), .ready_i(pass_ready_i), .data_i(out_data_o)
  );
`endif
endmodule
