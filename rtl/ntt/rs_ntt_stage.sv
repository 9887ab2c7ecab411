// SPDX-License-Identifier: Apache-2.0
//
// Computes one layer of rs_ntt_pipeline, on a row of butterflies with their twiddle tables.
//
// Layer L has 2^L blocks, and block k uses twiddle 2^L + k. Butterfly i of beat t is number
// Butterflies * t + i of its layer, and its block is the top L bits of that number. Only in the
// layers within an element does a beat span several blocks, and need a table for each.
//
// Latency: rs_arith_pkg::butterfly_latency cycles. Gaps pass through.
// Ranges:  every value is in [0, Q).
// Wipe:    that of rs_butterfly.
module rs_ntt_stage #(
  parameter  int unsigned              Q           = 3329,
  parameter  int unsigned              Layers      = 7,
  parameter  int unsigned              Butterflies = 2,
  parameter  int unsigned              TimeBits    = 6,  // log2 of the beats in a polynomial
  parameter  int unsigned              Forward     = 0,  // its layer in the forward transform
  parameter  int unsigned              Inverse     = 6,  // and in the inverse
  parameter  rs_arith_pkg::reduction_e Reduction   = rs_arith_pkg::ReduceTable,
  localparam int unsigned              Width       = $clog2(Q),
  parameter  logic [2**(Layers+1)-1:0][Width-1:0] Twiddles = '0  // as for rs_ntt_unit
) (
  input  logic                              clk_i,
  input  logic                              rst_i,
  input  logic                              wipe_i,
  input  logic                              inverse_i,
  input  logic                              valid_i,
  input  logic [Butterflies-1:0][Width-1:0] a_i,  // one operand of each butterfly,
  input  logic [Butterflies-1:0][Width-1:0] b_i,  // and the other
  output logic                              valid_o,
  output logic [Butterflies-1:0][Width-1:0] a_o,
  output logic [Butterflies-1:0][Width-1:0] b_o
);
  localparam int unsigned Beats      = 2 ** TimeBits;
  localparam int unsigned NumberBits = TimeBits + $clog2(Butterflies);
  localparam int unsigned Deeper     = Forward > Inverse ? Forward : Inverse;
  localparam int unsigned Tables     = Deeper > TimeBits ? 2 ** (Deeper - TimeBits) : 1;
  localparam int unsigned Sharing    = Butterflies / Tables;  // neighbours with one table

  // Butterfly i's twiddle for each beat: forward, then inverse.
  function automatic logic [2*Beats-1:0][Width-1:0] twiddles(int unsigned i);
    for (int t = 0; t < Beats; t++) begin
      int unsigned number = Butterflies * t + i;
      twiddles[t]       = Twiddles[2**Forward+(number>>(NumberBits-Forward))];
      twiddles[Beats+t] = Twiddles[2**Layers+2**Inverse+(number>>(NumberBits-Inverse))];
    end
  endfunction

  // t + 1 is counted apart, or synthesis builds the tables on the outputs of the counter's adder.
  logic [TimeBits-1:0]          time_q, after_q;  // t and t + 1
  logic [Tables-1:0][Width-1:0] twiddle, twiddle_q;

  for (genvar i = 0; i < Tables; i++) begin : gen_table
    rs_rom #(.Width(Width), .Depth(2 * Beats), .Words(twiddles(Sharing * i))) u_twiddles (
      .addr_i({inverse_i, time_q}),
      .data_o(twiddle[i])
    );
  end

  always_ff @(posedge clk_i) begin
    twiddle_q <= twiddle;
    if (valid_i) begin
      time_q  <= after_q;
      after_q <= after_q + 1'b1;
    end
    if (rst_i) begin
      time_q  <= '0;
      after_q <= TimeBits'(1);
    end
  end

  for (genvar i = 0; i < Butterflies; i++) begin : gen_butterfly
    rs_butterfly #(.Q(Q), .Reduction(Reduction)) u_butterfly (
      .clk_i, .wipe_i, .inverse_i,
      .a_i      (a_i[i]),
      .b_i      (b_i[i]),
      .twiddle_i(twiddle_q[i/Sharing]),
      .x_o      (a_o[i]),
      .y_o      (b_o[i])
    );
  end

  rs_delay #(.Cycles(rs_arith_pkg::butterfly_latency(Reduction, Q))) u_valid (
    .clk_i,
    .clear_i(rst_i),
    .in_i   (valid_i),
    .out_o  (valid_o)
  );
endmodule
