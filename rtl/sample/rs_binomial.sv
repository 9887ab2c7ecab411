// SPDX-License-Identifier: Apache-2.0
//
// One centred binomial sample (FIPS 203, Algorithm 8) as a residue, plus round(Q / 2) if half_i.
// The 2 * eta bits are at the top of bits_i, with zeros below; eta is 2, or 3 if wide_i.
//
// Latency: 1 cycle, then one table.
module rs_binomial #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic             clk_i,
  input  logic [5:0]       bits_i,
  input  logic             wide_i,
  input  logic             half_i,
  output logic [Width-1:0] sample_o
);
  // Entry {half, s} for s in [-3, 3], in two's complement.
  function automatic logic [15:0][Width-1:0] residues();
    for (int i = 0; i < 16; i++) begin
      residues[i] = Width'((Q + i % 4 - (i & 4) + (i / 8) * ((Q + 1) / 2)) % Q);
    end
  endfunction

  // Entry b is the ones in the low three bits of b less the ones in the high three.
  function automatic logic [63:0][2:0] differences();
    for (int b = 0; b < 64; b++) differences[b] = 3'($countones(b % 8) - $countones(b / 8));
  endfunction

  logic [2:0] difference;
  logic [3:0] entry_q;

  rs_rom #(.Width(3), .Depth(64), .Words(differences())) u_difference (
    .addr_i({bits_i[5:4], wide_i && bits_i[3], bits_i[2:1], wide_i ? bits_i[0] : bits_i[3]}),
    .data_o(difference)
  );

  always_ff @(posedge clk_i) entry_q <= {half_i, difference};

  rs_rom #(.Width(Width), .Depth(16), .Words(residues())) u_residue (
    .addr_i(entry_q),
    .data_o(sample_o)
  );
endmodule
