// SPDX-License-Identifier: Apache-2.0
//
// Opens words of the store for rs_word_unit, which is not masked; or lets a secret through to the
// host as two shares, one after the other.
//
// A job ends with the word marked last. One for a secret field reads its words twice. If the
// command is `shared`, the first reading gives domain 0's share, and the second domain 1's, which
// is the mask. Otherwise the first is dropped, and the second opened.
//
// Latency:    1 cycle.
// Throughput: 1 word a cycle; in_ready_o depends combinationally on out_ready_i.
// Ranges:     a secret field has at least 4 words, so that no logic after the gate sees both shares
//             of one of them, even in two cycles.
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
  logic [SecretWordBits-1:0] count_q;  // words of the first reading that have passed
  logic                      first;    // this word belongs to it
  logic                      apart;    // the shares go one after the other
  logic                      free, offered;
  logic [1:0]                passes;

  assign first      = count_q != job_i.secret_words;
  assign apart      = shared_i && job_i.secret_words != '0;
  assign free       = !out_valid_o || out_ready_i;
  assign offered    = in_valid_i && job_i.valid && !rst_i;
  assign passes[0]  = offered && (apart ? first : !first);
  assign passes[1]  = offered && !first;
  assign in_ready_o = job_i.valid && free;
  assign done_o     = in_valid_i && in_ready_o && in_last_i;

  // Two readings would get two different masks. They need none: a secret's shares come from AND
  // gadgets or from chi, and are uniform.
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
      out_valid_o <= passes != '0;
      out_last_o  <= offered && in_last_i;
      if (offered && first) count_q <= count_q + 1'b1;
    end
    if (done_o || rst_i) count_q <= '0;
    if (rst_i) out_valid_o <= 1'b0;
  end

`ifndef SYNTHESIS
  rs_check_job u_check_job (.clk_i, .rst_i, .valid_i(job_i.valid), .done_i(done_o));
`endif
endmodule
