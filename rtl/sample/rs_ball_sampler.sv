// SPDX-License-Identifier: Apache-2.0
//
// Samples the challenge c: SampleInBall (FIPS 204, Algorithm 29).
//
// It works once after each reset; or if it Repeats, again once c has been read out. The first word
// gives the signs, and each later byte is a candidate j for the shuffle. A byte with j <= i takes
// two cycles: one moves c[j] to c[i] (line 11), and the next places a sign in c[j] (line 12) while
// the following byte is drawn.
//
// The algorithm starts from zeros. Reading the polynomial out writes them, as does the wipe.
// rs_sampler_outcome explains enough_o and starved_o.
//
// Throughput: 2 cycles a byte that is accepted, and 1 a byte that is not; then Lanes coefficients a
//             cycle. Timing and addresses follow the challenge, of rejected attempts too.
// Ranges:     out_data_o is 0, 1 or Q - 1.
// Wipe:       N / Lanes + 1 cycles.
module rs_ball_sampler
  import rs_job_pkg::*;
#(
  parameter  int unsigned Q       = 8380417,
  parameter  int unsigned N       = 256,
  parameter  int unsigned Lanes   = 4,
  parameter  per_level_t  Tau     = {3{32'd39}},  // coefficients that are not zero
  parameter  bit          Repeats = 1'b0,
  localparam int unsigned Width   = $clog2(Q)
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        wipe_i,
  input  level_t                      level_i,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [7:0][7:0]             in_data_i,
  input  logic                        in_last_i,  // of the squeeze
  output logic                        enough_o,
  output logic                        starved_o,
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Lanes-1:0][Width-1:0] out_data_o,
  output logic                        busy_o
);
  localparam int unsigned LaneBits = $clog2(Lanes);

  // A position must be a byte, and the signs must fit in a word.
  if (N != 256 || most(Tau) > 64) begin : gen_check
    $fatal(1, "rs_ball_sampler: N must be 256 and Tau at most 64");
  end

  typedef struct packed {
    logic negative;
    logic nonzero;
  } coefficient_t;

  // ---- Drawing bytes.
  logic [63:0] signs_q;    // h of the algorithm; bit 0 is the next
  logic        signed_q;   // they have come
  logic [8:0]  i_q;        // from N - Tau up to N
  logic        full;       // it has got there
  logic [2:0]  byte_q;     // the next byte of the input word
  logic        drawn_q;    // j_q is a new candidate
  logic [7:0]  j_q;
  logic        fits_q;     // j <= i (line 8)
  logic        move;       // the first cycle of an accepted byte
  logic        placing_q;  // the second
  logic        ended_q;    // the squeeze is over, and the next belongs to another challenge
  logic        renew;      // which may start
  logic        taking, free, draw, unused_resumes;

  assign full       = i_q[8];
  assign move       = drawn_q && fits_q && !placing_q && !full;
  assign free       = taking && !move && !ended_q;
  assign draw       = in_valid_i && free && signed_q;
  assign in_ready_o = free && (!signed_q || full || byte_q == '1);
  assign busy_o     = drawn_q;

  always_ff @(posedge clk_i) begin
    if (!signed_q) begin
      signed_q <= in_valid_i;
      signs_q  <= in_data_i;
    end
    if (!move) begin
      drawn_q <= draw;
      j_q     <= in_data_i[byte_q];
      fits_q  <= 9'(in_data_i[byte_q]) <= i_q + 9'(placing_q);  // against i of the next cycle
    end
    if (draw) byte_q <= byte_q + 1'b1;
    placing_q <= move;
    if (placing_q) begin
      i_q     <= i_q + 1'b1;
      signs_q <= signs_q >> 1;
    end
    if (enough_o) ended_q <= Repeats;
    if (rst_i || renew) begin
      ended_q   <= 1'b0;
      signed_q  <= 1'b0;
      drawn_q   <= 1'b0;
      byte_q    <= '0;
      placing_q <= 1'b0;
      i_q       <= 9'(at_level({3{N}} - Tau, level_i));
    end
  end

  rs_sampler_outcome u_outcome (
    .clk_i, .rst_i, .enough_o, .starved_o,
    .last_i   (in_valid_i && in_ready_o && in_last_i),
    .drained_i(!drawn_q),
    .full_i   (full),
    .taking_o (taking),
    .resumes_o(unused_resumes)
  );

  // ---- c, in one small RAM a lane, read without a clock.
  coefficient_t [Lanes-1:0] row, row_q;
  coefficient_t             value;   // to write
  logic [7:LaneBits]        source;  // the row that is read
  logic [7:0]               target;  // the coefficient that is written
  logic [8:LaneBits]        beat_q;  // rows read out; the top bit means all
  logic                     read;
  logic                     in_order;  // rows are read out or wiped, not shuffled

  // No signs come during the wipe, and signed_q is nearer than wipe_i.
  assign in_order = full || !signed_q;

  assign read   = full && !beat_q[8] && (!out_valid_o || out_ready_i);
  assign renew  = ended_q && beat_q[8];
  assign source = in_order ? beat_q[7:LaneBits] : j_q[7:LaneBits];
  assign target = move ? i_q[7:0] : {source, j_q[LaneBits-1:0]};

  always_comb begin
    if (in_order) value = '0;
    else if (placing_q) value = '{negative: signs_q[0], nonzero: 1'b1};
    else value = row[j_q[LaneBits-1:0]];
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    logic [$bits(coefficient_t)-1:0] mem[N/Lanes];

    always_ff @(posedge clk_i) begin
      if (read || wipe_i || ((move || placing_q) && 32'(target[LaneBits-1:0]) == l)) begin
        mem[target[7:LaneBits]] <= value;
      end
    end

    assign row[l]        = mem[source];
    assign out_data_o[l] = row_q[l].negative ? Width'(Q - 1) : Width'(row_q[l].nonzero);
  end

  always_ff @(posedge clk_i) begin
    if (read || wipe_i) begin
      beat_q <= beat_q + 1'b1;
      row_q  <= row;
    end
    out_valid_o <= read || (out_valid_o && !out_ready_i);
    if (rst_i) out_valid_o <= 1'b0;
    if ((rst_i && !wipe_i) || renew) beat_q <= '0;
  end

`ifndef SYNTHESIS
  rs_check_stream #(.Width($bits(row_q))) u_check_out (
    .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(row_q)
  );
`endif
endmodule
