// SPDX-License-Identifier: Apache-2.0
//
// rs_resize passes each part once, the low one first, if offers at its input hold.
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
    localparam int unsigned Parts = OutWidth / InWidth;

    logic [Parts-2:0][InWidth-1:0] last_q;   // the words taken, the latest on top
    logic [$clog2(Parts)-1:0]      count_q;  // and their number
    logic                          held;     // the module has those of this beat

    always_ff @(posedge clk_i) begin
      if (taken) last_q <= $bits(last_q)'({in_data_i, last_q} >> InWidth);
      count_q <= rst_i ? '0 : count_q + taken;
    end

    always_comb begin
      held = 1'b1;
      for (int count = 1; count < Parts; count++) begin
        for (int p = 0; p < count; p++) begin
          if (32'(count_q) == count) held &= u_dut.gen_widen.low_q[p] == last_q[Parts-1-count+p];
        end
      end
    end

    assign {offers, due} = {in_valid_i && count_q == '1, in_data_i, last_q};
    assign takes         = count_q == '1 ? given : in_valid_i;
    assign invariant     = u_dut.gen_widen.part_q == count_q && held;
  end else if (OutWidth < InWidth) begin : gen_narrow
    logic [$clog2(InWidth/OutWidth)-1:0] count_q;  // the number of words given

    always_ff @(posedge clk_i) count_q <= rst_i ? '0 : count_q + given;

    assign {offers, due} = {in_valid_i, OutWidth'(in_data_i >> 32'(count_q) * OutWidth)};
    assign takes         = count_q == '1 && given;
    assign invariant     = u_dut.gen_narrow.part_q == count_q;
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
