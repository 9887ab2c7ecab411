// SPDX-License-Identifier: Apache-2.0
//
// Gathers in XOR shares whether any coefficient has broken its bound, and opens that one bit when
// it is asked to. Nothing shows which coefficient it was, or how many.
//
// Latency:    sound_o follows open_i by 1 cycle, and is low at other times.
// Throughput: Lanes bits a cycle. busy_o falls at most log2(Lanes) + 10 cycles after the last.
// Wipe:       as long, with rst_i high and valid_i low.
module rs_masked_verdict #(
  parameter  int unsigned Lanes = 4,  // a power of two, at least 2
  localparam int unsigned Ands  = Lanes + 2
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  valid_i,
  input  logic [1:0][Lanes-1:0] broken_i,
  input  logic [2*Ands:0]       random_i,
  output logic                  busy_o,   // some bits have not reached the verdict
  input  logic                  open_i,   // only without busy_o
  output logic                  sound_o   // no bit since reset was set
);
  logic [1:0] cycle_q;  // of a group of four, which a valid cycle begins
  logic [1:0] verdict;
  logic       settling;

  assign busy_o = cycle_q != '0 || settling;

  always_ff @(posedge clk_i) begin
    if (valid_i || cycle_q != '0) cycle_q <= cycle_q + 1'b1;
    if (rst_i) cycle_q <= '0;
  end

  rs_masked_all_zero #(.Width(Lanes)) u_zero (
    .clk_i, .rst_i,
    .take_i   (valid_i),
    .bits_i   (broken_i),
    .closes_i (cycle_q == '1),
    .random_i (random_i[0+:2*Ands]),
    .verdict_o(verdict),
    .busy_o   (settling)
  );

  rs_gate #(.Width(1)) u_gate (
    .clk_i,
    .step_i  (1'b1),
    .pass_i  ({2{open_i}}),
    .in_i    (verdict),
    .random_i(random_i[2*Ands]),
    .out_o   (sound_o)
  );
endmodule
