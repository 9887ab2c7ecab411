// SPDX-License-Identifier: Apache-2.0
//
// Holds the datapath in reset except while a command runs, and wipes it afterwards.
//
// wipe_o is high for the given number of cycles, with hold_o high from one cycle before it until
// the next start. In that time every memory sweeps its addresses and zeros flow down every
// pipeline. Reset and zeroize_i start the longest wipe, which also covers the key slots.
module rs_wiper #(
  parameter int unsigned Longest = 1024
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        zeroize_i,
  input  logic        start_i,
  input  logic        stop_i,
  input  logic [13:0] cycles_i,  // enough for the command that is running
  output logic        hold_o,
  output logic        wipe_o,
  output logic        wiping_o
);
  logic [13:0] left_q;
  logic        whole_q;  // this wipe is such a one, so a zeroize_i that stays high lets it finish

  always_ff @(posedge clk_i) begin
    if (wiping_o) begin
      left_q   <= left_q - 1'b1;
      wipe_o   <= left_q != '0;
      wiping_o <= left_q != '0;
      whole_q  <= left_q != '0 && whole_q;
    end else begin
      left_q   <= hold_o ? 14'(Longest) : cycles_i;
      wiping_o <= stop_i;
      hold_o   <= stop_i || (hold_o && !start_i);
    end
    if (rst_i || (zeroize_i && !whole_q)) begin
      {hold_o, wiping_o, whole_q, wipe_o, left_q} <= {4'b1110, 14'(Longest)};
    end
  end
endmodule
