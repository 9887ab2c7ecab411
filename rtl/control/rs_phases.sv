// SPDX-License-Identifier: Apache-2.0
//
// The retry branch. One command, First, runs as three programs: a prelude, an attempt that repeats
// until it is not rejected, and an ending. Between two of them restart_o resets the units, but not
// what the stores hold. Every attempt runs to its end, so its time does not show what rejected it.
//
// A program is over when idle_i has been high for longer than any pipeline is deep.
module rs_phases #(
  parameter logic [2:0]  First    = 3'd1,
  parameter logic [2:0]  Attempt  = 3'd3,  // and the ending is the next
  parameter int unsigned Stride   = 4,     // that counter_o advances by
  parameter int unsigned Attempts = 814
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [2:0]  program_i,
  input  logic        idle_i,
  input  logic        refuse_i,  // judged after the prelude
  input  logic        reject_i,  // judged after each attempt
  output logic [2:0]  program_o,
  output logic        restart_o,
  output logic [15:0] counter_o,
  output logic        refused_o,
  output logic        exhausted_o
);
  if (Attempts < 1 || Attempts * Stride > 2 ** 16) begin : gen_check_attempts
    $fatal(1, "rs_phases: %0d attempts overflow the counter", Attempts);
  end

  logic [4:0] quiet_q;
  logic       idle_q, looping_q, ending_q, over;

  assign program_o = ending_q ? Attempt + 1'b1 : looping_q ? Attempt : program_i;
  assign over      = quiet_q[4] && program_i == First && !ending_q && !refused_o && !exhausted_o;

  always_ff @(posedge clk_i) begin
    idle_q    <= idle_i;
    quiet_q   <= idle_q && !quiet_q[4] ? quiet_q + 1'b1 : '0;
    restart_o <= 1'b0;
    if (over) begin
      if (!looping_q && refuse_i) refused_o <= 1'b1;
      else if (!looping_q) {looping_q, restart_o} <= '1;
      else if (!reject_i) {ending_q, restart_o} <= '1;
      else if (counter_o == 16'((Attempts - 1) * Stride)) exhausted_o <= 1'b1;
      else {counter_o, restart_o} <= {counter_o + 16'(Stride), 1'b1};
    end
    if (rst_i) {quiet_q, looping_q, ending_q, restart_o, counter_o, refused_o, exhausted_o} <= '0;
  end
endmodule
