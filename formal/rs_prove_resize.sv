// SPDX-License-Identifier: Apache-2.0
//
// rs_resize passes each half once, the low one first, if offers at its input hold.
module rs_prove_resize #(
  parameter int unsigned InWidth  = 24,
  parameter int unsigned OutWidth = 48
) (
  input logic               clk_i,
  input logic               rst_i,
  input logic               in_valid_i,
  input logic [InWidth-1:0] in_data_i,
  input logic               out_ready_i
);
  logic [OutWidth-1:0] out_data_o, due;
  logic                in_ready_o, out_valid_o, taken, given, offers, takes, invariant;

  rs_resize #(.InWidth(InWidth), .OutWidth(OutWidth)) u_dut (.*);

  rs_rule_reset u_reset (.*);
  rs_rule_offer #(.Width(InWidth), .Assumed(1'b1)) u_in (
    .*, .valid_i(in_valid_i), .ready_i(in_ready_o), .data_i(in_data_i)
  );
  rs_rule_offer #(.Width(OutWidth)) u_out (
    .*, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );

  assign taken = in_valid_i && in_ready_o;
  assign given = out_valid_o && out_ready_i;

  if (OutWidth > InWidth) begin : gen_widen
    logic [InWidth-1:0] last_q;
    logic               odd_q;  // the number of words taken

    always_ff @(posedge clk_i) begin
      if (taken) {odd_q, last_q} <= {!odd_q, in_data_i};
      if (rst_i) odd_q <= 1'b0;
    end

    assign {offers, due} = {in_valid_i && odd_q, in_data_i, last_q};
    assign takes         = odd_q ? given : in_valid_i;
    assign invariant     = u_dut.gen_widen.high_q == odd_q &&
                           (!odd_q || u_dut.gen_widen.low_q == last_q);
  end else if (OutWidth < InWidth) begin : gen_narrow
    logic odd_q;  // the number of words given

    always_ff @(posedge clk_i) odd_q <= !rst_i && odd_q != given;

    assign {offers, due} = {in_valid_i, OutWidth'(in_data_i >> (odd_q ? OutWidth : 0))};
    assign takes         = odd_q && given;
    assign invariant     = u_dut.gen_narrow.high_q == odd_q;
  end else begin : gen_same
    assign {offers, due, takes, invariant} = {in_valid_i, in_data_i, given, 1'b1};
  end

  always_comb begin
    if (!rst_i) begin
      OnceEach_A: assert (out_valid_o == offers && taken == takes);
      InOrder_A: assert (!out_valid_o || out_data_o == due);
      State_I: assert (invariant);
    end
  end
endmodule
