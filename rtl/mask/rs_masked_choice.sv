// SPDX-License-Identifier: Apache-2.0
//
// Does implicit rejection (FIPS 203, Algorithm 18, lines 9 to 11) on XOR shares.
//
// It is two jobs, each on pairs of words up to the one marked last. The first compares c with c',
// in two rs_masked_compare. The second `selects`: for each pair (K', K-bar) it gives one word,
// which is K' only if both comparators found the strings equal. The verdict is never opened, and
// steers nothing: it is an input of AND gadgets.
//
// Each comparator counts the pieces for itself. If one flipped bit puts the two out of step, bad_o
// fails the command.
//
// Throughput: a compared pair in 5 cycles, and a selected word in 21.
// Wipe:       15 cycles of rst_i, once in_data_i is zero.
module rs_masked_choice
  import rs_job_pkg::*;
#(
  localparam int unsigned ForCompare = 37,  // random bits of rs_masked_compare,
  localparam int unsigned ForSelect  = 16   // and of rs_masked_select
) (
  input  logic                              clk_i,
  input  logic                              rst_i,
  input  logic [2*ForCompare+ForSelect-1:0] random_i,
  input  choice_job_t                       job_i,
  output logic                              done_o,
  input  logic                              in_valid_i,
  output logic                              in_ready_o,
  input  word_t [1:0]                       in_data_i,
  input  logic                              in_last_i,
  output logic                              out_valid_o,
  input  logic                              out_ready_i,
  output word_t [1:0]                       out_data_o,
  output logic                              bad_o,
  output logic                              busy_o,  // a piece was taken in the previous cycle
  output logic                              idle_o   // every word taken has left
);
  localparam int unsigned SelectLatency = 3;

  // ---- The comparators. These signals have an element from each.
  logic [1:0]       ready, second, step, settling;
  logic [1:0][3:0]  piece;
  logic [1:0][1:0]  equal;   // in shares
  word_t [1:0][1:0] first;   // likewise
  word_t [1:0]      unused_first;
  logic             owed_q;  // a selected word has begun, and has not left
  logic             allow;

  assign allow        = job_i.valid && !(job_i.selects && (settling != '0 || owed_q));
  assign in_ready_o   = ready[0];
  assign done_o       = in_valid_i && in_ready_o && in_last_i;
  assign idle_o       = !second[0] && !owed_q;
  assign unused_first = first[1];

  for (genvar c = 0; c < 2; c++) begin : gen_copy
    rs_pair_steps #(.Inverted(c == 1)) u_steps (
      .clk_i, .rst_i,
      .allow_i (allow),
      .fine_i  (job_i.selects),
      .valid_i (in_valid_i),
      .ready_o (ready[c]),
      .second_o(second[c]),
      .step_o  (step[c]),
      .piece_o (piece[c])
    );

    rs_masked_compare u_compare (
      .clk_i, .rst_i,
      .data_i   (in_data_i),
      .second_i (second[c]),
      .compare_i(step[c] && !job_i.selects),
      .quarter_i(piece[c][1:0]),
      .last_i   (in_last_i),
      .random_i (random_i[c*ForCompare+:ForCompare]),
      .first_o  (first[c]),
      .equal_o  (equal[c]),
      .busy_o   (settling[c])
    );
  end

  rs_flag u_bad (
    .clk_i, .rst_i,
    .set_i ({ready[0], second[0], piece[0]} != {ready[1], second[1], piece[1]}),
    .flag_o(bad_o)
  );

  // ---- The selection, four bits a cycle.
  logic [1:0][3:0] accepted, rejected, chosen;
  logic            selects, arrives, completes;

  assign selects = step[0] && job_i.selects;

  rs_masked_select u_select (
    .clk_i,
    .verdict_i      (equal[0]),
    .other_verdict_i(equal[1]),
    .equal_i        (accepted),
    .otherwise_i    (rejected),
    .random_i       (random_i[2*ForCompare+:ForSelect]),
    .chosen_o       (chosen)
  );

  rs_delay #(.Width(2), .Cycles(SelectLatency)) u_flags (
    .clk_i,
    .clear_i(rst_i),
    .in_i   ({selects, selects && ready[0]}),
    .out_o  ({arrives, completes})
  );

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    word_t word_q;

    assign accepted[d]   = first[0][d][4*piece[0]+:4];
    assign rejected[d]   = second[1] ? in_data_i[d][4*piece[0]+:4] : '0;  // never a piece of K'
    assign out_data_o[d] = word_q;

    always_ff @(posedge clk_i) begin
      if (arrives) word_q <= {chosen[d], word_q[63:4]};
      if (rst_i) word_q <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    busy_o      <= step[0];
    out_valid_o <= completes || (out_valid_o && !out_ready_i);
    owed_q      <= selects || (owed_q && !(out_valid_o && out_ready_i));
    if (rst_i) begin
      out_valid_o <= 1'b0;
      owed_q      <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
