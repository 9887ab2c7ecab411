// SPDX-License-Identifier: Apache-2.0
//
// rs_bit_writer against a plain queue of bits: runs of any length join its back, and each 64 bits
// at its front come out as one word, two cycles later.
module rs_prove_bit_writer #(
  parameter  int unsigned Width       = 48,
  parameter  int unsigned Grain       = 4,
  localparam int unsigned LengthWidth = $clog2(64 / Grain) + 1
) (
  input logic                   clk_i,
  input logic                   rst_i,
  input logic                   in_valid_i,
  input logic [LengthWidth-1:0] in_length_i,
  input logic [Width-1:0]       in_data_i
);
  logic [127:0]           queue;
  logic [63:0]            out_data_o, queue_q, word_q, word_q2, held;
  logic [LengthWidth-2:0] fill, fill_q;  // in grains
  logic                   out_valid_o, whole, whole_q, whole_q2;

  function automatic logic [63:0] low(logic [63:0] word, logic [LengthWidth-1:0] grains);
    return word & ~({64{1'b1}} << (7'(grains) << $clog2(Grain)));
  endfunction

  rs_bit_writer #(.Width(Width), .Grain(Grain)) u_dut (.*);

  rs_rule_reset u_reset (.*);

  assign {whole, fill} = {1'b0, fill_q} + in_length_i;
  assign queue = 128'(queue_q) |
                 128'(low(64'(in_data_i), in_length_i)) << (7'(fill_q) << $clog2(Grain));

  always_ff @(posedge clk_i) begin
    if (in_valid_i) {fill_q, queue_q} <= {fill, whole ? queue[127:64] : queue[63:0]};
    {whole_q, word_q}   <= {in_valid_i && whole, queue[63:0]};
    {whole_q2, word_q2} <= {whole_q, word_q};
    if (rst_i) {fill_q, queue_q, whole_q, whole_q2} <= '0;
  end

  always_comb begin
    for (int g = 0; g < 64 / Grain; g++) begin
      held[Grain*g+:Grain] = u_dut.old_q[g] ? u_dut.held_q[g] : u_dut.rotated_q[g];
    end
    if (!rst_i) begin
      assume (32'(in_length_i) <= Width / Grain);
      OnceEach_A: assert (out_valid_o == whole_q2);
      InOrder_A: assert (!out_valid_o || out_data_o == word_q2);
      Fill_I: assert (u_dut.at_q == fill_q && u_dut.wraps_q == whole_q);
      Idle_I: assert (u_dut.valid_q || &(u_dut.old_q | {(64 / Grain){1'b1}} << fill_q));
      Word_I: assert (!whole_q || held == word_q);
      Held_I: assert (queue_q == low(whole_q ? u_dut.rotated_q : held, {1'b0, fill_q}));
    end
  end
endmodule
