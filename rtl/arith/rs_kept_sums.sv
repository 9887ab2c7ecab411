// SPDX-License-Identifier: Apache-2.0
//
// Adds polynomials mod Q, and keeps sums for later jobs and later programs.
//
// A job gives y + x, or a kept polynomial less x; a term that it does not use is zero. All of that
// is linear, so a masked core has one of these in each domain, before its rounding.
//
// Latency:    6 cycles.
// Throughput: Lanes coefficients a cycle, whatever the data. Each input's ready depends
//             combinationally on the other's valid.
// Ranges:     every value is in [0, Q). No job has both use_y and use_kept.
// Wipe:       the lesser of Rows * N / Lanes and BankDepth, plus 7 cycles. The output is zero after
//             22, whatever comes in.
module rs_kept_sums
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q         = 8380417,
  parameter  int unsigned N         = 256,
  parameter  int unsigned Lanes     = 4,
  parameter  int unsigned Rows      = 8,    // polynomials that it keeps; a power of two
  parameter  int unsigned BankDepth = 512,  // as rs_banked_ram
  localparam int unsigned Width     = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  sum_job_t                    job_i,
  output logic                        done_o,
  input  logic                        x_valid_i,
  output logic                        x_ready_o,
  input  logic [Lanes-1:0][Width-1:0] x_data_i,
  input  logic                        y_valid_i,
  output logic                        y_ready_o,
  input  logic [Lanes-1:0][Width-1:0] y_data_i,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o
);
  localparam int unsigned BeatBits  = $clog2(N / Lanes);
  localparam int unsigned AddrWidth = $clog2(Rows) + BeatBits;
  // From `fire` to the sum: two cycles to read and choose the terms, and two in rs_mod_add_sub.
  localparam int unsigned Latency   = 2 + 2;

  logic [BeatBits-1:0]  beat_q;
  logic [AddrWidth-1:0] addr, addr_late;  // the latter is a cycle before the sum
  logic                 room, fire, push, keeps_late;

  assign fire      = job_i.valid && room && (x_valid_i || !job_i.use_x) &&
                     (y_valid_i || !job_i.use_y);
  assign x_ready_o = fire && job_i.use_x;
  assign y_ready_o = fire && job_i.use_y;
  assign done_o    = fire && beat_q == '1;
  assign addr      = AddrWidth'({job_i.row, beat_q});

  rs_delay #(.Cycles(Latency)) u_push (.clk_i, .clear_i(rst_i), .in_i(fire), .out_o(push));
  rs_delay #(.Width(1 + AddrWidth), .Cycles(Latency - 1)) u_place (
    .clk_i, .clear_i(rst_i), .in_i({fire && job_i.keeps, addr}), .out_o({keeps_late, addr_late})
  );

  // ---- The sums. With no job they are zero, which is what the wipe writes.
  logic [Lanes-1:0][Width-1:0] x_q, x_q2, y_q, kept, other_q2, sums;
  logic                        kept_q, kept_q2;  // the other term is the kept one

  always_ff @(posedge clk_i) begin
    x_q      <= job_i.use_x ? x_data_i : '0;
    y_q      <= job_i.use_y ? y_data_i : '0;
    kept_q   <= job_i.use_kept;
    x_q2     <= x_q;
    other_q2 <= kept_q ? kept : y_q;
    kept_q2  <= kept_q;
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    rs_mod_add_sub #(.Q(Q)) u_sum (
      .clk_i, .subtract_i(kept_q2), .a_i(other_q2[l]), .b_i(x_q2[l]), .sum_o(sums[l])
    );
  end

  rs_fifo #(.Width(Lanes * Width), .Depth(16), .Slack(Latency)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push),
    .push_data_i(sums)
  );

  // ---- What is kept. A job has more beats than Latency, so the next reads what this one wrote.
  logic [AddrWidth-1:0] write_addr_q;
  logic                 write_q, sweeps_q;

  rs_banked_ram #(.Width(Lanes * Width), .Depth(2 ** AddrWidth), .BankDepth(BankDepth)) u_kept (
    .clk_i,
    .write_i     (write_q),
    .all_i       (sweeps_q),
    .write_addr_i(write_addr_q),
    .write_data_i(sums),
    .read_i      (1'b1),
    .read_addr_i (addr),
    .read_data_o (kept)
  );

  always_ff @(posedge clk_i) begin
    if (fire) beat_q <= beat_q + 1'b1;
    if (rst_i) beat_q <= '0;
    write_q      <= keeps_late || wipe_i;
    sweeps_q     <= wipe_i;
    write_addr_q <= wipe_i ? write_addr_q + 1'b1 : addr_late;
    if (rst_i && !wipe_i) write_addr_q <= '0;
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
