// SPDX-License-Identifier: Apache-2.0
//
// Makes the masks: Words new words in every cycle, each from a Trivium of its own.
//
// Seeding. The input is SeedWords words for each Trivium in turn, which is more than its 288 bits
// of state. A word is added to what a step shifts in, so a seed mixes with the state and never
// replaces it. All Triviums see the word, and only the one whose turn it is takes that step. The
// wipe that follows warms them up, for longer than the cipher's 18 steps.
//
// Masks run from the start of a program until its wipe has lasted Drain cycles. Until then shares
// may still be passing through gadgets, and with no masks they would leak. After that the output is
// zero, so that the rest of the wipe removes the masks too. If forget_i is high by then, the state
// is cleared.
//
// Latency: random_o is fresh from the second cycle after rst_i falls.
// Wipe:    Drain + 3 cycles until random_o is zero. The state stays, unless forget_i.
module rs_mask_generator
  import rs_job_pkg::*;
#(
  parameter  int unsigned Words     = 2,
  parameter  int unsigned Drain     = 128,
  localparam int unsigned SeedWords = 5
) (
  input  logic              clk_i,
  input  logic              rst_i,
  input  logic              wipe_i,
  input  logic              forget_i,    // the wipe is for reset or zeroize
  input  logic              in_valid_i,  // it cannot be stalled
  input  word_t             in_data_i,   // zero unless valid
  output word_t [Words-1:0] random_o
);
  localparam int unsigned WarmUp = 18;

  if (Drain < WarmUp || Words < 2) begin : gen_check
    $fatal(1, "rs_mask_generator: needs 2 words or more, and a Drain of %0d", WarmUp);
  end

  logic [$clog2(Drain+1)-1:0] wiped_q;  // cycles of this wipe
  logic                       on_d, on_q;
  logic                       clear_q;
  logic [SeedWords-1:0]       word_q;   // one-hot: the seed's next word,
  logic [Words-1:0]           turn_q;   // and the Trivium that takes it
  word_t                      mix_q;

  assign on_d = !rst_i || (on_q && 32'(wiped_q) != Drain);

  always_ff @(posedge clk_i) begin
    wiped_q <= wipe_i ? wiped_q + 1'b1 : '0;
    on_q    <= on_d;
    clear_q <= wipe_i && forget_i && !on_q;
    mix_q   <= in_data_i;
    if (in_valid_i) word_q <= {word_q[SeedWords-2:0], word_q[SeedWords-1]};
    if (in_valid_i && word_q[SeedWords-1]) turn_q <= turn_q << 1;
    if (rst_i) begin
      word_q <= SeedWords'(1);
      turn_q <= Words'(1);
    end
  end

  // Each Trivium has its own copy of the control.
  logic [Words-1:0] ons, clears;

  rs_copies #(.Copies(Words)) u_ons (.clk_i, .in_i(on_d), .out_o(ons));
  rs_copies #(.Copies(Words)) u_clears (.clk_i, .in_i(clear_q), .out_o(clears));

  for (genvar w = 0; w < Words; w++) begin : gen_word
    logic  step_q;
    word_t stream, random_q;

    rs_trivium u_trivium (
      .clk_i,
      .load_i(clears[w]),
      .key_i ('0),
      .iv_i  ('0),
      .step_i(step_q),
      .mix_i (mix_q),
      .word_o(stream)
    );

    always_ff @(posedge clk_i) begin
      step_q   <= on_d && (!in_valid_i || turn_q[w]);
      random_q <= ons[w] ? stream : '0;
    end

    assign random_o[w] = random_q;
  end
endmodule
