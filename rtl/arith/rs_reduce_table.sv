// SPDX-License-Identifier: Apache-2.0
//
// out = in mod Q, by table look-up: each six high bits select their own residue, which is one
// LUT6 per bit. It leaves no scale factor and takes sums of products as well as products.
//
// Latency: 3 cycles.
// Ranges:  in_i is any InWidth-bit value; out_o is in [0, Q).
module rs_reduce_table #(
  parameter  int unsigned Q       = 3329,
  parameter  int unsigned InWidth = 2 * $clog2(Q),
  localparam int unsigned Width   = $clog2(Q)
) (
  input  logic               clk_i,
  input  logic [InWidth-1:0] in_i,
  output logic [Width-1:0]   out_o
);
  // A single left-over bit joins the low part instead of getting a table of its own.
  localparam int unsigned LowWidth = Width + ((InWidth - Width) % 6 == 1 ? 1 : 0);
  localparam int unsigned Tables   = (InWidth - LowWidth + 5) / 6;
  localparam int unsigned SumWidth = $clog2((64'd1 << LowWidth) + 64'(Tables) * 64'(Q));
  localparam int unsigned TopWidth = SumWidth - Width + 1;

  if (TopWidth > 6) begin : gen_check_width
    $fatal(1, "rs_reduce_table: InWidth %0d is too wide", InWidth);
  end

  // Entry i is i * 2^shift mod Q.
  function automatic logic [63:0][Width-1:0] residues(int unsigned shift);
    for (int i = 0; i < 64; i++) residues[i] = Width'((128'(i) << shift) % 128'(Q));
  endfunction

  logic [Tables-1:0][5:0]       high;
  logic [Tables-1:0][Width-1:0] folded;
  logic [Width-1:0]             top, trimmed;
  logic [SumWidth-1:0]          partial, partial_q, sum;
  logic [LowWidth-1:0]          low_q;
  logic [Width:0]               near_q;  // below 2^(Width-1) + Q, so below 2Q

  assign high = (6 * Tables)'(in_i >> LowWidth);

  for (genvar t = 0; t < Tables; t++) begin : gen_table
    rs_rom #(.Width(Width), .Depth(64), .Words(residues(LowWidth + 6 * t))) u_rom (
      .addr_i(high[t]),
      .data_o(folded[t])
    );
  end

  always_comb begin
    partial = '0;
    for (int t = 0; t < Tables; t++) partial += SumWidth'(folded[t]);
  end

  assign sum = partial_q + SumWidth'(low_q);

  rs_rom #(.Width(Width), .Depth(64), .Words(residues(Width - 1))) u_top (
    .addr_i(6'(sum[SumWidth-1:Width-1])),
    .data_o(top)
  );

  rs_mod_trim #(.Q(Q)) u_trim (.in_i(near_q), .out_o(trimmed));

  always_ff @(posedge clk_i) begin
    partial_q <= partial;
    low_q     <= in_i[LowWidth-1:0];
    near_q    <= (Width + 1)'(sum[Width-2:0]) + (Width + 1)'(top);
    out_o     <= trimmed;
  end
endmodule
