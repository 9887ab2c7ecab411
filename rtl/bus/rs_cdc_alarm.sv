// SPDX-License-Identifier: Apache-2.0
//
// Carries an alarm to another clock's domain, however short it is and whatever the clocks' ratio.
//
// The alarm sets a shift register on the far side asynchronously, so it waits even for a clock that
// has stopped. Zeros then shift in. Counted in far edges from when raised_q falls:
//
//   edge 2  stretch_q[1] falls, after two edges that sample it: one of them is clear of its rise.
//   edge 4  far_alarm_o is seen for the last time.
//   edge 6  stretch_q[5] falls, and goes back to end near_pending_o.
//
// Nothing here needs a reset: from any state it runs out by itself.
//
// Latency: near_pending_o rises 1 cycle after near_alarm_i, and no later than far_alarm_o can. It
//          stays until whatever the far side registered on the alarm has had time to come back
//          through an rs_cdc_sync.
module rs_cdc_alarm (
  input  logic near_clk_i,
  input  logic near_alarm_i,
  output logic near_pending_o,
  input  logic far_clk_i,
  output logic far_alarm_o
);
  logic       raised_q;  // free of glitches, as an asynchronous set must be
  logic [3:0] recent_q;  // covers the cycles until `returned` can be high
  logic       returned;

  // The constraints name stretch_q. Only its bit 0 can go metastable when the set ends.
  (* ASYNC_REG = "TRUE", dont_touch = "true", preserve, syn_preserve = 1 *)
  logic [5:0] stretch_q;

  always_ff @(posedge near_clk_i) begin
    raised_q       <= near_alarm_i;
    recent_q       <= {recent_q[2:0], near_alarm_i};
    near_pending_o <= near_alarm_i || recent_q != '0 || returned;
  end

  always_ff @(posedge far_clk_i or posedge raised_q) begin
    if (raised_q) stretch_q <= '1;
    else stretch_q <= stretch_q << 1;
  end

  rs_cdc_sync u_far (.clk_i(far_clk_i), .in_i(stretch_q[1]), .out_o(far_alarm_o));
  rs_cdc_sync u_near (.clk_i(near_clk_i), .in_i(stretch_q[5]), .out_o(returned));
endmodule
