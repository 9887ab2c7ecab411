// SPDX-License-Identifier: Apache-2.0
//
// A ring of N accumulators, which in every cycle does  sum = sum / x^4 + b * digits  modulo
// (2^Width, x^N - 1). A digit is 0, 1, 2 or, written 3, -1. The ring never stops and has no reset,
// so a bit costs one LUT and no enable. Turning by four brings four neighbours past taps_o at once;
// with cut_i they leave zeros behind.
//
// The next digits shift in meanwhile, lowest four first, and load_i puts them to use.
// Latency: b_i and cut_i reach the sum in 2 cycles, with the digits of a load_i one cycle earlier.
module rs_ternary_array #(
  parameter int unsigned N     = 13,
  parameter int unsigned Width = 11
) (
  input  logic                  clk_i,
  input  logic                  shift_i,
  input  logic [3:0][1:0]       digits_i,
  input  logic                  load_i,
  input  logic [Width-1:0]      b_i,
  input  logic                  cut_i,
  output logic [3:0][Width-1:0] taps_o
);
  if (N % 4 != 1 || N < 5) begin : gen_check_n
    $fatal(1, "rs_ternary_array: N must be 1 modulo 4 and at least 5, got %0d", N);
  end

  // Each group of cells has its own copy of what is broadcast.
  localparam int unsigned Group  = 32;
  localparam int unsigned Groups = (N + 3 + Group - 1) / Group;

  logic [Groups-1:0][Width-1:0] b_q;
  logic [Groups-1:0]            shift_q, load_q;
  logic [N-1:0][Width-1:0]      sum_q, sum_d, turned;
  logic [N+2:0][1:0]            next_q, shifted;
  logic [N-1:0][1:0]            digits_q;
  logic [3:0][1:0]              entering_q;
  logic                         cut_q;

  for (genvar g = 0; g < Groups; g++) begin : gen_group
    (* keep *) always_ff @(posedge clk_i) {b_q[g], shift_q[g], load_q[g]} <= {b_i, shift_i, load_i};
  end

  function automatic logic [Width-1:0] step(logic [Width-1:0] sum, b, logic [1:0] digit);
    logic [Width-1:0] multiple;
    multiple = digit[1] ? (digit[0] ? ~b : b << 1) : b & {Width{digit[0]}};
    return sum + multiple + Width'(digit == 2'd3);
  endfunction

  assign taps_o  = sum_q[3:0];
  assign turned  = {cut_q ? '0 : taps_o, sum_q[N-1:4]};
  assign shifted = {entering_q, next_q[N+2:4]};

  always_comb begin
    for (int i = 0; i < N; i++) sum_d[i] = step(turned[i], b_q[i/Group], digits_q[i]);
  end

  always_ff @(posedge clk_i) begin
    {sum_q, entering_q, cut_q} <= {sum_d, digits_i, cut_i};
    for (int i = 0; i < N + 3; i++) if (shift_q[i/Group]) next_q[i] <= shifted[i];
    for (int i = 0; i < N; i++) if (load_q[i/Group]) digits_q[i] <= next_q[i];
  end
endmodule
