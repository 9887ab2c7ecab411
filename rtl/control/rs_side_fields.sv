// SPDX-License-Identifier: Apache-2.0
//
// Fetches the fields that the host has left out of a command: a seed from the secret port, and then
// randomness from the entropy port. They take their usual places among the host's fields. A seed
// comes after those, unless the command has a message; then the host waits for it.
//
// A seed is a packet, and fails the command unless it has just the right length. The rest of one
// that was too long, or whose command has failed, is dropped, so the next seed starts afresh.
//
// The entropy source judges its own health. One test is made here as well, for a source that is
// stuck: a word that equals the last one, or a first word of zeros, fails the command.
//
// Latency:    1 cycle. The first word is asked for 2 cycles after start_i, when failed_i has told
//             of any error in the header. status_o comes before busy_o falls.
// Throughput: 1 word in 2 cycles. Each may keep it waiting for 2^PatienceBits cycles.
// Wipe:       1 cycle after busy_o falls.
module rs_side_fields
  import rs_protocol_pkg::*;
#(
  parameter int unsigned PatienceBits = 16
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        start_i,     // for one cycle: command_i is new
  input  command_t    command_i,
  input  logic        received_i,  // the host's own fields have come
  input  logic        failed_i,
  output logic        busy_o,
  output logic        first_o,     // the host's fields must wait
  output status_e     status_o,    // an error lasts for a cycle or more
  output logic        bound_o,     // the command's seed may answer on the secret port only
  output logic        valid_o,
  output logic [63:0] word_o,
  input  logic        seed_valid_i,
  output logic        seed_ready_o,
  input  logic [63:0] seed_data_i,
  input  logic        seed_last_i,
  input  logic        seed_bound_i,
  input  logic        entropy_valid_i,
  output logic        entropy_ready_o,
  input  logic [63:0] entropy_data_i,
  input  logic        entropy_error_i
);
  logic [3:0]            seed_left_q, random_left_q;  // words
  logic [PatienceBits:0] waited_q;                    // for this word; the top bit is the time-out
  logic                  inside_q;                    // a packet of the secret port has begun,
  logic                  dropping_q;                  // and no command wants the rest
  logic                  seeded_q;                    // word_o is a seed's
  logic                  stopped;                     // before the next packet is touched
  logic                  seed_due, wants_seed, wants_random;
  logic                  seed_passes, takes_seed, takes_random;
  logic                  stuck;
  logic                  unused;

  assign stopped      = failed_i || status_o != StatusOk;
  assign seed_due     = seed_left_q != '0;
  assign wants_seed   = seed_due && (command_i.message || received_i) && !stopped;
  assign wants_random = random_left_q != '0 && !seed_due && received_i && !stopped;
  assign seed_passes  = seed_valid_i && seed_ready_o;
  assign takes_seed   = seed_passes && seed_due && !dropping_q;
  assign takes_random = entropy_valid_i && entropy_ready_o;
  assign stuck        = entropy_data_i == word_o;
  assign busy_o       = start_i || seed_due || random_left_q != '0 || valid_o;
  assign first_o      = seed_due && command_i.message;
  assign unused       = ^command_i;

  always_ff @(posedge clk_i) begin
    seed_ready_o    <= (wants_seed || dropping_q) && !seed_passes;
    entropy_ready_o <= wants_random && !takes_random;
    valid_o         <= (takes_seed || takes_random) && !failed_i;
    seeded_q        <= takes_seed;
    waited_q        <= (wants_seed || wants_random) && !valid_o ? waited_q + 1'b1 : '0;

    if (takes_seed || takes_random) word_o <= takes_seed ? seed_data_i : entropy_data_i;
    if (!busy_o || seeded_q) word_o <= '0;

    if (takes_seed) seed_left_q <= seed_left_q - 1'b1;
    if (takes_random) random_left_q <= random_left_q - 1'b1;
    if (takes_seed && seed_bound_i) bound_o <= 1'b1;
    if (start_i) begin
      seed_left_q   <= command_i.seed_words;
      random_left_q <= command_i.random_words;
      bound_o       <= 1'b0;
    end
    if (failed_i || rst_i) begin
      seed_left_q   <= '0;
      random_left_q <= '0;
    end

    if (inside_q && !seed_due) dropping_q <= 1'b1;
    if (seed_passes) inside_q <= !seed_last_i;
    if (seed_passes && seed_last_i) dropping_q <= 1'b0;

    if (rst_i) begin
      {seed_ready_o, entropy_ready_o} <= '0;
      {valid_o, bound_o}              <= '0;
      {inside_q, dropping_q}          <= '0;
    end
  end

  logic no_seed_q, refused_q, no_entropy_q;

  always_ff @(posedge clk_i) begin
    no_seed_q    <= (takes_seed && seed_last_i != (seed_left_q == 4'd1)) ||
                    (wants_seed && waited_q[PatienceBits]);
    refused_q    <= takes_seed && seed_bound_i && command_i.answers && !command_i.diverts;
    no_entropy_q <= wants_random &&
                    (entropy_error_i || waited_q[PatienceBits] || (takes_random && stuck));
  end

  always_comb begin
    if (no_seed_q) status_o = StatusNoSeed;
    else if (refused_q) status_o = StatusBound;
    else if (no_entropy_q) status_o = StatusNoEntropy;
    else status_o = StatusOk;
  end
endmodule
