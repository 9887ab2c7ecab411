// SPDX-License-Identifier: Apache-2.0
//
// Walks through the steps of one job of rs_poly_unit, and says where each step's two values lie.
//
// Coefficient i of a slot is in row i / 2 of that slot, and in the bank that is the parity of i; in
// the slots of the sums, in the other bank. So the two values of a step are never in one bank:
//
//   a butterfly  a and b are of one slot, and their indices differ in one bit.
//   a product    a is of a sum and b of another slot, at one index.
//   the fold     a and b are of the two sums, and their indices differ in bit 0.
//
// With two Sums, a product visits each pair of indices twice: first for sum 0, then for sum 1.
//
// Latency: none; the outputs describe the step that step_i takes.
module rs_poly_walk
  import rs_job_pkg::*;
#(
  parameter  int unsigned N         = 256,
  parameter  int unsigned Sums      = 2,  // 2 if the NTT is one layer short; else 1
  parameter  int unsigned Slots     = 5,
  localparam int unsigned IndexBits = $clog2(N),
  localparam int unsigned RowBits   = $clog2(Slots) + IndexBits - 1
) (
  input  logic                    clk_i,
  input  poly_job_t               job_i,
  input  logic                    run_i,     // while low, it goes to the start of job_i
  input  logic                    step_i,
  output logic                    last_o,    // of the job
  output logic [IndexBits-1:0]    index_o,   // of a
  output logic                    second_o,  // a is of sum 1
  output logic                    turns_o,   // the next butterfly has another twiddle
  output logic                    bank_o,    // of a
  output logic [1:0][RowBits-1:0] rows_o     // in each bank
);
  localparam logic [IndexBits-1:0] Widest    = IndexBits'(N / 2);
  localparam logic [IndexBits-1:0] Narrowest = IndexBits'(Sums);

  logic [IndexBits-1:0] half_q;     // `len` of the NTT's algorithms; zero in any other job
  logic [IndexBits-1:0] partner;    // the index of b, but for the fold's bit 0
  logic [IndexBits-1:0] following;
  logic                 wraps;
  logic                 forward, inverse;
  logic                 repeats;    // the pair is visited again
  logic                 in_sum;     // a is of a sum, and not of the job's slot
  logic [RowBits-1:0]   a_row, b_row;
  logic                 unused;

  assign forward = job_i.kind == PolyForward;
  assign inverse = job_i.kind == PolyInverse;
  assign in_sum  = job_i.kind inside {PolyProduct, PolyScale, PolyFold};
  assign repeats = Sums == 2 && job_i.kind == PolyProduct && index_o[0] && !second_o;
  assign unused  = ^job_i;

  // With the bit of half_q set, the carry jumps over the block's upper half.
  assign partner            = index_o | half_q;
  assign {wraps, following} = {1'b0, partner} + 1'b1;

  assign turns_o = (following & half_q) == '0;
  assign last_o  = wraps && !repeats && (!forward || (half_q & Narrowest) != '0) &&
                   (!inverse || (half_q & Widest) != '0);

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      if (repeats) index_o[0] <= 1'b0;
      else index_o <= following & ~half_q;
      if (index_o[0]) second_o <= repeats;
      if (wraps) half_q <= inverse ? half_q << 1 : half_q >> 1;
    end
    if (!run_i) begin
      index_o  <= '0;
      second_o <= 1'b0;
      half_q   <= forward ? Widest : inverse ? Narrowest : '0;
    end
  end

  assign a_row  = RowBits'({in_sum ? $bits(job_i.slot)'(second_o) : job_i.slot,
                            index_o[IndexBits-1:1]});
  assign b_row  = RowBits'({job_i.slot, partner[IndexBits-1:1]});
  assign bank_o = ^index_o ^ (in_sum || 32'(job_i.slot) < Sums);
  assign rows_o = bank_o ? {a_row, b_row} : {b_row, a_row};
endmodule
