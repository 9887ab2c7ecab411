// SPDX-License-Identifier: Apache-2.0
//
// Opens words of the store for rs_word_unit, which is not masked; or lets a secret through to the
// host as two shares, one after the other.
//
// A job ends with the word marked last. If the command is `shared`, a secret goes out as domain 0's
// share, and a later job gives domain 1's, which is the mask. Otherwise the secret is opened, and
// the response is over before that job, which then takes nothing.
//
// Latency:    1 cycle.
// Throughput: 1 word a cycle; in_ready_o depends combinationally on out_ready_i.
// Ranges:     a mask comes at least 4 words after its share, so that no logic after the gate sees
//             both, even in two cycles. Only the last field of a response has one.
// Wipe:       2 cycles of rst_i. out_data_o is zero unless it is valid.
module rs_word_gate
  import rs_job_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  word_t       random_i,
  input  logic        shared_i,  // the command's header has that bit
  input  gate_job_t   job_i,
  output logic        done_o,
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  word_t [1:0] in_data_i,
  input  logic        in_last_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output word_t       out_data_o,
  output logic        out_last_o
);
  logic       apart;  // one share goes alone
  logic       due, free, offered;
  logic [1:0] passes;

  assign apart      = shared_i && job_i.kind != GateOpen;
  assign due        = job_i.valid && (shared_i || job_i.kind != GateMask);
  assign free       = !out_valid_o || out_ready_i;
  assign offered    = in_valid_i && due && !rst_i;
  assign passes[0]  = offered && !(apart && job_i.kind == GateMask);
  assign passes[1]  = offered && !(apart && job_i.kind != GateMask);
  assign in_ready_o = due && free;
  assign done_o     = in_valid_i && in_ready_o && in_last_i;

  // Two jobs would get two different masks. They need none: a secret's shares come from AND gadgets
  // or from chi, and are uniform.
  rs_gate #(.Width(64)) u_gate (
    .clk_i,
    .step_i  (free),
    .pass_i  (passes),
    .in_i    (in_data_i),
    .random_i(apart ? '0 : random_i),
    .out_o   (out_data_o)
  );

  always_ff @(posedge clk_i) begin
    if (free) begin
      out_valid_o <= offered;
      out_last_o  <= offered && in_last_i;
    end
    if (rst_i) out_valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
