// SPDX-License-Identifier: Apache-2.0
//
// Turns two summands mod Q into XOR shares of Compress_d of their sum (FIPS 203, 4.7), or of the
// sum itself.
//
// To compress, each domain writes its summand as a binary fraction of Q, to 2 Width + 1 places,
// from two tables. Domain 0 adds the half that rounds. A masked adder joins the two; its overflow
// is the "mod Q", and its top d bits are the result. Each of the four look-ups is off by at most
// half a place. For Q = 3329 that never changes the result, as a test shows for every pair.
//
// For the sum itself, the adder's two halves work in turn: the low one adds the summands and takes
// Q off, and the high one puts Q back if that was too much.
//
// Latency:    2 Width + 4 cycles.
// Throughput: 1 value a cycle.
// Ranges:     inputs are in [0, Q).
// Wipe:       as its latency.
module rs_from_summands #(
  parameter  int unsigned Q     = 3329,
  localparam int unsigned Width = $clog2(Q)
) (
  input  logic                  clk_i,
  input  logic [3:0]            bits_i,  // d; with d = Width the sum is left whole
  input  logic [1:0][Width-1:0] summands_i,
  input  logic [4*Width-1:0]    random_i,
  output logic [1:0][Width-1:0] fraction_o  // the result is its top d bits
);
  localparam int unsigned Low    = Width + 1;  // places below those of the result
  localparam int unsigned Places = Width + Low;
  localparam int unsigned Split  = (Width + 1) / 2;  // address bits of a table

  // Entry i is round(i * 2^shift / Q), to so many binary places.
  function automatic logic [2**Split-1:0][Places-1:0] fractions(int unsigned shift);
    for (int i = 0; i < 2 ** Split; i++) begin
      fractions[i] = Places'(((64'(i) << (shift + Places + 1)) + 64'(Q)) / (2 * 64'(Q)));
    end
  endfunction

  logic [3:0]       bits_q;
  logic [Width-1:0] half_q2;
  logic             whole_q2, whole;  // the latter is level with `low`

  always_ff @(posedge clk_i) begin
    bits_q   <= bits_i;
    half_q2  <= Width'(2 ** (Width - 1)) >> bits_q;
    whole_q2 <= 32'(bits_q) == Width;
  end

  rs_delay #(.Cycles(1 + Low)) u_whole (.clk_i, .clear_i(1'b0), .in_i(whole_q2), .out_o(whole));

  // ---- Three cycles within each domain.
  logic [1:0][Low-1:0]   low_terms;
  logic [1:0][Width-1:0] high_terms;  // Low cycles later

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [Places-1:0] upper, upper_q, lower, lower_q, scaled_q2;
    logic [Width-1:0]  summand_q, summand_q2;
    logic [Low-1:0]    low_q3;

    rs_rom #(.Width(Places), .Depth(2 ** Split), .Words(fractions(Split))) u_upper (
      .addr_i(Split'(summands_i[d][Width-1:Split])),
      .data_o(upper)
    );

    rs_rom #(.Width(Places), .Depth(2 ** Split), .Words(fractions(0))) u_lower (
      .addr_i(summands_i[d][Split-1:0]),
      .data_o(lower)
    );

    always_ff @(posedge clk_i) begin
      upper_q    <= upper;
      lower_q    <= lower;
      summand_q  <= summands_i[d];

      scaled_q2  <= upper_q + lower_q;
      summand_q2 <= d == 0 ? summand_q : summand_q - Width'(Q);

      low_q3     <= whole_q2 ? {summand_q2, 1'b0} : scaled_q2[Low-1:0];
    end

    assign low_terms[d] = low_q3;

    rs_delay #(.Width(Width), .Cycles(1 + Low)) u_high (
      .clk_i,
      .clear_i(1'b0),
      .in_i   (scaled_q2[Low+:Width] + (d == 0 ? half_q2 : '0)),
      .out_o  (high_terms[d])
    );
  end

  // ---- The masked adder. Each domain's term is a sharing whose other share is zero.
  logic [1:0][Low-1:0]   low;
  logic [1:0][Width-1:0] a, b;
  logic [1:0]            carry, unused_carry;
  logic [1:0]            unused_lowest;

  rs_masked_add #(.Width(Low)) u_low (
    .clk_i,
    .a_i     ({Low'(0), low_terms[0]}),
    .b_i     ({low_terms[1], Low'(0)}),
    .carry_i ('0),
    .random_i(random_i[0+:2*Low]),
    .sum_o   (low),
    .carry_o (carry)
  );

  assign a[0] = whole ? low[0][Low-1:1] : high_terms[0];
  assign a[1] = whole ? low[1][Low-1:1] : '0;
  assign b[0] = whole && !carry[0] ? Width'(Q) : '0;
  assign b[1] = !whole ? high_terms[1] : carry[1] ? Width'(Q) : '0;

  assign unused_lowest = {low[1][0], low[0][0]};

  rs_masked_add #(.Width(Width), .Carries(1'b0)) u_high (
    .clk_i,
    .a_i     (a),
    .b_i     (b),
    .carry_i (whole ? '0 : carry),
    .random_i(random_i[4*Width-1:2*Low]),
    .sum_o   (fraction_o),
    .carry_o (unused_carry)
  );
endmodule
