// SPDX-License-Identifier: Apache-2.0
//
// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202), one round a cycle. The next block comes in
// while the permutation runs. With Buffers = 2 the last block goes out meanwhile too; with 1 it is
// read from the state, which waits.
//
// Input:      as rs_sponge_input. With skip_i, only the last block of the squeeze is sent.
// Throughput: 24 cycles a block and 2 more a message; 1 word a cycle in and out.
// Timing:     depends on lengths and stalls, never on data. No combinational path crosses it.
module rs_sponge
  import rs_job_pkg::*;
#(
  parameter int unsigned Buffers = 2
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       wipe_i,
  input  logic       in_valid_i,
  output logic       in_ready_o,
  input  word_t      in_data_i,
  input  logic       in_last_i,
  input  logic [2:0] in_bytes_i,
  input  squeeze_t   squeeze_i,
  input  logic       skip_i,
  output logic       out_valid_o,
  input  logic       out_ready_i,
  output word_t      out_data_o,
  output logic       out_last_o,
  output logic       busy_o
);
  if (!(Buffers inside {1, 2})) begin : gen_check_buffers
    $fatal(1, "rs_sponge: Buffers must be 1 or 2, got %0d", Buffers);
  end

  // Algorithms 5 and 6: seven bits of an LFSR a round.
  function automatic logic [23:0][6:0] round_constants();
    logic [7:0] lfsr = 8'h01;
    for (int i = 0; i < 24 * 7; i++) begin
      round_constants[i/7][i%7] = lfsr[0];
      lfsr = (lfsr << 1) ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction

  typedef enum logic [1:0] {
    Empty,
    Permuting,
    Permuted
  } phase_e;

  // ---- Control runs two cycles ahead, so that whatever fans out to the state is a register.
  phase_e      phase_q;
  squeeze_t    offered, squeeze_q;
  logic [4:0]  round_q;
  logic [6:0]  constant, constant_q, constant_q2;
  logic        full, offered_final, offered_skip_q, final_q, skip_q, emitted_q, sending_q;
  logic        more, skipped, emit, leave, load, absorb, step;
  logic        enable_q, enable_q2, clear_q, clear_q2, capture_q, capture_q2, no_block_q;
  word_t [20:0] block;

  rs_sponge_input u_input (
    .clk_i, .rst_i, .in_valid_i, .in_ready_o, .in_data_i, .in_last_i, .in_bytes_i, .squeeze_i,
    .full_o   (full),
    .final_o  (offered_final),
    .squeeze_o(offered),
    .take_i   (absorb),
    .block_o  (block)
  );

  rs_rom #(.Width(7), .Depth(24), .Words(round_constants())) u_constants (
    .addr_i(round_q),
    .data_o(constant)
  );

  assign more    = squeeze_q.blocks != '0;
  assign skipped = skip_q && more;
  assign emit    = phase_q == Permuted && !skipped && !sending_q && !emitted_q;
  assign leave   = phase_q == Permuted && (skipped || (!sending_q && (Buffers == 2 || emitted_q)));
  assign load    = full && phase_q == Empty;
  // The next block of a message joins in round 23, which waits for it.
  assign absorb  = load || (full && round_q == 5'd23 && !final_q);
  assign step    = (phase_q == Permuting && (round_q != 5'd23 || final_q || full)) ||
                   (leave && more);
  assign busy_o  = enable_q;

  always_ff @(posedge clk_i) begin
    enable_q   <= step || load;
    clear_q    <= leave && !more;
    no_block_q <= !absorb;
    capture_q  <= emit;
    constant_q <= step ? constant : '0;
    {enable_q2, clear_q2, capture_q2, constant_q2} <= {enable_q, clear_q, capture_q, constant_q};
    emitted_q  <= (emitted_q || emit) && !leave;
    if (in_ready_o) offered_skip_q <= skip_i;
    if (step) round_q <= round_q == 5'd23 ? '0 : round_q + 1'b1;
    if (round_q == 5'd23 && final_q) phase_q <= Permuted;
    if (leave) begin
      phase_q          <= more ? Permuting : Empty;
      squeeze_q.blocks <= squeeze_q.blocks - 1'b1;
    end
    if (absorb) begin
      phase_q   <= Permuting;
      final_q   <= offered_final;
      squeeze_q <= offered;
      skip_q    <= offered_skip_q;
    end
    if (rst_i) begin
      phase_q                          <= Empty;
      {round_q, emitted_q, enable_q}   <= '0;
      {squeeze_q, final_q, skip_q}     <= '0;
      {clear_q, capture_q, no_block_q} <= '1;
    end
  end

  // ---- The state. A message starts from a cleared one, which a round with no constant leaves at
  // zero. So a bit is one four-input function, and no control net has to reach 1,600 LUTs.
  // Where a tile has one reset net, as on the ECP5, these two are best cleared by their LUTs: they
  // can then lie among each other and the buffers.
  (* reset_in_logic *) word_t [24:0] state_q;
  (* reset_in_logic *) word_t [20:0] joining_q;
  word_t [24:0] rounded;
  word_t [20:0] rate;

  rs_keccak_round u_round (.state_i(state_q), .constant_i(constant_q2), .state_o(rounded));

  always_ff @(posedge clk_i) begin
    joining_q <= no_block_q ? '0 : block;
    if (enable_q2) state_q <= rounded ^ 1600'(joining_q);
    if (clear_q2) state_q <= '0;
  end

  if (Buffers == 2) begin : gen_buffer
    always_ff @(posedge clk_i) if (capture_q2) rate <= state_q[20:0];
  end else begin : gen_in_place
    assign rate = state_q[20:0];
  end

  // ---- Squeezing.
  logic [4:0] lane_q, words_q;
  logic       last_block_q, room, send, ends, push_q, last_q;
  word_t      word, word_q;

  assign send = sending_q && !capture_q && !capture_q2 && room;
  assign ends = lane_q + 1'b1 == words_q;

  rs_mux #(.Width(64), .Inputs(21)) u_lane (.select_i(lane_q), .in_i(rate), .out_o(word));

  always_ff @(posedge clk_i) begin
    word_q <= word;
    push_q <= send;
    last_q <= ends && last_block_q;
    if (send) lane_q <= lane_q + 1'b1;
    if (send && ends) sending_q <= 1'b0;
    if (!sending_q) begin
      sending_q    <= emit;
      lane_q       <= '0;
      last_block_q <= !more;
      words_q      <= !more                      ? squeeze_q.words :
                      squeeze_q.mode == Shake128 ? 5'd21 :
                      squeeze_q.mode == Sha3_512 ? 5'd9 : 5'd17;
    end
    if (rst_i) {sending_q, push_q} <= '0;
  end

  rs_fifo #(.Width(65), .Depth(16), .Slack(1)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i({last_q, word_q}),
    .out_data_o ({out_last_o, out_data_o})
  );
endmodule
