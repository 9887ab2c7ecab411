// SPDX-License-Identifier: Apache-2.0
//
// Compares two strings that arrive as pairs of words, in a time that depends only on their length.
//
// rs_word_unit has two of these, which share no register. One stores its flags Inverted, so that
// synthesis finds nothing to merge, and a glitch that forces both alike does not mean the same.
//
// A good result is two facts: a job has run to its end, and no pair has differed. Reset clears the
// first, so a comparison that never ran does not count as passed.
//
// Latency: 2 cycles from a pair's second word.
// Wipe:    2 cycles of rst_i, during which first_q follows data_i.
module rs_compare
  import rs_job_pkg::*;
#(
  parameter bit Inverted = 1'b0
) (
  input  logic  clk_i,
  input  logic  rst_i,
  input  logic  fire_i,     // the word unit takes data_i
  input  word_e kind_i,     // of its job
  input  word_t data_i,
  input  logic  last_i,     // the job's last word
  input  logic  twinned_i,  // data_i is not paired with the word before it,
  input  word_t twin_i,     // but with this one
  output logic  second_o,   // the next word closes a pair
  output logic  failed_o,   // of WordCheck: a pair differed
  output logic  passed_o,   // of WordCheck: a job has ended, and no pair differed
  output logic  equal_o     // the same of WordCompare; secret
);
  typedef struct packed {
    logic second;
    // About the previous cycle:
    logic differs;    // the word at the input differed from its partner
    logic last;       // it was marked last
    logic checking;   // it closed a pair of WordCheck,
    logic comparing;  // or one of WordCompare
    // Sticky until reset:
    logic failed;     // a pair of WordCheck differed
    logic rejected;   // a pair of WordCompare differed
    logic checked;    // a WordCheck job has ended
    logic compared;   // a WordCompare job has ended
  } flags_t;

  localparam flags_t Mask = {$bits(flags_t) {Inverted}};

  (* keep, dont_touch = "true", preserve, syn_preserve = 1 *)
  flags_t flags_q;
  flags_t now, next;  // flags_q and its next value, without the inversion
  word_t  first_q;    // the first word of the pair

  assign now      = flags_q ^ Mask;
  assign second_o = now.second;
  assign failed_o = now.failed;
  assign passed_o = now.checked && !now.failed;
  assign equal_o  = now.compared && !now.rejected;

  assign next = '{
    second:    now.second ^ (fire_i && !twinned_i &&
                             kind_i inside {WordCheck, WordCompare, WordSelect, WordAnswer}),
    differs:   (twinned_i ? twin_i : first_q) != data_i,
    last:      last_i,
    checking:  fire_i && now.second && kind_i == WordCheck,
    comparing: fire_i && (now.second || twinned_i) && kind_i == WordCompare,
    failed:    now.failed || (now.checking && now.differs),
    rejected:  now.rejected || (now.comparing && now.differs),
    checked:   now.checked || (now.checking && now.last),
    compared:  now.compared || (now.comparing && now.last)
  };

  always_ff @(posedge clk_i) begin
    // Following the input until a first word is taken keeps fire_i off this wide enable.
    if (!now.second) first_q <= data_i;
    flags_q <= rst_i ? Mask : next ^ Mask;
  end
endmodule
