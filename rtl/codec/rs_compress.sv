// SPDX-License-Identifier: Apache-2.0
//
// Computes Compress_d (FIPS 203, equation 4.7) for any d, with no divider.
//
// Compress_d(x) = round(x * 2^d / Q) mod 2^d. Let F = floor(x * 2^Width / Q), which is x / Q as a
// binary fraction. Rounding to d < Width places looks at only d + 1 of them, so the result is the
// top d bits of F + 2^(Width-1-d). One division by Q thus serves every d.
//
// If it Multiplies, F is the top of x times a reciprocal of Q. That spends a multiplier to save
// the tables below, which are large where a LUT has four inputs.
//
// Otherwise, split x into its six low bits and the rest. Two tables give each part's quotient and
// remainder:
//
//   (x - low) * 2^Width = q_high * Q + r_high        low * 2^Width = q_low * Q + r_low
//
// Then F = q_high + q_low + carry, where carry is 1 just if r_high >= Q - r_low.
//
// The remainders have Width bits, but only that comparison matters. Its right side takes one of 63
// values; call them thresholds. (For low = 0 it is Q, which is never reached.) Let rank(v) be the
// number of thresholds that are at most v, so 0 to 63. For any threshold T,
//
//   v >= T   <=>   rank(v) >= rank(T)   <=>   rank(v) + (64 - rank(T)) >= 64.
//
// The last form is the carry out of a six-bit sum. So the tables hold rank(r_high) and
// 64 - rank(Q - r_low) below their quotients, and one addition gives F exactly.
//
// Latency: 3 cycles, whatever the data. bits_i comes 2 cycles after residue_i.
// Ranges:  residue_i is in [0, Q).
// Wipe:    3 cycles.
module rs_compress #(
  parameter  int unsigned Q          = 3329,
  parameter  bit          Multiplies = 1'b0,
  localparam int unsigned Width      = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [Width-1:0] residue_i,
  input  logic [3:0]       bits_i,     // d; with d = Width the residue passes unchanged
  output logic [Width-1:0] fraction_o  // the result is its top d bits
);
  // Six address bits make each bit of a table one LUT.
  localparam int unsigned Split   = 6;
  localparam int unsigned Entries = 2 ** Split;

  if (Width <= Split || Width > 2 * Split) begin : gen_check_q
    $fatal(1, "rs_compress: Q must have 7 to 12 bits, got %0d", Q);
  end

  typedef struct packed {
    logic [Width-1:0] quotient;
    logic [Split-1:0] rank;
  } part_t;

  function automatic int unsigned rank(int unsigned value);
    rank = 0;
    for (int low = 1; low < Entries; low++) if (Q - (low << Width) % Q <= value) rank++;
  endfunction

  function automatic part_t [Entries-1:0] high_parts();
    for (int i = 0; i < Entries; i++) begin
      int unsigned scaled = i << (Split + Width);
      high_parts[i].quotient = Width'(scaled / Q);
      high_parts[i].rank     = Split'(rank(scaled % Q));
    end
  endfunction

  function automatic part_t [Entries-1:0] low_parts();
    for (int i = 0; i < Entries; i++) begin
      int unsigned scaled = i << Width;
      low_parts[i].quotient = Width'(scaled / Q);
      low_parts[i].rank     = i == 0 ? '0 : Split'(Entries - rank(Q - scaled % Q));
    end
  endfunction

  logic [Width-1:0] floor_q;  // F
  logic [Width-1:0] residue_q, residue_q2;

  if (Multiplies) begin : gen_product
    // Reciprocal * Q is 2^(Width+Shift) + Excess. So x * Reciprocal / 2^Shift is too large by
    // x * Excess / (Q * 2^Shift). While that is less than 1 / Q, it cannot reach the next integer.
    localparam int unsigned Shift      = 2 * Width - 1;
    localparam logic [63:0] Reciprocal = (64'd1 << (Width + Shift)) / 64'(Q) + 1;
    localparam logic [63:0] Excess     = Reciprocal * 64'(Q) - (64'd1 << (Width + Shift));

    if ((64'(Q) - 1) * Excess >= 64'd1 << Shift) begin : gen_check_reciprocal
      $fatal(1, "rs_compress: a reciprocal of %0d bits is not exact for Q = %0d", 2 * Width, Q);
    end

    always_ff @(posedge clk_i) begin
      floor_q <= Width'((Width + Shift)'(residue_q * (2 * Width)'(Reciprocal)) >> Shift);
    end
  end else begin : gen_tables
    part_t high_d, high_q;
    part_t low_d, low_q;

    rs_rom #(.Width($bits(part_t)), .Depth(Entries), .Words(high_parts())) u_high (
      .addr_i(Split'(residue_i[Width-1:Split])),
      .data_o(high_d)
    );

    rs_rom #(.Width($bits(part_t)), .Depth(Entries), .Words(low_parts())) u_low (
      .addr_i(residue_i[Split-1:0]),
      .data_o(low_d)
    );

    always_ff @(posedge clk_i) begin
      high_q  <= high_d;
      low_q   <= low_d;
      floor_q <= Width'((Width + Split)'(high_q + low_q) >> Split);
    end
  end

  always_ff @(posedge clk_i) begin
    residue_q  <= residue_i;
    residue_q2 <= residue_q;

    // The sum's overflow is the "mod 2^d". With d = Width the half is shifted out.
    fraction_o <= (32'(bits_i) == Width ? residue_q2 : floor_q) +
                  (Width'(2 ** (Width - 1)) >> bits_i);
  end
endmodule
