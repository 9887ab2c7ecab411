// SPDX-License-Identifier: Apache-2.0
//
// Decodes and checks a signature's hints: HintBitUnpack (FIPS 204, Algorithm 21).
//
// It works once after each reset. First it loads the encoding, a byte a cycle: Omega bytes that
// list positions, then for each of the K polynomials where its list ends. Then it walks every
// position of every polynomial upwards, and takes the next listed one only when it gets there.
//
// So one test covers most ways to be malformed. A list that is out of order or has a repeat is not
// used up when its polynomial ends, and neither is one whose end comes before its start. Strong
// unforgeability rests on these checks, since they leave each set of hints just one encoding.
//
// Latency:    bad_o is settled before the last beat is offered.
// Throughput: 1 coefficient a cycle, and 1 cycle more for each polynomial. If it Skips, a beat that
//             has no hint takes 2 cycles.
// Wipe:       max(128, N / Lanes) + 2 cycles.
module rs_hint_decoder
  import rs_job_pkg::*;
#(
  parameter int unsigned N     = 256,
  parameter int unsigned Lanes = 4,
  parameter bit          Skips = 1'b0,
  parameter per_level_t  K     = {3{32'd4}},  // polynomials of hints
  parameter per_level_t  Omega = {3{32'd80}}  // the most ones that they may hold
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             wipe_i,
  input  level_t           level_i,
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [7:0][7:0]  in_data_i,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Lanes-1:0] out_data_o,  // a hint bit for each coefficient
  output logic             bad_o        // the encoding is malformed
);
  localparam int unsigned Rows        = most(K);
  localparam per_level_t  Bytes       = (Omega + K + {3{32'd7}}) & ~{3{32'd7}};  // in whole words
  localparam int unsigned LaneBits    = $clog2(Lanes);
  localparam int unsigned PushLatency = 1;  // from a step to push_q

  // A position must be a byte, and a count of bytes must fit in seven bits.
  if (N != 256 || most(Bytes) > 120) begin : gen_check
    $fatal(1, "rs_hint_decoder: N must be 256 and Omega + K at most 120");
  end

  logic [6:0] omega, bytes;

  assign omega = 7'(at_level(Omega, level_i));
  assign bytes = 7'(at_level(Bytes, level_i));

  // ---- Loading. A word stays at the input until its last byte is taken.
  logic [7:0] list[128];      // the encoding: y of the algorithm
  logic [6:0] taken_q;        // bytes so far
  logic       taken_valid_q;  // one was taken in the previous cycle:
  logic [7:0] byte_q;         // this one,
  logic [6:0] at_q;           // from this place
  logic [6:0] used_q;         // one past the last listed byte that is not zero
  logic       loaded_q;
  logic       take, is_end;

  assign take       = in_valid_i && taken_q != bytes;
  assign in_ready_o = taken_q[2:0] == '1;
  assign is_end     = at_q >= omega && at_q < 7'(at_level(Omega + K, level_i));

  always_ff @(posedge clk_i) begin
    if (take || wipe_i) taken_q <= taken_q + 1'b1;
    taken_valid_q <= take || wipe_i;
    byte_q        <= in_data_i[taken_q[2:0]];
    at_q          <= taken_q;
    loaded_q      <= taken_q == bytes;
    if (taken_valid_q) list[at_q] <= byte_q;
    if (taken_valid_q && at_q < omega && byte_q != '0) used_q <= at_q + 1'b1;
    if (rst_i) begin
      used_q   <= '0;
      loaded_q <= 1'b0;
    end
    if (rst_i && !wipe_i) begin
      taken_q       <= '0;
      taken_valid_q <= 1'b0;
    end
  end

  // ---- Walking.
  logic [Rows-1:0][7:0] ends_q;      // a shift register of K entries; entry 0 ends this list
  logic [3:0]           poly_q;      // i of the algorithm
  logic [6:0]           index_q;     // Index: the next byte of the list
  logic [7:0]           position_q;  // the coefficient in hand
  logic                 blank_q;     // no more of its beat is listed,
  logic [7:0]           position;    // so the step is from the beat's last
  logic                 left;        // the list is not used up
  logic                 hit;         // the coefficient is listed
  logic                 closing_q;   // the cycle after a polynomial, in which it is checked
  logic [Lanes-1:0]     beat_q;
  logic                 room, step, push_q;

  assign step     = loaded_q && room && !closing_q && 32'(poly_q) != at_level(K, level_i);
  assign left     = 8'(index_q) != ends_q[0];
  assign hit      = left && list[index_q] == position_q;
  assign position = position_q | (blank_q ? 8'(Lanes - 1) : '0);

  always_ff @(posedge clk_i) begin
    if ((taken_valid_q && is_end) || closing_q || wipe_i) begin
      ends_q <= {byte_q, ends_q[Rows-1:1]};
      for (int l = 0; l < 3; l++) if (32'(level_i) == l) ends_q[K[l]-1] <= byte_q;
    end
    if (step) begin
      position_q <= position + 1'b1;
      beat_q     <= blank_q ? '0 : {hit, beat_q[Lanes-1:1]};
      blank_q    <= Skips && position_q[LaneBits-1:0] == '0 &&
                    !(left && list[index_q][7:LaneBits] == position_q[7:LaneBits]);
      if (hit) index_q <= index_q + 1'b1;
    end
    push_q    <= step && position[LaneBits-1:0] == '1;
    closing_q <= step && position == '1;
    if (closing_q) poly_q <= poly_q + 1'b1;
    if (rst_i) begin
      position_q <= '0;
      beat_q     <= '0;
      blank_q    <= 1'b0;
      index_q    <= '0;
      push_q     <= 1'b0;
      closing_q  <= 1'b0;
      poly_q     <= '0;
    end
  end

  rs_fifo #(.Width(Lanes), .Depth(N / Lanes), .Slack(PushLatency)) u_fifo (
    .clk_i, .rst_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o,
    .room_o     (room),
    .push_i     (push_q),
    .push_data_i(beat_q)
  );

  // ---- The checks.
  logic misfit;     // lines 4 and 9: the list is not used up, or ends beyond Omega
  logic left_over;  // line 17: a byte after the last list is not zero

  assign misfit    = ends_q[0] != 8'(index_q) || ends_q[0] > 8'(omega);
  assign left_over = 32'(poly_q) == at_level(K - {3{32'd1}}, level_i) && used_q > index_q;

  rs_flag u_bad (.clk_i, .rst_i, .set_i(closing_q && (misfit || left_over)), .flag_o(bad_o));
endmodule
