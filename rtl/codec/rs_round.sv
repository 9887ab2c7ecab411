// SPDX-License-Identifier: Apache-2.0
//
// Does all that FIPS 204 does to a polynomial between the inverse NTT and its encoding.
//
// One job is one polynomial, and rs_job_pkg::round_e lists the kinds. x comes from the NTT and y
// from the unpacker. The unit also keeps a vector, w, of Rows polynomials, each coefficient with
// its high bits beside it. An attempt at a signature (Algorithm 7) runs these kinds:
//
//   RoundHigh      x = w             keeps w, and gives w1                          line 13
//   RoundResponse  x = c s1          gives z = y + x, and bounds it                 lines 20, 23
//   RoundLow       x = c s2          keeps w - x, and bounds its low bits           lines 21, 23
//   RoundJoint     x = c (s2 + 512 s1)   does both of these at once
//   RoundHint      x = c t0          gives the hints, and bounds x                  lines 26, 28
//
// On a masked core the sums are formed in shares, and come here Summed: x is then t, z or w - c s2
// itself.
//
// reject_o gathers every bound over all jobs since reset or retry_i. It is secret until they have
// all run, and stops nothing.
//
// Latency:    10 cycles from x to the output.
// Throughput: Lanes coefficients a cycle, whatever the data. x_ready_o is a register; the other two
//             readies depend combinationally on each other's valid.
// Wipe:       max(2^clog2(Rows) * N / Lanes, FifoDepth) + 8 cycles.
module rs_round
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q         = 8380417,
  parameter  int unsigned N         = 256,
  parameter  int unsigned Lanes     = 4,
  parameter  int unsigned Rows      = 4,   // of w: the largest k
  parameter  per_level_t  Gamma1    = {3{32'd131072}},
  parameter  per_level_t  Gamma2    = {3{32'd95232}},
  parameter  per_level_t  Beta      = {3{32'd78}},
  parameter  int unsigned CodeWidth = 20,  // bits of the widest value that it gives
  parameter  int unsigned FifoDepth = 64,
  parameter  logic [7:0]  Kinds     = '1,  // bit n builds kind n
  parameter  bit          Summed    = 1'b0,
  localparam int unsigned Width     = $clog2(Q)
) (
  input  logic                            clk_i,
  input  logic                            rst_i,
  input  logic                            wipe_i,
  input  level_t                          level_i,
  input  logic                            retry_i,       // only with idle_o
  input  round_job_t                      job_i,
  output logic                            done_o,
  input  logic                            x_valid_i,
  output logic                            x_ready_o,
  input  logic [Lanes-1:0][Width-1:0]     x_data_i,
  input  logic                            y_valid_i,
  output logic                            y_ready_o,
  input  logic [Lanes-1:0][Width-1:0]     y_data_i,
  input  logic                            hint_valid_i,  // a signature's hints, for RoundUseHint
  output logic                            hint_ready_o,
  input  logic [Lanes-1:0]                hint_data_i,
  output logic                            out_valid_o,
  input  logic                            out_ready_i,
  output logic [Lanes-1:0][CodeWidth-1:0] out_data_o,    // unsigned, ready to be packed
  output logic                            made_valid_o,  // RoundHint's hints; no stall is possible
  output logic [Lanes-1:0]                made_data_o,
  output logic                            reject_o,
  output logic                            busy_o,        // a beat entered in the previous cycle
  output logic                            idle_o         // all beats have left; reject_o is settled
);
  localparam int unsigned BeatBits  = $clog2(N / Lanes);
  localparam int unsigned AddrWidth = $clog2(Rows) + BeatBits;

  // From `fire` to a beat's results: two cycles to read w and choose the operands, and five in
  // rs_round_lane.
  localparam int unsigned Latency = 2 + 5;

  // Sets of kinds.
  localparam logic [7:0] Lowers   = Summed ? '0 : 1 << RoundLow | 1 << RoundJoint;
  localparam logic [7:0] TakesY   = Summed ? '0 :
                                    1 << RoundPower2 | 1 << RoundResponse | 1 << RoundJoint;
  localparam logic [7:0] ReadsW   = 1 << RoundRest | Lowers | 1 << RoundHint;
  localparam logic [7:0] WritesW  = 1 << RoundHigh | 1 << RoundPower2 | 1 << RoundLow | Lowers;
  localparam logic [7:0] NoOutput = 1 << RoundLow | 1 << RoundHint;

  typedef struct packed {
    logic [5:0]       high;  // HighBits(value)
    logic [Width-1:0] value;
  } w_t;

  // ---- A beat enters when all that its kind needs is there.
  logic [Lanes-1:0][Width-1:0] x;
  logic [7:0]                  kind;  // one-hot; zero with no job
  logic [BeatBits-1:0]         beat_q;
  logic [AddrWidth-1:0]        addr;  // of this beat in w
  logic                        x_valid, takes_y, room, fire;

  assign kind    = (8'(job_i.valid) << job_i.kind) & Kinds;
  assign takes_y = (kind & TakesY) != '0;
  assign fire    = job_i.valid && (room || (kind & NoOutput) != '0) &&
                   (x_valid || kind[RoundRest]) && (y_valid_i || !takes_y) &&
                   (hint_valid_i || !kind[RoundUseHint]);

  assign y_ready_o    = fire && takes_y;
  assign hint_ready_o = fire && kind[RoundUseHint];
  assign done_o       = fire && beat_q == '1;
  assign addr         = AddrWidth'({job_i.row, beat_q});

  rs_skid #(.Width(Lanes * Width)) u_x (
    .clk_i, .rst_i,
    .in_valid_i (x_valid_i),
    .in_ready_o (x_ready_o),
    .in_data_i  (x_data_i),
    .out_valid_o(x_valid),
    .out_ready_i(fire && !kind[RoundRest]),
    .out_data_o (x)
  );

  // ---- What travels beside the beat. The kind is zero where there is none, so it is the valid
  // flag too. `_late` is one cycle before the results.
  logic [7:0]           kind_q, kind_late;
  logic [AddrWidth-1:0] addr_late;
  logic [Lanes-1:0]     hints_late;
  logic                 subtract_q;

  rs_delay #(.Width(8), .Cycles(Latency - 2)) u_kind (
    .clk_i, .clear_i(rst_i), .in_i(kind_q), .out_o(kind_late)
  );

  rs_delay #(.Width(AddrWidth + Lanes), .Cycles(Latency - 1)) u_beside (
    .clk_i,
    .clear_i(rst_i),
    .in_i   ({addr, hint_data_i}),
    .out_o  ({addr_late, hints_late})
  );

  // ---- w. A job has more beats than Latency, so the next job reads what this one wrote.
  w_t [Lanes-1:0]       old_w, new_w;
  logic [AddrWidth-1:0] write_addr_q;
  logic                 write_q;

  rs_ram #(.Width($bits(old_w)), .Depth(2 ** AddrWidth)) u_kept (
    .clk_i,
    .write_i     (write_q),
    .write_addr_i(write_addr_q),
    .write_data_i(new_w),
    .read_i      (1'b1),
    .read_addr_i (addr),
    .read_data_o (old_w)
  );

  // ---- The lanes. Every kind is some `other` plus or minus x, where either may be zero.
  logic [Lanes-1:0][CodeWidth-1:0] codes;
  logic [Lanes-1:0]                rejects;

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [Width-1:0] x_q, x_q2;
    logic [Width-1:0] y_q;
    logic [Width-1:0] other_q;
    logic [5:0]       other_high_q;
    logic [Width-1:0] joint_low;
    logic [19:0]      code, joint_code;
    logic             joint_long, unused;

    rs_response_lane #(.Q(Q), .Gamma1(Gamma1), .Beta(Beta)) u_response (
      .clk_i, .level_i,
      .x_i   (x[l]),
      .y_i   (y_q),
      .low_o (joint_low),
      .code_o(joint_code),
      .long_o(joint_long)
    );

    always_ff @(posedge clk_i) begin
      x_q          <= x[l];
      y_q          <= takes_y ? y_data_i[l] : '0;

      x_q2         <= kind_q[RoundRest] ? '0 : kind_q[RoundJoint] ? joint_low : x_q;
      other_q      <= (kind_q & ReadsW) != '0 ? old_w[l].value : y_q;
      other_high_q <= old_w[l].high;
    end

    rs_round_lane #(.Q(Q), .Gamma1(Gamma1), .Gamma2(Gamma2), .Beta(Beta)) u_lane (
      .clk_i, .wipe_i, .level_i,
      .subtract_i  (subtract_q),
      .x_i         (x_q2),
      .other_i     (other_q),
      .other_high_i(other_high_q),
      .kind_i      (kind_late),
      .hint_i      (hints_late[l]),
      .joint_code_i(joint_code),
      .joint_long_i(joint_long),
      .sum_o       (new_w[l].value),
      .high_o      (new_w[l].high),
      .code_o      (code),
      .hint_o      (made_data_o[l]),
      .reject_o    (rejects[l])
    );

    assign codes[l] = CodeWidth'(code);
    assign unused   = ^code;  // a build may need fewer bits
  end

  // ---- The results. A beat is busy_o for a cycle, then in drain_q until it shows on out_valid_o,
  // which is Latency + 2 cycles after `fire`. reject_o has settled a cycle before that.
  logic [$clog2(Latency+1)-1:0] drain_q;
  logic                         push_q;

  assign busy_o = kind_q != '0;
  // With no job, a beat that waits is the next attempt's.
  assign idle_o = !(x_valid && job_i.valid) && !busy_o && drain_q == '0 && !out_valid_o;

  always_ff @(posedge clk_i) begin
    if (fire) beat_q <= beat_q + 1'b1;
    kind_q       <= fire ? kind : '0;
    subtract_q   <= (kind_q & Lowers) != '0;
    write_q      <= (kind_late & WritesW) != '0 || wipe_i;
    write_addr_q <= wipe_i ? write_addr_q + 1'b1 : addr_late;
    push_q       <= (kind_late & ~NoOutput) != '0;
    made_valid_o <= kind_late[RoundHint];
    reject_o     <= reject_o || rejects != '0;
    if (busy_o) drain_q <= $bits(drain_q)'(Latency);
    else if (drain_q != '0) drain_q <= drain_q - 1'b1;
    if (rst_i) begin
      beat_q       <= '0;
      kind_q       <= '0;
      push_q       <= 1'b0;
      made_valid_o <= 1'b0;
      drain_q      <= '0;
    end
    if (rst_i || retry_i) reject_o <= 1'b0;
    if (rst_i && !wipe_i) write_addr_q <= '0;
  end

  rs_fifo #(.Width(Lanes * CodeWidth), .Depth(FifoDepth), .Slack(Latency)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(codes)
  );

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));

  always @(posedge clk_i) begin
    if (!rst_i && !unknown) begin
      KindBuilt_A: assert (!job_i.valid || kind != '0);
      NotIdleInFlight_A: assert (!idle_o || !(push_q || made_valid_o || kind_late != '0));
      if (x_valid_i) begin
        for (int l = 0; l < Lanes; l++) assert (x_data_i[l] < Width'(Q));
      end
    end
  end
`endif
endmodule
