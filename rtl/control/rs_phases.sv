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
// Two programs in a row that repeat are one attempt: if the second is rejected, the first runs
// again. A masked core opens its results only in the second.
//
// With Laps, a program that repeats is not reset between attempts. Its tables loop, and the next
// attempt is under way while one is judged. idle_i then says that the units which make an attempt's
// results have drained; retry_o lets them go on, and only an accepted attempt ends the program.
//
// What steers the datapath is stored a second time, inverted, and upset_o tells of a difference.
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
  output logic        exhausted_o, // the latter
  output logic        upset_o      // a bit flipped in the previous cycle
);
  localparam int unsigned Width = Programs > 1 ? $clog2(Programs) : 1;
  // The counter of the last attempt. No level's product carries into the next, by the check below.
  localparam per_level_t  Last  = Step * (96'(Attempts) - 1'b1);

  if (Attempts < 1 || Attempts * most(Step) > 2 ** 16) begin : gen_check_attempts
    $fatal(1, "rs_phases: %0d attempts overflow the counter", Attempts);
  end

  function automatic logic [2**Width-1:0] second_halves();
    second_halves = '0;
    for (int p = 1; p < Programs; p++) second_halves[p] = Phases[p].repeats && Phases[p-1].repeats;
  endfunction

  localparam logic [2**Width-1:0] GoesBack = second_halves();

  typedef struct packed {
    logic [Width-1:0] index;    // of the program
    phase_t           phase;
    logic             drained;  // high for one cycle at the end of a program
    logic             restart;  // the next program is chosen; `clear` follows
    logic             retry;
    logic             clear;
  } state_t;

  state_t state_d, state_q;
  phase_t phase;
  logic   over;   // this program has ended, and another is due
  logic   again;  // and it begins the next attempt
  logic   spent;  // but no attempt is left

  logic [15:0] step;

  (* keep, dont_touch = "true", preserve, syn_preserve = 1 *)
  state_t inverse_q;

  assign program_o = rst_i ? program_t'(Width'(first_i)) : program_t'(state_q.index);
  assign phase_o   = state_q.phase;
  assign retry_o   = state_q.retry;
  assign clear_o   = state_q.clear;
  assign step      = 16'(at_level(Step, level_i));
  assign over      = state_q.drained && phase_o.continues && !fault_o;
  assign again     = phase_o.repeats && reject_i;
  assign spent     = over && again && counter_o == 16'(at_level(Last, level_i));

  rs_rom #(.Width($bits(phase_t)), .Depth(Programs), .Words(Phases)) u_phases (
    .addr_i(state_q.index),
    .data_o(phase)
  );

  rs_flag u_fault (
    .clk_i,
    .rst_i,
    .set_i (spent || (bad_i && !clear_o && (over || !phase_o.continues))),
    .flag_o(fault_o)
  );

  always_comb begin
    state_d = '{
      index:   over && !bad_i && !again ? state_q.index + 1'b1 : state_q.index,
      phase:   phase,
      // idle_i stays high until clear_o has reached the tables, and must count only once.
      drained: idle_i && !state_q.drained && !state_q.restart && !clear_o && !retry_o,
      restart: over && !bad_i && !spent && !(Laps && again),
      retry:   over && !bad_i && !spent && Laps && again,
      clear:   state_q.restart
    };
    if (over && again && GoesBack[state_q.index]) state_d.index = state_q.index - 1'b1;
    if (rst_i) begin
      state_d       = '0;
      state_d.index = Width'(first_i);
      state_d.clear = 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    state_q   <= state_d;
    inverse_q <= ~state_d;
    upset_o   <= state_q != ~inverse_q;
    if (over && again && !spent) counter_o <= counter_o + step;
    if (spent) exhausted_o <= 1'b1;
    if (rst_i) begin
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
                                   over || state_q.restart || retry_o |-> idle_i);
`endif
endmodule
