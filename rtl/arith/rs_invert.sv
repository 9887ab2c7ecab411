// SPDX-License-Identifier: Apache-2.0
//
// Inverts modulo 2 or 3 and Phi = 1 + x + ... + x^(N-1), on rs_invert_steps. Zero gives zero.
//
// A polynomial is (N + 3) / 4 beats of four trits; with binary_i only the low bit of each counts.
// It may be pushed whole once room_o is high, and need not be reduced. The inverse is.
//
// Latency: 3 N + 8 cycles from the last push, then a beat every 4 cycles, whatever the data.
// Wipe:    N + 8 cycles and at least 264, with zeros on data_i.
module rs_invert
  import rs_trit_pkg::*;
#(
  parameter int unsigned N = 29
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        wipe_i,
  output logic        room_o,
  input  logic        push_i,
  input  trit_t [3:0] data_i,
  input  logic        last_i,
  input  logic        binary_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output trit_t [3:0] out_data_o,
  output logic        busy_o
);
  localparam int unsigned RowBits  = $clog2(N / 4 + 1);
  localparam int unsigned LeftBits = RowBits + 3;

  if (N % 4 != 1 || N < 29 || N > 1009) begin : gen_check_n
    $fatal(1, "rs_invert: N must be 1 modulo 4, from 29 to 1009, got %0d", N);
  end

  typedef struct packed {logic load, run, emit;} phase_t;  // one-hot, or idle

  phase_t              phase_q, late;  // `late` is in step with feed_q
  logic [LeftBits-1:0] left_q;
  logic [RowBits-1:0]  write_row_q;
  logic                binary_q, begins, ends_q;

  assign begins = push_i && last_i;
  assign busy_o = phase_q != '0;

  always_ff @(posedge clk_i) begin
    room_o <= !begins && !busy_o && !late.emit && !out_valid_o;
    left_q <= left_q - LeftBits'(busy_o);
    ends_q <= busy_o && left_q == LeftBits'(1);
    if (ends_q) {phase_q, left_q} <= {phase_q >> 1, LeftBits'(phase_q.load ? 2 * N - 4 : N + 2)};
    if (begins) {phase_q.load, left_q, binary_q} <= {1'b1, LeftBits'(N - 1), binary_i};
    if (push_i || wipe_i) write_row_q <= write_row_q + 1'b1;
    if (begins || (rst_i && !wipe_i)) write_row_q <= '0;
    if (rst_i) {phase_q, left_q, binary_q, ends_q} <= '0;
  end

  rs_delay #(.Width($bits(phase_t)), .Cycles(3)) u_late (
    .clk_i, .clear_i(rst_i), .in_i(phase_q), .out_o(late)
  );

  // ---- The steps want the coefficients backwards. The highest comes first, and is taken from the
  // others; its own place is pushed out of g by the zero that follows them.
  trit_t [3:0] row, beat_q;
  trit_t       chosen_q, top_q, reduced, feed_q, inverse;
  logic  [1:0] lane_q, loading_q, count_q;
  logic        init_q, emit_q, beat_ends_q, unused;

  rs_ram #(.Width(8), .Depth(2 ** RowBits)) u_input (
    .clk_i,
    .write_i     (push_i || wipe_i),
    .write_addr_i(write_row_q),
    .write_data_i(data_i),
    .read_i      (1'b1),
    .read_addr_i (left_q[2+:RowBits]),
    .read_data_o (row)
  );

  assign reduced = trit_difference(chosen_q, top_q);

  always_ff @(posedge clk_i) begin
    lane_q    <= left_q[1:0];
    loading_q <= {loading_q[0], phase_q.load};
    init_q    <= phase_q.load || rst_i;
    chosen_q  <= row[lane_q];
    if (!late.load) top_q <= chosen_q;
    feed_q <= binary_q ? {1'b0, chosen_q[0] ^ top_q[0]} : reduced;
    if (!loading_q[1] || !late.load) feed_q <= '0;
    emit_q      <= late.emit;
    beat_q      <= {emit_q ? inverse : 2'b00, beat_q[3:1]};
    count_q     <= emit_q ? count_q + 1'b1 : '0;
    beat_ends_q <= count_q == '1;
    if (rst_i) {emit_q, count_q, beat_ends_q} <= '0;
  end

  rs_invert_steps #(.N(N)) u_steps (
    .clk_i, .init_i(init_q), .binary_i(binary_q), .run_i(late.run), .feed_i(feed_q), .out_o(inverse)
  );

  rs_fifo #(.Width(8), .Depth(2 ** $clog2(N / 4 + 4))) u_output (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (unused),
    .push_i     (beat_ends_q),
    .push_data_i(beat_q)
  );
endmodule
