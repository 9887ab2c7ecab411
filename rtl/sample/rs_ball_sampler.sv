// SPDX-License-Identifier: Apache-2.0
//
// SampleInBall (FIPS 204, Algorithm 29), once after each reset. Its input and verdicts are those of
// rs_uniform_sampler. Reading the polynomial out clears it for the next time, as does the wipe.
//
// Latency: 2 cycles a byte that is accepted, and 1 a byte that is not. The addresses follow the
//          challenge, of rejected attempts too.
module rs_ball_sampler
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q     = 8380417,
  parameter  int unsigned N     = 256,
  parameter  int unsigned Lanes = 4,
  parameter  per_level_t  Tau   = {3{32'd39}},
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  level_t                      level_i,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [7:0][7:0]             in_data_i,
  input  logic                        in_last_i,
  output logic                        enough_o,
  output logic                        starved_o,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned LaneBits = $clog2(Lanes);

  if (N != 256 || most(Tau) > 64) begin : gen_check
    $fatal(1, "rs_ball_sampler: N must be 256 and Tau at most 64");
  end

  logic [Lanes-1:0][1:0] row, row_q;  // {negative, not zero}
  logic [63:0]           signs_q;
  logic [8:0]            i_q;
  logic [8:LaneBits]     beat_q;
  logic [7:0]            j_q, target;
  logic [7:LaneBits]     source;
  logic [2:0]            byte_q;
  logic [1:0]            value;
  logic                  signed_q, drawn_q, fits_q, placing_q, ended_q, judged_q;
  logic                  full, move, free, draw, judge, read;

  // An accepted byte moves c[j] to c[i] in one cycle, and places the sign in c[j] in the next.
  assign full       = i_q[8];
  assign move       = drawn_q && fits_q && !placing_q && !full;
  assign free       = !ended_q && !move;
  assign draw       = in_valid_i && free && signed_q;
  assign in_ready_o = free && (!signed_q || full || byte_q == '1);
  assign judge      = ended_q && !judged_q && !drawn_q;
  assign read       = full && !beat_q[8] && (!out_valid_o || out_ready_i);
  assign busy_o     = drawn_q;

  assign source = full || wipe_i ? beat_q[7:LaneBits] : j_q[7:LaneBits];
  assign target = move ? i_q[7:0] : {source, j_q[LaneBits-1:0]};
  assign value  = full || wipe_i ? 2'b00 : placing_q ? {signs_q[0], 1'b1} : row[j_q[LaneBits-1:0]];

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [1:0] mem[N/Lanes];

    always_ff @(posedge clk_i) begin
      if (read || wipe_i || ((move || placing_q) && 32'(target[LaneBits-1:0]) == l)) begin
        mem[target[7:LaneBits]] <= value;
      end
    end

    assign row[l]        = mem[source];
    assign out_data_o[l] = row_q[l][1] ? Width'(Q - 1) : Width'(row_q[l][0]);
  end

  always_ff @(posedge clk_i) begin
    if (!signed_q) {signed_q, signs_q} <= {in_valid_i, in_data_i};
    if (!move) begin
      drawn_q <= draw;
      j_q     <= in_data_i[byte_q];
      fits_q  <= 9'(in_data_i[byte_q]) <= i_q + 9'(placing_q);
    end
    if (draw) byte_q <= byte_q + 1'b1;
    placing_q <= move;
    if (placing_q) {i_q, signs_q} <= {i_q + 1'b1, signs_q >> 1};

    if (in_valid_i && in_ready_o && in_last_i) ended_q <= 1'b1;
    enough_o  <= judge && full;
    starved_o <= judge && !full;
    judged_q  <= judge || starved_o;
    if (judged_q && !starved_o) ended_q <= 1'b0;

    if (read || wipe_i) {beat_q, row_q} <= {beat_q + 1'b1, row};
    out_valid_o <= read || (out_valid_o && !out_ready_i);

    if (rst_i) begin
      {signed_q, drawn_q, placing_q, byte_q, ended_q} <= '0;
      {enough_o, starved_o, judged_q, out_valid_o}    <= '0;
      i_q                                             <= 9'(at_level({3{N}} - Tau, level_i));
    end
    if (rst_i && !wipe_i) beat_q <= '0;
  end
endmodule
