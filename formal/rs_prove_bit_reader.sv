// SPDX-License-Identifier: Apache-2.0
//
// rs_bit_reader against a plain queue of bits: it takes a word just when the queue is too short,
// and each run is the front of the queue. The length may change only when the queue is empty.
module rs_prove_bit_reader #(
  parameter  int unsigned Width     = 48,
  parameter  int unsigned Grain     = 4,
  localparam int unsigned TakeWidth = $clog2(64 / Grain)
) (
  input logic                 clk_i,
  input logic                 rst_i,
  input logic                 step_i,
  input logic [TakeWidth-1:0] take_i,
  input logic                 in_valid_i,
  input logic [63:0]          in_data_i
);
  logic [127:0]         queue;
  logic [63:0]          queue_q;
  logic [Width-1:0]     window_o, run_q, mask_q;
  logic [TakeWidth-1:0] left_q, take_q;  // in grains
  logic                 fire_o, needs_word_o, short;

  function automatic logic [6:0] bits(logic [TakeWidth-1:0] grains);
    return 7'(grains) << $clog2(Grain);
  endfunction

  rs_bit_reader #(.Width(Width), .Grain(Grain)) u_dut (.*);

  rs_rule_reset u_reset (.*);

  assign short = take_i > left_q;
  assign queue = 128'(queue_q) | (short ? 128'(in_data_i) << bits(left_q) : '0);

  always_ff @(posedge clk_i) begin
    run_q  <= Width'(queue);
    mask_q <= fire_o ? ~({Width{1'b1}} << bits(take_i)) : '0;
    if (fire_o) {take_q, left_q, queue_q} <= {take_i, left_q - take_i, 64'(queue >> bits(take_i))};
    if (rst_i) {left_q, queue_q, mask_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      assume (take_i != 0 && 32'(bits(take_i)) <= Width && (left_q == 0 || take_i == take_q));
      OnceEach_A: assert (needs_word_o == short && fire_o == (step_i && (in_valid_i || !short)));
      InOrder_A: assert (((window_o ^ run_q) & mask_q) == 0);
      Held_I: assert (u_dut.at_q == ~left_q && queue_q == 64'(u_dut.held_q) >> bits(~left_q));
    end
  end
endmodule
