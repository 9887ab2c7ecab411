// SPDX-License-Identifier: Apache-2.0
//
// Queues whole polynomials, and converts between two orders of their 2 * Beats elements.
//
// In natural order beat t holds elements (2t, 2t + 1), and in split order (t, t + Beats). Element p
// lives in bank p[0] ^ p[top], so a beat of either order touches both banks once. Beats are written
// to the rows in the order in which they come, as rs_sweeper needs; the reader does the converting.
//
// A beat can be read as soon as its elements are written. At most one side is split at a time, and
// in_split_i changes only between frames. The writer checks frames_o before it starts a frame.
//
// Latency:    3 cycles, and Beats / 2 more when it converts.
// Throughput: 1 beat a cycle each way.
// Wipe:       Frames * Beats + 2 cycles; push_data_i is ignored meanwhile. With Sweeps, 3 cycles
//             clear out_data_o, and the RAM is clean Frames * Beats + 1 cycles after wipe_i rose,
//             however it is used once wipe_i has fallen, provided that the writer obeys pause_o.
module rs_reorder #(
  parameter  int unsigned Width     = 24,  // of an element
  parameter  int unsigned Beats     = 64,
  parameter  int unsigned Frames    = 4,   // polynomials that it holds
  parameter  bit          Sweeps    = 1'b0,
  localparam int unsigned FrameBits = $clog2(Frames)
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  wipe_i,
  input  logic                  in_split_i,    // the input is in split order
  input  logic                  push_i,
  input  logic [1:0][Width-1:0] push_data_i,
  output logic                  pause_o,       // do not push in the next cycle
  output logic [FrameBits:0]    frames_o,      // written whole, and not yet read whole
  output logic                  frame_in_o,    // this push ends a frame
  input  logic                  out_split_i,   // the output is
  input  logic                  read_allow_i,  // the next beat may leave the RAM
  output logic                  frame_out_o,   // a frame's last beat leaves the RAM
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [1:0][Width-1:0] out_data_o
);
  localparam int unsigned BeatBits = $clog2(Beats);
  localparam int unsigned RowBits  = FrameBits + BeatBits;

  typedef struct packed {
    logic [FrameBits:0]  frame;
    logic [BeatBits-1:0] beat;
  } position_t;

  // Whether a beat's first element is in bank 1.
  function automatic logic swapped(logic [BeatBits-1:0] beat, logic split);
    return split ? beat[0] : beat[BeatBits-1];
  endfunction

  position_t             head_q;     // the next beat to write
  position_t             tail_q;     // the next to read,
  position_t             after_q;    // and tail_q + 1, which keeps an adder out of `written`
  logic                  written_q;  // tail_q may be read
  logic                  read;
  logic [1:0][Width-1:0] stored;     // by bank
  logic                  swap_q;
  logic [Frames-1:0]     split_q;    // the frame was written in split order

  // Whether the last beat that a read draws on has been written.
  function automatic logic written(position_t at);
    return head_q.frame != at.frame ||
           head_q.beat > (out_split_i ? {1'b1, at.beat[BeatBits-1:1]} :
                          in_split_i  ? {at.beat[BeatBits-2:0], 1'b1} : at.beat);
  endfunction

  assign read        = read_allow_i && written_q && (!out_valid_o || out_ready_i);
  assign frames_o    = head_q.frame - tail_q.frame;
  assign frame_in_o  = push_i && head_q.beat == '1;
  assign frame_out_o = read && tail_q.beat == '1;
  assign out_data_o  = swap_q ? {stored[0], stored[1]} : stored;

  // ---- The wipe.
  logic               wipes_at_head;  // head_q runs through the rows
  logic               clear;          // write zeros
  logic [RowBits-1:0] write_row;
  logic               fetch;          // the read registers are loaded,
  logic               fetch_top;      // and from the top row

  if (Sweeps) begin : gen_sweeper
    logic               wipe_q;
    logic               starts;     // wipe_i rises
    logic               rewound_q;  // reset has taken the writer back over rows with nothing old
    logic               sweep;
    logic [RowBits-1:0] row;
    logic               unused_meets;

    assign starts = wipe_i && !wipe_q;

    // Every cycle from the start overwrites an old row: the top one, and then the sweeper's.
    rs_sweeper #(.Depth(Frames * Beats), .Cleared(0)) u_sweeper (
      .clk_i,
      .wipe_i (starts),
      .top_i  (RowBits'(Frames * Beats - 2)),
      .write_i(push_i),
      .head_i (RowBits'(head_q)),
      .sweep_o(sweep),
      .meets_o(unused_meets),
      .addr_o (row)
    );

    assign clear     = starts || sweep;
    assign write_row = starts ? '1 : row;

    always_ff @(posedge clk_i) begin
      wipe_q <= wipe_i;
      if (rst_i && (push_i || head_q != '0)) rewound_q <= 1'b1;
      if (wipe_i) rewound_q <= 1'b0;
    end

    // A writer that starts again would only take cycles from the sweep, so it waits.
    assign pause_o       = rewound_q && sweep;
    assign wipes_at_head = 1'b0;

    // Rows that are not written yet may be old, so nothing is read ahead. The top row is the first
    // to be swept, and clears the read registers.
    assign fetch     = read || wipe_i;
    assign fetch_top = wipe_i;
  end else begin : gen_whole_wipe
    assign clear         = wipe_i;
    assign write_row     = RowBits'(head_q);
    assign pause_o       = 1'b0;
    assign wipes_at_head = wipe_i;
    assign fetch         = !out_valid_o || out_ready_i;
    assign fetch_top     = 1'b0;
  end

  // ---- The banks. Their write port is registered, since a push and its data come late in the
  // cycle. No read waits for it: written_q is a cycle behind head_q too.
  logic                  write_q;
  logic [RowBits-1:0]    write_row_q;
  logic [1:0][Width-1:0] write_data_q;
  logic                  write_swap_q;

  always_ff @(posedge clk_i) begin
    write_q      <= push_i || clear;
    write_row_q  <= write_row;
    write_data_q <= wipe_i || (Sweeps && !push_i) ? '0 : push_data_i;
    write_swap_q <= swapped(head_q.beat, in_split_i);
  end

  for (genvar b = 0; b < 2; b++) begin : gen_bank
    logic [BeatBits-1:0] beat;  // the one that brought this bank's element of the tail

    assign beat = out_split_i ? {1'(b) ^ tail_q.beat[0], tail_q.beat[BeatBits-1:1]} :
                  split_q[tail_q.frame[FrameBits-1:0]] ?
                      {tail_q.beat[BeatBits-2:0], 1'(b) ^ tail_q.beat[BeatBits-1]} : tail_q.beat;

    rs_ram #(.Width(Width), .Depth(Frames * Beats)) u_ram (
      .clk_i,
      .write_i     (write_q),
      .write_addr_i(write_row_q),
      .write_data_i(write_data_q[1'(b)^write_swap_q]),
      .read_i      (fetch),
      .read_addr_i (fetch_top ? '1 : {tail_q.frame[FrameBits-1:0], beat}),
      .read_data_o (stored[b])
    );
  end

  always_ff @(posedge clk_i) begin
    if (push_i || wipes_at_head) head_q <= head_q + 1'b1;
    if (push_i) split_q[head_q.frame[FrameBits-1:0]] <= in_split_i;
    if (read) begin
      tail_q  <= after_q;
      after_q <= after_q + 1'b1;
    end
    written_q <= read ? written(after_q) : written(tail_q);
    if (!out_valid_o || out_ready_i) begin
      out_valid_o <= read;
      swap_q      <= swapped(tail_q.beat, out_split_i);
    end
    if (rst_i) begin
      tail_q      <= '0;
      after_q     <= position_t'(1);
      written_q   <= 1'b0;
      split_q     <= '0;
      out_valid_o <= 1'b0;
    end
    if (rst_i && !wipes_at_head) head_q <= '0;
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  NoOverflow_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                 push_i |-> 32'(frames_o) < Frames);
`endif
endmodule
