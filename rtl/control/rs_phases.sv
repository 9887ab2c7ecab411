// SPDX-License-Identifier: Apache-2.0
//
// Runs the programs of a command, one after the other. Between two of them clear_o resets the
// units, but not what the memories hold.
//
// A program is over when the datapath says that it has drained: every table has run out, and no
// unit has anything in flight. Its flags have then settled. One that `repeats` runs until it is not
// rejected, and always to its end, so its time does not show what rejected it. For the same reason
// a failed check counts at once only in the last program.
//
// With Laps, a program that repeats is not reset between attempts. Its tables loop, and the next
// attempt is under way while one is judged. idle_i then says that the units which make an attempt's
// results have drained; retry_o lets them go on, and only an accepted attempt ends the program.
//
// Latency: clear_o falls 1 cycle after rst_i, and pulses 3 cycles after idle_i rises. first_i is
//          taken during rst_i. program_o is settled a cycle before the last of clear_o, so what is
//          looked up for it can be registered.
module rs_phases
  import rs_job_pkg::*;
#(
  parameter int unsigned           Programs = 2,
  parameter phase_t [Programs-1:0] Phases   = '0,
  parameter per_level_t            Step     = {3{32'd4}},  // that an attempt adds to counter_o
  parameter int unsigned           Attempts = 821,         // after which the command fails
  parameter bit                    Laps     = 1'b0
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  program_t    first_i,
  input  level_t      level_i,
  input  logic        idle_i,
  input  logic        bad_i,
  input  logic        reject_i,
  output logic        clear_o,
  output logic        retry_o,     // for one cycle, 2 after idle_i rises
  output program_t    program_o,
  output phase_t      phase_o,
  output logic [15:0] counter_o,
  output logic        fault_o,     // a check has failed, or the attempts are used up
  output logic        exhausted_o  // the latter
);
  localparam int unsigned Width = Programs > 1 ? $clog2(Programs) : 1;
  // The counter of the last attempt. No level's product carries into the next, by the check below.
  localparam per_level_t  Last  = Step * (96'(Attempts) - 1'b1);

  if (Attempts < 1 || Attempts * most(Step) > 2 ** 16) begin : gen_check_attempts
    $fatal(1, "rs_phases: %0d attempts overflow the counter", Attempts);
  end

  phase_t           phase;
  logic [Width-1:0] program_q;
  logic             drained_q;  // high for one cycle at the end of a program
  logic             restart_q;  // the next program is chosen; clear_o follows
  logic             over;       // this program has ended, and another is due
  logic             again;      // and it is this one
  logic             spent;      // but no attempt is left

  assign program_o = rst_i ? program_t'(Width'(first_i)) : program_t'(program_q);
  assign over      = drained_q && phase_o.continues && !fault_o;
  assign again     = phase_o.repeats && reject_i;
  assign spent     = over && again && counter_o == 16'(at_level(Last, level_i));

  rs_rom #(.Width($bits(phase_t)), .Depth(Programs), .Words(Phases)) u_phases (
    .addr_i(program_q),
    .data_o(phase)
  );

  rs_flag u_fault (
    .clk_i,
    .rst_i,
    .set_i (spent || (bad_i && !clear_o && (over || !phase_o.continues))),
    .flag_o(fault_o)
  );

  always_ff @(posedge clk_i) begin
    // idle_i stays high until clear_o has reached the tables, and must count only once.
    drained_q <= idle_i && !drained_q && !restart_q && !clear_o && !retry_o;
    restart_q <= over && !bad_i && !spent && !(Laps && again);
    retry_o   <= over && !bad_i && !spent && Laps && again;
    clear_o   <= rst_i || restart_q;
    phase_o   <= phase;
    if (over && !bad_i && !again) program_q <= program_q + 1'b1;
    if (over && again && !spent) counter_o <= counter_o + 16'(at_level(Step, level_i));
    if (spent) exhausted_o <= 1'b1;
    if (rst_i) begin
      drained_q   <= 1'b0;
      restart_q   <= 1'b0;
      retry_o     <= 1'b0;
      phase_o     <= '0;
      program_q   <= Width'(first_i);
      counter_o   <= '0;
      exhausted_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  logic unknown;

  rs_power_up u_power_up (.clk_i, .rst_i, .unknown_o(unknown));

  ProgramExists_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                    32'(first_i) < Programs);
  // If a unit said that it was idle too soon, its work would show here.
  StaysDrained_A: assert property (@(posedge clk_i) disable iff (rst_i || unknown)
                                   over || restart_q || retry_o |-> idle_i);
`endif
endmodule
