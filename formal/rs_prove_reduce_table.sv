// SPDX-License-Identifier: Apache-2.0
//
// rs_reduce_table for every input. One wide remainder is beyond the solver, so this goes by steps.
// Before step t the value is sum[t] + high[t] * 2^(Width + 5t). The step moves five bits of high
// into sum, mod Q, and leaves the others alone. At the end high is zero and sum is below Q.
module rs_prove_reduce_table #(
  parameter  int unsigned Q       = 3329,
  parameter  int unsigned InWidth = 2 * $clog2(Q),
  localparam int unsigned Width   = $clog2(Q)
) (
  input logic               clk_i,
  input logic [InWidth-1:0] in_i
);
  localparam int unsigned Tables   = rs_reduce_pkg::table_count(Q, InWidth);
  localparam int unsigned SumWidth = Width + 1 + $clog2(Tables);

  typedef logic signed [SumWidth+2:0] sum_t;  // wide enough that no step wraps

  sum_t              sum [Tables+2];
  logic [31:0]       high[Tables+2];
  logic [Tables+1:0] known;
  logic [Width-1:0]  out_o;

  rs_reduce_table #(.Q(Q), .InWidth(InWidth)) u_dut (.*);

  assign {known[0], high[0], sum[0]}     = {1'b1, 32'(in_i >> Width), sum_t'(in_i[Width-1:0])};
  assign {high[Tables+1], sum[Tables+1]} = {32'd0, sum_t'(out_o)};

  for (genvar t = 0; t < Tables; t++) begin : gen_value
    assign sum[t+1]  = sum_t'($signed(u_dut.gen_table[t].out[SumWidth-1:0]));
    assign high[t+1] = 32'(u_dut.gen_table[t].out >> SumWidth);
  end

  for (genvar t = 0; t <= Tables; t++) begin : gen_step
    localparam int unsigned Cycles = t == Tables ? 2 : 32'(t % 2 == 1 || t == Tables - 1);
    localparam int unsigned Doubt  = t == Tables ? Tables + 2 : 1;

    sum_t        residue;
    logic [31:0] others;

    always_comb begin
      residue = '0;
      for (int i = 0; i < 32; i++) begin
        if (high[t][4:0] == 5'(i)) residue = sum_t'((128'(i) << (Width + 5 * t)) % Q);
      end
    end

    rs_rule_step #(.Q(Q), .Width($bits(sum_t)), .Cycles(Cycles), .Doubt(Doubt)) u_step (
      .clk_i, .known_i(known[t]), .from_i(sum[t] + residue), .times_i('0), .to_i(sum[t+1]),
      .known_o(known[t+1])
    );
    rs_rule_later #(.Width(32), .Cycles(Cycles)) u_later (
      .clk_i, .in_i(high[t] >> 5), .out_o(others), .known_o()
    );

    always_comb begin
      Untouched_A: assert (!known[t+1] || high[t+1] == others);
      Range_I: assert (!known[t] || (sum[t] >= sum_t'(-t * Q) && sum[t] < sum_t'(2 ** Width)));
    end
  end

  always_comb Reduced_A: assert (!known[Tables+1] || out_o < Width'(Q));
endmodule
