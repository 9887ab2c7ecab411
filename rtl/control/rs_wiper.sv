// SPDX-License-Identifier: Apache-2.0
//
// Holds the datapath in reset except while a command runs, and has it wiped afterwards.
//
// Reset clears only control registers, so secrets would stay in RAMs and pipelines. While wipe_o is
// high, every memory sweeps its addresses and zeros flow down every pipeline. This module only
// times that; each unit's header says how long it needs.
//
//   Held         in reset, until start_i.
//   Running      a command runs, until stop_i or halt_i.
//   WipeCommand  wiping for cycles_i: what that command touched, or all that no sweeper covers.
//   WipeAll      wiping for Longest, which covers everything, the key slots too.
//
// Latency: hold_o and wiping_o rise 1 cycle after stop_i. wipe_o rises a cycle later, so that the
//          units' write addresses have been reset when their sweep begins.
module rs_wiper #(
  parameter int unsigned Longest = 1024  // cycles of the longest wipe of any command
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        zeroize_i,
  input  logic        start_i,      // a command begins
  input  logic        halt_i,       // it has failed, but its wipe may have to wait
  input  logic        stop_i,       // it has finished or failed, and is to be wiped
  input  logic [13:0] cycles_i,     // of the wipe for the command that is running
  output logic        hold_o,       // the datapath's reset
  output logic        wipe_o,       // to the datapath
  output logic        wiping_o,     // to the port: wipe_o, and the cycle before it
  output logic        wiping_all_o  // and the cause is reset or zeroize
);
  // A bit for each output, so that they come straight from registers.
  typedef enum logic [2:0] {
    Running     = 3'b000,
    Held        = 3'b001,
    WipeCommand = 3'b011,
    WipeAll     = 3'b111
  } state_e;

  state_e      state_q;
  logic [13:0] cycles_left_q;

  assign hold_o       = state_q[0];
  assign wiping_o     = state_q[1];
  assign wiping_all_o = state_q[2];

  always_ff @(posedge clk_i) begin
    if (wiping_o) begin
      cycles_left_q <= cycles_left_q - 1'b1;
      wipe_o        <= cycles_left_q != '0;
      if (cycles_left_q == '0) state_q <= Held;
    end else begin
      // A command that is not running when it stops has no length of its own.
      cycles_left_q <= hold_o ? 14'(Longest) : cycles_i;
      if (stop_i) state_q <= WipeCommand;
      else if (halt_i) state_q <= Held;
      else if (start_i) state_q <= Running;
    end
    // zeroize_i restarts a command's wipe, which may be too short. It does not restart WipeAll,
    // or a line that stayed high would keep the sweep from ever reaching the last address.
    if (rst_i || (zeroize_i && state_q != WipeAll)) begin
      state_q       <= WipeAll;
      cycles_left_q <= 14'(Longest);
      wipe_o        <= 1'b0;
    end
  end
endmodule
