// SPDX-License-Identifier: Apache-2.0
//
// Holds Keccak's state in two XOR shares, and computes a round of it in two cycles (FIPS 202, 3.3).
//
// The first cycle registers theta, rho and pi in each domain, so that chi's inputs do not glitch.
// The second is rs_masked_chi, which also adds addend_i: the round constant, and a block to absorb.
// A round of the zero state gives the addend under fresh masks. That is how a message's first block
// comes in, and why the sharing is uniform from then on.
//
// A round takes a random bit for each bit of the state: half from each of its two cycles.
//
// Latency:    state_o follows step_i by 3 cycles, and is undefined in the cycle before. addend_i is
//             read 2 cycles after step_i. The state is zero 2 cycles after clear_i.
// Throughput: step_i in every second cycle.
// Wipe:       2 cycles of clear_i.
module rs_masked_keccak #(
  parameter int unsigned Width = 64  // of a lane; even
) (
  input  logic                        clk_i,
  input  logic                        step_i,
  input  logic                        clear_i,
  input  logic [1:0][24:0][Width-1:0] addend_i,
  input  logic [25*Width/2-1:0]       random_i,
  output logic [1:0][24:0][Width-1:0] state_o
);
  // Each plane of each domain has its own copy of the control.
  logic [4:0][1:0]        moves, takes, clears;
  logic                   step_q;
  logic [25*Width/2-1:0]  random_q;
  logic [24:0][Width-1:0] masks;

  rs_copies #(.Copies(10)) u_moves (.clk_i, .in_i(step_i), .out_o(moves));
  rs_copies #(.Copies(10)) u_takes (.clk_i, .in_i(step_q), .out_o(takes));
  rs_copies #(.Copies(10)) u_clears (.clk_i, .in_i(clear_i), .out_o(clears));

  always_ff @(posedge clk_i) begin
    step_q   <= step_i;
    random_q <= random_i;
  end

  assign masks = {random_i, random_q};

  for (genvar d = 0; d < 2; d++) begin : gen_domain
    logic [Width-1:0]       moved[25];
    logic [24:0][Width-1:0] moved_q;

    rs_keccak_linear #(.Width(Width)) u_linear (
      .state_i(state_o[d]),
      .clear_i('0),
      .moved_o(moved)
    );

    always_ff @(posedge clk_i) begin
      for (int l = 0; l < 25; l++) begin
        if (moves[l/5][d]) moved_q[l] <= moved[l];
        if (clears[l/5][d]) moved_q[l] <= '0;
      end
    end
  end

  for (genvar y = 0; y < 5; y++) begin : gen_plane
    rs_masked_chi #(.Width(Width)) u_chi (
      .clk_i,
      .take_i  (takes[y]),
      .clear_i (clears[y]),
      .x_i     ({gen_domain[1].moved_q[5*y+:5], gen_domain[0].moved_q[5*y+:5]}),
      .w_i     ({addend_i[1][5*y+:5], addend_i[0][5*y+:5]}),
      .random_i(masks[5*y+:5]),
      .z_o     ({state_o[1][5*y+:5], state_o[0][5*y+:5]})
    );
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i(clear_i), .unknown_o(unknown));

  // Else a word of random_i would serve twice: at once, and from random_q.
  StepsAreApart_A: assert property (@(posedge clk_i) disable iff (unknown) !(step_i && step_q));
`endif
endmodule
