// SPDX-License-Identifier: Apache-2.0
//
// Deals the two halves of the word store to commands in turn, and times the sweep of each.
//
// A command has its half from its first word until it has been swept. The sweep starts with the
// flush that rs_wiper times, and goes on beside the next command:
//
//   half 0   | fill 1, run 1          | sweep 1       | fill 3 |
//   half 1            | fill 2 |              | run 2            | sweep 2 |
//   datapath | run 1                  | flush | run 2            | flush | run 3
//
// The datapath's deep RAMs finish their wipe within the same time, by rs_sweeper.
//
// Latency: halves_o.swept is in step with wipe_i.
module rs_halves
  import rs_job_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        zeroize_i,
  input  logic        release_i,   // the receiver is done with its command
  input  logic        holding_i,   // the command being served is no longer the receiver's
  input  logic        stop_i,      // it has finished or failed
  input  logic [13:0] cycles_i,    // of its whole wipe
  // From rs_wiper.
  input  logic        hold_i,
  input  logic        wipe_i,
  input  logic        wiping_i,
  input  logic        wiping_all_i,
  output halves_t     halves_o,
  output logic        sweeping_o,  // any part of a wipe is under way
  output logic        clean_o      // the half that the next command would fill is ready for it
);
  logic        filling_q;
  logic        running_q;
  logic        swept_q;        // the half that the last command had
  logic [13:0] cycles_left_q;  // of its sweep
  logic        sweep_q;

  assign halves_o = '{
    filling: filling_q,
    running: running_q,
    swept:   wiping_all_i ? {2{wipe_i}} : 2'(wipe_i || sweep_q) << swept_q
  };
  assign sweeping_o = wiping_i || sweep_q;
  assign clean_o    = !wiping_all_i && !(sweeping_o && swept_q == filling_q);

  always_ff @(posedge clk_i) begin
    if (release_i) filling_q <= !filling_q;
    // The readers rest on word 0 of the running half, and so must stay there through the flush.
    if (hold_i && !wiping_i) running_q <= filling_q ^ holding_i;

    sweep_q <= cycles_left_q != '0;
    if (cycles_left_q != '0) cycles_left_q <= cycles_left_q - 1'b1;
    if (stop_i && !wiping_i) begin
      swept_q       <= running_q;
      cycles_left_q <= cycles_i;
    end

    // The wipe of everything takes over.
    if (rst_i || zeroize_i) begin
      cycles_left_q <= '0;
      sweep_q       <= 1'b0;
    end
    if (rst_i) begin
      filling_q <= 1'b0;
      running_q <= 1'b0;
      swept_q   <= 1'b0;
    end
  end
endmodule
