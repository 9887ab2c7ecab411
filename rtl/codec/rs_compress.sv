// SPDX-License-Identifier: Apache-2.0
//
// Compress_d (FIPS 203, 4.7) for any d below the width of a residue; d = Width passes the residue
// through. The result is the top d bits of fraction_o. It rounds floor(x * 2^Width / Q), found
// exactly by dividing the two halves of x by table: no divider, and no data-dependent time.
//
// Latency: 3 cycles. bits_i comes two cycles after residue_i.
// Ranges:  residue_i is in [0, Q).
module rs_compress #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [Width-1:0] residue_i,
  input  logic [3:0]       bits_i,
  output logic [Width-1:0] fraction_o
);
  if (Width < 7 || Width > 12) begin : gen_check_q
    $fatal(1, "rs_compress: Q must have 7 to 12 bits, got %0d", Q);
  end

  typedef struct packed {
    logic [Width-1:0] quotient;
    logic [5:0]       rank;
  } part_t;

  // The remainders of the halves carry when they sum to Q or more. Only their order matters, so
  // each is replaced by a six-bit rank among the thresholds Q - remainder of the low half, of which
  // the one for a low half of zero is never reached.
  function automatic int unsigned rank(int unsigned value);
    rank = 0;
    for (int i = 1; i < 64; i++) if (Q - (i << Width) % Q <= value) rank++;
  endfunction

  function automatic part_t [63:0] parts(bit high);
    for (int i = 0; i < 64; i++) begin
      int unsigned scaled = i << (high ? Width + 6 : Width);
      parts[i].quotient = Width'(scaled / Q);
      parts[i].rank     = 6'(high ? rank(scaled % Q) : i == 0 ? 0 : 64 - rank(Q - scaled % Q));
    end
  endfunction

  part_t            high, low, high_q, low_q;
  logic [Width-1:0] residue_q, residue_q2, floor_q;

  rs_rom #(.Width($bits(part_t)), .Depth(64), .Words(parts(1'b1))) u_high (
    .addr_i(6'(residue_i[Width-1:6])),
    .data_o(high)
  );

  rs_rom #(.Width($bits(part_t)), .Depth(64), .Words(parts(1'b0))) u_low (
    .addr_i(residue_i[5:0]),
    .data_o(low)
  );

  always_ff @(posedge clk_i) begin
    {high_q, low_q}         <= {high, low};
    {residue_q, residue_q2} <= {residue_i, residue_q};
    floor_q                 <= Width'((Width + 6)'(high_q + low_q) >> 6);
    fraction_o <= (32'(bits_i) == Width ? residue_q2 : floor_q) +
                  (Width'(2 ** (Width - 1)) >> bits_i);
  end
endmodule
